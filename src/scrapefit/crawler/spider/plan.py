"""What a worker must know of a job, and the requests that a page's rows lead to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.spider.templates import Values, block_request, fill_address, linked
from scrapefit.crawler.urls import origin_of
from scrapefit.extract.rows import Rows
from scrapefit.job.job import Job
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import FieldRule
from scrapefit.job.templates import HOLE, names_in
from scrapefit.page.links import absolute
from scrapefit.page.pager import is_script_link


class Referrer(NamedTuple):
    """The page from which requests are made. The default, with no URL, stands for the job itself."""

    url: str = ""
    base: str = ""
    encoding: str = "utf-8"


class Branch(NamedTuple):
    """All that is fetched for one parent row, or at level 0 for the job. Equal branches are fetched once."""

    level: int
    values: tuple[tuple[str, Any], ...]  # for the `{name}`s of this level and those below
    requests: tuple[Request, ...] = ()
    referrer: Referrer | None = None  # in place of requests, where `each` or a sitemap is yet to give them


@dataclass(frozen=True)
class Plan:
    blocks: tuple[PageBlock, ...]
    secrets: Secrets
    folder: str  # the job's, as a URL
    has_unique_rows: bool = False  # the job keeps one of rows that are the same
    total: FieldRule | None = None  # where a page states the number of rows

    @classmethod
    def of(cls, job: Job) -> "Plan":
        blocks = []
        headers: dict[str, str] = {}
        for level in job.levels:
            headers |= level.headers
            own: dict[str, Any] = {name: getattr(level, name) for name in PageBlock.model_fields}
            own.update(headers=dict(headers), follow=None)
            blocks.append(PageBlock.model_construct(**own))
        folder = job.folder.as_uri().rstrip("/") + "/"
        return cls(
            blocks=tuple(blocks),
            secrets=Secrets.of(job),
            folder=folder,
            has_unique_rows=bool(job.dataset.unique),
            total=job.expect.total,
        )

    @cached_property
    def abridged(self) -> "Plan":
        """To send with each batch. A job may list thousands of starts, and reading a page needs none of them."""
        top, *below = (_with_first_values(block) for block in self.blocks)
        top = top.model_copy(update={"url": top.url[:2]})  # it matters only whether there are several
        return replace(self, blocks=(top, *below))

    @cached_property
    def counted_levels(self) -> list[int]:
        """Those to which `expect.total` applies: the lists that are paged or searched, or else every list."""
        lists = [level for level, block in enumerate(self.blocks) if self.total and block.has_many_rows]
        return [level for level in lists if self.blocks[level].has_chains or self.blocks[level].open_range] or lists

    def request(self, level: int, template: str, values: Values, referrer: Referrer) -> Request:
        block = self.blocks[level]
        written = fill_address(template, values, self.secrets, referrer.encoding)
        is_own_path = referrer.url.startswith("file:") and not template.startswith("{") and not origin_of(written)
        url = absolute(written, self.folder if is_own_path else referrer.base, referrer.encoding)
        request = block_request(block, url, values, self.secrets, referrer.encoding)
        return request if is_own_path or not referrer.url else linked(request, referrer.url)

    def branches(self, level: int, rows: Rows, values: Values, referrer: Referrer) -> list[Branch | None]:
        """For each row of a page at `level`, what to follow; None where the row has no link."""
        block = self.blocks[level + 1]
        in_address, carried = self._needs[level + 1]
        given = {**values, "_url": referrer.url}
        wanted = {*in_address, *carried, *(f"{name}.end" for name in in_address)}
        names = [name for name in wanted if name in rows.columns or name in given]
        columns = [rows.values(name) if name in rows.columns else [given[name]] * rows.count for name in names]
        branches: list[Branch | None] = []
        for cells in zip(*columns, strict=True) if columns else [()] * rows.count:
            row = dict(zip(names, cells, strict=True))
            if any(name in row and row[name] in (None, "") for name in in_address):
                branches.append(None)
            elif block.each or block.sitemap:
                branches.append(Branch(level + 1, _frozen(row, sorted(row)), referrer=referrer))
            else:
                requests = tuple(self._requests(level + 1, row, referrer))
                # A link such as `#` leads back to this page, which is not the row's own.
                is_dead = in_address != ["_url"] and all(r.url == referrer.url and not r.variant for r in requests)
                branches.append(None if is_dead else Branch(level + 1, _frozen(row, carried), requests))
        return branches

    def script_links(self, level: int, rows: Rows, page_url: str) -> int:
        """How many rows of a page at `level` have a link to follow that leads nowhere by itself."""
        hole = HOLE.match(self.blocks[level + 1].addresses[0])
        if not hole or hole["name"] not in rows.columns:
            return 0
        links = (link for link in rows.values(hole["name"]) if isinstance(link, str))
        return sum(1 for link in links if link == page_url or is_script_link(link, page_url))

    def _requests(self, level: int, row: dict[str, Any], referrer: Referrer) -> Iterator[Request]:
        for template in self.blocks[level].url:
            links = row.get(template.strip("{}"))
            for link in links if isinstance(links, list) else [links]:  # a field with `all` may hold several
                yield self.request(
                    level, template, row if link is None else {**row, template.strip("{}"): link}, referrer
                )

    @cached_property
    def _needs(self) -> list[tuple[list[str], list[str]]]:
        """For each level: the parent's values in its address, and those that it needs once that is made."""
        needs = []
        for level, block in enumerate(self.blocks):
            in_address = [name for name in names_in(block.addresses) if name not in block.each]
            later = names_in(block.later_templates)
            below = [name for deeper in self.blocks[level + 1 :] for name in deeper.holes if name not in block.fields]
            needs.append((in_address, sorted({*later, *below} - {"_url"})))
        return needs


def _with_first_values(block: PageBlock) -> PageBlock:
    each = {name: each.model_copy(update={"values": each.values[:1]}) for name, each in block.each.items()}
    return block.model_copy(update={"each": each})


def _frozen(row: dict[str, Any], names: list[str]) -> tuple[tuple[str, Any], ...]:
    present = ((name, row[name]) for name in names if name in row)
    return tuple(
        (name, "" if value is None else str(value) if isinstance(value, list) else value) for name, value in present
    )
