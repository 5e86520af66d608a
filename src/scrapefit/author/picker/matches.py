"""A click that adds a match to a field, or takes one away. The field's selector adapts, or else that of the rows."""

from collections.abc import Iterator, Sequence

from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.finder import FieldFinder
from scrapefit.author.drafting.listing.selector import rows_selector
from scrapefit.author.picker.block import Block
from scrapefit.author.picker.new_field import field_for, listing_for
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.errors import UsageError
from scrapefit.page.describe.meaning import is_state
from scrapefit.page.describe.naming import class_selector, lasting_selectors, names, tag_of
from scrapefit.page.element import Element
from scrapefit.page.query.css import CssSelector
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.page.query.languages import parse_selector

_MOST_PATHS = 10


def is_another_match(block: Block, name: str, spot: PageSpot) -> bool:
    """Whether a plain click there means more of this field, and not a new one."""
    known = block.all_matches(name)
    if not known or take_of(block, name) != spot.take:
        return False
    if not block.rows or not block.listing.record_of(spot.element):
        is_alike = (known[0].tag, names(known[0])[-1:]) == (spot.element.tag, names(spot.element)[-1:])
        return is_alike and (bool(block.rows) or _listing_of_both(block, known[0], spot.element) is not None)
    # Two things that never stand in one row, as a price and a sale price, are one field.
    values = field_for(block, spot).field.values(block.reading)
    return not any(value and elements for value, elements in zip(values, block.matches(name), strict=True))


def add_match(block: Block, name: str, element: Element) -> None:
    known = block.all_matches(name)
    if not block.rows:
        _add_on_a_page(block, name, known[0], element)
        return
    if not block.listing.record_of(element):
        block = _with_more_rows(block, element)
        known = block.all_matches(name)
    if element not in known:
        _widen(block, name, [*known, element])


def remove_match(block: Block, name: str, element: Element) -> None:
    """What sets its row apart, as `.ad` does, takes the row away. What sets the value apart narrows the field."""
    record = block.listing.record_of(element)
    css = block.rules.rows
    if record and css and (narrower := _without_its_class(block, record.element)):
        block.file.set(block.key("rows"), narrower)
    elif field := _narrower_field(block, name, element):
        block.set_field(name, field)
    elif record and css and len(block.rows) > 1:
        block.file.set(block.key("rows"), _selector_for([row for row in block.rows if row != record.element]))
    else:
        raise UsageError("Nothing tells that match from the others. To drop the field, use its × button.")


def take_of(block: Block, name: str) -> str:
    """The field's pseudo-element."""
    css = block.rules.fields[name].css
    if not is_json_path(css) and (attribute := parse_selector(css).attribute):
        return f"::attr({attribute})"
    return "::own-text" if css.endswith("::own-text") else ""


def _listing_of_both(block: Block, one: Element, other: Element) -> list[Element] | None:
    for listing in block.open_page.listings:
        first, second = listing.record_of(one), listing.record_of(other)
        if first and second and first != second and not listing.is_pairs and not listing.are_fields:
            return [record.element for record in listing.records]
    return None


def _add_on_a_page(block: Block, name: str, known: Element, element: Element) -> None:
    """A lone field's second match shows that the page is a listing. Beside other fields, it makes the field a list."""
    rows = _listing_of_both(block, known, element)
    if rows and len(block.rules.fields) == 1 and not block.rules.pairs:
        block.file.set(block.key("rows"), rows_selector(rows))
        spot = PageSpot(element.text, element, None, take_of(block, name))
        block.set_field(name, field_for(block.again(), spot).field)
    else:
        _widen(block, name, [*block.matches(name)[0], element])


def _with_more_rows(block: Block, element: Element) -> Block:
    """The element's row joins them; and if that is of another listing, all its rows."""
    if not block.rules.rows:
        raise UsageError("That is outside the table.")
    listing, like = listing_for(block, element), block.rows[0]
    record = listing and listing.record_of(element)
    if listing and record and not any(map(listing.record_of, block.rows)):
        more = [each.element for each in listing.records]
    else:
        holders = [outer for outer in element.lineage if outer.tag == like.tag]
        alike = [outer for outer in holders if outer.parent == like.parent or set(names(outer)) & set(names(like))]
        more = (alike or ([record.element] if record else holders))[:1]
    if not more or any(row in more or more[0] in row.ancestors for row in block.rows):
        raise UsageError("That is in nothing like the rows.")
    block.file.set(block.key("rows"), _selector_for([*block.rows, *more]))
    return block.again()


def _selector_for(rows: Sequence[Element]) -> str:
    """For exactly these: one selector, or else one for the rows of each parent, or else their very paths."""
    page, wanted = rows[0].page, {row.node for row in rows}
    in_order = [Element(page, node) for node in page.root.select("*") if node in wanted]
    families: dict[Element | None, list[Element]] = {}
    for row in in_order:
        families.setdefault(row.parent, []).append(row)

    def candidates() -> Iterator[str]:
        yield (wide := rows_selector(in_order))
        yield ", ".join(dict.fromkeys(map(rows_selector, families.values())))
        extras = [Element(page, node).path for node in page.select(wide) if node not in wanted]
        if len(extras) <= _MOST_PATHS:
            yield f":is({wide}):not({', '.join(extras)})"

    if css := next((css for css in candidates() if set(page.select(css)) == wanted), None):
        return css
    raise UsageError("No selector was found for just those rows.")


def _without_its_class(block: Block, row: Element) -> str | None:
    """The selector for the rows, less a class that this one has and most lack."""
    css = block.rules.rows or ""
    for name in row.classes if _is_css(css) else ():
        if not is_state(name) and len([each for each in block.rows if name in each.classes]) <= len(block.rows) / 2:
            return f"{f':is({css})' if ',' in css else css}:not({class_selector(name)})"
    return None


def _is_inside_the_row(*selectors: str) -> bool:
    """A pseudo-element alone reads the row itself, and can be neither joined nor narrowed."""
    return all(css and not css.startswith("::") for css in selectors)


def _is_css(selector: str) -> bool:
    return isinstance(parse_selector(selector), CssSelector)


def _selectors(block: Block, element: Element, take: str) -> Iterator[str]:
    if block.rows:
        return FieldFinder(block.listing, [block.reading]).selectors(PageSpot("", element, None, take))
    return (css + take for css in lasting_selectors(element))


def _widen(block: Block, name: str, wanted: list[Element]) -> None:
    """To a selector that has them all and nothing of another field's, or else to the old one and a new one."""
    take, old = take_of(block, name), block.rules.fields[name].css
    is_list = len({block.listing.record_of(each) for each in wanted}) < len(wanted)
    others = [other for other in block.rules.fields if other != name and take_of(block, other) == take]
    foreign = {each for other in others for each in block.all_matches(other)} - set(wanted)
    own = list(_selectors(block, wanted[-1], take))
    joined = [f"{old.removesuffix(take)}, {css}" for css in own if _is_css(old) and _is_inside_the_row(old, css)]
    for css in [*(css for css in own if ":nth-" not in css), *joined]:
        by_row = block.reading.found_by(css)
        read = {each for elements in by_row for each in (elements if is_list else elements[:1])}
        is_tight = is_list or all(len(elements) <= 1 for elements in by_row)
        if read.issuperset(wanted) and read.isdisjoint(foreign) and (is_tight or css in joined):
            block.set_field(name, Field(css, is_list=is_list))
            return
    raise UsageError("No selector was found that has that match with the others.")


def _narrower_field(block: Block, name: str, element: Element) -> Field | None:
    """One that keeps most of the other matches, and has no position in it: that would fit this page by chance."""
    take, is_list = take_of(block, name), block.rules.fields[name].all
    kept = [each for each in block.all_matches(name) if each != element]
    if not kept:
        return None
    plain = [css.removesuffix(take) for css in _selectors(block, kept[0], take)]
    marks = [class_selector(each) for each in element.classes]
    marks += [f"{outer} > {tag_of(element)}" for outer in (names(element.parent) if element.parent else ())]
    old = block.rules.fields[name].css.removesuffix(take)
    bases = [old] if old in plain else plain[:2]
    for css in [*(f"{base}:not({mark})" for base in bases if _is_inside_the_row(base) for mark in marks), *plain]:
        if not css or (":nth-" in css and not is_list) or css.startswith("> "):
            continue
        read = {
            each for elements in block.reading.found_by(css + take) for each in (elements if is_list else elements[:1])
        }
        if element not in read and len(read.intersection(kept)) > len(kept) / 2:
            return Field(css + take, is_list=is_list)
    return None
