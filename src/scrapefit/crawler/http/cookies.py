"""A crawl's cookies. They stay in the engine's process: a worker gets a header, and returns `Set-Cookie` lines."""

import io
import threading
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from email.message import Message
from functools import cache
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.response import addinfourl

from scrapefit.crawler.urls import without_login

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList


@cache
def _public_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


class _BrowserPolicy(DefaultCookiePolicy):
    """The library's default is older than RFC 6265: it sends a host's own cookie to its subdomains too."""

    def set_ok_domain(self, cookie: Cookie, request: urllib.request.Request) -> bool:
        """No cookie for all of `co.kr` or `github.io`."""
        domain, host = cookie.domain.lstrip("."), urlsplit(request.full_url).hostname
        if cookie.domain_specified and _public_suffixes().is_public(domain):
            cookie.domain_specified = False  # a host that is such a suffix itself keeps the cookie, for itself alone
            cookie.domain = domain
            return domain == host
        return super().set_ok_domain(cookie, request)

    def return_ok_domain(self, cookie: Cookie, request: urllib.request.Request) -> bool:
        host = urlsplit(request.full_url).hostname or ""
        if cookie.domain_specified:
            return f".{host}".endswith(f".{cookie.domain.lstrip('.')}")
        # The jar files a host that has no dot as `host.local`.
        return cookie.domain.removesuffix("" if "." in host else ".local").strip("[]") == host


def set_cookie_line(name: str, value: str, attributes: Mapping[str, str | bool | None]) -> str:
    """The header by which a site would have set it. An attribute is a text, or true, or else left out."""
    given = [key if setting is True else f"{key}={setting}" for key, setting in attributes.items() if setting]
    return "; ".join([f"{name}={value}".encode().decode("latin-1"), *given])


class Cookies:
    def __init__(self) -> None:
        self._jar = CookieJar(_BrowserPolicy())
        self._lock = threading.Lock()  # the jar has one too, but not for iterating or counting

    def __iter__(self) -> Iterator[Cookie]:
        with self._lock:
            return iter(list(self._jar))

    def header_for(self, url: str) -> str | None:
        with self._lock:
            if len(self._jar) == 0:
                return None
            request = urllib.request.Request(without_login(url))
            self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def store(self, url: str, set_cookies: Sequence[str]) -> None:
        if not set_cookies:
            return
        headers = Message()
        for line in set_cookies:
            headers["Set-Cookie"] = line  # adds a header, and replaces none
        response: Any = addinfourl(io.BytesIO(), headers, url)
        with self._lock:
            self._jar.extract_cookies(response, urllib.request.Request(without_login(url)))
