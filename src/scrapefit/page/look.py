"""What a page looks like apart from its data, so that it can be compared with others of its site."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import turbohtml

from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.text import own_text, tidy

_MOST_ELEMENTS = 1500  # the outermost, which are the layout
_FEWEST_LINKS = 10  # of a page with navigation
_LONGEST_NOTICE = 600  # characters
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]+")
_TITLE_SEPARATOR = re.compile(r"\s[-–—:/<>«»]+\s|[|·•:]")
_UNSEEN = frozenset({"script", "style", "title"})
_STATUS_KEY = re.compile(r"(?:result_?|status_?|error_?)?(?:code|status)|success|ok|err(?:ors?)?|error_?message")


class Name(NamedTuple):
    """What a page calls itself."""

    title: str = ""
    heading: str = ""

    @classmethod
    def of(cls, page: Page) -> "Name":
        heading = page.root.find("h1")
        return cls(title_of(page), "" if heading is None else tidy(heading.text)[:200])

    @property
    def title_parts(self) -> set[str]:
        """`Arc | Lamp shop` has two."""
        return {part.strip() for part in _TITLE_SEPARATOR.split(self.title)} - {""}

    def has_title_of(self, other: "Name") -> bool:
        return _extends(self.title, other.title)

    def has_heading_of(self, other: "Name") -> bool:
        return _extends(self.heading, other.heading)


def _extends(text: str, other: str) -> bool:
    """`Lamps, page 3` extends `Lamps`."""
    words, others = set(_WORD.findall(text)), set(_WORD.findall(other))
    return words >= others if others else not words


@dataclass(frozen=True, slots=True, kw_only=True)
class Look:
    kind: Literal["markup", "json"]
    name: Name
    shape: frozenset[str]  # each element with its parent, or each path of keys
    marks: frozenset[str]  # the names that its author chose: classes, ids, style sheets and scripts, or keys
    lines: frozenset[str]  # what it says outside its rows
    row_place: str | None = None  # the entry of `shape` that holds its rows
    statuses: frozenset[str] = frozenset()  # in JSON, such as `success=False`
    has_password: bool = False
    is_dead_end: bool = False

    @property
    def is_slight(self) -> bool:
        """It says no more than a notice does."""
        return sum(map(len, self.lines)) < _LONGEST_NOTICE


def has_password(page: Page) -> bool:
    is_mentioned = "assword" in page.source or "ASSWORD" in page.source  # much quicker than a search of the tree
    return is_mentioned and page.root.select_one('input[type="password" i]') is not None


def title_of(page: Page) -> str:
    title = page.root.find("title")
    return "" if title is None or title.namespace != page.root.namespace else tidy(title.text)[:200]


def is_dead_end(page: Page) -> bool:
    """It has no navigation to speak of."""
    return page.source.count("<a ") < _FEWEST_LINKS and len(page.root.select("a[href]")) < _FEWEST_LINKS


def meta_refresh(page: Page) -> str | None:
    """One inside `noscript` is not for a browser that runs scripts, which is what the site takes us for."""
    meta = page.root.select_one('meta[http-equiv="refresh" i]:not(noscript meta)')
    return None if meta is None else meta.attr("content")


def look_of_page(page: Page, rows: Sequence[Node] | None) -> Look:
    shape, lines = set(), set()
    marks: set[str] = set()
    for node in _outside(page.root, set(rows or ())):
        shape.add(_place_of(node))
        marks.update([node.tag] if page.is_xml else _marks_of(node))
        if node.tag not in _UNSEEN and (line := own_text(node)):
            lines.add(line[:300])
        elif node.tag == "script" and "alert(" in node.text[:300]:  # all that many older sites show of an error
            lines.add(tidy(node.text[:300]))
    holder = rows[0].parent if rows else None
    if isinstance(holder, turbohtml.Element) and holder.tag == "tbody":
        holder = holder.parent  # a table without rows may have no body
    is_held = isinstance(holder, turbohtml.Element) and holder.tag != "body"
    return Look(
        kind="markup",
        name=Name.of(page),
        shape=frozenset(shape),
        marks=frozenset(marks),
        lines=frozenset(lines),
        row_place=_place_of(holder) if is_held and isinstance(holder, turbohtml.Element) else None,
        has_password=has_password(page),
        is_dead_end=is_dead_end(page),
    )


def look_of_json(document: Any) -> Look:
    shape, lines, statuses = set(), set(), set()
    for path, value in _entries(document, "$", depth=3):
        shape.add(path)
        if isinstance(value, str):
            lines.add(value[:300])
        key = path.rpartition(".")[2].lower()
        if _STATUS_KEY.fullmatch(key) and "[]" not in path and (value or not key.startswith("err")):
            statuses.add(f"{key}={value}"[:300])
    paths = frozenset(shape - {"$"})
    keys = frozenset(_DIGITS.sub("", path.rpartition(".")[2]) for path in paths)
    return Look(kind="json", name=Name(), shape=paths, marks=keys, lines=frozenset(lines), statuses=frozenset(statuses))


def _outside(root: Node, rows: set[Node]) -> Iterator[Node]:
    """The elements that are in no row, the outermost first."""
    waiting = deque([root])
    for _ in range(_MOST_ELEMENTS):
        if not waiting:
            return
        yield (node := waiting.popleft())
        waiting.extend(child for child in node.children if isinstance(child, turbohtml.Element) and child not in rows)


def _place_of(node: Node) -> str:
    parent = node.parent
    return f"{_label(parent) if isinstance(parent, turbohtml.Element) else ''}>{_label(node)}"


def _label(node: Node) -> str:
    if node.tag in ("html", "body"):  # their classes tell the kind of page or of browser
        return node.tag
    first_class = (node.attr("class") or "").partition(" ")[0]
    return f"{node.tag}.{_DIGITS.sub('', node.attr('id') or first_class)}"


def _marks_of(node: Node) -> Iterator[str]:
    if classes := node.attr("class"):
        yield from (f".{name}" for name in _DIGITS.sub("", classes).split())
    if identifier := node.attr("id"):
        yield f"#{_DIGITS.sub('', identifier)}"
    is_asset = node.tag == "script" or (node.tag == "link" and node.attr("rel") == "stylesheet")
    if is_asset and (address := node.attr("src") or node.attr("href")):
        yield address.partition("?")[0]


def _entries(value: Any, path: str, *, depth: int) -> Iterator[tuple[str, Any]]:
    yield path, value
    if depth and isinstance(value, dict):
        for key, _ in zip(value, range(100), strict=False):
            yield from _entries(value[key], f"{path}.{key}", depth=depth - 1)
    elif depth and isinstance(value, list) and value:
        yield from _entries(value[0], f"{path}[]", depth=depth - 1)
