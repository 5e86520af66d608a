"""One request sent, and its response judged. This needs no state of the crawl, so it runs on workers too."""

from dataclasses import dataclass, field

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.redirects import redirect_of
from scrapefit.crawler.http.retries import status_error
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.transports.base import Transport

NOT_MODIFIED = 304


@dataclass(slots=True, kw_only=True)
class Exchange:
    """What came of one request: a redirect, an error, or else the page. It holds no body, so it travels cheaply."""

    method: str
    status: int | None = None  # None if no response came
    set_cookies: list[str] = field(default_factory=list)
    redirect: Request | None = None
    error: FetchError | None = None


def send(transport: Transport, request: PreparedRequest) -> tuple[Exchange, Response | None]:
    """The response comes back only if it is the page."""
    exchange = Exchange(method=request.method)
    try:
        response = transport.send(request)
        exchange.status, exchange.set_cookies = response.status, response.set_cookies
        if response.is_success or (response.status == NOT_MODIFIED and request.is_conditional):
            return exchange, response
        exchange.redirect = redirect_of(request.request, response)
        if exchange.redirect is None:
            exchange.error = status_error(response.status, response.headers.get("Retry-After"))
            exchange.error.excerpt = response.body[:1000].decode(errors="replace")
    except FetchError as error:
        exchange.error = error
    return exchange, None
