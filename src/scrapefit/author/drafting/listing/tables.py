"""Listings that are tables. One may be split over several, and may hold rows that are no records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scrapefit.author.drafting.examples import Example, Fit
from scrapefit.author.drafting.listing.evidence import Listing, is_header
from scrapefit.author.drafting.listing.records import Record, likeness, spread, usual_traits
from scrapefit.author.suggest.tables import every_table
from scrapefit.column_names import TOTAL
from scrapefit.extract.tables.table import Table
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_WITH_A_HEADER = 1.5
_AS_CARDS = 0.5
_AS_LAYOUT = 0.01


@dataclass(eq=False)
class TableListing(Listing):
    tables: Sequence[Table]
    header: Record | None = None  # a row of names that the table reader takes for data

    @property
    def has_header(self) -> bool:
        return self.header is not None or has_header(self.tables[0])

    @property
    def names(self) -> list[str]:
        if self.header:
            return [cell.text for cell in self.header.element.children]
        names, headings = self.tables[0].rows.data_names, _headings(self.tables[0])
        has_a_title = any(table.rows.data_names != names for table in self.tables) and len(headings) == len(names)
        return headings if has_a_title else names

    @cached_property
    def left_out(self) -> list[Element]:
        """The rows that the table reader gives, and that are neither records nor the header."""
        kept = {record.element.node for record in self.records}
        rows = [
            Element(table.element.page, node) for table in self.tables for node in table.row_nodes if node not in kept
        ]
        return [row for row in rows if not self.header or row.text != self.header.element.text]

    @property
    def is_plain_grid(self) -> bool:
        """Each record has a cell for each column, in the page on show, so its fields can be read by position."""
        width = len(self.tables[0].rows.data_names)
        has_notes = any(table.rows.notes or TOTAL in table.rows.columns for table in self.tables)
        return not has_notes and all(len(record.element.children) == width for record in self.records)

    @cached_property
    def is_layout(self) -> bool:
        return is_layout(self.tables[0])

    @cached_property
    def is_pairs(self) -> bool:
        """Each row begins with a heading, and holds one value for each heading."""
        shapes = {"".join(cell.tag for cell in record.element.children) for record in self.sample}
        is_labelled = all(record.element.children[0].text.endswith((":", "：")) for record in self.sample)
        return not self.has_header and (shapes <= {"thtd", "thtdthtd"} or (shapes == {"tdtd"} and is_labelled))

    @cached_property
    def regularity(self) -> float:
        """Its columns make a table with a header regular, however many of its cells are empty."""
        return 1 if self.has_header else super().regularity

    @cached_property
    def weight(self) -> float:
        if self.is_layout:
            return super().weight * _AS_LAYOUT
        if self.has_header:
            return super().weight * _WITH_A_HEADER
        is_one_for_each_record = len(self.records) <= len(self.tables)
        return super().weight * (_AS_CARDS if is_one_for_each_record else 1)

    def fit(self, example: Example, column: str) -> Fit:
        """A date may be given as the dataset will hold it."""
        fit = example.best_fit(cell for table in self.tables for cell in table.rows.columns.get(column, ()))
        if fit or not example.is_date:
            return fit
        return example.best_fit(str(value)[:10] for dates in self._dates for value in dates.get(column, ()))

    @cached_property
    def _dates(self) -> list[dict[Any, Any]]:
        from scrapefit.dataset.dataset import Dataset  # few drafts need pandas

        return [dict(Dataset.from_rows(table.rows).frame.select_dtypes("datetime").items()) for table in self.tables]


def table_listings(page: Page) -> Iterator[TableListing]:
    groups: list[list[Table]] = []
    for table in every_table(page):
        group = next((group for group in groups[::-1][:20] if _continues(table, group[0])), None)
        if group is None:
            groups.append([table])
        else:
            group.append(table)
    for group in groups:
        if listing := table_listing(group):
            yield listing


def table_listing(tables: Sequence[Table]) -> TableListing | None:
    records = [record for table in tables for record in _records(table)]
    header = None
    if len(records) > 2 and not has_header(tables[0]) and is_header(records[0], records[1:]):
        header = records[0]
        repeats = {table.row_nodes[0] for table in tables if _first_cells(table) == _first_cells(tables[0])}
        records = [record for record in records if record.element.node not in repeats]
    return TableListing(records, tables=tables, header=header) if records else None


def has_header(table: Table) -> bool:
    return not all(name.startswith("column_") for name in table.rows.data_names)


def is_layout(table: Table) -> bool:
    """Most of its text lies in the tables inside it."""
    page = table.element.page
    inner = [node for row in table.row_nodes[:200] for node in page.tables_at(row)]
    return bool(inner) and sum(len(page.text(node)) for node in inner) > len(table.element.text) / 2


def _first_cells(table: Table) -> list[str]:
    return [table.rows.columns[name][0] for name in table.rows.data_names] if table.rows.count else []


def _continues(table: Table, first: Table) -> bool:
    """Whether it holds more of the first table's records."""
    own, known = table.rows.data_names, first.rows.data_names
    if table.element.page is not first.element.page or len(own) != len(known) or is_layout(table) or is_layout(first):
        return False
    if _has_the_same_keys(table, first):
        return False
    if has_header(table) and has_header(first):
        return own == known or _has_nearly_the_same_header(table, first)
    if has_header(table) or table.element.classes != first.element.classes:
        return False
    if [outer.tag for outer in table.element.ancestors] != [outer.tag for outer in first.element.ancestors]:
        return False
    is_only_a_header = first.rows.count < 2
    return is_only_a_header or likeness(_traits(table), _traits(first)) > 0.5


def _has_nearly_the_same_header(table: Table, first: Table) -> bool:
    """Such tables often differ by a title above their headings, or by one heading."""
    own, known = _headings(table), _headings(first)
    shared = [name for name, other in zip(own, known, strict=False) if name and name == other]
    is_beside_it = table.element.classes == first.element.classes
    return len(shared) > max(1, len(known) * 0.6) and is_beside_it and likeness(_traits(table), _traits(first)) > 0.7


def _headings(table: Table) -> list[str]:
    """The cells of the last row before the data."""
    rows = table.element.node.select("tr, [role=row]")
    at = rows.index(table.row_nodes[0]) if table.row_nodes and table.row_nodes[0] in rows else 0
    return [cell.text for cell in Element(table.element.page, rows[at - 1]).children] if at else []


def _has_the_same_keys(table: Table, first: Table) -> bool:
    """Then it is a copy for small screens, or says other things of the same months or places."""
    own, known = (each.rows.columns[each.rows.data_names[0]] for each in (table, first))
    if not has_header(table):  # key/value tables have the same keys too, and are records
        return table.rows.count > 1 and table.rows.columns == first.rows.columns
    return len(set(own)) > 2 and list(own) == list(known)


def _traits(table: Table) -> frozenset[str]:
    return usual_traits([Record(Element(table.element.page, node)) for node in spread(table.row_nodes, 10)])


def _records(table: Table) -> list[Record]:
    """Its rows, less those with one lone cell that is unlike its column: a month's name, a note or a pager."""
    records = [Record(Element(table.element.page, node)) for node in table.row_nodes]
    cells = list(zip(*(table.rows.columns[name] for name in table.rows.data_names), strict=True))
    is_lone = [len(set(row) - {"", None}) < 2 for row in cells]
    full = [record for record, lone in zip(records, is_lone, strict=True) if not lone]
    if len(full) == len(records) or len(full) < len(records) / 2:
        return records
    looks = Counter(look for record in spread(full) for look in _cell_looks(record))
    usual = {look for look, count in looks.items() if count >= len(spread(full)) / 5}
    return [record for record, lone in zip(records, is_lone, strict=True) if not lone or _cell_looks(record) <= usual]


def _cell_looks(row: Record) -> set[tuple[object, ...]]:
    looks: set[tuple[object, ...]] = set()
    for position, cell in enumerate(row.element.children):
        content = Record(cell)
        if content.texts:
            sort = content.traits & {"digit", "date", "link"}
            looks.add((position, sort, content.texts[0].is_bold, cell.attrs.get("colspan", "1")))
    return looks
