"""A batch of pages: fetched, parsed and compressed. A plain function of picklable values, so it runs anywhere."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

from scrapefit.crawler.archive import Record
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.exchange import NOT_MODIFIED, Exchange, send
from scrapefit.crawler.http.revalidation import confirmed, record_of
from scrapefit.crawler.http.throttle import Throttle
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.crawler.spider.parse import ParsedPage, Place, parse
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.transports.base import Transport
from scrapefit.crawler.transports.local import ArchiveTransport, FileTransport
from scrapefit.crawler.transports.network import HttpTransport, NetworkSettings
from scrapefit.crawler.urls import file_path
from scrapefit.crawler.verdict.evidence import Evidence, Watch, examine, refresh_of
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.page.payload import Payload, Unreadable

BATCH_SECONDS = 2  # after this a batch hands back what it has not begun, so that a slow host cannot keep a worker
NO_CONTENT = 204

TransportForLevel = Callable[[int], Transport]


class Signal(Protocol):
    """A flag that every batch of one host sees, wherever it runs."""

    def set(self) -> object: ...

    def is_set(self) -> bool: ...


class BatchItem(NamedTuple):
    """What a worker must know of one task."""

    request: PreparedRequest
    is_local: bool
    record: Record | None  # the archived page: to read, or to fall back on if the server says that it is unchanged
    place: Place
    watch: Watch | None  # None for a page that is not judged
    is_sample: bool


class Batch(NamedTuple):
    plan: Plan
    network: NetworkSettings
    makes_records: bool
    items: tuple[BatchItem, ...] = ()
    connections: int = 1
    interval: float = 0  # seconds between its requests
    pause_signal: Signal | None = None  # set when the host asks for a pause, after which no request is begun


@dataclass(slots=True)
class Outcome:
    """What a worker sends back for one item. With no page, the exchange has a redirect or an error."""

    exchange: Exchange
    page: ParsedPage | None = None
    record: Record | None = None  # for the archive
    evidence: Evidence | None = None  # if the page is to be judged
    sample: Payload | None = None
    seconds: float = 0
    cpu_seconds: float = 0


Outcomes = list[Outcome | None]  # one for each item; None for one that was handed back unsent


def run_batch(batch: Batch, transport_for: TransportForLevel | None = None) -> Outcomes:
    """Only the engine's own threads can give `transport_for`. A worker speaks plain HTTP."""
    run = _BatchRun(batch, transport_for or (lambda level: _worker_transport(batch.network)))
    if len(batch.items) == 1 or batch.items[0].is_local:
        return [run.finish(run.fetch(item)) for item in batch.items]
    # The pool only fetches and this thread only parses, so the host is never kept waiting while a page is parsed.
    pool = _fetching.pool_of(batch.connections)
    return [run.finish(fetched) for fetched in pool.map(run.fetch, batch.items)]


class _FetchingThreads(threading.local):
    """Kept from one batch to the next. A Dask worker may run several batches at once, so each thread has its own."""

    _pool: ThreadPoolExecutor
    _size = 0

    def pool_of(self, size: int) -> ThreadPoolExecutor:
        if size != self._size:
            self._pool, self._size = ThreadPoolExecutor(size), size  # the threads of a dropped pool end by themselves
        return self._pool


_fetching = _FetchingThreads()


@lru_cache(maxsize=4)
def _worker_transport(settings: NetworkSettings) -> HttpTransport:
    """Kept from one batch to the next, with its connections."""
    return HttpTransport(settings)


class _Fetched(NamedTuple):
    item: BatchItem
    outcome: Outcome
    response: Response | None


class _BatchRun:
    def __init__(self, batch: Batch, transport_for: TransportForLevel) -> None:
        self._batch, self._transport_for = batch, transport_for
        self._pause_signal = batch.pause_signal or threading.Event()
        self._throttle = Throttle(batch.interval)
        self._throttle.take_turn()  # the host's last request may have gone just now, from a worker that has since died
        self._end = time.monotonic() + batch.interval + BATCH_SECONDS

    def fetch(self, item: BatchItem) -> _Fetched | None:
        if time.monotonic() > self._end:
            return None
        self._throttle.wait_turn()
        if self._pause_signal.is_set():
            return None
        outcome, response = Outcome(Exchange(method=item.request.method)), None
        with _accounted(outcome, item):
            outcome.exchange, response = send(self._transport(item), item.request)
        if outcome.exchange.error and outcome.exchange.error.retry_after:
            self._pause_signal.set()
        return _Fetched(item, outcome, response)

    def finish(self, fetched: _Fetched | None) -> Outcome | None:
        if fetched is None:
            return None
        item, outcome, response = fetched
        if response is not None:
            with _accounted(outcome, item):
                self._read(item, response, outcome)
        return outcome

    def _read(self, item: BatchItem, response: Response, outcome: Outcome) -> None:
        plan = self._batch.plan
        payload, outcome.record = self._payload_and_record(item, response)
        fetched_at = _fetched_at(item, outcome)
        is_archived = item.record and (item.is_local or response.status == NOT_MODIFIED)
        if not payload.body and (response.status == NO_CONTENT or is_archived):  # as no other empty page is
            outcome.page = ParsedPage(url=plan.secrets.hide(payload.url), fetched_at=fetched_at)
            return
        if item.is_sample:
            outcome.sample = payload
        reading = Reading(payload, plan.blocks[item.place.level])
        try:
            outcome.page = parse(plan, reading, item.place, fetched_at=fetched_at)
        finally:  # the rules may have failed because it is some other page
            if item.watch and not (outcome.page and outcome.page.submission):
                self._examine(item, item.watch, reading, response, outcome)

    def _examine(self, item: BatchItem, watch: Watch, reading: Reading, response: Response, outcome: Outcome) -> None:
        page = outcome.page
        row_count, filled = (page.row_count, page.filled) if page else (0, 0)
        live = None if item.is_local or response.status == NOT_MODIFIED else response
        evidence = examine(reading, live, watch, row_count=row_count, filled=filled)
        if evidence and not item.is_local and (target := refresh_of(item.request.request, evidence)):
            outcome.exchange.redirect = target
            outcome.page = outcome.record = None
        else:
            outcome.evidence = evidence

    def _transport(self, item: BatchItem) -> Transport:
        if not item.is_local:
            return self._transport_for(item.place.level)
        if item.record:
            return ArchiveTransport(item.record, self._batch.plan.secrets)
        return FileTransport(self._batch.network.max_size)

    def _payload_and_record(self, item: BatchItem, response: Response) -> tuple[Payload, Record | None]:
        secrets = self._batch.plan.secrets
        if response.status == NOT_MODIFIED and item.record:
            record = confirmed(item.record, item.request, response, secrets)
            return record.payload(secrets), record
        payload = response.payload(self._batch.network.max_size)
        if item.is_local or not self._batch.makes_records:
            return payload, None
        return payload, record_of(item.request, response, payload, secrets)


def _fetched_at(item: BatchItem, outcome: Outcome) -> float:
    """From the record where there is one, so that a later reading of the archive gives the same time."""
    if record := outcome.record or item.record:
        return record.fetched_at
    return file_path(item.request.url).stat().st_mtime if item.is_local else time.time()


@contextmanager
def _accounted(outcome: Outcome, item: BatchItem) -> Iterator[None]:
    """Note in the outcome what the work costs, and what goes wrong."""
    began, cpu = time.perf_counter(), time.thread_time()
    try:
        yield
    except FetchError as error:
        outcome.exchange.error = error
    except Unreadable as error:
        outcome.exchange.error = FetchError(str(error), retryable=not item.is_local)
        outcome.record = None
    except PageError as error:
        outcome.exchange.error = FetchError(str(error))  # the rules do not fit a sound page, so it is still archived
    outcome.seconds += time.perf_counter() - began
    outcome.cpu_seconds += time.thread_time() - cpu
