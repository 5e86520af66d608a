"""The browser as a transport: a page is fetched as any other, and what its scripts make of it is the response."""

from dataclasses import dataclass

from scrapefit.crawler.browser.chromium import Browser
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.job.render import Render


@dataclass(frozen=True, kw_only=True)
class BrowserTransport:
    browser: Browser
    client: Client
    steps: Render
    encoding: str | None

    def send(self, request: PreparedRequest) -> Response:
        response = self.client.transport.send(request)
        if not response.is_success:
            return response
        self.client.cookies.store(request.url, response.set_cookies)  # now, for the page's own requests
        document = response.payload(self.client.http.max_size)
        rendered = self.browser.render(document, self.steps, headers=request.request.headers, encoding=self.encoding)
        return Response.of(rendered)
