"""New selectors for what holds the fields: the rows, the table or the pairs."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from scrapefit.author.repair.alignment import MOST_ROWS, Change, aligned, row_spots, values_at
from scrapefit.author.suggest.probe import Probe
from scrapefit.author.suggest.spots import json_lists, page_spots
from scrapefit.author.suggest.tables import every_table, table_selector
from scrapefit.errors import PageError
from scrapefit.extract.pairs import read_pairs
from scrapefit.job.rules import TableRule
from scrapefit.page.describe.naming import exact_selector, group_selectors, names, unique_selector
from scrapefit.page.describe.repeats import Kind, repeated_kinds
from scrapefit.page.element import Element
from scrapefit.page.query.jsonpath import is_json_path

_MOST_CANDIDATES = 60


class _Score(NamedTuple):
    known_rows: int = 0
    known_values: int = 0


def container_rule(changes: Sequence[Change], key: str) -> tuple[str, Any] | None:
    """The new selector for the job's key, and that as a rule; None unless one gives the known rows and no others."""
    rules = changes[0].old.rules
    candidates = {"table": _tables, "rows": _rows, "pairs": _pairs}[key](changes[0])
    score_of = _score_rows if key == "rows" else _score_cells
    best, best_score, seen = None, _Score(), set()
    for css in islice(dict.fromkeys(filter(None, candidates)), 10 * _MOST_CANDIDATES):
        rule = TableRule(css=css, header=rules.table.header) if rules.table else css
        if (matches := _identity(css, changes)) in seen:
            continue
        seen.add(matches)
        try:
            scores = [score_of(change.trying(**{key: rule})) for change in changes]
        except PageError:
            continue
        total = _Score(
            known_rows=sum(score.known_rows for score in scores),
            known_values=sum(score.known_values for score in scores),
        )
        if all(score.known_rows for score in scores) and total > best_score:
            best, best_score = (css, rule), total
    return best


def _identity(css: str, changes: Sequence[Change]) -> Hashable:
    """Equal for two selectors that match the same elements."""
    if is_json_path(css):
        return css
    return tuple(node for change in changes for node in change.new.page.select(css)) or css


def _score_cells(change: Change) -> _Score:
    """For a table or pairs: nothing, unless half the columns and a tenth of the cells are the known ones."""
    old, new = change.old.trying(fields={}).rows(), change.new.trying(fields={}).rows()
    old_cells, new_cells = (
        {(name, cell) for name in rows.data_names for cell in rows.values(name) if cell} for rows in (old, new)
    )
    shared = old_cells & new_cells
    has_the_columns = len(set(old.data_names) & set(new.data_names)) >= len(old.data_names) / 2
    if has_the_columns and len(shared) >= len(old_cells) / 10:
        return _Score(known_rows=len(shared))
    return _Score()


def _score_rows(change: Change) -> _Score:
    """Nothing, if the selector takes in what was no row."""
    pairs = change.row_pairs
    if not pairs or _takes_in_non_rows(change):
        return _Score()
    wanted = {str(value) for rule in change.old.rules.fields.values() for value in change.old.values(rule)}
    kept = [wanted & values_at(pair.old_spots) & values_at(pair.new_spots) for pair in pairs]
    return _Score(known_rows=len(pairs), known_values=sum(map(len, kept)))


def _takes_in_non_rows(change: Change) -> bool:
    """A row that the fixture lacks may be new. But if its text stood outside the rows then, it is an advert or such."""
    if is_json_path(change.old.rules.rows):
        return False
    page, rows = change.old.page, change.old.row_elements
    inside = {element for row in rows if row for element in row.subtree}
    outside = {"".join(element.text.split()) for element in Element(page, page.root).subtree if element not in inside}
    known = {pair.new_at for pair in change.row_pairs}
    others = [row for at, row in enumerate(change.new.row_elements[:MOST_ROWS]) if row and at not in known]
    usual = {element.text for element in inside}
    return any(_is_made_of(row, outside, usual) for row in others)


def _is_made_of(row: Element, outside: set[str], inside: set[str]) -> bool:
    texts = [element.text for element in row.subtree if element.own_text and element.text not in inside]
    from_outside = [text for text in texts if "".join(text.split()) in outside]
    return len(from_outside) >= len(texts) / 2


def _rows(change: Change) -> Iterator[str]:
    if is_json_path(change.old.rules.rows):
        yield from (path for document in change.new.documents for path, _ in json_lists(document))
        return
    page, old = change.new.page, list(map(values_at, row_spots(change.old)))
    for kind in (inner for outer in repeated_kinds(page) for inner in _with_contents(outer)):
        elements = kind.elements[:MOST_ROWS]
        pairs = aligned(old, [values_at(page_spots(page, element)) for element in elements])
        if pairs and len(pairs) >= min(len(old), len(elements)) / 4:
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
    alike = [table.element for table in tables if len(known.intersection(table.rows.data_names)) > len(known) / 2]
    yield exact_selector(alike) if alike else None


def _pairs(change: Change) -> Iterator[str | None]:
    page, known = change.new.page, _pair_names(change.old)
    for tag in ("table", "dl", "ul"):
        holders = [Element(page, node) for node in page.select(tag) if known.intersection(read_pairs(page, [node]))]
        yield from map(unique_selector, holders)
        yield exact_selector(holders) if holders else None


def _pair_names(probe: Probe) -> set[str]:
    return set(probe.trying(fields={}).rows().data_names)
