"""The way of every request, in five steps:

1. `robots.check`: may it be sent?
2. `throttles.of(url)`: when?
3. `prepare`: with which headers and cookies?
4. `exchange.send`: send it and judge the response.
5. `observe`, then `advance`: keep what the host said, then follow a redirect, retry or give up.

`fetch` takes one request through them and waits. The engine takes many through the same steps at once, with
step 4 on its workers.
"""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.http.cookies import Cookies
from scrapefit.crawler.http.exchange import Exchange, send
from scrapefit.crawler.http.headers import header_value, prepare
from scrapefit.crawler.http.log import RequestLog
from scrapefit.crawler.http.redirects import MAX_REDIRECTS, redirect_loop
from scrapefit.crawler.http.retries import LONGEST_PAUSE, backoff
from scrapefit.crawler.http.robots import Robots
from scrapefit.crawler.http.scope import Scope
from scrapefit.crawler.http.throttle import Throttles
from scrapefit.crawler.logins.cookie_file import CookieFile
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.transports.base import Transport
from scrapefit.crawler.transports.borrowed import BorrowedSession, SessionTransport
from scrapefit.crawler.transports.network import HttpTransport, NetworkSettings
from scrapefit.job.http import Http
from scrapefit.page.payload import Payload


@dataclass(slots=True, kw_only=True)
class Fetch:
    """How far one request has come, through its redirects and retries."""

    original: Request
    request: Request  # the one to send next
    redirects: int = 0
    retries: int = 0
    max_retries: int | None = None  # None: the job's `http.retries`


class Client:
    """Who we are to the job's sites. Thread-safe."""

    def __init__(
        self, http: Http, secrets: Secrets, *, session: Any = None, throttles: Throttles | None = None
    ) -> None:
        """`session` is a caller's `requests.Session`. `throttles` are shared with other clients."""
        self.http = http
        self.secrets = secrets
        self._borrowed = None if session is None else BorrowedSession(session)
        self._cookie_file: CookieFile | None = None
        user_agent = secrets.fill(http.user_agent)
        if self._borrowed and "user_agent" not in http.model_fields_set:
            user_agent = self._borrowed.headers.get("User-Agent", user_agent)
        self._user_agent = header_value("User-Agent", user_agent)
        self.scope = Scope(http.hosts)
        self.cookies = Cookies()
        self.throttles = throttles or Throttles(http.rate)
        self.robots = Robots(
            obey=http.robots, user_agent=self._user_agent, fetch=self._fetch_robots, throttles=self.throttles
        )
        self.log = RequestLog(secrets)
        settings = NetworkSettings(
            crawl_id=uuid.uuid4().hex,
            timeout=http.timeout,
            max_size=http.max_size,
            proxy=http.proxy and secrets.fill(http.proxy),
            connections=http.concurrency,
        )
        self.transport = (
            HttpTransport(settings) if session is None else SessionTransport(settings, session, self.scope.is_written)
        )

    def read_cookie_file(self, path: Path) -> None:
        """Once the scope knows the job's hosts."""
        self._cookie_file = CookieFile(path, self.scope)

    def fetch(
        self,
        request: Request,
        *,
        obey_robots: bool = True,
        max_retries: int | None = None,
        transport: Transport | None = None,
        prepare: Callable[[Request], PreparedRequest] | None = None,
        admit: Callable[[Request], None] | None = None,
    ) -> Response:
        """A successful response, after redirects and retries; else a `FetchError`, which `admit` may raise too."""
        transport, prepare = transport or self.transport, prepare or self.prepare
        fetch = Fetch(original=request, request=request, max_retries=max_retries)
        try:
            while True:
                if admit:
                    admit(fetch.request)
                if obey_robots:
                    self.robots.check(fetch.request.url)
                self.throttles.of(fetch.request.url).wait_turn()
                exchange, response = send(transport, prepare(fetch.request))
                self.observe(fetch, exchange)
                if response is not None:
                    return response
                time.sleep(self.advance(fetch, exchange))
        except Disallowed as error:
            self.log.failure(request.url, error)
            raise

    def fetch_page(self, request: Request, *, obey_robots: bool = True, max_retries: int | None = None) -> Payload:
        return self.fetch(request, obey_robots=obey_robots, max_retries=max_retries).payload(self.http.max_size)

    def prepare(self, request: Request) -> PreparedRequest:
        if self._cookie_file:
            self._cookie_file.hand_over(request.url, self.cookies)
        return prepare(
            request,
            user_agent=self._user_agent,
            scope=self.scope,
            cookies=self.cookies,
            secrets=self.secrets,
            borrowed=self._borrowed,
        )

    def observe(self, fetch: Fetch, exchange: Exchange) -> None:
        """Log the request, keep its cookies, and leave its host alone for as long as it asks."""
        url = fetch.request.url
        if fetch.request.continues_a_tab and exchange.status == 200:
            self.log.clicked(url)
        else:
            self.log.request(url, exchange)
        self.cookies.store(url, exchange.set_cookies)
        pause = exchange.error.retry_after if exchange.error else None
        if pause and pause <= LONGEST_PAUSE:
            self.log.pause(url, pause)
            self.throttles.of(url).pause(pause)

    def advance(self, fetch: Fetch, exchange: Exchange) -> float:
        """After a redirect or an error, set the request to send next, and return the seconds to wait before it.

        Raises the error if there is nothing left to try.
        """
        if exchange.redirect and fetch.redirects < MAX_REDIRECTS:
            self.log.redirect(fetch.request.url, exchange.redirect.url)
            fetch.request = exchange.redirect
            fetch.redirects += 1
            return 0
        return self._retry(fetch, exchange.error or redirect_loop())

    def close(self) -> None:
        self.transport.close()

    def _retry(self, fetch: Fetch, error: FetchError) -> float:
        most = self.http.retries if fetch.max_retries is None else fetch.max_retries
        if not error.retryable or fetch.retries >= most:
            raise error
        delay = backoff(fetch.retries)
        fetch.request, fetch.redirects = fetch.original, 0
        fetch.retries += 1
        self.log.retry(fetch.original.url, error, number=fetch.retries, most=most, delay=delay)
        return delay

    def _fetch_robots(self, url: str) -> bytes:
        return self.fetch(Request(url), obey_robots=False).body
