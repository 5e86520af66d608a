"""Reading one URL, which is a visit and not a crawl: robots.txt is not consulted."""

from contextlib import closing

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import Request
from scrapefit.crawler.session import Session
from scrapefit.errors import PageError
from scrapefit.job.job import Job
from scrapefit.job.validate import validated
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload


def visit(url: str, *, render: bool, limit: int) -> Payload:
    address = absolute(url.replace("{", "%7B").replace("}", "%7D"), "")
    http = {"robots": False, "rate": "unlimited", "retries": 2, "max_size": limit}
    with closing(Session(validated(Job, {"url": address, "render": render, "http": http}))) as session:
        session.open()
        try:
            return session.fetch(0, Request(address))
        except FetchError as error:
            raise PageError(f"cannot read {url}: {error.cause}") from None
