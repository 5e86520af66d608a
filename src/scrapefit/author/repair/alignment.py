"""Which row of today's page is which row of the fixture."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from scrapefit.author.suggest.probe import Probe
from scrapefit.author.suggest.spots import Spot, json_spots, page_spots
from scrapefit.page.query.jsonpath import is_json_path

MOST_ROWS = 200


class RowPair(NamedTuple):
    """One row, in the fixture and on today's page."""

    old_at: int
    new_at: int
    old_spots: Sequence[Spot]
    new_spots: Sequence[Spot]


@dataclass
class Change:
    page: str
    old: Probe
    new: Probe

    @cached_property
    def row_pairs(self) -> list[RowPair]:
        old, new = row_spots(self.old), row_spots(self.new)
        if not old or not new:
            return []
        if self.old.rules.has_many_rows:
            places = aligned(list(map(values_at, old)), list(map(values_at, new)))
        else:
            places = [(0, 0)]
        return [RowPair(old_at=then, new_at=now, old_spots=old[then], new_spots=new[now]) for then, now in places]

    def trying(self, **rules: Any) -> "Change":
        return Change(self.page, self.old, self.new.trying(**rules))


def row_spots(probe: Probe) -> list[Sequence[Spot]]:
    rules = probe.rules
    has_json_field = any(is_json_path(field.css) for field in rules.fields.values())
    if is_json_path(rules.rows) or (has_json_field and not rules.has_many_rows):
        return [list(json_spots(row)) for row in probe.json_rows[:MOST_ROWS]]
    return [page_spots(row.page if row else probe.page, row) for row in probe.row_elements[:MOST_ROWS]]


def values_at(spots: Sequence[Spot]) -> set[str]:
    return {spot.value for spot in spots}


def aligned(old: list[set[str]], new: list[set[str]]) -> list[tuple[int, int]]:
    """Rows are paired by values that no other row has. One shared figure may be chance; a name is not."""
    old_owner, new_owner = _owners(old), _owners(new)
    votes: Counter[tuple[int, int]] = Counter()
    for value in sorted(old_owner.keys() & new_owner.keys()):
        letters = [character for character in value if character.isalpha()]
        votes[old_owner[value], new_owner[value]] += 2 if len(letters) > 2 else 1
    pairs: dict[int, int] = {}
    for (then, now), count in votes.most_common():
        if count > 1 and then not in pairs and now not in pairs.values():
            pairs[then] = now
    return sorted(pairs.items())


def _owners(rows: list[set[str]]) -> dict[str, int]:
    counts = Counter(value for row in rows for value in row)
    return {value: at for at, row in enumerate(rows) for value in row if counts[value] == 1}
