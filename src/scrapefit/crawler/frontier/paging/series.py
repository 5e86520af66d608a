"""An open range, such as `1..`, which goes on while its pages bring something new."""

from collections import deque
from collections.abc import Iterator
from enum import Enum, auto

from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.starts import Start

MOST_EQUAL_PAGES = 100  # of one row each, in a row
_PAGES_REMEMBERED = 200  # row by row, at either end of the range


class Step(Enum):
    NEW = auto()
    DOUBLE = auto()  # the first page again, as where page 0 is page 1
    END = auto()
    STUCK = auto()  # the first page for the third time
    ENDLESS = auto()  # one row for ever, on pages that differ in something else


class Series:
    def __init__(self, steps: Iterator[Start]) -> None:
        self._steps = steps
        self._upcoming: Start | None = None
        self._row_digests: set[bytes] = set()  # of its first pages and its latest, which a site repeats past its end
        self._latest: deque[frozenset[bytes]] = deque()  # what each of those latest pages added
        self._page_digests: set[int] = set()  # of every page's rows
        self._last_rows: frozenset[bytes] = frozenset()
        self._first_digest = self._last_digest = b""
        self._new_pages = self._doubles = self._equal_pages = 0

    def peek(self) -> Start:
        self._upcoming = self._upcoming or next(self._steps)
        return self._upcoming

    def take(self) -> Start:
        start, self._upcoming = self.peek(), None
        return start

    def step_to(self, page: ParsedPage) -> Step:
        if not page.row_count:
            return Step.END
        has_new_rows = not page.row_digests <= self._row_digests and hash(page.row_digests) not in self._page_digests
        # Two pages of one row each may well have the same row, so there the whole page counts.
        is_other_page = page.row_count == 1 and page.digest not in (self._first_digest, self._last_digest)
        if has_new_rows or is_other_page:
            self._equal_pages = self._equal_pages + 1 if page.row_digests == self._last_rows else 0
            self._last_rows = page.row_digests
            self._remember(page.row_digests)
            self._first_digest = self._first_digest or page.digest
            self._last_digest = page.digest
            self._new_pages += 1
            return Step.ENDLESS if self._equal_pages >= MOST_EQUAL_PAGES else Step.NEW
        if self._new_pages > 1:
            return Step.END
        self._doubles += 1
        return Step.DOUBLE if self._doubles == 1 else Step.STUCK

    def _remember(self, rows: frozenset[bytes]) -> None:
        self._page_digests.add(hash(rows))
        if self._new_pages >= _PAGES_REMEMBERED:
            self._latest.append(rows - self._row_digests)
        self._row_digests |= rows
        if len(self._latest) > _PAGES_REMEMBERED:
            self._row_digests -= self._latest.popleft()
