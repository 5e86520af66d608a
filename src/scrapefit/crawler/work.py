"""A batch of pages: fetched, read and compressed. A plain function of picklable values, so it runs anywhere."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from scrapefit.crawler.archive import Record
from scrapefit.crawler.faults import Fault
from scrapefit.crawler.pace import Pace
from scrapefit.crawler.plan import Branch, Plan, Source
from scrapefit.crawler.request import Request, Values, redirected
from scrapefit.crawler.scope import refuse_inward
from scrapefit.crawler.transport import Wire, transport_for
from scrapefit.crawler.urls import file_path
from scrapefit.errors import PageError
from scrapefit.extract.page_rows import pack_rows
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import Rows
from scrapefit.job.pages import PageBlock
from scrapefit.page.payload import Payload, Unreadable, read_file

BATCH_SECONDS = 2  # after this a batch hands back what it has not begun, so that a slow host cannot keep a worker
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

Renderer = Callable[[Payload, PageBlock, Request], Payload]


class Signal(Protocol):
    """Seen by every batch of one host, wherever it runs."""

    def set(self) -> object: ...

    def is_set(self) -> bool: ...


class Errand(NamedTuple):
    level: int
    request: Request
    headers: dict[str, str] | None  # None: read the record or the file, and send nothing
    record: Record | None
    first: Request  # of its `next` chain
    values: Values
    keep_page: bool


class Batch(NamedTuple):
    plan: Plan
    wire: Wire
    archiving: bool
    errands: list[Errand]
    lanes: int = 1
    interval: float = 0
    hold: Signal | None = None


@dataclass
class Outcome:
    fault: Fault | None = None
    redirect: Request | None = None
    set_cookies: list[str] = field(default_factory=list)
    record: Record | None = None
    validators: dict[str, str] | None = None  # None unless the page was fetched anew
    unchanged: bool = False
    url: str = ""
    packed_rows: bytes = b""
    count: int = 0
    digest: bytes = b""
    row_digests: frozenset[bytes] = frozenset()
    branches: list[Branch | None] | None = None
    next: tuple[Request, ...] = ()
    payload: Payload | None = None
    seconds: float = 0
    cpu_seconds: float = 0


def run_batch(batch: Batch, render: Renderer | None = None) -> list[Outcome | None]:
    """An outcome for each errand, or None for one that was handed back."""
    hold = batch.hold or threading.Event()
    pace = Pace(batch.interval)
    pace.take_turn()  # the host's last request may have gone just now, from a worker that has since died
    end = time.monotonic() + batch.interval + BATCH_SECONDS

    def fetch(errand: Errand) -> tuple[Outcome, Payload | None] | None:
        if time.monotonic() > end:
            return None
        pace.wait_turn()
        if hold.is_set():
            return None
        outcome, payload = Outcome(), None
        with _accounted(outcome, errand):
            payload = _fetch(batch, errand, outcome, render)
        if outcome.fault and outcome.fault.pause:
            hold.set()
        return outcome, payload

    def read(errand: Errand, fetched: tuple[Outcome, Payload | None] | None) -> Outcome | None:
        if fetched is None:
            return None
        outcome, payload = fetched
        if payload:
            with _accounted(outcome, errand):
                if batch.archiving and outcome.validators is not None:
                    outcome.record = Record.of(payload, batch.plan.secrets, outcome.validators)
                _read(batch.plan, errand, payload, outcome)
        return outcome

    if len(batch.errands) == 1 or batch.errands[0].headers is None:
        return [read(errand, fetch(errand)) for errand in batch.errands]
    # The lanes only fetch and this thread only reads, so the host is never kept waiting while a page is read.
    with ThreadPoolExecutor(batch.lanes) as lanes:
        return list(map(read, batch.errands, lanes.map(fetch, batch.errands)))


@contextmanager
def _accounted(outcome: Outcome, errand: Errand) -> Iterator[None]:
    """Note what the work costs, and what goes wrong."""
    began, cpu = time.perf_counter(), time.thread_time()
    try:
        yield
    except Fault as fault:
        outcome.fault = fault
    except Unreadable as error:
        outcome.fault, outcome.record = Fault(str(error), transient=errand.headers is not None), None
    except PageError as error:
        outcome.fault = Fault(str(error))  # the page is sound but the rules do not fit it, so it stays archived
    outcome.seconds += time.perf_counter() - began
    outcome.cpu_seconds += time.thread_time() - cpu


def _fetch(batch: Batch, errand: Errand, outcome: Outcome, render: Renderer | None) -> Payload | None:
    request, secrets = errand.request, batch.plan.secrets
    if errand.headers is None:
        if errand.record:
            return errand.record.payload(secrets)
        if not (path := file_path(request.url)).exists():
            raise Fault("no such file", status=404)
        return read_file(path, batch.wire.max_size)
    reply = transport_for(batch.wire).send(request, errand.headers)
    outcome.set_cookies = reply.headers.getlist("Set-Cookie")
    if location := reply.location:
        following = redirected(request, reply.status, location)
        refuse_inward(request.url, following.url)
        outcome.redirect = following
        return None
    if reply.status == 304 and errand.record:
        outcome.record, outcome.unchanged = errand.record, True
        return errand.record.payload(secrets)
    payload = reply.payload(batch.wire.max_size)
    validators = {asked: reply.headers[given] for given, asked in _VALIDATORS.items() if given in reply.headers}
    outcome.validators = {} if render or request.has_body else validators
    return render(payload, batch.plan.blocks[errand.level], request) if render else payload


def _read(plan: Plan, errand: Errand, payload: Payload, outcome: Outcome) -> None:
    block = plan.blocks[errand.level]
    reading = Reading(payload, block)
    rows = reading.rows()
    if not block.has_many_rows and all(column == [None] for column in rows.columns.values()):
        rows = Rows({name: [] for name in rows.columns}, 0)  # a page where nothing matches is no row
    if errand.level + 1 < len(plan.blocks):
        outcome.branches = plan.branches(errand.level, rows, errand.values, Source(payload.url, *reading.link_context))
    outcome.next = tuple(plan.next_requests(errand.level, reading, errand.first, errand.values))
    if plan.secrets:
        hide = plan.secrets.hide_in
        rows.columns = {hide(name): hide(rows.values(name)) for name in rows.columns}
    outcome.url, outcome.count = plan.secrets.hide(payload.url), rows.count
    outcome.packed_rows = pack_rows(rows)
    outcome.payload = payload if errand.keep_page else None
    if block.next or block.open_range:
        lines = [repr(line).encode() for line in zip(*map(rows.values, rows.columns), strict=True)]
        # Two pages of one row each may well say the same, so there the whole page is compared.
        outcome.digest = _digest(b"".join(lines) if block.has_many_rows and lines else payload.body)
        outcome.row_digests = frozenset(map(_digest, lines) if block.open_range else ())


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=12).digest()
