"""A field's new selector. It must give the known values, from the field's own place and not from a look-alike."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from scrapefit.author.repair.alignment import Change, RowPair, values_at
from scrapefit.author.suggest.spots import Spot
from scrapefit.job.rules import FieldRule
from scrapefit.terminal_text import brief

_SEEDS = 6  # rows in which candidates are looked for
_MOST_CANDIDATES = 150


class _Case(NamedTuple):
    pair: RowPair
    known: Any
    whole: str  # the text that the known value was taken from

    def is_known(self, value: Any) -> bool:
        return value is not None and value == self.known


def field_selector(changes: Sequence[Change], rule: FieldRule) -> tuple[str | None, str]:
    """The selector, if one is sure, and the reason."""
    rule = rule.model_copy(update={"default": None})
    cases = [case for change in changes for case in _cases(change, rule)]
    seeds = [case for case in cases if case.known is not None]
    if not seeds:
        return None, "none of the fixture's rows is on the page any more"
    own_places = _own_places(changes, rule, cases)
    places = [spot for case in seeds[:_SEEDS] for spot in case.pair.new_spots if spot.value == case.whole]
    candidates: dict[str, Spot] = {}
    for spot in places:
        for css in spot.selectors():
            candidates.setdefault(css, spot)
    best, most = None, len(seeds) // 2
    doubt = f"its value is gone from the page (it was {brief(seeds[0].known)!r})"
    for css, spot in islice(candidates.items(), _MOST_CANDIDATES):
        tried = rule.model_copy(update={"css": css})
        got = [value for change in changes for value in _values_today(change, tried)]
        agreed = len([value for case, value in zip(cases, got, strict=True) if case.is_known(value)])
        if agreed <= most or any(map(_contradicts, cases, got)):
            continue
        if _is_look_alike(spot, got, cases, own_places):
            doubt = "its value is gone; what is left only looks like it, and was on the page before"
        else:
            best, most = css, agreed
    return (best, f"it gives {most} of the {len(seeds)} known values") if best else (None, doubt)


def _cases(change: Change, rule: FieldRule) -> Iterator[_Case]:
    known, wholes = change.old.values(rule), change.old.values(rule.model_copy(update={"regex": None, "all": False}))
    return (_Case(pair=pair, known=known[pair.old_at], whole=str(wholes[pair.old_at])) for pair in change.row_pairs)


def _values_today(change: Change, rule: FieldRule) -> list[Any]:
    values = change.new.values(rule)
    return [values[pair.new_at] for pair in change.row_pairs]


def _own_places(changes: Sequence[Change], rule: FieldRule, cases: list[_Case]) -> list[list[Spot]]:
    """For each row of the fixture, the places that the field read, or that are the same piece of text."""
    read = []
    for change in changes:
        by_row = change.old.places(rule)
        read += [by_row[pair.old_at] for pair in change.row_pairs]
    return [
        [spot for spot in case.pair.old_spots if spot.value == case.whole and any(map(spot.overlaps, places))]
        for case, places in zip(cases, read, strict=True)
    ]


def _contradicts(case: _Case, got: Any) -> bool:
    """A value may have changed. But it is a miss if the known one is still there, or a neighbour is read instead."""
    if got == case.known:
        return False
    is_neighbour = str(got) in values_at(case.pair.old_spots)
    if case.known is None:
        return is_neighbour
    return case.whole in values_at(case.pair.new_spots) and (got is None or is_neighbour or isinstance(got, list))


def _is_look_alike(spot: Spot, got: list[Any], cases: list[_Case], own_places: list[list[Spot]]) -> bool:
    """Another place in the fixture held these values too, and resembles this one no less than the field's own did."""
    around = spot.surroundings()

    def likeness(places: Sequence[Spot]) -> int:
        return max((len(around & place.surroundings()) for place in places), default=-1)

    rivalled = agreed = 0
    for case, value, own in zip(cases, got, own_places, strict=True):
        if value is None:
            continue
        text = case.whole if value == case.known else str(value)
        rivals = [other for other in case.pair.old_spots if other.value == text and other not in own]
        if case.is_known(value):
            agreed += 1
        if rivals and (not case.is_known(value) or likeness(rivals) >= likeness(own)):
            rivalled += 1
    return rivalled >= agreed
