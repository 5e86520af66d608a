"""New selectors for what holds the fields: the rows, the table or the pairs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from scrapefit.author.repair.alignment import MOST_ROWS, Change, aligned, row_spots, values_at
from scrapefit.author.suggest.overview import every_table, table_selector
from scrapefit.author.suggest.probe import Probe
from scrapefit.author.suggest.spots import json_lists, page_spots
from scrapefit.errors import PageError
from scrapefit.extract.pairs import read_pairs
from scrapefit.job.rules import TableRule
from scrapefit.page.describe.naming import exact_selector, group_selectors, names, unique_selector
from scrapefit.page.describe.repeats import Kind, repeated_kinds
from scrapefit.page.element import Element
from scrapefit.page.query.jsonpath import is_json_path

_MOST_CANDIDATES = 60


def container_rule(changes: Sequence[Change], key: str) -> tuple[str, Any] | None:
    """The new selector for the job's key, and that as a rule; None unless one gives the known rows and no others."""
    rules = changes[0].old.rules
    candidates = {"table": _tables, "rows": _rows, "pairs": _pairs}[key](changes[0])
    best, best_score, seen = None, (0, 0), set()
    for css in islice(dict.fromkeys(filter(None, candidates)), 10 * _MOST_CANDIDATES):
        rule = TableRule(css=css, header=rules.table.header) if rules.table else css
        matches = (
            css if is_json_path(css) else tuple(n for change in changes for n in change.new.page.select(css)) or css
        )
        if matches in seen:
            continue
        seen.add(matches)
        try:
            scores = [_score(change.trying(**{key: rule}), key) for change in changes]
        except PageError:
            continue
        score = (sum(known for known, _ in scores), sum(held for _, held in scores))
        if all(known for known, _ in scores) and score > best_score:
            best, best_score = (css, rule), score
    return best


def _score(change: Change, key: str) -> tuple[int, int]:
    """How many known rows it gives, and how many of their values. Nothing, if it takes in what was no row."""
    if key != "rows":
        old, new = (probe.trying(fields={}).rows() for probe in (change.old, change.new))
        cells = [
            {(name, cell) for name in rows.data_names for cell in rows.values(name) if cell} for rows in (old, new)
        ]
        shared = cells[0] & cells[1]
        is_it = 2 * len(set(old.data_names) & set(new.data_names)) >= len(old.data_names)
        return (len(shared), 0) if is_it and 10 * len(shared) >= len(cells[0]) else (0, 0)
    twins = change.twins
    if not twins or _takes_in_strangers(change):
        return 0, 0
    wanted = {str(value) for rule in change.old.rules.fields.values() for value in change.old.values(rule)}
    return len(twins), sum(len(wanted & values_at(twin.old_spots) & values_at(twin.new_spots)) for twin in twins)


def _takes_in_strangers(change: Change) -> bool:
    """A row that the fixture lacks may be new. But if its text stood outside the rows then, it is an advert or such."""
    if is_json_path(change.old.rules.rows):
        return False
    page, rows = change.old.page, change.old.row_elements
    inside = {element for row in rows if row for element in row.subtree}
    outside = {"".join(element.text.split()) for element in Element(page, page.root).subtree if element not in inside}
    known = {twin.new_at for twin in change.twins}
    others = [row for at, row in enumerate(change.new.row_elements[:MOST_ROWS]) if row and at not in known]
    usual = {element.text for element in inside}
    return any(_is_made_of(row, outside, usual) for row in others)


def _is_made_of(row: Element, outside: set[str], inside: set[str]) -> bool:
    texts = [element.text for element in row.subtree if element.own_text and element.text not in inside]
    return 2 * sum("".join(text.split()) in outside for text in texts) >= len(texts)


def _rows(change: Change) -> Iterator[str]:
    if is_json_path(change.old.rules.rows):
        yield from (path for document in change.new.documents for path, _ in json_lists(document))
        return
    page, old = change.new.page, list(map(values_at, row_spots(change.old)))
    for kind in (inner for outer in repeated_kinds(page) for inner in _with_contents(outer)):
        elements = kind.elements[:MOST_ROWS]
        pairs = aligned(old, [values_at(page_spots(page, element)) for element in elements])
        if pairs and 4 * len(pairs) >= min(len(old), len(elements)):
            yield from islice(group_selectors([elements[at] for at in sorted(at for _, at in pairs)]), _MOST_CANDIDATES)


def _with_contents(kind: Kind) -> list[Kind]:
    """Where each row has been given a wrapper, only the wrappers stand side by side. Named kinds come first."""
    is_wrapper = len(kind.inner) == 1 and not kind.inner[0].repeats
    kinds = [kind, *(_with_contents(kind.inner[0]) if is_wrapper else ())]
    return sorted(kinds, key=lambda each: not names(Element(each.page, each.nodes[0])))


def _tables(change: Change) -> Iterator[str | None]:
    tables = every_table(change.new.page)
    if len(change.old.tables) == 1:
        yield from (table_selector(table, change.new.page) for table in tables)
        return
    known = {name for table in change.old.tables for name in table.rows.data_names}
    alike = [table.element for table in tables if 2 * len(known.intersection(table.rows.data_names)) > len(known)]
    yield exact_selector(alike) if alike else None


def _pairs(change: Change) -> Iterator[str | None]:
    page, known = change.new.page, _pair_names(change.old)
    for tag in ("table", "dl", "ul"):
        holders = [Element(page, node) for node in page.select(tag) if known.intersection(read_pairs(page, [node]))]
        yield from map(unique_selector, holders)
        yield exact_selector(holders) if holders else None


def _pair_names(probe: Probe) -> set[str]:
    return set(probe.trying(fields={}).rows().data_names)
