"""The crawl's cookies and the browser's, kept equal. Scripts read what the site sets, and what they set is sent."""

import asyncio
from contextlib import suppress
from email.utils import formatdate
from http.cookiejar import Cookie
from typing import Any

from playwright.async_api import BrowserContext
from playwright.async_api import Error as BrowserError

from scrapefit.crawler.http.cookies import Cookies, set_cookie_line

_Key = tuple[str, str, str]  # domain, path and name
_Listing = dict[_Key, Any]  # cookies as Playwright writes them

_SESSION = -1  # as an expiry
_LONG_AGO = 1


class SharedCookies:
    """Only changes are passed on, so neither side undoes what the other has done meanwhile."""

    def __init__(self, jar: Cookies, context: BrowserContext) -> None:
        self._jar, self._context = jar, context
        self._in_jar: _Listing = {}
        self._in_browser: _Listing = {}
        self._lock = asyncio.Lock()

    async def to_browser(self) -> None:
        async with self._lock:
            if self._jar_listing() == self._in_jar:
                return
            await self._pull()
            now = self._jar_listing()
            for cookie in _changes(self._in_jar, now):
                with suppress(BrowserError):  # one that Chromium refuses is still sent, but no script sees it
                    await self._context.add_cookies([cookie])
            self._in_jar, self._in_browser = now, await self._browser_listing()

    async def from_browser(self) -> None:
        async with self._lock:
            await self._pull()

    async def _pull(self) -> None:
        now = await self._browser_listing()
        for cookie in _changes(self._in_browser, now):
            self._jar.store(f"https://{cookie['domain'].lstrip('.')}/", [_set_cookie_line(cookie)])
        self._in_browser = now

    def _jar_listing(self) -> _Listing:
        return _listing([_for_browser(cookie) for cookie in self._jar])

    async def _browser_listing(self) -> _Listing:
        return _listing(await self._context.cookies())


def _listing(cookies: list[Any]) -> _Listing:
    return {(cookie["domain"], cookie["path"], cookie["name"]): cookie for cookie in cookies}


def _changes(before: _Listing, now: _Listing) -> list[Any]:
    removed = [cookie | {"expires": _LONG_AGO} for key, cookie in before.items() if key not in now]
    return removed + [cookie for key, cookie in now.items() if cookie != before.get(key)]


def _for_browser(cookie: Cookie) -> dict[str, Any]:
    host = cookie.domain.lstrip(".")
    if host.count(".") == 1 and not cookie.domain_specified:
        host = host.removesuffix(".local")  # how the jar files a host that has no dot
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": f".{host}" if cookie.domain_specified else host,
        "path": cookie.path,
        "expires": cookie.expires or _SESSION,
        "secure": cookie.secure,
        "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly", "Httponly"))),
    }


def _set_cookie_line(cookie: Any) -> str:
    attributes = {
        "Path": cookie["path"],
        "Domain": cookie["domain"].startswith(".") and cookie["domain"],
        "Expires": cookie["expires"] != _SESSION and formatdate(cookie["expires"], usegmt=True),
        "Secure": cookie["secure"],
        "HttpOnly": cookie["httpOnly"],
    }
    return set_cookie_line(cookie["name"], cookie["value"], attributes)
