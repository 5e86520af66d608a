"""The work on one page: a pure function of its bytes and the job's rules."""

import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from scrapefit.crawler.browser.states import next_states
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.paging import next_requests
from scrapefit.crawler.spider.plan import Branch, Plan, Referrer
from scrapefit.crawler.spider.submit import step_request
from scrapefit.crawler.spider.templates import Values
from scrapefit.extract.page_rows import Position, pack_rows
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import FieldRule, Rules
from scrapefit.page.look import Name
from scrapefit.page.pager import shows_a_second_page
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.values.hinted import hint_of

_WHOLE_NUMBER = re.compile(r"\d{1,3}(?:[.,'’\s]\d{3})+(?!\d)|\d{1,15}")


class Place(NamedTuple):
    """Where a page stands in the crawl."""

    level: int
    position: Position
    values: Values
    request: Request
    chain_start: Request
    forms_sent: int = 0  # of its block's `submit`


@dataclass(slots=True, kw_only=True)
class ParsedPage:
    url: str  # where it was found, with secrets masked
    fetched_at: float
    packed_rows: bytes = b""
    row_count: int = 0
    filled: int = 0  # the values of a page that is one row
    branches: list[Branch | None] | None = None  # for each row, what to follow; None at the last level
    script_links: int = 0
    field_digests: tuple[bytes, ...] = ()  # for each row, if what it follows is fetched only when they change
    next_requests: tuple[Request, ...] = ()
    submission: Request | None = None  # in place of all else, while `submit` has steps left
    stated_total: int | None = None
    # Only in a chain or an open range:
    name: Name | None = None
    digest: bytes = b""  # to tell a page that repeats an earlier one
    row_digests: frozenset[bytes] = frozenset()  # to tell a page with no new row
    shows_more: bool = False  # if it repeats the first page, that is not because there is only one


def parse(plan: Plan, reading: Reading, place: Place, *, fetched_at: float) -> ParsedPage:
    block, secrets, payload = plan.blocks[place.level], plan.secrets, reading.payload
    page = ParsedPage(url=secrets.hide(payload.url), fetched_at=fetched_at)
    if place.forms_sent < len(block.submit):
        page.submission = step_request(
            reading.page, block, place.forms_sent, place.values, secrets, place.chain_start.headers
        )
        return page
    rows = reading.rows()
    if not block.has_many_rows:
        page.filled = sum(1 for column in rows.columns.values() if column != [None])
        if not page.filled:
            rows = Rows({name: [] for name in rows.columns}, 0)  # a page where nothing matches is no row
    if place.level + 1 < len(plan.blocks):
        base, encoding = reading.link_context
        referrer = Referrer(url=payload.url, base=base, encoding=encoding)
        page.branches = plan.branches(place.level, rows, place.values, referrer)
        if any(branch is None or (branch.requests and branch.requests[0].refusal) for branch in page.branches):
            page.script_links = plan.script_links(place.level, rows, payload.url)
    if secrets:  # only now, since a link to follow may need them
        rows.columns = {secrets.hide_in(name): secrets.hide_in(rows.values(name)) for name in rows.columns}
    page.packed_rows, page.row_count = pack_rows(rows), rows.count
    if page.branches and plan.blocks[place.level + 1].refresh == "changed":
        page.field_digests = _field_digests(rows)
    if (states := next_states(payload, place.request)) is not None:
        page.next_requests = states
    elif block.next:
        is_first = place.position.page == 0
        page.next_requests = tuple(
            next_requests(
                block, reading, chain_start=place.chain_start, is_first=is_first, values=place.values, secrets=secrets
            )
        )
    if block.has_later_pages or block.open_range:
        _note_identity(page, reading, rows, place.position, is_in_range=block.open_range is not None)
    if plan.total and place.level in plan.counted_levels and not place.position.is_continuation:
        page.stated_total = _stated_total(reading, plan.total)
    return page


def reads_markup(rules: Rules) -> bool:
    """As against a JSON document or a data file."""
    sources = [rules.rows] if rules.rows else [field.css for field in rules.fields.values()]
    return bool(rules.table or rules.pairs or rules.json_in) or not all(map(is_json_path, sources))


def _note_identity(page: ParsedPage, reading: Reading, rows: Rows, position: Position, *, is_in_range: bool) -> None:
    is_markup = reads_markup(reading.rules)
    lines = [line.encode() for line in rows.lines()]
    content = b"".join(lines)
    if rows.count <= 1:  # two such pages may well have the same row, so all that they say is compared
        content += reading.page.text(reading.page.root).encode() if is_markup else reading.payload.body
    page.digest = _digest(content)
    page.name = Name.of(reading.page) if is_markup else Name()
    if is_in_range:
        page.row_digests = frozenset(map(_digest, lines))
    if position.page == 1 or position.step == 2:
        page.shows_more = not is_markup or shows_a_second_page(reading.page, by_next_link=position.page == 0)


def _field_digests(rows: Rows) -> tuple[bytes, ...]:
    """Of the values that each row has, so that a column that only its neighbours fill makes no difference."""
    fields: list[list[object]] = [[] for _ in range(rows.count)]
    for name in sorted(name for name in rows.columns if not name.startswith("_")):
        for own, cell in zip(fields, rows.values(name), strict=True):
            if cell is not None:
                own.append((name, cell, hint_of(cell) if isinstance(cell, str) else None))
    return tuple(_digest(repr(own).encode()) for own in fields)


def _stated_total(reading: Reading, rule: FieldRule) -> int | None:
    """The largest number in the text, as in `1-20 of 1,234`."""
    (text,) = reading.trying(table=None, rows=None, pairs=None).values(rule)
    numbers = [int(re.sub(r"\D", "", number)) for number in _WHOLE_NUMBER.findall(str(text))]
    return max(numbers, default=None)


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=12).digest()
