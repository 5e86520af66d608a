"""Every row that a page has shown while it was scrolled and clicked, and one page that holds them all."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from scrapefit.crawler.browser.rows import overlap
from scrapefit.crawler.browser.rows.overlap import Sighting
from scrapefit.crawler.browser.snapshot import Snapshot, Span
from scrapefit.crawler.errors import FetchError
from scrapefit.page.element import Element
from scrapefit.page.query.engine import Node

_NUMBER = re.compile(r"\d+")


class View:
    """The rows of one snapshot, but for those of a table's head and foot, which stay while its body changes."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.nodes: list[Node] = []
        self.sightings: list[Sighting] = []
        self._row_numbers: list[int] = []
        matched = snapshot.reading.row_nodes or ()
        self._matched = set(matched)
        for number, node in enumerate(matched):
            is_inner = any(ancestor in self._matched for ancestor in node.ancestors)
            if not is_inner and not node.closest("thead, tfoot") and (sighting := self._sighting(node)):
                self.nodes.append(node)
                self.sightings.append(sighting)
                self._row_numbers.append(number)

    @property
    def contents(self) -> tuple[str, ...]:
        return tuple(row.content for row in self.sightings)

    @property
    def shown(self) -> int:
        return sum(1 for row in self.sightings if row.box)

    def values(self, position: int) -> str:
        return self.all_values[self._row_numbers[position]]

    @cached_property
    def all_values(self) -> list[str]:
        """What the rules make of each row."""
        rows = self.snapshot.reading.rows()
        columns = {name: rows.values(name) for name in rows.columns}
        return [repr({name: cells[row] for name, cells in columns.items() if cells[row]}) for row in range(rows.count)]

    def span(self, position: int, *, with_lead: bool) -> Span:
        """A row with what follows it up to the next, such as its details or a heading; perhaps also what leads it."""
        node = self.nodes[position]
        after = self._neighbours(node, backwards=False)
        before = self._neighbours(node, backwards=True) if with_lead else []
        return Span(self.snapshot.span_of([node, *before][-1]).start, self.snapshot.span_of([node, *after][-1]).end)

    def _neighbours(self, node: Node, *, backwards: bool) -> list[Node]:
        siblings = node.previous_siblings if backwards else node.next_siblings
        marked = (each for each in siblings if isinstance(each, Node) and self.snapshot.id_of(each))
        return list(takewhile(lambda each: each not in self._holders, marked))

    @cached_property
    def _holders(self) -> set[object]:
        return {holder for node in self.nodes for holder in (node, *node.ancestors)}

    def _sighting(self, node: Node) -> Sighting | None:
        """None for a spacer, and for a spare element that a list keeps far above the page."""
        snapshot = self.snapshot
        element, box = snapshot.id_of(node), snapshot.box_of(node)
        links = tuple(each.attr("href") or "" for each in (node, *node.select("[href]")) if each.attr("href"))
        text = snapshot.page.text(node) or _without_text(Element(snapshot.page, node))
        if not element or not (text or links) or (box and box.y + box.height < 0):
            return None
        return Sighting(element=element, content=" ".join([text, *links]), box=box)


def _without_text(row: Element) -> str:
    """A row of pictures or figures says it all in attributes."""
    telling = re.compile(r"src|alt|title|value|data-(?!scrapefit).*")
    return " ".join(value for each in row.subtree for name, value in each.attrs.items() if telling.fullmatch(name))


@dataclass(slots=True, eq=False)
class _Row:
    is_first: bool  # of its view, when it was first seen
    html: str = ""  # once it has left the page
    values: str = ""


class SeenRows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._latest = snapshot
        self._view = View(snapshot)  # the last that had rows
        self._in_view = [_Row(is_first=position == 0) for position in range(len(self._view.nodes))]
        self._rows = self._in_order(self._view, self._in_view)
        self._earlier_pages = {self._view.contents}

    def add(self, snapshot: Snapshot, *, scrolled: bool) -> bool:
        """Returns whether the page has brought anything new."""
        view, before = View(snapshot), self._view
        has_grown = snapshot.source.count("<") > self._latest.source.count("<")
        self._latest = snapshot
        if not view.nodes:
            return has_grown and not before.nodes
        if scrolled:
            pairing = overlap.after_scroll(before.sightings, view.sightings)
        else:
            pairing = {} if _is_an_equal_page(before, view) else overlap.after_click(before.sightings, view.sightings)
            if not pairing and view.contents != before.contents and view.contents in self._earlier_pages:
                return False  # the pager has come round
            self._earlier_pages.add(view.contents)
        for position in set(range(len(before.nodes))) - set(pairing.values()):
            row = self._in_view[position]
            row.html, row.values = self._html(position), before.values(position)
        in_view = [self._in_view[pairing[at]] if at in pairing else _Row(at == 0) for at in range(len(view.nodes))]
        known = set(self._in_view)
        self._rows += [row for row in self._in_order(view, in_view) if row not in known]
        self._view, self._in_view = view, in_view
        return len(pairing) < len(in_view) or view.shown > before.shown

    def page(self) -> Snapshot:
        """The page as it stands, with the rows that have left it put back, in the order first seen."""
        view, gone = self._view, [row for row in self._rows if row.html]
        if not gone:
            return view.snapshot if view.nodes else self._latest
        positions = {row: position for position, row in enumerate(self._in_view)}
        fillings: list[list[str]] = [[]]  # for each row's place in the page
        for row in self._rows:
            fillings[-1].append(row.html or self._html(positions[row]))
            if not row.html and len(fillings) < len(positions):
                fillings.append([])
        merged = view.snapshot.edited((self._span(at), "".join(filling)) for at, filling in enumerate(fillings))
        wanted = Counter([row.values for row in gone] + [view.values(position) for position in positions.values()])
        if not wanted <= Counter(View(merged).all_values):
            raise FetchError(
                "the rows that the page has removed cannot be kept, since the rules depend on what stood around them. "
                "For a pager, write `next` in place of `render.click`; or read its JSON, with `render.capture`"
            )
        return merged

    def _span(self, position: int) -> Span:
        return self._view.span(position, with_lead=position == 0 and self._in_view[0].is_first)

    def _html(self, position: int) -> str:
        span = self._span(position)
        return self._view.snapshot.source[span.start : span.end]

    @staticmethod
    def _in_order(view: View, rows: list[_Row]) -> list[_Row]:
        """A list that uses its elements again may place them in any order. Its rows stand one below the other."""
        boxes = [row.box for row in view.sightings if row.box]
        if len(boxes) < len(rows) or len({box.x for box in boxes}) > 1:
            return list(rows)
        return [row for _, row in sorted(zip(boxes, rows, strict=True), key=lambda pair: pair[0].y)]


def _is_an_equal_page(before: View, after: View) -> bool:
    """Pages whose rows are all alike can be told apart only by the pager's own numbers."""
    if before.contents != after.contents or len(set(after.contents)) > 1:
        return False
    return _NUMBER.findall(before.snapshot.text) != _NUMBER.findall(after.snapshot.text)


def without_rows_of(earlier: Snapshot, snapshot: Snapshot) -> Snapshot:
    """Where `next` adds to a list in place of turning it, a page is only the rows that are new."""
    before, after = View(earlier), View(snapshot)
    pairing = overlap.after_click(before.sightings, after.sightings)
    if len(pairing) in (0, len(after.nodes)):
        return snapshot
    return snapshot.edited((snapshot.span_of(after.nodes[position]), "") for position in pairing)
