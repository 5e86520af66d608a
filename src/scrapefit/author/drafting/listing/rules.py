"""The rules that read a listing."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.fields.columns import cell_selector, link_fields, section_field
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.finder import FieldFinder
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.selector import rows_selector
from scrapefit.author.drafting.listing.tables import TableListing
from scrapefit.author.suggest.tables import table_selector
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import column_names
from scrapefit.job.rules import TableRule
from scrapefit.page.describe.naming import exact_selectors, unique_selector
from scrapefit.phrases import counted
from scrapefit.terminal_text import brief

_MOST_TABLES_NAMED = 3  # one by one, where no selector takes them all


def listing_rules(listing: Listing, readings: Sequence[Reading], examples: Sequence[Example] = ()) -> Draft | None:
    """None if the examples are not fields of its records, or the other pages have no such listing."""
    if isinstance(listing, TableListing):
        return _table_rules(listing, readings, examples)
    draft, readings = _with_rows(listing, readings)
    if not all(reading.row_nodes for reading in readings):
        return None
    finder = FieldFinder(listing, readings)
    if not finder.add_examples(examples):
        return None
    finder.add_all()
    if fields := finder.fields.entries:
        fields = fields | (section_field(listing.records, readings) if "section" not in fields else {})
        draft.entries["fields"] = Entry(Draft(fields), "each is read inside its row")
    return draft


def _with_rows(listing: Listing, readings: Sequence[Reading]) -> tuple[Draft, list[Reading]]:
    """A draft with the rule for the rows, and the pages as it reads them."""
    css = rows_selector([record.element for record in listing.records], [reading.page for reading in readings[1:]])
    readings = [reading.trying(rows=css) for reading in readings]
    count = len(readings[0].row_nodes or ())
    return Draft({"rows": Entry(css, f"{counted(count, 'row')} on this page")}), readings


def _table_rules(listing: TableListing, readings: Sequence[Reading], examples: Sequence[Example]) -> Draft | None:
    """`table`, where that gives just the records. Otherwise `rows`, with a field for each column."""
    fields: dict[str, Entry] = {}
    left_out = listing.left_out
    as_tables = None if left_out and listing.is_plain_grid else _with_table(listing, readings)
    if as_tables:
        rule, readings = as_tables
        rows = readings[0].rows()
        setting: Any = rule.css if rule.header is None else {"css": rule.css, "header": rule.header}
        draft = Draft({"table": Entry(setting, f"{counted(rows.count, 'row')}: {', '.join(rows.data_names)}")})
        columns = rows.data_names
    else:
        draft, readings = _with_rows(listing, readings)
        if not all(reading.row_nodes for reading in readings):
            return None
        elements = [record.element for record in listing.sample]
        columns = column_names(listing.names)[: max(len(row.children) for row in elements)]
        cells = {name: Field(cell_selector(elements, position)) for position, name in enumerate(columns, 1)}
        fields = {name: Entry(field.css) for name, field in cells.items() if field.holds_on(readings[:1])}
        if left_out:
            texts = ", ".join(repr(brief(row.text, 20)) for row in left_out[:4])
            draft.notes.append(f"`rows` leaves out {counted(len(left_out), 'row')} of the table, as no data: {texts}.")
    if len(listing.tables) > 1:
        draft.notes.append(f"{len(listing.tables)} tables have these columns, and are read as one.")
    beside = link_fields(listing.records, readings) | section_field(listing.records, readings)
    fields |= {name: entry for name, entry in beside.items() if name not in columns}
    if fields:
        draft.entries["fields"] = Entry(Draft(fields), "read in each row of the table")
    if renamed := _renamed(listing, columns, examples, taken=[*columns, *fields]):
        draft.entries["dataset"] = Entry(Draft({"rename": Entry(Draft(renamed))}))
    return draft


def _with_table(listing: TableListing, readings: Sequence[Reading]) -> tuple[TableRule, list[Reading]] | None:
    """The first rule that gives the same columns on every page and no row of names as data, and the pages under it."""
    tables = [table for table in listing.tables if table.rows.count]
    if tables[0].element.page is readings[0].page:
        selectors = list(islice(exact_selectors([table.element for table in tables]), 8))
        if 1 < len(tables) <= _MOST_TABLES_NAMED:
            selectors.append(", ".join(unique_selector(table.element) for table in tables))
    else:
        selectors = [table_selector(tables[0], readings[0].page)]
    for css in selectors:
        rule = TableRule(css=css, header=1 if listing.header else None)
        tried = [reading.trying(table=rule) for reading in readings]
        try:
            own, *others = (reading.rows() for reading in tried)
        except PageError:
            continue
        has_the_rows = own.count == len(listing.records) + len(listing.left_out)
        if has_the_rows and all(other.data_names == own.data_names for other in others):
            return rule, tried
    return None


def _renamed(
    listing: TableListing, columns: Sequence[str], examples: Sequence[Example], taken: Sequence[str]
) -> dict[str, Entry]:
    """The column that holds each example takes its name."""
    read_as = dict(zip(columns, listing.tables[0].rows.data_names, strict=False))
    renamed: dict[str, Entry] = {}
    for example in examples:
        free = [name for name in read_as if name not in renamed]
        column = max(free, key=lambda name: listing.fit(example, read_as[name]), default="")
        if column and example.name not in taken:
            renamed[column] = Entry(example.name, example.value)
    return renamed
