"""Which rows of a list are still the same rows, after a scroll or a click.

Text alone cannot tell, since two rows may be equal. Nor can the element, which a list may draw anew or use again.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scrapefit.crawler.browser.snapshot import Box


class Sighting(NamedTuple):
    """A row in one snapshot."""

    element: str
    content: str
    links: tuple[str, ...]
    box: Box | None


Sightings = Sequence[Sighting]
Pairing = dict[int, int]  # from a row's position after, to its position before


def after_scroll(before: Sightings, after: Sightings) -> Pairing:
    if stayed := _all_stayed(before, after):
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
        pairing = _moved_elements(before, after)
    return _placeless(before, after) | pairing


def after_click(before: Sightings, after: Sightings) -> Pairing:
    """If the click has turned a page, no row is the same, however alike it is."""
    return _all_stayed(before, after) or _drawn_anew(before, after) or _moved_elements(before, after)


def _all_stayed(before: Sightings, after: Sightings) -> Pairing:
    """Every element is still there, and has not been used again for another row."""
    pairing = _by_element(before, after)
    if not before or len(pairing) < len(before):
        return {}
    if _from_the_top([after[new] for new in pairing]) != _from_the_top(before):
        return {}
    if _agreeing(pairing, before, after) != pairing:
        return pairing if _mostly_the_same(pairing, before, after) else {}
    # Where the rows are all alike, only their place shows whether the list has moved on.
    return pairing if _unique_contents(before) or before[0].box == after[0].box else {}


def _drawn_anew(before: Sightings, after: Sightings) -> Pairing:
    """The whole list has been drawn again, perhaps with more rows at one end."""
    added = len(after) - len(before)
    for offset in (0, added) if added >= 0 else ():
        pairing = {old + offset: old for old in range(len(before))}
        if _agreeing(pairing, before, after) == pairing or _mostly_the_same(pairing, before, after):
            return pairing
    return {}


def _moved_elements(before: Sightings, after: Sightings) -> Pairing:
    """Rows that have kept their elements while others left. One that a pager merely left alone has not moved."""
    agreeing = _agreeing(_by_element(before, after), before, after)
    return agreeing if any(new != old for new, old in agreeing.items()) else {}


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


def _mostly_the_same(pairing: Pairing, before: Sightings, after: Sightings) -> bool:
    """By the rows that can be told from their neighbours: by their links, or else by all that they say."""
    if len({row.links for row in before}) == len(before) > 1:
        same = [old for new, old in pairing.items() if after[new].links == before[old].links]
        return 2 * len(same) > len(before)
    unique = _unique_contents(before)
    same = [old for old in _agreeing(pairing, before, after).values() if before[old].content in unique]
    return len(same) > 1 and 2 * len(same) > len(unique)


def _unique_contents(rows: Sightings) -> set[str]:
    return {content for content, count in Counter(row.content for row in rows).items() if count == 1}


def _from_the_top(rows: Sightings) -> list[str]:
    return [row.element for row in sorted(rows, key=lambda row: row.box.y if row.box else 0)]
