"""What a click on the page means, and the edit that it makes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scrapefit.author.drafting.paging.selector import selectors_to
from scrapefit.author.drafting.paging.target import leads_somewhere
from scrapefit.author.picker import columns
from scrapefit.author.picker.block import Block
from scrapefit.author.picker.matches import add_match, is_another_match, remove_match, take_of
from scrapefit.author.picker.new_field import (
    field_for,
    link_of,
    listing_for,
    pairs_around,
    table_for,
    value_of,
    with_rows_for,
)
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.errors import UsageError
from scrapefit.page.describe.naming import lasting_selectors, names, quoted, tag_of
from scrapefit.page.element import Element
from scrapefit.page.query.jsonpath import is_json_path


class Offer(NamedTuple):
    """A button beside the message, for an action on the element that was clicked."""

    label: str
    action: str


@dataclass
class Outcome:
    message: str = ""
    selected: str | None = None
    offers: list[Offer] = field(default_factory=list)
    is_a_problem: bool = False


def click(block: Block, element: Element, selected: str | None, *, extend: bool) -> Outcome:
    """`extend` adds the element to the selected field, whatever it looks like."""
    if is_json_path(block.rules.rows):
        raise UsageError("The rows are read from JSON, so edit their paths by hand, or clear them.")
    if block.rules.takes_a_data_file or (block.rules.has_many_rows and not block.rows):
        return _with_new_rows(block, element, selected)
    field_name = selected if selected in block.rules.fields else None
    if field_name and _is_broken(block, field_name):
        return _pointed_again(block, field_name, element)
    column, match = _column_at(block, element, selected)
    if field_name and column == field_name and match:
        remove_match(block, field_name, match)
        return Outcome(f"Removed a match of {field_name}.", field_name)
    if column and not (extend and field_name):
        columns.restore(block.file, column)
        return Outcome(f"That is {columns.shown_name(block.file, column)}.", column, _offers(block, element))
    can_grow = field_name and any(block.matches(field_name))
    if field_name and can_grow and (extend or is_another_match(block, field_name, value_of(element))):
        add_match(block, field_name, element)
        return Outcome(f"Added a match to {field_name}.", field_name)
    if block.rows and not block.listing.record_of(element):
        offers = [Offer("Start again from it", "restart"), *_table_offer(block, element)]
        return Outcome("That is outside the rows.", selected, offers, is_a_problem=True)
    return _with_new_field(block, element)


def add_link(block: Block, element: Element) -> str:
    """The name of the field that has the element's link, which is added if there is none."""
    spot = link_of(element)
    if spot is None:
        raise UsageError("That is no link. Click one that leads to a row's own page.")
    if block.rules.takes_a_data_file:
        block = with_rows_for(block, spot.element)
    return _field_reading(block, spot) or block.add_field(*field_for(block, spot))


def set_next(block: Block, element: Element) -> None:
    """A button with no address will do where the page is rendered, or where it sends a form."""
    page = element.page
    control = next((outer for outer in element.lineage if outer.tag in ("a", "button", "input")), None)
    href = (page.link_at(element.node) or "").strip()
    css = next(selectors_to(page, href), None) if leads_somewhere(href) else None
    if control and not css and not control.text.isdecimal():
        said = [f"{tag_of(control)}:contains({quoted(control.text)})"] if control.text else []
        candidates = [*names(control), *said, *lasting_selectors(control)]
        css = next((each for each in candidates if page.select(each) == [control.node]), None)
    if not css:
        is_a_number = control and control.text.isdecimal()
        raise UsageError(
            "That leads to one fixed page. Click the link to the next." if is_a_number else "That is no link."
        )
    block.file.set(block.key("next"), css)


def _with_new_rows(block: Block, element: Element, selected: str | None) -> Outcome:
    """The first click, or the one that mends the rows. Fields that still work stay as they are."""
    block = with_rows_for(block, element)
    if selected in block.rules.fields and selected and _is_broken(block, selected):
        return _pointed_again(block, selected, element)
    if column := _column_at(block, element, None)[0]:
        return Outcome("Found the rows.", column, _offers(block, element))
    if broken := [name for name in block.rules.fields if _is_broken(block, name)]:
        return Outcome(f"Found the rows. Now click a value of {broken[0]}.", broken[0])
    return _with_new_field(block, element)


def _with_new_field(block: Block, element: Element) -> Outcome:
    name = block.add_field(*field_for(block, value_of(element)))
    return Outcome(f"Added {name}.", name, _offers(block.again(), element))


def _is_broken(block: Block, name: str) -> bool:
    return not any(value not in (None, "") for value in block.reading.values(block.rules.fields[name]))


def _pointed_again(block: Block, name: str, element: Element) -> Outcome:
    spot = link_of(element) if take_of(block, name) == "::attr(href)" else None
    block.set_field(name, field_for(block, spot or value_of(element)).field)
    return Outcome(f"{name} now reads that.", name)


def _column_at(block: Block, element: Element, selected: str | None) -> tuple[str | None, Element | None]:
    """The column that shows the element's value, and its match. Text comes before a link on the same element."""
    in_order = sorted([*block.rules.fields, *block.own_columns], key=lambda name: name != selected)
    line = element.lineage
    for name in in_order:
        is_a_cell = name not in block.rules.fields
        if not is_a_cell and take_of(block, name) == "::attr(href)" and element.text and name != selected:
            continue
        matches = set(block.all_matches(name))
        near = line if is_a_cell else [each for each in (*line[:4], *element.subtree[:4]) if each.text == element.text]
        if match := next((each for each in near if each in matches), None):
            return name, match
    return None, None


def _field_reading(block: Block, spot: PageSpot) -> str | None:
    alike = (name for name in block.rules.fields if take_of(block, name) == spot.take)
    return next((name for name in alike if spot.element in block.all_matches(name)), None)


def _offers(block: Block, element: Element) -> list[Offer]:
    offers = _table_offer(block, element)
    if (spot := link_of(element)) and not _field_reading(block, spot):
        offers.append(Offer("Add its link", "link"))
    return offers


def _table_offer(block: Block, element: Element) -> list[Offer]:
    if pairs_around(block, element):
        return [] if block.rules.pairs else [Offer("Take all these pairs", "table")]
    is_taken = block.rules.table and block.listing.record_of(element)
    table = table_for(block, element)
    is_a_card = table and not table.has_header and listing_for(block, element) is not table
    return [Offer("Take the whole table", "table")] if table and not is_taken and not is_a_card else []
