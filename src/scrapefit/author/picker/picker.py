"""One sitting with the picker: the job, the open pages, and each thing that the user can ask for."""

import logging
import re
import shlex
from collections.abc import Callable
from typing import Any

from scrapefit.author.picker.block import Block
from scrapefit.author.picker.clicks import Offer, Outcome
from scrapefit.author.picker.edits import EDITS, Action
from scrapefit.author.picker.job_file import ChangedOnDisk, JobFile
from scrapefit.author.picker.pages import OpenPage, fetch
from scrapefit.author.picker.view import block_view
from scrapefit.errors import Error, UsageError

logger = logging.getLogger(__name__)


class Picker:
    def __init__(self, file: JobFile, *, source: str | None, start: Callable[[JobFile, OpenPage], None] | None) -> None:
        """`start` writes the first rules once the page has been had. `source` stands in for the job's first page."""
        self.file, self._source, self._start = file, source, start
        self._pages: dict[int, OpenPage] = {}
        self._level = 0
        self._pages_opened = 0

    def act(self, action: Action) -> dict[str, Any]:
        """Does it, and gives all that the browser shows. What fails changes nothing, and gives a message."""
        logger.info("picker: %s %s", action.name, action.column)
        try:
            outcome = self._do(action)
        except ChangedOnDisk as error:
            outcome = Outcome(str(error), action.selected, [Offer("Overwrite it", "overwrite")], is_a_problem=True)
        except Error as error:
            outcome = Outcome(_without_the_place(str(error), self.file), action.selected, is_a_problem=True)
        return self._view(outcome)

    def page_copy(self) -> str:
        return self._pages[self._level].copy if self._level in self._pages else ""

    def _do(self, action: Action) -> Outcome:
        commands: dict[str, Callable[[], Outcome]] = {
            "open": lambda: self._open(action.level),
            "show": lambda: self._open(self._level),
            "render": self._render,
            "undo": self._undo,
            "save": lambda: self._save(overwrite=False),
            "overwrite": lambda: self._save(overwrite=True),
        }
        if action.name in commands:
            return commands[action.name]()
        if action.name not in EDITS:
            raise UsageError(f"There is no action {action.name!r}.")
        with self.file.editing():
            outcome = EDITS[action.name](self._block(action), action)
        if action.name != "follow":
            return outcome
        self._close_below(self._level)
        return self._open(self._level + 1)

    def _block(self, action: Action) -> Block:
        if self._level not in self._pages:
            raise UsageError("The page is not open.")
        block = Block(self.file, self._level, self._pages[self._level])
        if action.column and action.column not in (*block.rules.fields, *block.own_columns):
            raise UsageError(f"There is no column {action.column!r}.")
        return block

    def _view(self, outcome: Outcome) -> dict[str, Any]:
        job, page = self.file.job, self._pages.get(self._level)
        return {
            "message": outcome.message,
            "isProblem": outcome.is_a_problem,
            "offers": [offer._asdict() for offer in outcome.offers],
            "file": {"name": str(self.file.path), "text": self.file.text, "isSaved": self.file.is_saved},
            "command": shlex.join(["scrapefit", "run" if job.model else "crawl", str(self.file.path)]),
            "canUndo": self.file.can_undo,
            "levels": len(job.levels),
            "level": self._level,
            "pageId": f"{self._pages_opened}.{self._level}",
            "selected": outcome.selected,
            "block": block_view(Block(self.file, self._level, page)) if page else None,
        }

    def _open(self, level: int) -> Outcome:
        if not 0 <= level < len(self.file.job.levels):
            raise UsageError("The job follows no link to there.")
        if level not in self._pages:
            self._fetch(level)
        self._level = level
        if self._start:
            start, self._start = self._start, None
            with self.file.editing():
                start(self.file, self._pages[0])
        return Outcome("This is the first row's own page. Click what to take from each." if level else "")

    def _fetch(self, level: int) -> None:
        job = self.file.job
        self._pages[level] = OpenPage(fetch(job, level, self._source), job.levels[level])
        self._pages_opened += 1

    def _close_below(self, level: int) -> None:
        self._pages = {each: page for each, page in self._pages.items() if each <= level}

    def _render(self) -> Outcome:
        with self.file.editing():
            self.file.set((*["follow"] * self._level, "render"), True)
            self.file.check()
            self._fetch(self._level)
        return Outcome("Loaded in a browser.")

    def _undo(self) -> Outcome:
        addresses = [rules.addresses for rules in self.file.job.levels]
        self.file.undo()
        levels = self.file.job.levels
        same = [rules for rules, before in zip(levels, addresses, strict=False) if rules.addresses == before]
        self._level = min(self._level, len(same) - 1)
        self._close_below(len(same) - 1)
        return Outcome("Undone.")

    def _save(self, *, overwrite: bool) -> Outcome:
        for level, rules in enumerate(self.file.job.levels):
            if rules.takes_a_data_file and level in self._pages and self._pages[level].is_markup:
                raise UsageError(f"Nothing is taken from the {'followed ' if level else ''}page yet. Click a value.")
        self.file.save(overwrite=overwrite)
        return Outcome(f"Saved {self.file.path}.")


def _without_the_place(message: str, file: JobFile) -> str:
    """The line of a file that is not yet written would help nobody."""
    return re.sub(rf"^{re.escape(str(file.path))}:\d+: ", "", message)
