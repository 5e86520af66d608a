"""Reading one URL, which is a visit and not a crawl: robots.txt is not consulted."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Fetch
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.recovery.stand_in import Copies, StandIn
from scrapefit.crawler.request import Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.session import Session
from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import Evidence, examine_alone, refresh_of
from scrapefit.crawler.verdict.verdict import verdict_on
from scrapefit.errors import PageError
from scrapefit.job.job import Job
from scrapefit.job.loading.validate import validated
from scrapefit.job.render import EVERY_ADDRESS
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload


def visit(url: str, *, render: bool, limit: int, borrowed: Any = None) -> Payload:
    with _visiting(url, render=render, limit=limit, borrowed=borrowed) as (session, request):
        return _genuine_page(session, request)


def visit_with_answers(url: str, *, limit: int, borrowed: Any = None) -> tuple[Payload, list[Payload]]:
    """The rendered page, and the JSON that it loads, in the order asked for. Each answer has its own address."""
    with _visiting(url, render={"capture": EVERY_ADDRESS}, limit=limit, borrowed=borrowed) as (session, request):
        page, answers = session.page_and_answers(request)
        if (evidence := examine_alone(page, Response.of(page))) and (error := _stand_in(session, request, evidence)):
            raise error
        return page, answers


@contextmanager
def _visiting(url: str, *, render: object, limit: int, borrowed: Any) -> Iterator[tuple[Session, Request]]:
    address = absolute(url.replace("{", "%7B").replace("}", "%7D"), "")
    http = {"robots": False, "rate": "unlimited", "retries": 2, "max_size": limit}
    job = validated(Job, {"url": address, "render": render, "http": http})
    with closing(Session(job, borrowed=borrowed)) as session:
        session.open()
        try:
            yield session, Request(address)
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
            exchange.error = _stand_in(session, request, evidence)
            if exchange.error is None:
                return payload
        time.sleep(client.advance(fetch, exchange))


def _stand_in(session: Session, request: Request, evidence: Evidence) -> StandIn | None:
    verdict = verdict_on(Case(evidence=evidence, asked_url=request.url, is_first=True))
    return StandIn(verdict, evidence, session.client.secrets) if verdict.is_against else None
