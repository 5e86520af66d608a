"""Fields beside a listing's own: the links in a table's cells, and the heading that each record stands under."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from scrapefit.author.drafting.draft import Entry
from scrapefit.author.drafting.fields.content import ADDRESS_IN_A_SCRIPT, addresses_in_data, is_link, scripted_link
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.listing.records import Record, spread
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.meaning import HEADINGS
from scrapefit.page.describe.naming import names, tag_of
from scrapefit.page.element import Element

_MOST_LINKS = 4
_SECTION_TITLES = (*HEADINGS, "dt", "caption", "legend", "summary")
_LONGEST_HEADING = 80
_DEAD_LINKS = '[href^="#"], [href^=javascript]'


def link_fields(rows: Sequence[Record], readings: Sequence[Reading]) -> dict[str, Entry]:
    """One for each column whose links differ from row to row. `link` is the likeliest to lead to the row's own page."""
    found: dict[Field, list[Any]] = {}
    for field in _link_candidates([row.element for row in spread(rows)]):
        values = field.values(readings[0])
        do_differ = _distinct(values) >= min(len(rows), max(2, len(rows) / 10))
        if do_differ and values not in found.values() and field.holds_on(readings[1:]):
            found[field] = values
    entries: dict[str, Entry] = {}
    for field in sorted(found, key=lambda each: (each.is_list, _distinct(found[each]) <= len(rows) / 2))[:_MOST_LINKS]:
        shown = next(filter(None, found[field]))
        entries[free_name("links" if field.is_list else "link", entries)] = field.entry(str(shown))
    return entries


def cell_selector(rows: Sequence[Element], position: int) -> str:
    """For the cell at this position, from 1: its class, if no other cell has that."""
    cells = [row.children[position - 1] for row in rows if len(row.children) >= position]
    others = {name for row in rows for cell in row.children if cell not in cells for name in names(cell)}
    own = [name for name in names(cells[0]) if name not in others and all(name in names(cell) for cell in cells)]
    tag = tag_of(cells[0]) if len({cell.tag for cell in cells}) == 1 else ""
    return own[0] if own else f"> {tag}:nth-child({position})"


def section_field(records: Sequence[Record], readings: Sequence[Reading]) -> dict[str, Entry]:
    """Where the records stand in groups under headings, such as dates, the heading is a value of each."""
    for path in _heading_paths(records):
        field = Field(path)
        values = field.values(readings[0])
        is_brief = all(value and len(value) <= _LONGEST_HEADING for value in values)
        if is_brief and len(set(values)) > 1 and field.holds_on(readings[1:]):
            return {"section": field.entry(values[0])}
    return {}


def _distinct(values: list[Any]) -> int:
    return len({str(value) for value in values if value})


def _link_candidates(rows: Sequence[Element]) -> Iterator[Field]:
    counts: dict[int, list[int]] = defaultdict(list)
    scripted: dict[int, str] = {}
    for row in rows:
        for position, cell in enumerate(row.children, 1):
            inside = cell.subtree
            if links := {inner.attrs["href"] for inner in inside if is_link(inner)}:
                counts[position].append(len(links))
            elif name := next(filter(None, map(scripted_link, inside[1:])), None):
                scripted[position] = name
    has_spans = any(cell.attrs.get("rowspan", "1") != "1" for row in rows for cell in row.children)
    anchor = f"a[href]:not({_DEAD_LINKS})" if _has_dead_links(rows) else "a[href]"
    for position in sorted(counts):
        cell_css = "" if has_spans else cell_selector(rows, position)  # under a rowspan, positions shift
        css = f"{cell_css} {anchor}::attr(href)".lstrip()
        yield Field(css)
        if has_spans or len([count for count in counts[position] if count > 1]) > len(rows) / 20:
            yield Field(css, is_list=True)
    for position, name in scripted.items():
        cell_css = cell_selector(rows, position)
        yield Field(f"{cell_css} [{name}]::attr({name})", regex=ADDRESS_IN_A_SCRIPT)
    if name := scripted_link(rows[0]):
        yield Field(f"::attr({name})", regex=ADDRESS_IN_A_SCRIPT)
    yield from (Field(f"::attr({name})") for name in addresses_in_data(rows[0]))
    in_data = [name for row in rows[:3] for inner in row.subtree[1:] for name in addresses_in_data(inner)]
    yield from (Field(f"[{name}]::attr({name})") for name in dict.fromkeys(in_data))
    for tag in ("source", "audio"):
        if rows[0].node.select_one(f"{tag}[src]") is not None:
            yield Field(f"{tag}::attr(src)")


def _has_dead_links(rows: Sequence[Element]) -> bool:
    return any(row.node.select_one(f"a:is({_DEAD_LINKS})") is not None for row in rows)


def _heading_paths(records: Sequence[Record]) -> Iterator[str]:
    """XPath, since CSS cannot look upwards or back. The heading may stand before the record or before its holder."""
    first = records[0].element
    own_tags = {element.tag for record in spread(records) for element in record.elements}
    for level, holder in enumerate(islice(first.lineage, 5)):
        for before in islice(holder.earlier_siblings, 3):
            step = _heading_step(before, own_tags if level == 0 else {holder.tag})
            if step and before.text:
                yield f"./{'../' * level}preceding-sibling::{step}[1]"


def _heading_step(element: Element, record_tags: set[str]) -> str | None:
    """A step that tells a heading from the records beside it."""
    is_dated = "date" in Record(element).traits and "link" not in Record(element).traits
    is_called_so = any(word in name.lower() for name in element.classes for word in ("head", "title", "date", "month"))
    is_bold = element.tag in ("b", "strong") or all(piece.is_bold for piece in Record(element).texts)
    if element.tag in _SECTION_TITLES or (element.tag not in record_tags and (is_dated or is_bold)):
        return element.tag if element.tag not in record_tags else None
    if (is_dated or is_called_so) and element.classes and "'" not in element.classes[0]:
        return f"{element.tag}[contains(@class, '{element.classes[0]}')]"
    if is_dated:
        return f"{element.tag}[not(.//a[@href])][normalize-space()]"
    return None
