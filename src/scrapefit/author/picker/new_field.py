"""A click on a value that no field reads yet: find its rows if there are none, and add a field."""

from typing import NamedTuple

from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.fields.columns import cell_selector
from scrapefit.author.drafting.fields.content import content_of, is_cut_short, is_link
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.finder import FieldFinder
from scrapefit.author.drafting.fields.names import field_name
from scrapefit.author.drafting.fields.single import best_field
from scrapefit.author.drafting.from_page import is_about_one_thing
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.records import boilerplate
from scrapefit.author.drafting.listing.rules import listing_rules
from scrapefit.author.drafting.listing.selector import rows_selector
from scrapefit.author.drafting.listing.tables import TableListing
from scrapefit.author.drafting.one_row import pair_holders
from scrapefit.author.picker.block import WHAT_TO_TAKE, Block
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.errors import UsageError
from scrapefit.page.describe.naming import is_label, unique_selector
from scrapefit.page.element import Element


class Picked(NamedTuple):
    name: str
    field: Field


def value_of(element: Element) -> PageSpot:
    """What a click on this element means: its text, or else its picture or its link."""
    if element.tag != "img" and element.text:
        if is_cut_short(element):
            return PageSpot(element.attrs["title"], element, None, "::attr(title)")
        if element.own_text and any(map(is_label, element.children)):
            return PageSpot(element.own_text, element, None, "::own-text")
        return PageSpot(element.text, element, None)
    spot = next(content_of(element, element), None) or link_of(element)
    if spot is None:
        raise UsageError("There is no text, picture or link there.")
    return spot


def link_of(element: Element) -> PageSpot | None:
    """The link that the element is, lies in, or holds."""
    link = next(filter(is_link, element.lineage), None)
    inside = [inner for inner in element.subtree[:20] if is_link(inner)]
    link = link or (inside[0] if len({inner.attrs["href"] for inner in inside}) == 1 else None)
    return PageSpot(link.page.attribute(link.node, "href") or "", link, None, "::attr(href)") if link else None


def listing_for(block: Block, element: Element) -> Listing | None:
    """The likeliest of the page's listings that has the element in one of its records."""
    found = block.open_page.listings
    return next((each for each in found if not each.is_a_group and each.record_of(element)), None)


def table_for(block: Block, element: Element) -> TableListing | None:
    tables = (each for each in block.open_page.listings if isinstance(each, TableListing) and not each.is_layout)
    line = set(element.lineage)
    return next((each for each in tables if any(table.element in line for table in each.tables)), None)


def with_rows_for(block: Block, element: Element) -> Block:
    """Sets the rows to those that hold the element, unless it is one of a single thing's facts."""
    listing, found = listing_for(block, element), block.open_page.listings
    must_have_rows = block.rules.has_many_rows and not block.rules.takes_a_data_file
    if listing is None or len(listing.records) < 2:
        if must_have_rows:
            raise UsageError("Nothing on the page repeats with that. Click a value in one of the rows.")
        return block
    is_minor = block.level > 0 and listing is not found[0]
    if not must_have_rows and (is_minor or is_about_one_thing(element.page, listing, found)):
        return block
    if isinstance(listing, TableListing) and (block.rules.table or not listing.is_plain_grid):
        return take_table(block, element)
    block.file.remove(block.key("table"))
    block.file.set(block.key("rows"), rows_selector([record.element for record in listing.records]))
    return block.again()


def take_table(block: Block, element: Element) -> Block:
    """The whole table, or key/value list, that holds the element. It takes the place of the rules so far."""
    if holder := pairs_around(block, element):
        block.file.set(block.key("pairs"), unique_selector(holder))
        return block.again()
    listing = table_for(block, element)
    draft = listing and listing_rules(listing, [block.reading.trying(table=None, rows=None, pairs=None, fields={})])
    if not draft:
        raise UsageError("That is in no table.")
    settings = draft.settings()
    if block.rules.table and "table" in settings:  # a table that has moved: the fields beside it stay
        block.file.set(block.key("table"), settings["table"])
        return block.again()
    followed = {name: block.file.get(block.field_key(name)) for name in followed_fields(block)}
    for key in WHAT_TO_TAKE:
        block.file.remove(block.key(key))
    for key, value in settings.items():
        block.file.set(block.key(key), value)
    for name, written in followed.items():
        block.file.set(block.key("fields", name), written)
    return block.again()


def followed_fields(block: Block) -> list[str]:
    return [name for name in (block.rules.follow.holes if block.rules.follow else ()) if name in block.rules.fields]


def pairs_around(block: Block, element: Element) -> Element | None:
    holders = [] if block.rows else pair_holders(element.page, block.open_page.listings)
    return next((outer for outer in element.ancestors if outer in holders), None)


def field_for(block: Block, spot: PageSpot) -> Picked:
    """The field that reads this value in every row, or on every page of this kind."""
    if not block.rows:
        name = field_name(PageSpot(spot.value, spot.element, None, spot.take))
        field = best_field(Example(name, spot.value), [spot], [block.reading.trying(fields={})], json=False)
    else:
        record = block.listing.record_of(spot.element)
        if record is None:
            raise UsageError("That is outside the rows.")
        spot = PageSpot(spot.value, spot.element, record.element, spot.take)
        if cell := _whole_cell(block, spot):
            return cell
        name = field_name(spot, boilerplate(block.listing.sample))
        found = FieldFinder(block.listing, [block.reading]).locate(spot)
        field = found.field if found else None
    if field is None:
        raise UsageError("No selector was found that reads just that. Add the field by hand.")
    return Picked(name, field)


def _whole_cell(block: Block, spot: PageSpot) -> Picked | None:
    """In a table with a header, a value that fills its cell is its column."""
    table = table_for(block, spot.element)
    cell = next((outer for outer in spot.element.lineage if outer.parent == spot.row), None)
    if not table or not table.has_header or not spot.row or not cell or spot.take or cell.text != spot.value:
        return None
    if not table.record_of(spot.row) or len(spot.row.children) != len(table.names):
        return None
    at = spot.row.children.index(cell)
    css = cell_selector([record.element for record in table.sample], at + 1)
    return Picked(table.names[at] or f"column_{at + 1}", Field(css))
