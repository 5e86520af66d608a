"""How likely some repeated elements are to be the records that a page is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import fmean

from scrapefit.author.drafting.listing.records import Record, Traits, boilerplate, likeness, spread, usual_traits
from scrapefit.page.describe.furniture import furniture_around
from scrapefit.page.describe.meaning import HEADINGS, is_meaningful
from scrapefit.page.element import Element

_BEGUN_BY_A_HEADING = 1.1  # a run of siblings says as much wherever it is cut
_IN_FURNITURE = 0.1
_AS_FIELDS = 0.1
_AS_A_MENU = 0.15
_WITH_ONE_TEXT = 0.4  # as an article's paragraphs have
_WITH_NOTHING_TO_LOOK_UP = 0.4  # neither a link nor a figure
_MOST_FIELDS_IN_A_CARD = 25
_COUNT = re.compile(r"[(\[]\s?[\d,.]+\s?[)\]]|\d{1,4}")


@dataclass(eq=False)
class Listing:
    records: Sequence[Record]
    is_a_group: bool = field(default=False, kw_only=True)  # of another listing's records

    @cached_property
    def sample(self) -> Sequence[Record]:
        return spread(self.records)

    @cached_property
    def traits(self) -> Traits:
        return usual_traits(self.sample)

    @cached_property
    def weight(self) -> float:
        """All that the records say, less the doubt that they are records."""
        common = boilerplate(self.sample)
        weight = len(self.records) * fmean(record.worth(common) for record in self.sample) * self.regularity**2
        if self.is_a_menu:
            weight *= _AS_A_MENU
        elif not self.traits & {"2 texts", "date"}:
            weight *= _WITH_ONE_TEXT
        if not self.traits & {"link", "digit", "4 texts"}:
            weight *= _WITH_NOTHING_TO_LOOK_UP
        if self.sample[0].rest and self.sample[0].element.tag in (*HEADINGS, "dt"):
            weight *= _BEGUN_BY_A_HEADING
        if self.are_fields:
            weight *= _AS_FIELDS
        if self.is_furniture:
            weight *= _IN_FURNITURE
        return weight

    @cached_property
    def regularity(self) -> float:
        """Near 1 for what a template stamped out, and low for the blocks of a page's layout."""
        return fmean(likeness(record.traits, self.traits) for record in self.sample)

    @cached_property
    def is_a_menu(self) -> bool:
        """Most are a short link and nothing else but, as in a facet, a count."""

        def is_an_item(record: Record) -> bool:
            texts = [piece for piece in record.texts if not _COUNT.fullmatch(piece.value) or piece == record.texts[0]]
            return len(texts) == 1 and texts[0].is_linked and len(texts[0].value) < 40

        return "date" not in self.traits and len(list(filter(is_an_item, self.sample))) > 0.7 * len(self.sample)

    @cached_property
    def is_furniture(self) -> bool:
        return all(furniture_around(record.element) for record in spread(self.records, 3))

    @cached_property
    def are_fields(self) -> bool:
        """Records resemble their siblings. A card's fields differ from theirs, and resemble those of the next card."""
        families: dict[Element | None, list[Record]] = defaultdict(list)
        for record in self.records[:120]:
            families[record.element.parent].append(record)
        cards = [family for family in families.values() if 1 < len(family) <= _MOST_FIELDS_IN_A_CARD][:6]
        gaps = [
            _nearest(record, other) - _nearest(record, family)
            for family, other in pairwise(cards)
            if family[0].pieces != other[0].pieces or family[-1].pieces != other[-1].pieces
            for record in family
        ]
        return bool(gaps) and fmean(gaps) > 0.15

    @cached_property
    def is_pairs(self) -> bool:
        """Each is a label of its own and a value, so together they are one thing's facts."""
        firsts = {record.texts[0].value for record in self.sample if 0 < len(record.texts) <= 3}
        are_labels = (
            all(re.match(r"[^\d:：]{1,40}[:：]", text) for text in firsts) or self.records[0].element.tag == "dt"
        )
        return len(firsts) == len(self.sample) and are_labels and "link" not in self.traits

    @cached_property
    def mean_length(self) -> float:
        return _text_length(self.sample) / len(self.sample)

    def record_of(self, element: Element) -> Record | None:
        """The record that holds the element."""
        return next((self._owners[outer] for outer in element.lineage if outer in self._owners), None)

    @cached_property
    def _owners(self) -> dict[Element, Record]:
        return {element: record for record in self.records for element in record.elements}

    def groups(self, inner: "Listing") -> bool:
        """Whether these are mere groups of the inner records, as the lines of a grid or the months of a year are."""
        if inner.are_fields or inner.regularity < 0.6 or not inner.traits & {"link", "2 texts"}:
            return False
        held: dict[Record, list[Record]] = {record: [] for record in self.sample}
        for record in inner.records[:2000]:
            if (owner := self.record_of(record.element)) in held:
                held[owner].append(record)
        parts = [record for records in held.values() for record in records]
        if len(parts) <= len([records for records in held.values() if records]):
            return False
        has_the_text = _text_length(parts) >= 0.6 * _text_length(self.sample)
        return has_the_text and len(_links(parts)) >= 0.7 * len(_links(self.sample))


def without_strays(records: Sequence[Record], *, are_named: bool) -> list[Record]:
    """Less the headers, banners and footers among them. What the page calls a record needs less proof."""
    traits = usual_traits(spread(records))
    least = 1 / 3 if are_named else 1 / 2
    kept = [record for record in records if record.share_of(traits) > least and not _is_a_banner(record, traits)]
    if len(list(filter(_is_bold, spread(kept)))) < len(spread(kept)) / 2:  # then a bold one must be like the others
        kept = [record for record in kept if not _is_bold(record) or record.share_of(traits) > 0.8]
    if not are_named and (name := _usual_class(kept)):
        kept = [record for record in kept if name in record.element.classes or record.share_of(traits) > 0.85]
    if not are_named and _nearly_all_have("date", kept):
        kept = [record for record in kept if record.traits & {"digit", "numbered link"}]
    if len(kept) > 2 and is_header(kept[0], kept[1:]):
        return [record for record in kept if record.texts != kept[0].texts]
    return kept


def is_header(first: Record, others: Sequence[Record]) -> bool:
    """It has words where the others have figures or links, or it alone is bold throughout."""
    if _is_bold(first) and not any(map(_is_bold, spread(others, 5))) and len(first.texts) > 1:
        return True
    if "digit" in first.traits and "date" in first.traits:
        return False
    lacks = {trait for trait in {"digit", "date", "link"} - first.traits if _nearly_all_have(trait, others)}
    if first.element.tag == "tr":  # where a header's links sort the table
        return "digit" in lacks or lacks == {"date", "link"}
    return "digit" in lacks and not first.traits & {"link", "image"}


def _usual_class(records: Sequence[Record]) -> str | None:
    counts = Counter(name for record in records for name in record.element.classes if is_meaningful(name))
    return next((name for name, count in counts.most_common(1) if count >= 0.8 * len(records)), None)


def _nearly_all_have(trait: str, records: Sequence[Record]) -> bool:
    sample = spread(records)
    return len([record for record in sample if trait in record.traits]) >= 0.9 * len(sample)


def _is_a_banner(record: Record, usual: Traits) -> bool:
    """A few words alone, where the others have a link and more."""
    is_a_few_words = len(record.pieces) == len(record.texts) == 1 and len(record.texts[0].value) < 40
    return is_a_few_words and usual >= {"link", "2 texts"}


def _is_bold(record: Record) -> bool:
    return bool(record.texts) and all(piece.is_bold for piece in record.texts)


def _nearest(record: Record, others: Sequence[Record]) -> float:
    return max(likeness(record.fine_traits, other.fine_traits) for other in others if other is not record)


def _text_length(records: Sequence[Record]) -> int:
    return sum(record.length for record in records)


def _links(records: Sequence[Record]) -> set[str]:
    return {piece.value for record in records for piece in record.pieces if piece.kind == "link"}
