"""`follow.refresh: changed`: a followed page is fetched only for rows that are new, or whose own fields changed.

A note beside each archived page holds the digests of the rows that led to it. The two are written together, so a run
that fails or is killed cannot leave an old page that passes for a changed row's.
"""

import json
import logging
from collections import defaultdict

from scrapefit.crawler.archive import Record
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.task import Task

logger = logging.getLogger(__name__)

_NOTE = 2  # its status in the archive


class Refresh:
    def __init__(self, cache: PageCache) -> None:
        self._cache = cache
        self._rows: dict[int, set[str]] = defaultdict(set)  # for each branch, the digests of the rows that follow it

    def add_row(self, branch: int, digest: bytes) -> None:
        if self._cache.records_a_run:
            self._rows[branch].add(digest.hex())

    def can_keep(self, task: Task) -> bool:
        """Whether the archived page will do. Every row of the task's branch must have been added."""
        if task.branch not in self._rows or task.is_stateful:
            return False
        note = self._cache.get(_note_key(task))
        if note is None or not self._rows[task.branch] <= set(note.fact("rows")):
            return False
        was_away = note.fact("seen") < self._cache.last_complete_start
        return not was_away and self._cache.earlier_page(task.key) is not None

    def note_page(self, task: Task) -> None:
        """A page that was kept becomes this run's, so that `--offline` finds it."""
        if task.branch not in self._rows:
            return
        if task.is_local:
            if not task.is_kept or (page := self._cache.get(task.key)) is None:
                return  # it is resumed, and has its note
            logger.info("Kept the archived %s, since its row has not changed", page.fact("url"))
            self._cache.put(task.key, page)
        facts = {"rows": sorted(self._rows[task.branch]), "seen": self._cache.started}
        self._cache.put(_note_key(task), Record(_NOTE, json.dumps(facts), b""))


def _note_key(task: Task) -> str:
    return f"{task.key} rows"
