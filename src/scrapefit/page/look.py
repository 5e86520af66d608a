"""What a page looks like apart from its data, so that it can be compared with others of its site."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import turbohtml

from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.text import own_text, tidy

_MOST_ELEMENTS = 1500  # the outermost, which are the layout
_FEWEST_LINKS = 10  # of a page with navigation
_MOST_ROW_ELEMENTS = 30
LONGEST_NOTICE = 600  # characters
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]+")
_TITLE_SEPARATOR = re.compile(r"\s[-–—:/<>«»]+\s|[|·•:]")
_PLAIN_LABEL = re.compile(r"([a-z][a-z1-6]*)(?:\.([A-Za-z_-]*))?")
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


class Look(NamedTuple):
    """A place is an element with its parent, as in `ul.menu>li.`, or a path of keys."""

    kind: Literal["markup", "json"]
    name: Name
    shape: frozenset[str]  # its places
    marks: frozenset[str]  # the names that its author chose: classes, ids, style sheets and scripts, or keys
    lines: dict[str, str]  # what it says outside its rows, each with its place
    row_place: str | None = None  # of the element that holds its rows
    row_shape: frozenset[str] = frozenset()  # the places inside its first row
    statuses: frozenset[str] = frozenset()  # in JSON, such as `success=False`
    has_password: bool = False
    is_dead_end: bool = False

    @property
    def is_slight(self) -> bool:
        """It says no more than a notice does."""
        return sum(map(len, self.lines)) < LONGEST_NOTICE


def has_password(page: Page) -> bool:
    return page.root.select_one('input[type="password" i]') is not None


def title_of(page: Page) -> str:
    title = page.root.find("title")
    return "" if title is None or title.namespace != page.root.namespace else tidy(title.text)[:200]


def is_dead_end(page: Page) -> bool:
    """It has no navigation to speak of."""
    return len(page.root.select("a[href]")) < _FEWEST_LINKS


def meta_refresh(page: Page) -> str | None:
    """One inside `noscript` is not for a browser that runs scripts, which is what the site takes us for."""
    meta = page.root.select_one('meta[http-equiv="refresh" i]:not(noscript meta)')
    return None if meta is None else meta.attr("content")


def look_of_page(page: Page, rows: Sequence[Node] | None) -> Look:
    shape: set[str] = set()
    marks: set[str] = set()
    lines: dict[str, str] = {}
    for node, place, names in _walk(page.root, leaving_out=set(rows or ()), most=_MOST_ELEMENTS):
        shape.add(place)
        marks.update([node.tag] if page.is_xml else names)
        if node.tag not in _UNSEEN and (line := own_text(node)):
            lines.setdefault(line[:LONGEST_NOTICE], place)
        elif node.tag == "script" and "alert(" in node.text[:300]:  # all that many older sites show of an error
            lines.setdefault(tidy(node.text[:300]), place)
    if not page.is_xml:
        assets = page.root.select('script[src], link[rel="stylesheet"][href]')
        marks.update((node.attr("src") or node.attr("href") or "").partition("?")[0] for node in assets)
    in_row = _walk(rows[0], leaving_out=set(), most=_MOST_ROW_ELEMENTS) if rows else ()
    return Look(
        kind="markup",
        name=Name.of(page),
        shape=frozenset(shape),
        marks=frozenset(marks),
        lines=lines,
        row_place=_place_of_holder(rows[0]) if rows else None,
        row_shape=frozenset(place for _, place, _ in in_row),
        has_password=has_password(page),
        is_dead_end=is_dead_end(page),
    )


def look_of_json(document: Any) -> Look:
    shape, lines, statuses = set(), {}, set()
    for path, value in _entries(document, "$", depth=3):
        shape.add(path)
        if isinstance(value, str):
            lines[value[:300]] = path
        key = path.rpartition(".")[2].lower()
        if _STATUS_KEY.fullmatch(key) and "[]" not in path and (value or not key.startswith("err")):
            statuses.add(f"{key}={value}"[:300])
    paths = frozenset(shape - {"$"})
    keys = frozenset(_DIGITS.sub("", path.rpartition(".")[2]) for path in paths)
    return Look(kind="json", name=Name(), shape=paths, marks=keys, lines=lines, statuses=frozenset(statuses))


def marks_in(selectors: Iterable[str]) -> frozenset[str]:
    """The classes and ids that the selectors name, as a `Look` spells them."""
    return frozenset(re.findall(r"[.#][\w-]+", _DIGITS.sub("0", " ".join(selectors))))


def selector_of(place: str) -> str | None:
    """CSS that finds a place in markup. None if its names are numbered, or would need escaping."""
    steps = []
    for label in place.split(">"):
        if not (plain := _PLAIN_LABEL.fullmatch(label)):
            return None
        tag, name = plain.groups()
        if name is None:
            steps.append(tag)
        else:
            steps.append(f'{tag}:is([class~="{name}"], [id="{name}"])' if name else f"{tag}:not([class], [id])")
    return " > ".join(steps)


def _walk(top: Node, *, leaving_out: set[Node], most: int) -> Iterator[tuple[Node, str, tuple[str, ...]]]:
    """Each element with its place and its marks, the outermost first."""
    waiting = deque([(top, "")])
    for _ in range(most):
        if not waiting:
            return
        node, parent_label = waiting.popleft()
        label, marks = _label_and_marks(node.tag, node.attr("id"), node.attr("class"))
        yield node, f"{parent_label}>{label}", marks
        for child in node.children:
            if isinstance(child, turbohtml.Element) and child not in leaving_out:
                waiting.append((child, label))


def _place_of_holder(row: Node) -> str | None:
    holder = row.parent
    if isinstance(holder, turbohtml.Element) and holder.tag == "tbody":
        holder = holder.parent  # a table without rows may have no body
    if not isinstance(holder, turbohtml.Element) or holder.tag == "body":
        return None
    parent = holder.parent
    return f"{_label(parent) if isinstance(parent, turbohtml.Element) else ''}>{_label(holder)}"


def _label(node: Node) -> str:
    return _label_and_marks(node.tag, node.attr("id"), node.attr("class"))[0]


@lru_cache(maxsize=4096)
def _label_and_marks(tag: str, identifier: str | None, classes: str | None) -> tuple[str, tuple[str, ...]]:
    """All numbers count as one, since `item-7` and `item-12` are the same to a page's author."""
    marks = [f"#{_DIGITS.sub('0', identifier)}"] if identifier else []
    marks += [f".{name}" for name in _DIGITS.sub("0", classes or "").split()]
    if tag in ("html", "body"):  # their classes tell the kind of page or of browser
        return tag, tuple(marks)
    return f"{tag}.{marks[0][1:] if marks else ''}", tuple(marks)


def _entries(value: Any, path: str, *, depth: int) -> Iterator[tuple[str, Any]]:
    yield path, value
    if depth and isinstance(value, dict):
        for key, _ in zip(value, range(100), strict=False):
            yield from _entries(value[key], f"{path}.{key}", depth=depth - 1)
    elif depth and isinstance(value, list) and value:
        yield from _entries(value[0], f"{path}[]", depth=depth - 1)
