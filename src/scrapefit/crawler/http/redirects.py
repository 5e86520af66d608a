"""Where a redirect leads, and what of the request goes along."""

from urllib.parse import quote

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.scope import refuse_inward
from scrapefit.crawler.request import Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.urls import is_same_site, origin_of
from scrapefit.page.links import absolute

MAX_REDIRECTS = 20

_STATUSES = (301, 302, 303, 307, 308)
BODY_KEEPING_STATUSES = (307, 308)
_PRINTABLE_ASCII = bytes(range(32, 127))


def redirect_of(request: Request, response: Response) -> Request | None:
    """The request to make next, if the response is a redirect. Another site gets neither our headers nor our body."""
    if response.status not in _STATUSES or not (location := response.headers.get("Location")):
        return None
    # http.client reads a header as Latin-1, where browsers read this one as UTF-8.
    url = absolute(quote(location.encode("latin-1", "replace"), safe=_PRINTABLE_ASCII), request.url)
    if not origin_of(url):
        raise FetchError("redirected to what is not a web address")
    keeps_body = request.has_body and response.status in BODY_KEEPING_STATUSES
    if is_same_site(request.url, url):
        return (request if keeps_body else request.without_body())._replace(url=url)
    if keeps_body:
        raise FetchError(f"a redirect would post the body to {origin_of(url)}; if that is right, write it in the job")
    refuse_inward(request.url, url)
    return Request(url, browsing=request.browsing)


def redirect_loop() -> FetchError:
    # With a 3xx status, a robots.txt that loops counts as absent, as RFC 9309 has it.
    return FetchError(f"a loop of more than {MAX_REDIRECTS} redirects", retryable=True, status=310)
