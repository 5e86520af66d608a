"""The rules for a JSON response, or for the JSON in a page."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.names import as_name
from scrapefit.author.suggest.matching import json_documents
from scrapefit.author.suggest.spots import json_lists, json_spots
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.element import Element
from scrapefit.phrases import counted
from scrapefit.terminal_text import brief

_NEXT_KEY = re.compile(r"next", re.IGNORECASE)
_SAMPLE = 50
_MOST_FIELDS = 40


class _Array(NamedTuple):
    holder: Element | None  # where the JSON is embedded in a page
    document: Any
    path: str
    items: list[Any]


def json_rules(
    readings: Sequence[Reading], examples: Sequence[Example], only: Callable[[list[Any]], bool] = bool
) -> Draft | None:
    """The largest array that holds the examples, and that the other pages have too; else a response as one row."""
    documents = json_documents(readings[0].payload, readings[0].rules.encoding, None)
    arrays = [_Array(holder, document, *found) for holder, document in documents for found in json_lists(document)]
    arrays.sort(key=lambda array: -len(array.items) * len(list(json_spots(array.items[0]))))
    wholes = [_Array(holder, document, "$", [document]) for holder, document in documents if examples or not holder]
    for array in (array for array in (*arrays, *wholes) if only(array.items)):
        json_in = unique_selector(array.holder) if array.holder else None
        others = [reading.trying(rows=array.path, json_in=json_in) for reading in readings[1:]]
        if fields := _holding_on(others, _fields(array.items, examples), examples):
            draft = Draft({"json_in": Entry(json_in, "the data is embedded as JSON")} if json_in else {})
            draft.entries["rows"] = Entry(array.path, f"{counted(len(array.items), 'row')} on this page")
            draft.entries["fields"] = Entry(fields, "$ is the row")
            if not json_in and (following := _next_page(array.document)):
                is_guess = isinstance(following, dict)
                comment = "check the parameter's name" if is_guess else "followed to the last page"
                draft.entries["next"] = Entry(following, comment, is_offer=is_guess)
            return draft
    return None


def _holding_on(others: Sequence[Reading], fields: Draft | None, examples: Sequence[Example]) -> Draft | None:
    """The fields that the other pages have too, if the examples' are among them."""
    if fields is None:
        return None
    paths = {name: rule["css"] if isinstance(rule, dict) else rule for name, rule in fields.settings().items()}
    try:
        kept = {name: fields.entries[name] for name, path in paths.items() if Field(path).holds_on(others)}
    except PageError:  # one of them is no JSON
        return None
    return Draft(kept) if kept and all(example.name in kept for example in examples) else None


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


def _next_page(document: Any) -> str | dict[str, str] | None:
    """The path of a link, or a cursor with a guess at its parameter."""
    spots = [spot for spot in json_spots(document) if _NEXT_KEY.search(spot.path) and "[0]" not in spot.path]
    if links := [spot.path for spot in spots if spot.value.startswith(("http", "/", "?"))]:
        return links[0]
    cursors = [spot.path for spot in spots if spot.value not in ("True", "False")]
    if not cursors:
        return None
    return {"param": "page" if cursors[0].lower().endswith("page") else "cursor", "from": cursors[0]}
