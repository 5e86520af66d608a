"""Whether paging moves through the rows. A site may ignore a range, run out before it, or give rows twice."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from scrapefit.crawler.frontier.paging.chain import Chain
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.plan import Plan
from scrapefit.extract.page_rows import unpack_rows
from scrapefit.job.ranges import Range


class _Walk(NamedTuple):
    """One pass through a range, while the block's other values stand still."""

    level: int
    branch: int
    name: str
    other_values: tuple[Any, ...]


class _Seen(NamedTuple):
    url: str
    digest: bytes
    packed_rows: bytes  # only of the first two pages, until they have been compared


class Movement:
    """Only the first two and the last two pages of each range are looked at."""

    def __init__(self, plan: Plan) -> None:
        self._drops_doubles = plan.has_unique_rows  # then only a range that is ignored does harm
        self._blocks = plan.blocks
        self._ranges = [block.number_ranges if block.has_many_rows else {} for block in plan.blocks]
        self._indexes = [{name: _ends(span) for name, span in ranges.items()} for ranges in self._ranges]
        self._walks: dict[_Walk, dict[int, _Seen]] = {}
        self._overlaps: dict[tuple[int, str], str] = {}
        self._growing: dict[int, str] = {}  # for each level, a page that holds its chain's first

    def add(self, task: Task, page: ParsedPage) -> None:
        if task.chain and not self._drops_doubles and not self._blocks[task.level].render:
            self._check_chain(task.level, task.chain, page)
        if page.row_count < 2 or task.position.page > 0:
            return
        for name, indexes in self._indexes[task.level].items():
            if (index := indexes.get(task.values[name])) is None:
                continue
            others = tuple(value for other, value in task.values.items() if other != name)
            walk = _Walk(task.level, task.branch, name, others)
            seen = self._walks.setdefault(walk, {})
            digest = hashlib.blake2b(page.packed_rows, digest_size=12).digest()
            seen.setdefault(index, _Seen(page.url, digest, page.packed_rows if index < 2 else b""))
            if 0 in seen and 1 in seen and seen[0].packed_rows:
                self._check_overlap(walk, seen[0], seen[1])
                seen[0], seen[1] = seen[0]._replace(packed_rows=b""), seen[1]._replace(packed_rows=b"")

    def faults(self) -> Iterator[str]:
        """One for each range at most."""
        found = dict(self._overlaps)
        for walk, seen in sorted(self._walks.items(), key=lambda item: min(item[1].values()), reverse=True):
            if fault := self._repeat(walk, seen):
                found[walk.level, walk.name] = fault
        for (level, name), fault in sorted(found.items()):
            yield f"{'follow.' * level}each.{name}: {fault}"
        for level, url in sorted(self._growing.items()):
            yield (
                f"{'follow.' * level}next: {url} has the first page's rows again, with more. If it is a link to all "
                "rows, narrow the selector; if every page holds those before it, set `dataset.unique`."
            )

    def _check_chain(self, level: int, chain: Chain, page: ParsedPage) -> None:
        first = chain.first_rows = chain.first_rows or page
        if 2 <= first.row_count < page.row_count:
            rows = _lines(first.packed_rows)
            if len(set(rows)) > 1 and _lines(page.packed_rows)[: len(rows)] == rows:
                self._growing.setdefault(level, page.url)

    def _repeat(self, walk: _Walk, seen: dict[int, _Seen]) -> str | None:
        span = self._ranges[walk.level][walk.name]
        last = span.size - 1

        def are_same(one: int, other: int) -> bool:
            return one != other and one in seen and other in seen and seen[one].digest == seen[other].digest

        if span.last is None:
            return None
        if are_same(0, 1) and are_same(0, last):
            return (
                f"{seen[0].url} and {seen[last].url} give the same rows, so the site ignores {{{walk.name}}}. "
                "See what the address is when you turn a page in a browser."
            )
        if self._drops_doubles or not span.counts_pages:
            return None
        if are_same(last - 1, last) or are_same(0, last):
            return (
                f"{seen[last].url} repeats an earlier page, so the range runs past the site's last. "
                f"Write `{_open(span.first, span.step)}`, which ends by itself."
            )
        if are_same(0, 1):
            return f"{seen[1].url} repeats the page before it. Begin the range at {span.value_at(1)}."
        return None

    def _check_overlap(self, walk: _Walk, first: _Seen, second: _Seen) -> None:
        span = self._ranges[walk.level][walk.name]
        if self._drops_doubles or not span.counts_pages or first.digest == second.digest:
            return
        rows, later = _lines(first.packed_rows), _lines(second.packed_rows)
        shared = rows[span.step :]
        is_telling = len(set(rows)) == len(rows) and len(shared) + span.step > 2
        if shared and is_telling and later[: len(shared)] == shared:
            self._overlaps[walk.level, walk.name] = (
                f"{first.url} and {second.url} overlap in {len(shared)} of {len(rows)} rows, so {{{walk.name}}} counts "
                f"rows and not pages. Give the range the step `by {len(rows)}`."
            )


def _ends(span: Range) -> dict[str, int]:
    indexes = (0, 1) if span.last is None else (0, 1, span.size - 2, span.size - 1)
    return {span.value_at(index): index for index in indexes if index >= 0}


def _lines(packed_rows: bytes) -> list[str]:
    return unpack_rows(packed_rows).lines()


def _open(first: int, step: int) -> str:
    return f"{first}.. by {step}" if step > 1 else f"{first}.."
