"""A crawl's cookies. They stay in the engine's process: a worker gets a header, and returns `Set-Cookie` lines."""

import io
import urllib.request
from collections.abc import Sequence
from email.message import Message
from http.cookiejar import CookieJar
from typing import Any
from urllib.response import addinfourl


class Cookies:
    def __init__(self) -> None:
        self._jar = CookieJar()

    def header_for(self, url: str) -> str | None:
        if len(self._jar) == 0:
            return None
        request = urllib.request.Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def store(self, url: str, set_cookies: Sequence[str]) -> None:
        if not set_cookies:
            return
        headers = Message()
        for line in set_cookies:
            headers["Set-Cookie"] = line  # adds a header, and replaces none
        response: Any = addinfourl(io.BytesIO(), headers, url)
        self._jar.extract_cookies(response, urllib.request.Request(url))
