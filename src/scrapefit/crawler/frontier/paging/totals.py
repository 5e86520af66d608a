"""`expect.total`: the number of rows that a site states, against the number that its pages gave."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.plan import Plan

_EXAMPLES = 5


@dataclass
class _Count:
    """Of one list, over all its pages."""

    rows: int = 0
    stated: int | None = None
    described: str = ""
    was_left: bool = False  # before its end, as the job or the run asked


class Totals:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._counts: dict[tuple[Any, ...], _Count] = defaultdict(_Count)
        self._page_numbers = [
            set() if block.has_chains else {name for name, span in block.number_ranges.items() if span.counts_pages}
            for block in plan.blocks
        ]

    def add(self, task: Task, page: ParsedPage) -> None:
        if task.level not in self._plan.counted_levels:
            return
        count = self._count(task)
        count.rows += page.row_count
        if count.stated is None:
            count.stated = page.stated_total
            values = ", ".join(f"{name} {task.values[name]}" for name in self._plan.blocks[task.level].each)
            count.described = f"{page.url} ({values})" if values else page.url

    def leave(self, task: Task) -> None:
        if task.level in self._plan.counted_levels:
            self._count(task).was_left = True

    def faults(self) -> Iterator[str]:
        counts = [count for count in self._counts.values() if count.rows or count.stated]
        unstated = sorted(count.described for count in counts if count.stated is None)
        if unstated and len(unstated) == len(counts) and self._plan.total:
            yield f"expect.total: `{self._plan.total.css}` finds no number on {unstated[0]}."
        short = sorted(
            f"\n  {count.described} states {count.stated:,} rows, but gave {count.rows:,}"
            for count in counts
            if count.rows < (count.stated or 0) and not count.was_left
        )
        if short:
            more = f"\n  and {len(short) - _EXAMPLES:,} more" if len(short) > _EXAMPLES else ""
            advice = "If the site caps its results, split the search with `each`."
            yield f"expect.total: rows are missing. {advice}{''.join(short[:_EXAMPLES])}{more}"

    def _count(self, task: Task) -> _Count:
        block = self._plan.blocks[task.level]
        if block.has_chains or block.open_range:
            return self._counts[task.branch, task.position.start]
        values = (task.values[name] for name in block.each if name not in self._page_numbers[task.level])
        return self._counts[task.branch, *values]
