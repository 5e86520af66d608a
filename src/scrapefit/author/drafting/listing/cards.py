"""Listings made of repeated elements: cards, list items, paragraphs, or runs of siblings with no wrapper."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile
from statistics import fmean, median_high

from scrapefit.author.drafting.listing.evidence import Listing, without_strays
from scrapefit.author.drafting.listing.records import Record, likeness, spread
from scrapefit.page.describe.furniture import furniture_around, is_advert
from scrapefit.page.describe.naming import names, shared_names, tag_of
from scrapefit.page.describe.repeats import NO_CONTENT, Kind, repeated_kinds
from scrapefit.page.element import Element, elements_at
from scrapefit.page.page import Page

_LONGEST_RUN = 8
_LONG = 1000  # records
_END = 100  # records, of a long listing
_FEWEST_TELLING_TRAITS = 5  # any two lists of links have as many in common


def card_listings(page: Page, grids: Collection[Element]) -> Iterator[Listing]:
    """`grids` are the tables that are read as such: only where a record takes several rows do they give cards."""
    for kind in repeated_kinds(page):
        elements = _without_adverts(_unwrapped(kind))
        if len(elements) < 2 or elements[0] in grids:
            continue
        table = next((outer for outer in elements[0].ancestors if outer in grids), None)
        if table and elements[0].tag != "tr":
            continue
        are_named = bool(shared_names(spread(elements)))
        singles = [Record(element) for element in elements]
        if _is_long_and_even(singles):
            head, tail = (without_strays(end, are_named=are_named) for end in (singles[:_END], singles[-_END:]))
            if not table:
                yield Listing([*head, *singles[_END:-_END], *tail])
            continue
        if len(singles) >= _LONG and (fields := Listing(singles)).are_fields:
            yield fields  # unlikely as they are, it is not worth reading them all
            continue
        options = [_with_their_rest(heads) for heads in (singles, *_sorts_of(singles))]
        for records in options if table else [singles, *options]:
            if len(kept := without_strays(records, are_named=are_named)) > 1:
                yield Listing(kept)


def with_look_alikes(listing: Listing) -> Listing:
    """With the records that stand apart only by a class of their own, or by that of the section that they are in."""
    first = listing.records[0].element
    if len(listing.traits) < _FEWEST_TELLING_TRAITS or any(record.rest for record in listing.sample):
        return listing
    known = {record.element: record for record in listing.records}
    parents = {element.parent for element in known}
    own_names = set(shared_names([record.element for record in listing.sample]))

    def belongs(element: Element) -> bool:
        if is_advert(element) or Record(element).share_of(listing.traits) < 0.85:
            return False
        if likeness(Record(element).traits, listing.traits) < listing.regularity - 0.15:
            return False
        if element.parent in parents:
            return True
        is_named_alike = own_names <= set(names(element)) and _parent_names(element) == _parent_names(first)
        return is_named_alike and bool(furniture_around(element)) == listing.is_furniture

    route = " > ".join(map(tag_of, [*list(first.ancestors)[::-1], first]))
    level = elements_at(first.page, route)
    records = [known.get(element) or Record(element) for element in level if element in known or belongs(element)]
    return Listing(records) if len(records) > len(known) else listing


def _is_long_and_even(records: Sequence[Record]) -> bool:
    """Then only its ends are searched for strays, which saves reading every record."""
    if len(records) < _LONG:
        return False
    sample = spread(records[_END:-_END], 200)
    neighbours = [Record(after) for record in sample for after in islice(record.element.later_siblings, 1)]
    return len({record.traits for record in (*sample, *neighbours)}) == 1


def _without_adverts(elements: list[Element]) -> list[Element]:
    """On a site of small ads, they are the records."""
    others = [element for element in elements if not is_advert(element)]
    return others if len(others) >= len(elements) / 3 else elements


def _parent_names(element: Element) -> list[str]:
    return [name for name in names(element.parent) if "#" not in name][:1] if element.parent else []


def _unwrapped(kind: Kind) -> list[Element]:
    """The cards themselves, where each is all that a nameless cell of a grid holds."""
    outer = kind.elements
    if len(kind.inner) == 1 and len(kind.inner[0].nodes) == len(outer) and not (names(outer[0]) or outer[0].own_text):
        inner = kind.inner[0].elements
        return inner if names(inner[0]) else outer
    return outer


def _sorts_of(records: Sequence[Record]) -> list[list[Record]]:
    """Where like tags take turns, as a row of facts and a row with a summary do, those of each sort."""
    sorts: dict[object, list[Record]] = defaultdict(list)
    for record in records:
        element = record.element
        if element.tag == "tr":
            sorts[len(element.children), bool(record.texts)].append(record)
        else:
            sorts["link" in record.traits, any(piece.is_bold for piece in record.texts[:1])].append(record)
    return [sort for sort in sorts.values() if max(3, len(records) / _LONGEST_RUN) <= len(sort) <= 0.6 * len(records)]


def _with_their_rest(heads: Sequence[Record]) -> list[Record]:
    """Each with the siblings up to the next of them. Nothing, unless nearly all have such a rest, unlike themselves."""
    starts = {head.element for head in heads}
    runs = [list(takewhile(lambda sibling: sibling not in starts, _following(head.element))) for head in heads]
    if len([run for run in runs if any(sibling.text for sibling in run)]) < max(3, 0.75 * len(heads)):
        return []
    pairs = spread([(head, Record(run[0])) for head, run in zip(heads, runs, strict=True) if run], 10)
    alike = [likeness(head.traits, after.traits) for head, after in pairs if head.element.tag == after.element.tag]
    if len(alike) > len(pairs) / 2 and fmean(alike) > 0.7:
        return []
    runs[-1] = runs[-1][: median_high(map(len, runs[:-1]))]  # the page goes on after the last record
    if _begins_midway(heads[0].element, runs):
        return []
    return [Record(head.element, tuple(run)) for head, run in zip(heads, runs, strict=True)]


def _begins_midway(first: Element, runs: list[list[Element]]) -> bool:
    """What ends each run also stands before the first, and is missing from the last: so it is what begins a record."""
    ends = [_said(run)[-1] for run in spread(runs[:-1], 5) if _said(run)]

    def is_like_an_end(element: Element) -> bool:
        alike = [
            end for end in ends if end.tag == element.tag and likeness(Record(end).traits, Record(element).traits) > 0.6
        ]
        return len(alike) > len(ends) / 2

    before = _said(list(islice(first.earlier_siblings, 3)))[:1]
    return any(map(is_like_an_end, before)) and not any(map(is_like_an_end, _said(runs[-1])[-1:]))


def _said(elements: list[Element]) -> list[Element]:
    return [element for element in elements if element.text]


def _following(element: Element) -> Iterator[Element]:
    return (sibling for sibling in islice(element.later_siblings, _LONGEST_RUN) if sibling.tag not in NO_CONTENT)
