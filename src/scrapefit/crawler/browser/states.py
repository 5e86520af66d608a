"""A tab gives one page after another, as `next` is clicked or as it loads JSON. Each is a request of its own.

Whether one more follows is written in the page's `Link` header, which the archive keeps. So this needs no browser.
"""

from dataclasses import replace
from enum import Enum

from scrapefit.crawler.request import Request
from scrapefit.page.payload import Payload


class Sequel(Enum):
    """What comes after a page in its tab."""

    MORE = '<about:blank>; rel="next-in-tab"'
    NOTHING = '<about:blank>; rel="last-in-tab"'


def with_sequel(payload: Payload, sequel: Sequel) -> Payload:
    return replace(payload, link_header=sequel.value)


def has_sequel(payload: Payload) -> bool:
    return payload.link_header == Sequel.MORE.value


def next_states(payload: Payload, request: Request) -> tuple[Request, ...] | None:
    """The request for the tab's next page, or none at its end. None if the tab has left `next` to the page's links."""
    sequel = next((each for each in Sequel if each.value == payload.link_header), None)
    if sequel is None or request.browsing is None:
        return None
    if sequel is Sequel.NOTHING:
        return ()
    browsing = request.browsing._replace(state=request.browsing.state + 1)
    return (request._replace(browsing=browsing, variant=f"{browsing.start} {browsing.state}"),)
