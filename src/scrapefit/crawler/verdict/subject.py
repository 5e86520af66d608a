"""What a page was asked about. The page itself names that, and a stand-in, which serves for any address, does not."""

import html
import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import product
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlsplit

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.extract.page_rows import unpack_rows
from scrapefit.page.payload import Payload

_WORD = re.compile(r"[^\W\d_]+|\d+")
_REST_OF_LINK = re.compile(r"""/?["'][^<>]*>(.{0,500}?)</a>""", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_SHORTEST_CLUE = 3  # bytes; a shorter one could be in any sentence
_SHORTEST_STEM = 6


def is_named_after(clues: Sequence[str], names: Iterable[str]) -> bool:
    """`Arc 70` is named after `arc-70`, and also after the row `Arc 70, brass, $12`."""
    pairs = product(filter(None, map(_words, clues)), filter(None, map(_words, names)))
    return any(_holds(name, clue) or _is_part_of(name, clue) for clue, name in pairs)


def is_link_text(names: Iterable[str], url: str, page: Payload) -> bool:
    """Whether the page links to the address under one of those names, as a menu or a listing does."""
    parts = urlsplit(url)
    ending = parts.query.rpartition("&")[2] or PurePosixPath(parts.path).name
    if not ending or ending.encode() not in page.body:
        return False
    source = page.decode()[1]
    starts = (
        found.end() for found in re.finditer(re.escape(ending), source) if not source[found.start() - 1].isalnum()
    )
    links = filter(None, (_REST_OF_LINK.match(source, start) for start in starts))
    return is_named_after([html.unescape(_TAG.sub(" ", link[1])) for link in links], names)


def quotes(clues: Sequence[str], lines: Iterable[str]) -> bool:
    telling = list(filter(_is_telling, map(_words, clues)))
    return any(_holds(words, clue) for words in map(_words, lines) for clue in telling)


def wording(lines: Iterable[str], *, leaving_out: Iterable[str]) -> frozenset[str]:
    """The lines without their numbers and subject, so that `No hits for tea` and `No hits for oil` are the same."""
    subject = frozenset().union(*map(_words, leaving_out))

    def plain(line: str) -> str:
        words = (word for word in _WORD.findall(line.casefold()) if word not in subject and not word.isdigit())
        return reduce(lambda text, stem: text.replace(stem, ""), sorted(filter(_is_stem, subject)), " ".join(words))

    return frozenset(filter(None, map(plain, lines)))


def clues_in_address(url: str) -> list[str]:
    parts = urlsplit(url)
    path = PurePosixPath(unquote(parts.path))
    slug = path.parent.name if path.stem == "index" else path.stem
    return [slug, *(value for _, value in parse_qsl(parts.query))]


class ParentRows:
    """The row that led to each page. It is seldom asked for, so listings are indexed only when it is."""

    def __init__(self) -> None:
        self._unindexed: list[tuple[bytes, Sequence[int]]] = []  # a listing's rows, and by turns a request and its row
        self._rows: dict[int, tuple[bytes, int]] = {}  # for a request: its listing's rows, and which it is

    def add(self, page: ParsedPage) -> None:
        if page.branches:
            links = array("q")
            for number, branch in enumerate(page.branches):
                for request in branch.requests if branch else ():
                    links.extend((_identity(request), number))
            self._unindexed.append((page.packed_rows, links))

    def cells_behind(self, task: Task) -> list[str]:
        """But for links, whose words are those of every address."""
        if task.level == 0:
            return []
        while self._unindexed:
            packed_rows, links = self._unindexed.pop()
            self._rows |= {request: (packed_rows, row) for request, row in zip(links[::2], links[1::2], strict=True)}
        found = self._rows.get(_identity(task.original))
        cells = [column[found[1]] for column in _columns(found[0])] if found else []
        return [cell for cell in cells if isinstance(cell, str) and "://" not in cell]


def _identity(request: Request) -> int:
    return hash((request.url, request.variant))


@lru_cache(maxsize=8)
def _columns(packed_rows: bytes) -> list[Sequence[object]]:
    rows = unpack_rows(packed_rows)
    return [rows.values(name) for name in rows.columns]


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def _is_part_of(name: frozenset[str], clue: frozenset[str]) -> bool:
    """A number before a heading does not count."""
    words = frozenset(word for word in name if not word.isdigit())
    return words <= clue and _is_telling(words) and (words == name or len(clue - words) <= len(words))


def _holds(words: frozenset[str], clue: frozenset[str]) -> bool:
    return all(part in words or (_is_stem(part) and any(_stem(part) in word for word in words)) for part in clue)


def _is_stem(word: str) -> bool:
    """It may be found inside another, in a language that adds endings or writes no spaces."""
    return len(word.encode()) >= _SHORTEST_STEM and not word.isdigit()


def _stem(word: str) -> str:
    """`polic`, which is in `policies`."""
    return word[:-1] if len(word) >= _SHORTEST_STEM else word


def _is_telling(words: frozenset[str]) -> bool:
    return sum(len(word.encode()) for word in words) >= _SHORTEST_CLUE
