"""A caller's `requests.Session`: its adapters carry every request, and its credentials go to the job's origins."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import requests
import urllib3
from requests.cookies import extract_cookies_to_jar, get_cookie_header
from requests.hooks import dispatch_hook
from requests.utils import default_headers

from scrapefit.crawler.transports.network import HttpTransport, NetworkSettings
from scrapefit.errors import UsageError


class BorrowedSession:
    """What of a session goes into a request's headers."""

    def __init__(self, session: Any) -> None:
        if not isinstance(session, requests.Session):
            raise UsageError(f"`session` must be a requests.Session, not a {type(session).__name__}.")
        self.session = session
        defaults = default_headers()
        self.headers = {
            name.title(): value.decode(errors="replace") if isinstance(value, bytes) else value
            for name, value in session.headers.items()
            if value is not None and value != defaults.get(name)
        }

    def cookies_for(self, url: str, *, ours: str) -> str:
        """The `Cookie` header with the session's cookies, less those that the site has since set anew."""
        request = requests.PreparedRequest()
        request.url, request.headers = url, requests.structures.CaseInsensitiveDict()
        own = ours.split("; ") if ours else []
        renewed = {pair.partition("=")[0] for pair in own}
        theirs = (get_cookie_header(self.session.cookies, request) or "").split("; ")
        return "; ".join([*(pair for pair in theirs if pair and pair.partition("=")[0] not in renewed), *own])


class SessionTransport(HttpTransport):
    """It goes round `Session.send`, which would read a redirect's whole body, however large."""

    is_portable = False

    def __init__(self, settings: NetworkSettings, session: requests.Session, is_written: Callable[[str], bool]) -> None:
        super().__init__(settings)
        self._session, self._is_written = session, is_written

    def _open(self, outgoing: requests.PreparedRequest) -> Any:
        session, url = self._session, outgoing.url or ""
        proxies = dict.fromkeys(("http", "https"), self.settings.proxy) if self.settings.proxy else {}
        options: dict[str, Any] = {**session.merge_environment_settings(url, proxies, True, None, None)}
        options["timeout"] = self.settings.timeout
        is_trusted = self._is_written(url)
        if is_trusted:
            self._add_credentials(outgoing)
        else:
            options["cert"] = None
        response = session.get_adapter(url).send(outgoing, **options)
        response = dispatch_hook("response", outgoing.hooks, response, **options)  # Digest and NTLM answer here
        if is_trusted:
            extract_cookies_to_jar(session.cookies, outgoing, response.raw)  # so the caller's login stays alive
        return _unread(response)

    def _add_credentials(self, outgoing: requests.PreparedRequest) -> None:
        outgoing.prepare_cookies({})  # Digest needs a jar, even an empty one
        if self._session.params:
            outgoing.prepare_url(outgoing.url or "", self._session.params)
        if self._session.auth:
            outgoing.prepare_auth(self._session.auth)


def _unread(response: requests.Response) -> Any:
    """A cache, a mock or an auth hook may have read the body already, or have no stream at all."""
    if type(response.raw) is urllib3.HTTPResponse and response.raw.tell() == 0:
        return response.raw
    headers = urllib3.HTTPHeaderDict(getattr(response.raw, "headers", None) or response.headers)
    for framing in ("Content-Encoding", "Transfer-Encoding"):
        headers.discard(framing)
    content = response.content or b""
    headers["Content-Length"] = str(len(content))
    return urllib3.HTTPResponse(BytesIO(content), headers, response.status_code, preload_content=False)
