"""One job's presence on its sites: its client, its logins and its browser."""

from typing import TYPE_CHECKING

from scrapefit.crawler.client import Client
from scrapefit.crawler.login import log_in
from scrapefit.crawler.plan import Plan
from scrapefit.crawler.request import Request, fill, fill_address
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import JobError
from scrapefit.job.job import Job
from scrapefit.job.pages import PageBlock
from scrapefit.job.templates import each_value
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload

if TYPE_CHECKING:
    from scrapefit.crawler.browser import Browser


class Session:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.plan = Plan.of(job)
        self.client = Client(job.http, self.plan.secrets)
        self._browser: Browser | None = None
        self._login_pages: set[str] = set()
        first_values = {name: next(each_value(entries)) for name, entries in job.each.items()}
        self._first_url = fill(job.addresses[0], first_values, self.plan.secrets)
        self.client.scope.add_written(self._first_url)
        for block in self.plan.blocks:
            for template in (*block.addresses, *([block.login.url] if block.login else ())):
                self._take_in(fill(template, {}, self.plan.secrets))

    def open(self) -> None:
        """Log in, and start the browser if the job needs one."""
        secrets = self.plan.secrets
        secrets.require_all()
        if any(block.render for block in self.plan.blocks):
            from scrapefit.crawler.browser import Browser

            self._browser = Browser(self.client)
        for block in self.plan.blocks:
            if block.login:
                url = absolute(fill_address(block.login.url, {}, secrets, "utf-8"), self._first_url)
                if not origin_of(url):
                    raise JobError("login.url: write a web address, or a path on the site of `url`.")
                headers = tuple((name, fill(value, {}, secrets)) for name, value in block.headers.items())
                log_in(self.client, block.login, url, headers)
                self._login_pages.add(url.partition("?")[0])

    def is_login_page(self, url: str) -> bool:
        """The front page, where some sites have their form, is a fair target for any redirect."""
        page = url.partition("?")[0]
        return page in self._login_pages and page.rstrip("/") != origin_of(page)

    def render(self, payload: Payload, block: PageBlock, request: Request) -> Payload:
        assert self._browser and block.render
        return self._browser.render(payload, block.render, request.headers, block.encoding)

    def fetch(self, level: int, request: Request) -> Payload:
        """One page, as the crawl would get it, once the session is open."""
        payload = self.client.visit(request).payload(self.client.http.max_size)
        block = self.plan.blocks[level]
        return self.render(payload, block, request) if block.render else payload

    def close(self) -> None:
        if self._browser:
            self._browser.close()
        self.client.close()

    def _take_in(self, address: str) -> None:
        origin = origin_of(address)
        if "{" not in origin:
            self.client.scope.add_written(absolute(address, ""))
        elif (shared := origin.rpartition("}")[2].partition(".")[2]) and "." in shared:
            self.client.scope.add_host(shared)  # as in https://{city}.example.org
