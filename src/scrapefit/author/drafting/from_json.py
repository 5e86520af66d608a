"""The rules for a JSON response, or for the JSON in a page."""

from collections.abc import Sequence
from typing import Any

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.field_names import as_name
from scrapefit.author.drafting.paging import next_in_json
from scrapefit.author.suggest.spots import json_lists, json_spots
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.element import Element
from scrapefit.phrases import counted
from scrapefit.terminal_text import brief

_SAMPLE = 50
_MOST_FIELDS = 40


def json_rules(documents: Sequence[tuple[Element | None, Any]], examples: Sequence[Example]) -> Draft | None:
    """The largest array that holds the examples; failing that, a response as one row."""
    arrays = [(holder, document, *found) for holder, document in documents for found in json_lists(document)]
    arrays.sort(key=lambda found: -len(found[3]) * len(list(json_spots(found[3][0]))))
    wholes = [(holder, document, "$", [document]) for holder, document in documents if examples or holder is None]
    for holder, document, path, items in [*arrays, *wholes]:
        if fields := _fields(items, examples):
            draft = Draft({"json_in": Entry(unique_selector(holder), "the data is embedded as JSON")} if holder else {})
            draft.entries["rows"] = Entry(path, f"{counted(len(items), 'row')} on this page")
            draft.entries["fields"] = Entry(fields, "$ is the row")
            if holder is None and (following := next_in_json(document)):
                is_guess = isinstance(following, dict)
                comment = "check the parameter's name" if is_guess else "followed to the last page"
                draft.entries["next"] = Entry(following, comment, is_offer=is_guess)
            return draft
    return None


def _fields(items: list[Any], examples: Sequence[Example]) -> Draft | None:
    entries: dict[str, Entry] = {}
    for example in examples:
        spots = (spot for item in items for spot in json_spots(item))
        best = max(spots, key=lambda spot: (example.fit(spot.value), -len(spot.value)), default=None)
        if best is None or not example.fit(best.value):
            return None
        entries[example.name] = Entry(best.path, brief(best.value))
    taken = {entry.value for entry in entries.values()}
    for spot in (spot for item in items[:_SAMPLE] for spot in json_spots(item)):
        is_inside_a_field = any(spot.path.startswith(f"{path}[") for path in taken)
        is_the_row = spot.path == "$" and isinstance(items[0], list)
        if spot.path not in taken and not is_inside_a_field and not is_the_row and len(entries) < _MOST_FIELDS:
            name = as_name(spot.path)
            name = f"column_{int(name) + 1}" if name.isdecimal() else name or "value"
            rule = {"css": spot.path, "all": True} if spot.is_list else spot.path
            entries[free_name(name, entries)] = Entry(rule, brief(spot.value))
            taken.add(spot.path)
    return Draft(entries) if entries else None
