"""One job's presence on its sites: its client, its logins and its browser."""

from typing import TYPE_CHECKING

from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.login import log_in
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.spider.templates import fill, fill_address
from scrapefit.crawler.transports.base import Transport
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import JobError
from scrapefit.job.forms import Login
from scrapefit.job.job import Job
from scrapefit.job.render import Render
from scrapefit.job.templates import each_value
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload

if TYPE_CHECKING:
    from scrapefit.crawler.browser.chromium import Browser


class Session:
    def __init__(self, job: Job, *, offline: bool = False) -> None:
        self.job = job
        self.plan = Plan.of(job)
        if not offline:
            self.plan.secrets.require_all()
        self.client = Client(job.http, self.plan.secrets)
        self._browser: Browser | None = None
        self._browser_transports: dict[int, Transport] = {}
        self._login_pages: set[str] = set()
        first_values = {name: next(each_value(entries)) for name, entries in job.each.items()}
        self._first_url = fill(job.addresses[0], first_values, self.plan.secrets)
        self.client.scope.add_written(self._first_url)
        for block in self.plan.blocks:
            for template in block.addresses:
                self._add_to_scope(template)
            if block.login:
                self._add_to_scope(block.login.url)

    def open(self) -> None:
        """Start the browser if the job needs one, and log in."""
        for level, block in enumerate(self.plan.blocks):
            if block.render:
                self._browser_transports[level] = self._browser_transport(block.render, block.encoding)
        for block in self.plan.blocks:
            if block.login:
                self._log_in(block.login, block.headers)

    def transport_for(self, level: int) -> Transport:
        return self._browser_transports.get(level, self.client.transport)

    def workers_can_fetch(self, level: int) -> bool:
        """A worker speaks plain HTTP. Any other transport lives in this process."""
        return self.transport_for(level) is self.client.transport

    def is_login_page(self, url: str) -> bool:
        """The front page, where some sites have their form, is a fair target for any redirect."""
        page = url.partition("?")[0]
        return page in self._login_pages and page.rstrip("/") != origin_of(page)

    def fetch(self, level: int, request: Request) -> Payload:
        """One page, as the crawl would get it, once the session is open."""
        return self.client.fetch(request, transport=self.transport_for(level)).payload(self.client.http.max_size)

    def close(self) -> None:
        if self._browser:
            self._browser.close()
        self.client.close()

    def _browser_transport(self, steps: Render, encoding: str | None) -> Transport:
        from scrapefit.crawler.browser.chromium import Browser
        from scrapefit.crawler.browser.transport import BrowserTransport

        self._browser = self._browser or Browser(self.client)
        return BrowserTransport(browser=self._browser, client=self.client, steps=steps, encoding=encoding)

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
