"""The rules for a page about one thing."""

from collections import Counter
from collections.abc import Sequence

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.names import as_name, field_name
from scrapefit.author.drafting.fields.single import best_field
from scrapefit.author.drafting.fields.structured import JSON_LD, Entity, entities
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.tables import TableListing
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.extract.pairs import read_pairs
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.furniture import furniture_around
from scrapefit.page.describe.naming import exact_selector
from scrapefit.page.element import Element, elements_at
from scrapefit.page.page import Page
from scrapefit.page.query.jsonpath import is_json_path

_MOST_MARKED = 20
_LONGEST_FACT = 300


def one_row_rules(readings: Sequence[Reading], examples: Sequence[Example], found: Sequence[Listing]) -> Draft | None:
    """The examples, and what the page marks as its facts: the heading, `itemprop`, JSON-LD and key/value lists."""
    page = readings[0].page
    readings = [reading.trying(json_in=JSON_LD) for reading in readings]
    fields: dict[str, Field] = {}
    for example in examples:
        field = best_field(example, example.spots(page), readings, json=True)
        if field is None:
            return None
        fields[example.name] = field
    stated = _stated_fields(readings, use_json=not examples)
    pairs = _pairs(readings, found)
    if not (examples or pairs or len(stated) > 1):
        return None
    entries = {name: field.entry(str(field.values(readings[0])[0])) for name, field in fields.items()}
    values = [field.values(readings[0]) for field in fields.values()]
    for name, field in stated:
        if (value := field.values(readings[0])) not in values and any(value) and field.holds_on(readings[1:]):
            values.append(value)
            name = free_name(name, fields)
            fields[name] = field
            entries[name] = field.entry(str(value[0]))
    draft = Draft(notes=["The page is one row."])
    if any(is_json_path(field.css) for field in fields.values()):
        draft.entries["json_in"] = Entry(JSON_LD, "where the $ paths read")
    if entries:
        draft.entries["fields"] = Entry(Draft(entries))
    if pairs:
        draft.entries["pairs"] = pairs
    return draft if draft.entries else None


def subject_of(page: Page) -> Entity | None:
    """The one thing that the page's JSON-LD describes. An article about a thing gives way to the thing."""
    subjects = [entity for entity in entities(page) if entity.is_a_subject and entity.type != "VideoObject"]
    things = [entity for entity in subjects if not entity.is_an_article] or subjects
    return things[0] if len({str(entity.facts.get("name")) for entity in things}) == 1 else None


def pair_holders(page: Page, found: Sequence[Listing]) -> list[Element]:
    listings = [listing for listing in found if isinstance(listing, TableListing) and listing.is_pairs]
    tables = {table.element.node for listing in listings for table in listing.tables}
    holders = [Element(page, node) for node in page.select("table, dl") if node in tables or page.tag(node) == "dl"]
    holders = [holder for holder in holders if not furniture_around(holder)]
    return [holder for holder in holders if holder.tag == holders[0].tag]


def _pairs(readings: Sequence[Reading], found: Sequence[Listing]) -> Entry | None:
    page, others = readings[0].page, [reading.page for reading in readings[1:]]
    holders = pair_holders(page, found)
    pairs = read_pairs(page, [holder.node for holder in holders])
    css = exact_selector(holders, others) if pairs else None
    return Entry(css, ", ".join(pairs)) if css else None


def _stated_fields(readings: Sequence[Reading], *, use_json: bool) -> list[tuple[str, Field]]:
    page = readings[0].page
    marked = elements_at(page, "[itemprop]:not([itemscope], :has([itemprop]))")
    counts = Counter(element.attrs["itemprop"] for element in marked)  # one that repeats is a step's or a review's
    marked = [each for each in marked if counts[each.attrs["itemprop"]] == 1 and not furniture_around(each)]
    stated = []
    for element in [*elements_at(page, "h1")[:1], *marked[:_MOST_MARKED]]:
        content = element.attrs.get("content")
        spot = PageSpot(content or element.text, element, None, "::attr(content)" if content else "")
        name = "title" if element.tag == "h1" else field_name(spot)
        if spot.value and (field := best_field(Example(name, spot.value), [spot], readings, json=False)):
            stated.append((name, field))
    if use_json and (subject := subject_of(page)):
        facts = [
            field
            for field, value in subject.fields()
            if len(value) < _LONGEST_FACT and "[" not in field.css[len(subject.path) :]
        ]
        stated += [(as_name(field.css.removeprefix(subject.path)), field) for field in facts[:_MOST_MARKED]]
    return stated
