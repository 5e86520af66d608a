"""Which rows of a list are still the same rows, after a scroll or a click.

Text alone cannot tell, since two rows may be equal. Nor can the element, which a list may draw anew or use again.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scrapefit.crawler.browser.snapshot import Box

_FEWEST_BEYOND_CHANCE = 4


class Sighting(NamedTuple):
    """A row in one snapshot."""

    element: str
    content: str  # its text and its links
    box: Box | None


Sightings = Sequence[Sighting]
Pairing = dict[int, int]  # from a row's position after, to its position before


def after_scroll(before: Sightings, after: Sightings) -> Pairing:
    if (stayed := _all_stayed(before, after)) and _has_not_slid(stayed, before, after):
        return stayed
    by_place = _by_place(before, after)
    agreeing = _agreeing(by_place, before, after)
    if by_place and agreeing == by_place:
        pairing = by_place
    elif run := _shared_run(before, after):  # the layout has shifted
        pairing = run
    elif 2 * len(agreeing) > len(by_place):  # the others have been filled in or updated
        pairing = by_place
    else:
        pairing = moved_elements(before, after)
    return _placeless(before, after) | pairing


def as_grown(before: Sightings, after: Sightings) -> Pairing:
    """Where the rows are, if a click has added others below or above them."""
    added = len(after) - len(before)
    if added <= 0:
        return {}
    drawn_anew = [{old + offset: old for old in range(len(before))} for offset in (0, added)]
    for pairing in filter(None, [_all_stayed(before, after), *drawn_anew]):
        same = _agreeing(pairing, before, after)
        if same == pairing or _nearly_all_distinct(same, before) or _recognised(pairing, before, after, lone=True):
            return pairing
    return {}


def in_place(before: Sightings, after: Sightings) -> Pairing:
    """Where the rows are, if the list is known to be the same one."""
    return _all_stayed(before, after) or {at: at for at in range(min(len(before), len(after)))}


def moved_elements(before: Sightings, after: Sightings) -> Pairing:
    """Rows that have kept their elements while others left. One that a pager merely left alone has not moved."""
    agreeing = _agreeing(_by_element(before, after), before, after)
    return agreeing if any(new != old for new, old in agreeing.items()) else {}


def resembles(before: Sightings, after: Sightings) -> bool:
    """So much is unchanged that the rows alone cannot tell another page from this one with an update."""
    pairing = in_place(before, after)
    return 2 * len(_agreeing(pairing, before, after)) > len(before) or _recognised(pairing, before, after)


def has_replaced_a_row(pairing: Pairing, before: Sightings, after: Sightings) -> bool:
    """One has changed past knowing. The last does not count, since it may have been the button or a placeholder."""
    own = _own_words(before)
    changed = [(new, old) for new, old in pairing.items() if after[new].content != before[old].content]
    if len(before) == 1:  # with no other row, none of its words is known to be its own
        return bool(changed)
    return any(old < len(before) - 1 and own[old].isdisjoint(after[new].content.split()) for new, old in changed)


def is_drawn_anew(before: Sightings, after: Sightings) -> bool:
    return not _by_element(before, after)


def _all_stayed(before: Sightings, after: Sightings) -> Pairing:
    """Every element is still there, and none has been moved to the other end to be used again."""
    pairing = _by_element(before, after)
    return pairing if _from_the_top([after[new] for new in pairing]) == _from_the_top(before) else {}


def _has_not_slid(stayed: Pairing, before: Sightings, after: Sightings) -> bool:
    """A window may slide while its elements stay. One that was merely pushed down shows the same distinct rows."""
    same = _agreeing(stayed, before, after)
    if before[0].box == after[0].box:
        return same == stayed or _recognised(stayed, before, after)
    if same == stayed and not _by_place(before, after):  # a scroll of less than a screen would have left an overlap
        return True
    is_long = len(before) > 2 * _FEWEST_BEYOND_CHANCE
    return _nearly_all_distinct(same, before) or (is_long and _recognised(stayed, before, after))


def _by_place(before: Sightings, after: Sightings) -> Pairing:
    boxes = sorted((row.box.y, old, row.box) for old, row in enumerate(before) if row.box)
    pairing: Pairing = {}
    taken = set()
    for new, row in enumerate(after):
        if not (box := row.box):
            continue
        level = boxes[bisect_left(boxes, (box.y - box.height / 2,)) : bisect_left(boxes, (box.y + box.height / 2,))]
        near = [old for _, old, other in level if abs(other.x - box.x) <= box.width / 2 and old not in taken]
        if near:
            pairing[new] = next((old for old in near if before[old].content == row.content), near[0])
            taken.add(pairing[new])
    return pairing


def _shared_run(before: Sightings, after: Sightings) -> Pairing:
    """The rows that end one view and begin the next. A run of equal rows proves nothing."""
    old, new = [row.content for row in before], [row.content for row in after]
    for start in range(len(old)):
        if new and old[start] == new[0] and old[start:] == new[: len(old) - start] and len(set(old[start:])) > 1:
            return {position - start: position for position in range(start, len(old))}
    return {}


def _placeless(before: Sightings, after: Sightings) -> Pairing:
    """Hidden rows, and those that stick to the screen."""
    by_element = _agreeing(_by_element(before, after), before, after)
    return {new: old for new, old in by_element.items() if not (after[new].box and before[old].box)}


def _by_element(before: Sightings, after: Sightings) -> Pairing:
    positions = {row.element: old for old, row in enumerate(before)}
    return {new: positions[row.element] for new, row in enumerate(after) if row.element in positions}


def _agreeing(pairing: Pairing, before: Sightings, after: Sightings) -> Pairing:
    return {new: old for new, old in pairing.items() if after[new].content == before[old].content}


def _nearly_all_distinct(same: Pairing, before: Sightings) -> bool:
    """Too many different rows are unchanged for that to be chance."""
    distinct = len({before[old].content for old in same.values()})
    return distinct >= _FEWEST_BEYOND_CHANCE and 4 * len(same) > 3 * len(before)


def _recognised(pairing: Pairing, before: Sightings, after: Sightings, *, lone: bool = False) -> bool:
    """Most rows that had a word or a link of their own still have one, though prices or times may have ticked.

    One such row may be chance, and counts only if a `lone` row is allowed and the list has no other.
    """
    own = _own_words(before)
    kept = sum(1 for new, old in pairing.items() if own[old] & set(after[new].content.split()))
    return (kept > 1 or (lone and kept == len(before))) and 2 * kept > sum(map(bool, own))


def _own_words(rows: Sightings) -> list[set[str]]:
    """Not a row's number or its call of a script, which the next page has in the same place."""
    words = [
        {word for word in row.content.split() if word != str(number) and not word.startswith("javascript:")}
        for number, row in enumerate(rows, 1)
    ]
    counts = Counter(word for row in words for word in row)
    return [{word for word in row if counts[word] == 1} for row in words]


def _from_the_top(rows: Sightings) -> list[str]:
    return [row.element for row in sorted(rows, key=lambda row: row.box.y if row.box else 0)]
