"""A field's new selector. It must give the known values, from the field's own place and not from a look-alike."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from scrapefit.author.repair.alignment import Change, Twin, values_at
from scrapefit.author.suggest.spots import Spot
from scrapefit.job.rules import FieldRule
from scrapefit.terminal_text import brief

_SEEDS = 6  # rows in which candidates are looked for
_MOST_CANDIDATES = 150


class _Case(NamedTuple):
    twin: Twin
    known: Any
    whole: str  # the text that the known value was taken from


def field_selector(changes: Sequence[Change], rule: FieldRule) -> tuple[str | None, str]:
    """The selector, if one is sure, and the reason."""
    rule = rule.model_copy(update={"default": None})
    cases = [case for change in changes for case in _cases(change, rule)]
    seeds = [case for case in cases if case.known is not None]
    if not seeds:
        return None, "none of the fixture's rows is on the page any more"
    homes = _homes(changes, rule, cases)
    places = [(case, spot) for case in seeds[:_SEEDS] for spot in case.twin.new_spots if spot.value == case.whole]
    candidates: dict[str, tuple[_Case, Spot]] = {}
    for case, spot in places:
        for css in spot.selectors():
            candidates.setdefault(css, (case, spot))
    best, most, doubt = None, len(seeds) // 2, f"its value is gone from the page (it was {brief(seeds[0].known)!r})"
    for css, (_, spot) in islice(candidates.items(), _MOST_CANDIDATES):
        tried = rule.model_copy(update={"css": css})
        got = [
            values[twin.new_at] for change in changes for values in [change.new.values(tried)] for twin in change.twins
        ]
        agreed = sum(value == case.known is not None for case, value in zip(cases, got, strict=True))
        if agreed <= most or any(map(_contradicts, cases, got)):
            continue
        if _is_look_alike(spot, got, cases, homes):
            doubt = "its value is gone; what is left only looks like it, and was on the page before"
        else:
            best, most = css, agreed
    return (best, f"it gives {most} of the {len(seeds)} known values") if best else (None, doubt)


def _cases(change: Change, rule: FieldRule) -> Iterator[_Case]:
    known, wholes = change.old.values(rule), change.old.values(rule.model_copy(update={"regex": None, "all": False}))
    return (_Case(twin, known[twin.old_at], str(wholes[twin.old_at])) for twin in change.twins)


def _homes(changes: Sequence[Change], rule: FieldRule, cases: list[_Case]) -> list[list[Spot]]:
    """For each row of the fixture, the places that the field read, or that are the same piece of text."""
    read = [spots[twin.old_at] for change in changes for spots in [change.old.places(rule)] for twin in change.twins]
    return [
        [spot for spot in case.twin.old_spots if spot.value == case.whole and any(map(spot.overlaps, places))]
        for case, places in zip(cases, read, strict=True)
    ]


def _contradicts(case: _Case, got: Any) -> bool:
    """A value may have changed. But it is a miss if the known one is still there, or a neighbour is read instead."""
    if got == case.known:
        return False
    is_neighbour = str(got) in values_at(case.twin.old_spots)
    if case.known is None:
        return is_neighbour
    return case.whole in values_at(case.twin.new_spots) and (got is None or is_neighbour or isinstance(got, list))


def _is_look_alike(spot: Spot, got: list[Any], cases: list[_Case], homes: list[list[Spot]]) -> bool:
    """Another place in the fixture held these values too, and resembles this one no less than the field's own did."""
    around = spot.surroundings()

    def likeness(places: Sequence[Spot]) -> int:
        return max((len(around & place.surroundings()) for place in places), default=-1)

    rivalled = agreed = 0
    for case, value, home in zip(cases, got, homes, strict=True):
        if value is None:
            continue
        text = case.whole if value == case.known else str(value)
        rivals = [other for other in case.twin.old_spots if other.value == text and other not in home]
        agreed += value == case.known
        rivalled += bool(rivals) and (value != case.known or likeness(rivals) >= likeness(home))
    return rivalled >= agreed
