"""Every listing on a page, the likeliest first."""

import logging
from collections.abc import Iterable

from scrapefit.author.drafting.listing.cards import card_listings, with_look_alikes
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.tables import TableListing, table_listings
from scrapefit.page.page import Page

logger = logging.getLogger(__name__)

_FINALISTS = 12


def listings(page: Page) -> list[Listing]:
    tables = list(table_listings(page))
    grids = {
        table.element for listing in tables if _is_grid(listing) or _is_one_record(listing) for table in listing.tables
    }
    found = _heaviest_first([*tables, *card_listings(page, grids)])
    finalists = _heaviest_first(
        listing if isinstance(listing, TableListing) else with_look_alikes(listing) for listing in found[:_FINALISTS]
    )
    for outer in finalists:
        outer.is_a_group = not _is_grid(outer) and any(map(outer.groups, finalists))
    ranked = sorted([*finalists, *found[_FINALISTS:]], key=lambda listing: listing.is_a_group)
    for listing in ranked[:3] if logger.isEnabledFor(logging.INFO) else ():
        first = listing.records[0].element
        logger.info(
            "candidate rows: %d like %s, with a weight of %.0f", len(listing.records), first.path, listing.weight
        )
    return ranked


def _is_grid(listing: Listing) -> bool:
    """A table whose cells are the values."""
    if not isinstance(listing, TableListing) or listing.is_layout or listing.are_fields:
        return False
    return listing.has_header and len(listing.records) > len(listing.tables) / 2


def _is_one_record(listing: TableListing) -> bool:
    return listing.is_pairs and len(listing.tables) == 1


def _heaviest_first(found: Iterable[Listing]) -> list[Listing]:
    return sorted(found, key=lambda listing: -listing.weight)
