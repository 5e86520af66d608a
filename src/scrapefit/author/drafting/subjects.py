"""What a page is mainly a list of: the candidates, each with a weight."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from scrapefit.author.drafting.examples import Example, Fit
from scrapefit.author.suggest.overview import every_table
from scrapefit.author.suggest.spots import PageSpot, page_spots
from scrapefit.dataset.dataset import Dataset
from scrapefit.extract.tables.cues import header_votes
from scrapefit.extract.tables.table import Table
from scrapefit.page.describe.naming import names
from scrapefit.page.describe.repeats import Kind, repeated_kinds
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav\w*|menu\w*|[gls]nb|header|footer|aside|sidebar|breadcrumbs?|pagination|pager|toc|related)"
    r"(?:$|[\s_-])",
    re.IGNORECASE,
)
_ADVERT = re.compile(r"(?:^|[_-])(?:ads?|advert\w*|sponsored|werbung|anzeige)$", re.IGNORECASE)
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "td", "th")
_MOST_COLUMNS = 10  # beyond this, a wider table is no more the subject of its page
_FURNITURE_WEIGHT = 0.1


@dataclass(eq=False)
class TableSubject:
    table: Table
    alike: list["TableSubject"] = field(default_factory=list)  # itself and its peers, in page order

    @property
    def pieces(self) -> list["TableSubject"]:
        """Peers with no header are one table on the screen. The first may be that table's header."""
        if self.has_header or len(self.alike) < 2:
            return [self]
        first, second = (list(zip(*peer.table.rows.columns.values(), strict=True)) for peer in self.alike[:2])
        names, figures = header_votes([str(cell) for cell in first[0]], [list(map(str, row)) for row in second])
        return self.alike[1:] if len(first) == 1 and names > figures else self.alike

    @cached_property
    def is_layout(self) -> bool:
        """Most of its text lies in the tables inside it."""
        element = self.table.element
        inner = [table for child in element.children for cell in child.children for table in _tables_in(cell)]
        return bool(inner) and 2 * sum(len(table.text) for table in inner) > len(element.text)

    @property
    def has_header(self) -> bool:
        return not all(name.startswith("column_") for name in self.table.rows.data_names)

    @property
    def is_pairs(self) -> bool:
        """Each row begins with a heading, and holds one value for each heading."""
        rows = [Element(self.table.element.page, node).children for node in self.table.row_nodes[:20]]
        shapes = {"".join(cell.tag for cell in cells) for cells in rows}
        return not self.has_header and shapes <= {"thtd", "thtdthtd"}

    @cached_property
    def weight(self) -> float:
        return self._own_weight if self.has_header or self.is_pairs else self.alike[0]._weight_of_peers

    @cached_property
    def _weight_of_peers(self) -> float:
        return sum(peer._own_weight for peer in self.alike)

    @cached_property
    def _own_weight(self) -> float:
        rows = self.table.rows
        filled = [count for name in rows.data_names if (count := sum(map(bool, rows.columns[name])))]
        weight: float = sum(sorted(filled)[-_MOST_COLUMNS:])
        if self.has_header:
            weight *= 1.5
        if len(filled) < 2:
            weight *= 0.2
        if self.is_layout:
            weight *= 0.01
        return weight * _prominence(self.table.element)

    def fit(self, example: Example, column: str) -> Fit:
        """A date may be given as the dataset will hold it."""
        if (fit := example.best_fit(self.table.rows.columns[column])) or not example.is_date:
            return fit
        return example.best_fit(str(value)[:10] for value in self._dates.get(column, ()))

    @cached_property
    def _dates(self) -> dict[str, Any]:
        return dict(Dataset.from_rows(self.table.rows).frame.select_dtypes("datetime").items())


@dataclass
class CardSubject:
    cards: list[Element]
    breadth: int

    @cached_property
    def weight(self) -> float:
        weight = len(self.cards) * (min(self.breadth, _MOST_COLUMNS) if self.breadth > 1 else 0.2)
        return weight * _prominence(self.cards[0])


Subject = TableSubject | CardSubject


def subjects(page: Page) -> list[Subject]:
    """The heaviest first."""
    tables = [TableSubject(table) for table in every_table(page) if table.rows.count]
    peers: dict[tuple[object, ...], list[TableSubject]] = defaultdict(list)
    for subject in tables:
        element, columns = subject.table.element, subject.table.rows.data_names
        subject.alike = peers[element.page, *columns, *element.classes, *(outer.tag for outer in element.ancestors)]
        subject.alike.append(subject)
    found: list[Subject] = [*tables, *_card_subjects(page, tables)]
    return sorted(found, key=lambda subject: -subject.weight)


def holding(found: Sequence[Subject], page: Page, examples: Sequence[Example]) -> Subject | None:
    """The subject that holds every example. How closely they fit counts first, then its weight."""
    for exact_enough in (Fit.ALIKE, Fit.WITHIN):
        outside: dict[str, list[PageSpot]] = {}
        best, best_score = None, 0.0
        for subject in found:
            if subject.weight * 4 ** len(examples) <= best_score:
                break
            fits = [_fit(subject, page, example, outside) for example in examples]
            score = subject.weight * 4 ** fits.count(Fit.EXACT)
            if min(fits) >= exact_enough and score > best_score:
                best, best_score = subject, score
        if best:
            return best
    return None


def spots_of(example: Example, page: Page, row: Element | None = None) -> list[PageSpot]:
    """The places that fit the example best: text before attributes, and the innermost first."""
    fits = [(example.fit(spot.value), spot) for spot in page_spots(page, row) if len(spot.value) < 2000]
    best = max((fit for fit, _ in fits), default=Fit.NONE)
    spots = [spot for fit, spot in fits if fit and fit == best]
    return sorted(spots, key=lambda spot: (bool(spot.take), len(spot.value), bool(spot.element.children)))


def _fit(subject: Subject, page: Page, example: Example, spots: dict[str, list[PageSpot]]) -> Fit:
    if isinstance(subject, TableSubject):
        return max(subject.fit(example, column) for column in subject.table.rows.data_names)
    if example.name not in spots:
        spots[example.name] = spots_of(example, page)
    cards = set(subject.cards)
    held = (spot for spot in spots[example.name] if cards.intersection([spot.element, *spot.element.ancestors]))
    return next((example.fit(spot.value) for spot in held), Fit.NONE)


def _card_subjects(page: Page, tables: list[TableSubject]) -> Iterator[CardSubject]:
    grids = {subject.table.element for subject in tables if subject.has_header and not subject.is_layout}
    for kind in repeated_kinds(page):
        elements = _unwrapped(kind)
        is_in_grid = not grids.isdisjoint(elements[0].ancestors)
        if is_in_grid or (elements[0].tag == "table" and elements[0] in grids):
            continue
        cards = [card for card in elements if not any(map(_ADVERT.search, card.classes))]
        if len(cards) > 1 and (breadth := kind.breadth()):
            yield CardSubject(cards, breadth if cards[0].tag not in _TABLE_PARTS else max(breadth - 1, 1))


def _unwrapped(kind: Kind) -> list[Element]:
    """The cards themselves, where each is all that a nameless cell of a grid holds."""
    outer = kind.elements
    if len(kind.inner) == 1 and len(kind.inner[0].nodes) == len(outer) and not (names(outer[0]) or outer[0].own_text):
        inner = kind.inner[0].elements
        return inner if names(inner[0]) else outer
    return outer


def _tables_in(row: Element) -> list[Element]:
    return [Element(row.page, node) for node in row.page.tables_at(row.node)] if row.tag == "tr" else []


def _prominence(element: Element) -> float:
    """Menus, footers and hidden parts are seldom what a page is about."""
    for outer in islice([element, *element.ancestors][:-2], 12):
        words = " ".join([outer.tag, *outer.classes, outer.attrs.get("id", ""), outer.attrs.get("role", "")])
        if outer.tag == "main":
            break
        if _FURNITURE.search(words) or outer.node in element.page.reader.hidden:
            return _FURNITURE_WEIGHT
    return 1
