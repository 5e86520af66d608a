"""The rows that a page shows at one moment, and what its pager says."""

import re
from collections import Counter
from functools import cached_property
from itertools import takewhile

from scrapefit.crawler.browser.rows.overlap import Sighting
from scrapefit.crawler.browser.snapshot import Snapshot, Span
from scrapefit.page.element import Element
from scrapefit.page.query.engine import Node
from scrapefit.page.text import own_text

_COUNT = re.compile(r"(?<![\d:])\d{1,9}(?![\d:])")  # no part of a time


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

    @cached_property
    def counts(self) -> Counter[tuple[int, str]]:
        """The numbers outside its rows, each with how it is marked, since a pager may only move a highlight."""
        counts = Counter((int(number), "address") for number in _COUNT.findall(self.snapshot.url))
        waiting = [self.snapshot.page.root]
        while waiting:
            node = waiting.pop()
            if node not in self._matched and node.tag not in ("script", "style"):
                waiting += (child for child in node.children if isinstance(child, Node))
                for number in _COUNT.findall(own_text(node)):
                    counts[int(number), _marking(node)] += 1
        return counts

    @property
    def state(self) -> int:
        """The same when the pager has come back to it."""
        return hash((self.contents, frozenset(self.counts.items())))

    def is_numbered_after(self, earlier: "View") -> bool:
        """`Page 3` has become `Page 4`, or `21-30` has become `31-40`."""
        gone, come = earlier.counts - self.counts, self.counts - earlier.counts
        return any((number + step, marking) in come for number, marking in gone for step in (1, len(earlier.nodes)))

    def holds(self, selector: str) -> bool:
        """Whether a match is a row, or is inside one."""
        return any(
            not self._matched.isdisjoint([node, *node.ancestors]) for node in self.snapshot.page.select(selector)
        )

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


def _marking(node: Node) -> str:
    elements = [each for each in (node, node.parent) if isinstance(each, Node)]
    return repr([(each.tag, each.attr("class"), each.attr("aria-current")) for each in elements])


def _without_text(row: Element) -> str:
    """A row of pictures or figures says it all in attributes."""
    telling = re.compile(r"src|alt|title|value|data-(?!scrapefit).*")
    return " ".join(value for each in row.subtree for name, value in each.attrs.items() if telling.fullmatch(name))
