"""What a worker must know of a crawl, and the requests that one page leads to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from requests.utils import parse_header_links

from scrapefit.crawler.faults import Fault
from scrapefit.crawler.request import Request, Values, block_request, fill_address, linked, with_cursor
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import origin_of
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import Rows
from scrapefit.job.job import Job
from scrapefit.job.pages import Next, PageBlock
from scrapefit.job.templates import names_in
from scrapefit.page.links import absolute
from scrapefit.page.query.css import parse_selector
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path

_MOST_NEXT_LINKS = 30
_DEAD_LINK = re.compile(r"#.*|javascript:\s*(void\(0?\))?;?", re.IGNORECASE)


class Source(NamedTuple):
    """The page from which requests are made. For the start pages, it has no URL."""

    url: str
    base: str
    encoding: str


class Branch(NamedTuple):
    """All that is fetched for one parent row, or at level 0 for the job. Equal branches are fetched once."""

    level: int
    values: tuple[tuple[str, Any], ...]  # for the `{name}`s of this level and those below
    requests: tuple[Request, ...] = ()
    source: Source | None = None  # in place of requests, where `each` or a sitemap is yet to give them


@dataclass(frozen=True)
class Plan:
    blocks: tuple[PageBlock, ...]
    secrets: Secrets
    folder: str  # the job's, as a URL

    @classmethod
    def of(cls, job: Job) -> "Plan":
        blocks = []
        headers: dict[str, str] = {}
        for level in job.levels:
            headers |= level.headers
            own: dict[str, Any] = {name: getattr(level, name) for name in PageBlock.model_fields}
            own.update(headers=dict(headers), follow=None)
            blocks.append(PageBlock.model_construct(**own))
        return cls(tuple(blocks), Secrets.of(job), job.folder.as_uri().rstrip("/") + "/")

    def request(self, level: int, template: str, values: Values, source: Source) -> Request:
        block = self.blocks[level]
        written = fill_address(template, values, self.secrets, source.encoding)
        is_own_path = source.url.startswith("file:") and not template.startswith("{") and not origin_of(written)
        url = absolute(written, self.folder if is_own_path else source.base, source.encoding)
        request = block_request(block, url, values, self.secrets, source.encoding)
        return request if is_own_path or not source.url else linked(request, source.url)

    def branches(self, level: int, rows: Rows, values: Values, source: Source) -> list[Branch | None]:
        """For each row of a page at `level`, what to follow; None where the row has no link."""
        block = self.blocks[level + 1]
        in_address, carried = self._needs[level + 1]
        given = {**values, "_url": source.url}
        names = [name for name in {*in_address, *carried} if name in rows.columns or name in given]
        columns = [rows.values(name) if name in rows.columns else [given[name]] * rows.count for name in names]
        branches: list[Branch | None] = []
        for cells in zip(*columns, strict=True) if columns else [()] * rows.count:
            row = dict(zip(names, cells, strict=True))
            if any(name in row and row[name] in (None, "") for name in in_address):
                branches.append(None)
            elif block.each or block.sitemap:
                branches.append(Branch(level + 1, _frozen(row, sorted(row)), source=source))
            else:
                requests = tuple(self._requests(level + 1, row, source))
                # A link such as `#` leads back to this page, which is not the row's own.
                is_dead = in_address != ["_url"] and all(r.url == source.url and not r.variant for r in requests)
                branches.append(None if is_dead else Branch(level + 1, _frozen(row, carried), requests))
        return branches

    def next_requests(self, level: int, reading: Reading, first: Request, values: Values) -> Iterator[Request]:
        """In the page's order. A selector may match the link back as well, so the frontier takes the first new one."""
        block = self.blocks[level]
        if (rule := block.next) is None:
            return
        for found in islice(next_values(rule, reading), _MOST_NEXT_LINKS):
            if rule.param:
                yield with_cursor(first, rule.param, found)
            elif not isinstance(found, str):
                raise Fault(
                    f"`next` gives {found!r}, which is no link; for a cursor, write `{{param: NAME, from: ...}}`"
                )
            elif block.render or not _DEAD_LINK.fullmatch(found.strip()):
                base, encoding = reading.link_context
                request = block_request(block, absolute(found, base, encoding), values, self.secrets, encoding)
                # A browser follows a link with GET; an API that was posted to expects the same body again.
                is_link = rule.source and not is_json_path(rule.source)
                yield linked(request._replace(form=None, json=None) if is_link else request, reading.payload.url)

    def _requests(self, level: int, row: dict[str, Any], source: Source) -> Iterator[Request]:
        for template in self.blocks[level].url:
            links = row.get(template.strip("{}"))
            for link in links if isinstance(links, list) else [links]:  # a field with `all` may hold several
                yield self.request(
                    level, template, row if link is None else {**row, template.strip("{}"): link}, source
                )

    @cached_property
    def _needs(self) -> list[tuple[list[str], list[str]]]:
        """For each level: the parent's values in its address, and those that it needs once that is made."""
        needs = []
        for level, block in enumerate(self.blocks):
            in_address = [name for name in names_in(block.addresses) if name not in block.each]
            later = names_in([block.form, block.json_body, block.headers])
            below = [name for deeper in self.blocks[level + 1 :] for name in deeper.holes if name not in block.fields]
            needs.append((in_address, sorted({*later, *below} - {"_url"})))
        return needs


def _frozen(row: dict[str, Any], names: list[str]) -> tuple[tuple[str, Any], ...]:
    present = ((name, row[name]) for name in names if name in row)
    return tuple(
        (name, "" if value is None else str(value) if isinstance(value, list) else value) for name, value in present
    )


def next_values(rule: Next, reading: Reading) -> Iterator[Any]:
    """The links or cursors that a `next` rule finds, as the page writes them."""
    found: Iterable[Any]
    if rule.source is None:
        links = parse_header_links(reading.payload.link_header)
        found = (link["url"] for link in links if "next" in link.get("rel", "").lower().split())
    elif is_json_path(rule.source):
        found = (match for document in reading.documents for match in parse_json_path(rule.source)(document))
    elif (selector := parse_selector(rule.source)).take == "attr" or rule.param:
        page = reading.page
        found = (page.value(node, selector) or page.attribute(node, "value") for node in page.select(selector))
    else:
        found = map(reading.page.link_at, reading.page.select(selector))
    return filter(None, found)
