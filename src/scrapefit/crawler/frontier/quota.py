"""How many pages a run may still ask for."""

import math

from scrapefit.crawler.spider.plan import Plan


class Quota:
    def __init__(self, plan: Plan, *, limit: int | None, sample: int | None) -> None:
        """`limit` caps the pages in all. `sample` caps those of each level, and keeps them."""
        self._blocks = plan.blocks
        self._limit, self._sample = limit or math.inf, sample
        self._pages_by_level = [0] * len(plan.blocks)

    @property
    def used(self) -> int:
        return sum(self._pages_by_level)

    def has_room(self, level: int) -> bool:
        """A preview saves part of its pages for the levels below."""
        share = math.inf if level == len(self._blocks) - 1 else self._limit / len(self._blocks)
        return self.used < self._limit and self._pages_by_level[level] < min(share, self._sample or math.inf)

    def may_continue(self, level: int, *, pages_so_far: int) -> bool:
        return self.has_room(level) and pages_so_far < (self._blocks[level].max_pages or math.inf)

    def take(self, level: int) -> bool:
        """Count one more page. Returns whether it is to be kept whole, as a sample."""
        self._pages_by_level[level] += 1
        return self._pages_by_level[level] <= (self._sample or 1)
