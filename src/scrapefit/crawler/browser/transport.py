"""The browser as a transport: a page is fetched as any other, and what its scripts make of it is the response."""

import logging
from dataclasses import dataclass

from scrapefit.crawler.browser.chromium import Browser
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.job.pages import PageBlock

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class BrowserTransport:
    browser: Browser
    client: Client
    block: PageBlock

    def send(self, request: PreparedRequest) -> Response:
        browsing = request.request.browsing
        if browsing and request.request.continues_a_tab:
            if page := self.browser.next_page(browsing):
                return Response.of(page)
            logger.info("No tab stands before page %d, so one is led there from the start", browsing.state + 1)
            self.client.throttles.of(request.url).wait_turn()  # the crawl took none, expecting only a click
        response = self.client.transport.send(request)
        if not response.is_success:
            return response
        self.client.cookies.store(request.url, response.set_cookies)  # now, for the page's own requests
        document = response.payload(self.client.http.max_size)
        return Response.of(self.browser.open(document, request.request, self.block))
