"""Who we are to a site: our headers and cookies, its pace and its robots.txt."""

import threading
import time
import urllib.request
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from http.cookiejar import CookieJar
from itertools import count
from typing import Any

from requests.cookies import MockResponse
from urllib3 import HTTPHeaderDict

from scrapefit.crawler.faults import LONGEST_PAUSE, Fault, backoff, status_fault
from scrapefit.crawler.pace import Pace
from scrapefit.crawler.request import Request, fill, redirected
from scrapefit.crawler.robots import Robots
from scrapefit.crawler.scope import Scope, refuse_inward
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.transport import Reply, Wire, transport_for
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import JobError
from scrapefit.job.job import Http
from scrapefit.page.links import escaped

MAX_REDIRECTS = 20

Send = Callable[[Request, dict[str, str]], Reply]


def too_many_redirects() -> Fault:
    return Fault(f"a loop of more than {MAX_REDIRECTS} redirects", transient=True, status=310)


class Client:
    """Thread-safe. `visit` fetches a page by itself; the coordinator uses the parts, to fetch many at once."""

    def __init__(self, http: Http, secrets: Secrets | None = None) -> None:
        self.http = http
        self.secrets = Secrets({}) if secrets is None else secrets
        self.scope = Scope(http.hosts)
        self.cookies = CookieJar()
        proxy = http.proxy and fill(http.proxy, {}, self.secrets)
        self.wire = Wire(uuid.uuid4().hex, http.timeout, http.max_size, proxy, http.concurrency)
        self.transport = transport_for(self.wire)
        self._user_agent = _header_value("User-Agent", fill(http.user_agent, {}, self.secrets))
        self._paces: dict[str, Pace] = {}
        self._robots: dict[str, Robots] = {}
        self._robots_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def pace(self, url: str) -> Pace:
        host = origin_of(url).partition("://")[2]
        return self._paces.get(host) or self._paces.setdefault(host, Pace(1 / self.http.rate))

    def addressed(self, request: Request) -> tuple[Request, dict[str, str]]:
        """The request as it may be sent, and its headers. An origin that the job did not write gets no secret."""
        headers = {"User-Agent": self._user_agent, "Accept": "*/*"}
        if self.scope.is_written(request.url):
            headers |= {name.title(): _header_value(name, value) for name, value in request.headers}
        elif self.secrets and origin_of(hidden := self.secrets.hide(request.url)):
            request = request._replace(url=escaped(hidden))
        if len(self.cookies):
            carrier = urllib.request.Request(request.url)
            self.cookies.add_cookie_header(carrier)
            if cookies := "; ".join(filter(None, (headers.get("Cookie"), carrier.get_header("Cookie")))):
                headers["Cookie"] = cookies
        return request, headers

    def keep_cookies(self, url: str, set_cookies: Sequence[str]) -> None:
        if set_cookies:
            response: Any = MockResponse(HTTPHeaderDict([("Set-Cookie", cookie) for cookie in set_cookies]))
            self.cookies.extract_cookies(response, urllib.request.Request(url))

    def known_robots(self, url: str) -> Robots | None:
        return self._robots.get(origin_of(url)) if self.http.robots else Robots()

    def robots(self, url: str) -> Robots:
        origin = origin_of(url)
        with self._robots_locks[origin]:
            if (known := self.known_robots(url)) is not None:
                return known
            try:
                reply = self.visit(Request(f"{origin}/robots.txt"), ask_robots=False)
                robots = Robots.parse(reply.body, self._user_agent)
            except Fault as fault:
                robots = Robots.after(fault)
            self.pace(url).interval = max(self.pace(url).interval, robots.delay)
            self._robots[origin] = robots
            return robots

    def visit(
        self, request: Request, *, ask_robots: bool = True, retries: int | None = None, send: Send | None = None
    ) -> Reply:
        """A successful reply, after any redirects and retries; else a `Fault`."""
        for attempt in count():
            try:
                return self._followed(request, ask_robots, send or self.transport.send)
            except Fault as fault:
                if not fault.transient or attempt >= (self.http.retries if retries is None else retries):
                    raise
                time.sleep(backoff(attempt))
        raise AssertionError

    def close(self) -> None:
        self.transport.close()

    def _followed(self, request: Request, ask_robots: bool, send: Send) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            if ask_robots and (objection := self.robots(request.url).objection(request.url)):
                raise objection
            self.pace(request.url).wait_turn()
            reply = send(*self.addressed(request))
            self.keep_cookies(request.url, reply.headers.getlist("Set-Cookie"))
            if 200 <= reply.status < 300:
                return reply
            if not reply.location:
                fault = status_fault(reply.status, reply.headers.get("Retry-After"))
                if fault.pause and fault.pause <= LONGEST_PAUSE:
                    self.pace(request.url).pause(fault.pause)
                raise fault
            request = redirected(request, reply.status, reply.location)
            refuse_inward(reply.url, request.url)
        raise too_many_redirects()


def _header_value(name: str, value: str) -> str:
    value = value.strip()
    if not value.replace("\t", " ").isprintable():
        raise JobError(f"The header {name} has a line break or a control character in its value.")
    return value.encode().decode("latin-1")
