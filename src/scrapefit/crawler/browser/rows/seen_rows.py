"""Every row that a page has shown while it was scrolled and clicked, and one page that holds them all."""

from collections import Counter
from dataclasses import dataclass

from scrapefit.crawler.browser.rows import overlap
from scrapefit.crawler.browser.rows.view import View
from scrapefit.crawler.browser.snapshot import Snapshot, Span
from scrapefit.crawler.errors import FetchError


@dataclass(slots=True, eq=False)
class _Row:
    is_first: bool  # of its view, when it was first seen
    html: str = ""  # once it has left the page
    values: str = ""


class SeenRows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._latest = snapshot
        self.view = View(snapshot)  # the last that had rows
        self._in_view = [_Row(is_first=position == 0) for position in range(len(self.view.nodes))]
        self._rows = self._in_order(self.view, self._in_view)

    def look_at(self, snapshot: Snapshot) -> bool:
        """Returns whether a page that has never had rows has grown, which is all that can be said of such a one."""
        has_grown = snapshot.source.count("<") > self._latest.source.count("<")
        self._latest = snapshot
        return has_grown and not self.view.nodes

    def add_scrolled(self, snapshot: Snapshot) -> bool:
        """Returns whether the page has brought anything new."""
        has_grown, view = self.look_at(snapshot), View(snapshot)
        return self.add(view, overlap.after_scroll(self.view.sightings, view.sightings)) if view.nodes else has_grown

    def add(self, view: View, pairing: overlap.Pairing) -> bool:
        """`pairing` says which of its rows are those of the last view. Returns whether it shows any other."""
        before = self.view
        for position in set(range(len(before.nodes))) - set(pairing.values()):
            row = self._in_view[position]
            row.html, row.values = self._html(position), before.values(position)
        in_view = [self._in_view[pairing[at]] if at in pairing else _Row(at == 0) for at in range(len(view.nodes))]
        known = set(self._in_view)
        self._rows += [row for row in self._in_order(view, in_view) if row not in known]
        self.view, self._in_view = view, in_view
        return len(pairing) < len(in_view) or view.shown > before.shown

    def page(self) -> Snapshot:
        """The page as it stands, with the rows that have left it put back, in the order first seen."""
        view, gone = self.view, [row for row in self._rows if row.html]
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
        return self.view.span(position, with_lead=position == 0 and self._in_view[0].is_first)

    def _html(self, position: int) -> str:
        span = self._span(position)
        return self.view.snapshot.source[span.start : span.end]

    @staticmethod
    def _in_order(view: View, rows: list[_Row]) -> list[_Row]:
        """A list that uses its elements again may place them in any order. Its rows stand one below the other."""
        boxes = [row.box for row in view.sightings if row.box]
        if len(boxes) < len(rows) or len({box.x for box in boxes}) > 1:
            return list(rows)
        return [row for _, row in sorted(zip(boxes, rows, strict=True), key=lambda pair: pair[0].y)]
