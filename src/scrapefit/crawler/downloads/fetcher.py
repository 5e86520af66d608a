"""Getting one file, with the crawl's manners. This runs on several threads at once."""

import re
import threading
import time
from typing import NamedTuple

from scrapefit.crawler.archive import Record
from scrapefit.crawler.downloads.folder import FilesFolder, SavedFile
from scrapefit.crawler.downloads.names import file_name, promises_a_file, promises_a_page
from scrapefit.crawler.downloads.transport import DraftTransport
from scrapefit.crawler.errors import LOGGED_OUT, Disallowed, FetchError
from scrapefit.crawler.http.client import Fetch
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.http.retries import LONGEST_PAUSE
from scrapefit.crawler.http.revalidation import conditional, confirmed, revalidation_facts
from scrapefit.crawler.recovery.stand_in import StandIn
from scrapefit.crawler.request import Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.session import Session
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import examine_alone
from scrapefit.crawler.verdict.verdict import Finding, Verdict, verdict_on
from scrapefit.errors import CrawlError
from scrapefit.page.payload import Payload

NOT_THE_FILE = "a web page in place of the file"

_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_DIGEST_LENGTH = 12


class Download(NamedTuple):
    record: Record  # for the archive: it has no body, but says where the file is
    is_unchanged: bool = False


def saved_file(record: Record) -> SavedFile:
    return SavedFile(**record.fact("file"))


class FileFetcher:
    def __init__(self, session: Session, folder: FilesFolder) -> None:
        self._session, self._client, self._folder = session, session.client, folder
        self.stop = threading.Event()
        self._given_up: dict[str, str] = {}  # the origins that ask for too long a pause, with the cause
        self._login_lock = threading.Lock()
        self._logged_in_at = self._last_success_began = 0.0
        self._may_log_in = session.logs_in

    def fetch(self, request: Request, earlier: Record | None) -> Download:
        """`earlier` is given only if its file is still there, whole."""
        transport = DraftTransport(self._client.transport, self._folder, self.stop)
        tries = Fetch(original=request, request=request)
        has_logged_in = False
        try:
            while True:
                began = time.monotonic()
                try:
                    download = self._download(request, earlier, transport)
                    self._last_success_began = max(self._last_success_began, began)
                    return download
                except FetchError as error:
                    if error.status == LOGGED_OUT and not has_logged_in and self._log_in_again(since=began):
                        has_logged_in = True
                    elif isinstance(error, StandIn):  # the client has retried every other error
                        self.stop.wait(self._client.advance(tries, Exchange(method="GET", error=error)))
                    else:
                        if (error.retry_after or 0) > LONGEST_PAUSE:
                            self._given_up[origin_of(request.url)] = error.cause
                        raise
        finally:
            transport.discard()

    def _download(self, request: Request, earlier: Record | None, transport: DraftTransport) -> Download:
        secrets = self._client.secrets
        response = self._client.fetch(
            request,
            transport=transport,
            admit=self._admit,
            prepare=lambda hop: conditional(self._client.prepare(hop), earlier, secrets),
        )
        assert transport.request
        if transport.draft is None:
            assert earlier  # only a 304 is a success without a body
            return Download(confirmed(earlier, transport.request, response, secrets), is_unchanged=True)
        if is_web_page := _is_web_page(response):
            self._refuse_stand_in(request, response)
        digest = request.key(secrets)[:_DIGEST_LENGTH]
        if self._session.job.dataset.keeps_history:  # earlier rows keep the version that they had
            digest += f"-{transport.draft.hash.hexdigest()[:_DIGEST_LENGTH]}"
        saved = self._folder.keep(transport.draft, file_name(secrets.hide(request.url), response, digest=digest))
        facts = revalidation_facts(transport.request, response, secrets)
        facts["is_doubtful"] = is_web_page and not promises_a_page(request.url)
        return Download(Record.of(Payload(b"", response.url), secrets, file=saved._asdict(), **facts))

    def _admit(self, request: Request) -> None:
        if not (origin := origin_of(request.url)):
            raise Disallowed("not a web address")
        if not self._client.scope.allows(request.url):
            raise Disallowed(f"{origin} is outside the job's hosts (see `http.hosts`)")
        if origin in self._given_up:
            raise FetchError(self._given_up[origin])
        if self._session.is_login_page(request.url):
            raise FetchError("sent back to the login page, so the session has ended", status=LOGGED_OUT)

    def _refuse_stand_in(self, request: Request, response: Response) -> None:
        evidence = examine_alone(
            Payload(response.body, response.url, response.headers.get("Content-Type", "")), response
        )
        if evidence is None:  # too large to be examined
            if promises_a_file(request.url):
                raise FetchError(f"the site answered with {NOT_THE_FILE}")
            return
        verdict = verdict_on(Case(evidence=evidence, asked_url=request.url))
        if verdict.is_against:
            raise StandIn(verdict, evidence, self._client.secrets)
        if promises_a_file(request.url):
            raise StandIn(Verdict(Finding.BLOCK, NOT_THE_FILE), evidence, self._client.secrets)

    def _log_in_again(self, *, since: float) -> bool:
        """Once for each ending of the session, however many threads meet it; and not if the last login did no good."""
        with self._login_lock:
            if self._may_log_in and self._logged_in_at < since:
                if self._last_success_began < self._logged_in_at:
                    return False
                try:
                    self._session.log_in()
                except CrawlError as refusal:
                    self._may_log_in = False
                    raise FetchError(f"the session has ended. {str(refusal).rstrip('.')}") from None
                self._logged_in_at = time.monotonic()
            return self._may_log_in


def _is_web_page(response: Response) -> bool:
    """A page that is sent as an attachment is the file: Korean portals serve HTML tables as Excel files."""
    is_attachment = "attachment" in response.headers.get("Content-Disposition", "").lower()
    is_called_html = "html" in response.headers.get("Content-Type", "html").lower()
    return is_called_html and not is_attachment and bool(_HTML_START.match(response.body))
