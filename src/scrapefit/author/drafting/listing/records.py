"""One record of a listing, and the traits by which it is compared with the others."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeVar

from scrapefit.page.describe.meaning import is_state
from scrapefit.page.describe.pieces import Piece, pieces_of, text_after, text_before
from scrapefit.page.element import Element

Item = TypeVar("Item")
Traits = frozenset[str]

_DIGIT = re.compile(r"\d")
DATE = re.compile(
    r"\d\d?[-./]\s?\d\d?[-./]\s?\d\d|\d\d?\W{1,2}(?:19|20)\d\d|\d\W{0,2}[^\W\d]{3,9}\W{1,2}(?:19|20)\d\d|\d[년年]"
)
_MOST_PIECES = 60
_COUNTED_PIECES = 10  # beyond this, a fuller record is no more the subject of its page
_USUAL_SHARE = 0.65


@dataclass(frozen=True)
class Record:
    """Its first element is what `rows` selects. Where a record has no wrapper, the siblings after that are its rest."""

    element: Element
    rest: tuple[Element, ...] = ()

    @property
    def elements(self) -> tuple[Element, ...]:
        return (self.element, *self.rest)

    @cached_property
    def pieces(self) -> list[Piece]:
        pieces = list(islice(pieces_of(self.element), _MOST_PIECES))
        for sibling in self.rest:
            pieces += [piece._replace(place=f"+{piece.place}") for piece in islice(pieces_of(sibling), _MOST_PIECES)]
        if self.element.tag == "a" and _is_on_a_line_of_its_own(self.element):
            beside = (text_before(self.element, past_breaks=True), text_after(self.element, past_breaks=True))
            pieces += [Piece("text", text, place="beside") for text in beside if any(map(str.isalnum, text))]
        return pieces

    @cached_property
    def texts(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "text"]

    @cached_property
    def length(self) -> int:
        """Of all its text, however many pieces that has."""
        if len(self.pieces) < _MOST_PIECES:
            return sum(len(piece.value) for piece in self.texts)
        return sum(len(element.text) for element in self.elements)

    @cached_property
    def traits(self) -> Traits:
        """What it has in common with records from the same template: where it has text, and of what sort."""
        traits: set[str] = {piece.kind for piece in self.pieces if piece.kind != "text"}
        links = [piece.value for piece in self.pieces if piece.kind == "link"]
        traits |= {"numbered link" for link in links if _DIGIT.search(link.rstrip("/").rpartition("/")[2])}
        for piece in self.texts:
            traits |= {f"text at {piece.place}", "linked text" if piece.is_linked else "plain text"}
            if _DIGIT.search(piece.value):
                traits |= {"digit", f"digit at {piece.place}"}
                if DATE.search(piece.value):
                    traits.add("date")
        traits |= {f"{count} texts" for count in (2, 4) if len(self.texts) >= count}
        return frozenset(traits)

    @cached_property
    def fine_traits(self) -> Traits:
        """With its classes and its very words, which tell one field of a card from the next."""
        classes = {name for inner in self.element.subtree[:20] for name in inner.classes if not is_state(name)}
        words = {f"says {piece.value}" for piece in self.texts[:4]}
        bold = {"bold" for piece in self.texts if piece.is_bold}
        return self.traits | {f".{name}" for name in classes} | words | bold

    def worth(self, boilerplate: set[str]) -> float:
        """How much it says that the other records do not. A long text says more than a short one, but not by much."""
        own = [piece for piece in self.pieces if piece.value not in boilerplate]
        lengths = sorted((len(piece.value) for piece in own if piece.kind == "text"), reverse=True)
        texts = sum(2 + math.sqrt(min(length, 200)) / 2 for length in lengths[:_COUNTED_PIECES])
        return texts + 2 * len({piece.kind for piece in own} - {"text"})

    def share_of(self, traits: Traits) -> float:
        return len(self.traits & traits) / len(traits) if traits else 0


def _is_on_a_line_of_its_own(link: Element) -> bool:
    """Then the bare text around it is its own, which that around a link in a sentence is not."""
    return all(sibling.tag in ("br", "hr") for sibling in islice(link.later_siblings, 1))


def usual_traits(records: Sequence[Record]) -> Traits:
    """Those of most records. Fuller records count for more, so that banners cannot outvote them."""
    votes: Counter[str] = Counter()
    weights = [min(len(record.pieces), 4) for record in records]
    for record, weight in zip(records, weights, strict=True):
        votes.update(dict.fromkeys(record.traits, weight))
    return frozenset(trait for trait, count in votes.items() if count >= _USUAL_SHARE * sum(weights))


def boilerplate(records: Sequence[Record]) -> set[str]:
    """Labels, buttons and icons: the values that most records have."""
    counts = Counter(value for record in records for value in {piece.value for piece in record.pieces})
    return {value for value, count in counts.items() if count > max(1, len(records) / 2)}


def likeness(one: Traits, other: Traits) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def spread(items: Sequence[Item], count: int = 40) -> Sequence[Item]:
    """About this many, from all over the list. An odd step takes both of two sorts that alternate."""
    return items[:: math.ceil(len(items) / count) | 1] if items else items
