"""The rules for an HTML or XML page: whether it lists many things or describes one, and how to read it."""

import logging
from collections.abc import Iterator, Sequence

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example, Fit
from scrapefit.author.drafting.fields.structured import Entity
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.ranking import listings
from scrapefit.author.drafting.listing.rules import listing_rules
from scrapefit.author.drafting.listing.tables import TableListing
from scrapefit.author.drafting.one_row import one_row_rules, pair_holders, subject_of
from scrapefit.author.drafting.paging.selector import next_selector
from scrapefit.extract.reading import Reading
from scrapefit.page.describe.furniture import share_of_the_page
from scrapefit.page.describe.meaning import words_in
from scrapefit.page.element import Element, elements_at
from scrapefit.page.page import Page

logger = logging.getLogger(__name__)

_LEAST_WEIGHT = 12  # below this, repeats are paragraphs or a menu
_EACH_EXACT_FIT = 4
_LEAST_REGULARITY = 0.6
_MOST_TRIES = 3


def page_rules(readings: Sequence[Reading], examples: Sequence[Example]) -> Draft | None:
    """For the first page. Only selectors that hold on the others are kept."""
    page = readings[0].page
    found = listings(page)
    likely = list(_holding(found, page, examples)) if examples else found
    if not likely or is_about_one_thing(page, likely[0], found, examples):
        logger.info("the page is taken to be about one thing")
        if draft := one_row_rules(readings, examples, found):
            return draft
    for listing in likely[:_MOST_TRIES]:
        if draft := listing_rules(listing, readings, examples):
            if css := next_selector([reading.page for reading in readings]):
                draft.entries["next"] = Entry(css, "followed to the last page")
            return draft
    return one_row_rules(readings, examples, found) if likely else None


def is_about_one_thing(page: Page, best: Listing, found: Sequence[Listing], examples: Sequence[Example] = ()) -> bool:
    """Whether its best listing is only that thing's facts, parts or neighbours."""
    is_at_the_side = best.is_furniture and best is not found[0]
    if best.is_pairs or is_at_the_side or (best.weight < _LEAST_WEIGHT and not _has_header(best)):
        return True
    headings, subject = [page.text(node) for node in page.select("h1")], subject_of(page)
    if examples:
        stated = [value for _, value in subject.fields()] if subject and not subject.is_an_article else []
        titles = [*headings, *([str(subject.facts.get("name", ""))] if subject else [])]
        is_the_title = not _has_a_heading_each(best) and any(each.best_fit(titles) >= Fit.ALIKE for each in examples)
        is_stated = all(example.best_fit(stated) >= Fit.ALIKE for example in examples)
        return is_the_title or is_stated or best.is_a_group or best.regularity < _LEAST_REGULARITY
    length = len(best.records) * best.mean_length
    if _is_marked_as_one_thing(page, best):
        return True
    if subject and not _has_header(best):
        name = set(words_in(str(subject.facts.get("name") or subject.facts.get("headline") or "")))
        if name and (not headings or any(len(name.intersection(words_in(text))) > len(name) / 2 for text in headings)):
            return not subject.is_an_article or share_of_the_page(page, length) < 0.3
    facts = sum(len(holder.text) for holder in pair_holders(page, found) if not _overlaps(holder, best))
    return len(headings) == 1 and facts > length


def _is_marked_as_one_thing(page: Page, best: Listing) -> bool:
    """In microdata: one item, around the listing, of a type such as Product."""
    items = elements_at(page, "[itemscope][itemtype]:not([itemprop])")
    things = [item for item in items if _is_a_thing(Entity("", item.attrs["itemtype"].rstrip("/"), {}))]
    return len(things) == 1 and things[0] in best.records[0].element.ancestors and not _has_header(best)


def _is_a_thing(entity: Entity) -> bool:
    return entity.is_a_subject and not entity.is_an_article


def _has_header(listing: Listing) -> bool:
    return isinstance(listing, TableListing) and listing.has_header


def _has_a_heading_each(listing: Listing) -> bool:
    """As a blog's posts may have."""
    headed = [record for record in listing.sample if any(inner.tag == "h1" for inner in record.element.subtree)]
    return len(headed) > max(1, len(listing.sample) / 2)


def _overlaps(holder: Element, listing: Listing) -> bool:
    return holder in listing.records[0].element.ancestors or bool(listing.record_of(holder))


def _holding(found: Sequence[Listing], page: Page, examples: Sequence[Example]) -> Iterator[Listing]:
    """The listings that hold every example. How closely they fit counts first, then their weight."""
    scored = []
    for place, listing in enumerate(found):
        fits = [_fit(listing, page, example) for example in examples]
        if min(fits):
            weight = 0 if listing.is_a_group else listing.weight * _EACH_EXACT_FIT ** fits.count(Fit.EXACT)
            scored.append((min(fits) == Fit.WITHIN, -weight, place))
        if place == 0 and min(fits) == Fit.EXACT:
            break  # nothing can beat it
    return (found[place] for *_, place in sorted(scored))


def _fit(listing: Listing, page: Page, example: Example) -> Fit:
    if isinstance(listing, TableListing):
        return max(listing.fit(example, column) for column in listing.tables[0].rows.data_names)
    held = (spot for spot in example.spots(page) if listing.record_of(spot.element))
    return max((example.fit(spot.value) for spot in held), default=Fit.NONE)
