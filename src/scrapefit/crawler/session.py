"""One job's presence on its sites: its client, its logins and its browser."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapefit.crawler.errors import Disallowed
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.throttle import Throttles
from scrapefit.crawler.logins.form_login import log_in
from scrapefit.crawler.request import Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.spider.submit import step_request
from scrapefit.crawler.spider.templates import Values, fill, fill_address
from scrapefit.crawler.transports.base import Transport
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import JobError
from scrapefit.extras import require
from scrapefit.job.forms import Login
from scrapefit.job.job import Job
from scrapefit.job.pages import PageBlock
from scrapefit.job.ranges import each_value
from scrapefit.page.links import absolute
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload

if TYPE_CHECKING:
    from scrapefit.crawler.browser.chromium import Browser


class Session:
    def __init__(
        self, job: Job, *, offline: bool = False, borrowed: Any = None, throttles: Throttles | None = None
    ) -> None:
        """`borrowed` is a caller's `requests.Session`."""
        self.job = job
        self.plan = Plan.of(job)
        if not offline:
            self.plan.secrets.require_all()
        self.client = Client(job.http, self.plan.secrets, session=borrowed, throttles=throttles)
        self._browser: Browser | None = None
        self._browser_transports: dict[int, Transport] = {}
        self._login_pages: set[str] = set()
        first_values = {name: next(each_value(each.values)) for name, each in job.each.items() if each.values}
        self._first_url = fill(job.addresses[0], first_values, self.plan.secrets)
        self.client.scope.add_written(self._first_url)
        for block in self.plan.blocks:
            others = [block.next.url if block.next else None, *(each.url for each in block.each.values())]
            for template in (*block.addresses, *filter(None, others)):
                self._add_to_scope(template)
            if block.login:
                self._add_to_scope(block.login.url)

    @property
    def logs_in(self) -> bool:
        return any(block.login for block in self.plan.blocks)

    def open(self) -> None:
        """Start the browser if the job needs one, and log in."""
        if self.job.http.cookies:
            self.client.read_cookie_file(self.job.folder / Path(self.job.http.cookies).expanduser())
        for level, block in enumerate(self.plan.blocks):
            if block.render:
                self._browser_transports[level] = self._browser_transport(block)
        self.log_in()

    def log_in(self) -> None:
        for block in self.plan.blocks:
            if block.login:
                self._log_in(block.login, block.headers)

    def transport_for(self, level: int) -> Transport:
        return self._browser_transports.get(level, self.client.transport)

    def workers_can_fetch(self, level: int) -> bool:
        """A worker speaks plain HTTP. Any other transport lives in this process."""
        return self.transport_for(level) is self.client.transport and self.client.transport.is_portable

    def is_login_page(self, url: str) -> bool:
        """The front page, where some sites have their form, is a fair target for any redirect."""
        page = url.partition("?")[0]
        return page in self._login_pages and page.rstrip("/") != origin_of(page)

    def has_cookies(self, request: Request) -> bool:
        return bool(origin_of(request.url)) and "Cookie" in self.client.prepare(request).headers

    def check_form(self, request: Request) -> None:
        """A page's form may lead only where its links may."""
        if request.referrer and not self.client.scope.allows(request.url):
            raise Disallowed("its form is sent outside the job's hosts (see `http.hosts`)")

    def response(self, level: int, request: Request) -> Response:
        return self.client.fetch(request, transport=self.transport_for(level))

    def fetch(self, level: int, request: Request, values: Values | None = None) -> Payload:
        """One page, as the crawl would get it, once the session is open. `values` are for the steps of `submit`."""
        block, max_size = self.plan.blocks[level], self.client.http.max_size
        payload = self.response(level, request).payload(max_size)
        for number in range(len(block.submit)):
            page = Page(payload, encoding=block.encoding, engine=block.engine)
            posting = step_request(page, block, number, values or {}, self.plan.secrets, request.headers)
            self.check_form(posting)
            payload = self.response(level, posting).payload(max_size)
        return payload

    def page_and_answers(self, request: Request) -> tuple[Payload, list[Payload]]:
        """The first block's rendered page, and what its `render.capture` takes from the same load."""
        assert self._browser
        return self._browser.page_and_answers(self.client.fetch_page(request), self.plan.blocks[0])

    def close(self) -> None:
        if self._browser:
            self._browser.close()
        self.client.close()

    def _browser_transport(self, block: PageBlock) -> Transport:
        require("browser", needed_by="`render`")
        from scrapefit.crawler.browser.chromium import Browser
        from scrapefit.crawler.browser.transport import BrowserTransport

        self._browser = self._browser or Browser(self.client)
        return BrowserTransport(browser=self._browser, client=self.client, block=block)

    def _log_in(self, login: Login, headers: dict[str, str]) -> None:
        secrets = self.plan.secrets
        url = absolute(fill_address(login.url, {}, secrets, "utf-8"), self._first_url)
        if not origin_of(url):
            raise JobError("login.url: write a web address, or a path on the site of `url`.")
        log_in(self.client, login, url, tuple((name, secrets.fill(value)) for name, value in headers.items()))
        self._login_pages.add(url.partition("?")[0])

    def _add_to_scope(self, template: str) -> None:
        address = self.plan.secrets.fill(template)
        origin = origin_of(address)
        if "{" not in origin:
            self.client.scope.add_written(absolute(address, ""))
        elif (shared := origin.rpartition("}")[2].partition(".")[2]) and "." in shared:
            self.client.scope.add_host(shared)  # as in https://{city}.example.org
