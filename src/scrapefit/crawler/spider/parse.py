"""The work on one page: a pure function of its bytes and the job's rules."""

import hashlib
from dataclasses import dataclass

from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.paging import next_requests
from scrapefit.crawler.spider.plan import Branch, Plan, Referrer
from scrapefit.crawler.spider.templates import Values
from scrapefit.extract.page_rows import pack_rows
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import Rows
from scrapefit.page.payload import Payload


@dataclass(slots=True, kw_only=True)
class ParsedPage:
    url: str  # where it was found, with secrets masked
    fetched_at: float
    packed_rows: bytes
    row_count: int
    branches: list[Branch | None] | None  # for each row, what to follow; None at the last level
    next_requests: tuple[Request, ...]
    digest: bytes = b""  # to tell a page that repeats an earlier one
    row_digests: frozenset[bytes] = frozenset()  # in an open range, to tell a page with no new row


def parse(
    plan: Plan, payload: Payload, *, fetched_at: float, level: int, values: Values, chain_start: Request
) -> ParsedPage:
    block, secrets = plan.blocks[level], plan.secrets
    reading = Reading(payload, block)
    rows = reading.rows()
    if not block.has_many_rows and all(column == [None] for column in rows.columns.values()):
        rows = Rows({name: [] for name in rows.columns}, 0)  # a page where nothing matches is no row
    branches = None
    if level + 1 < len(plan.blocks):
        base, encoding = reading.link_context
        branches = plan.branches(level, rows, values, Referrer(url=payload.url, base=base, encoding=encoding))
    if secrets:  # only now, since a link to follow may need them
        rows.columns = {secrets.hide_in(name): secrets.hide_in(rows.values(name)) for name in rows.columns}
    page = ParsedPage(
        url=secrets.hide(payload.url),
        fetched_at=fetched_at,
        packed_rows=pack_rows(rows),
        row_count=rows.count,
        branches=branches,
        next_requests=tuple(next_requests(block, reading, chain_start=chain_start, values=values, secrets=secrets)),
    )
    if block.next or block.open_range:
        lines = [repr(line).encode() for line in zip(*map(rows.values, rows.columns), strict=True)]
        # Two pages of one row each may well say the same, so there the whole page is compared.
        page.digest = _digest(b"".join(lines) if block.has_many_rows and lines else payload.body)
        if block.open_range:
            page.row_digests = frozenset(map(_digest, lines))
    return page


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=12).digest()
