"""Reading one URL, which is a visit and not a crawl: robots.txt is not consulted."""

import time
from contextlib import closing
from typing import Any

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Fetch
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.recovery.stand_in import Copies, StandIn
from scrapefit.crawler.request import Request
from scrapefit.crawler.session import Session
from scrapefit.crawler.verdict.evidence import examine_alone, refresh_of
from scrapefit.crawler.verdict.verdict import Case, Finding, verdict_on
from scrapefit.errors import PageError
from scrapefit.job.job import Job
from scrapefit.job.validate import validated
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload


def visit(url: str, *, render: bool, limit: int, borrowed: Any = None) -> Payload:
    address = absolute(url.replace("{", "%7B").replace("}", "%7D"), "")
    http = {"robots": False, "rate": "unlimited", "retries": 2, "max_size": limit}
    job = validated(Job, {"url": address, "render": render, "http": http})
    with closing(Session(job, borrowed=borrowed)) as session:
        session.open()
        try:
            return _genuine_page(session, Request(address))
        except StandIn as error:
            copy = Copies(None, session.plan.secrets).save(error.cause, error.payload)
            raise PageError(f"cannot read {url}: {error.cause}. A copy is saved as {copy}") from None
        except FetchError as error:
            raise PageError(f"cannot read {url}: {error.cause}") from None


def _genuine_page(session: Session, request: Request) -> Payload:
    """With no other page to compare it with, a stand-in is known only by what it shows in itself."""
    client = session.client
    fetch = Fetch(original=request, request=request)
    while True:
        response = session.response(0, fetch.request)
        payload = response.payload(client.http.max_size)
        evidence = examine_alone(payload, response)
        if evidence is None:
            return payload
        exchange = Exchange(method="GET", redirect=refresh_of(fetch.request, evidence))
        if not exchange.redirect:
            verdict = verdict_on(Case(evidence=evidence, asked_url=request.url, is_first=True))
            if verdict.finding in (Finding.GENUINE, Finding.UNSURE):
                return payload
            exchange.error = StandIn(verdict, evidence, client.secrets)
        time.sleep(client.advance(fetch, exchange))
