"""Deciding each column's type: from its own values, then its neighbours, then the page's language."""

import re
from collections.abc import Iterable, Mapping
from itertools import filterfalse

import pandas as pd

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.arrow import TEXT, from_series
from scrapefit.dataset.typing.dates import as_dates, as_months, has_dates_in_words, settle_dates
from scrapefit.dataset.typing.decision import Decision, Origin
from scrapefit.dataset.typing.numbers import as_numbers, settle_numbers, why_not_all_numbers
from scrapefit.dataset.typing.tally import tally_if_regular, tally_of
from scrapefit.extract.threads import map_columns
from scrapefit.job.rules import TypeRule
from scrapefit.values.column_type import ColumnType
from scrapefit.values.missing import MISSING_WORDS
from scrapefit.values.shapes import Shapes

__all__ = ["Origin", "decide", "why_not_numbers"]

_SAMPLE = 24
_SPREAD = [at * 0.6180339887 % 1 for at in range(_SAMPLE)]  # even, yet out of step with any pattern in the rows
_STARTS_WITH_A_FIGURE = re.compile(r"\D{0,30}+\d")


def decide(
    columns: Mapping[str, BatchedColumn], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]
) -> dict[str, Decision]:
    """`columns` hold text. Only columns in the same language are each other's neighbours."""

    def on_its_own(name: str) -> Decision:
        texts, origin = columns[name], origins[name]
        decision = _first_look(texts, rules.get(name), origin.locale or origin.lang)
        if origin.earlier and not decision.kind.declared:
            return _continued(decision, texts, rules.get(name), origin.earlier)
        return decision

    decisions = map_columns(on_its_own, columns, rows=max(map(len, columns.values()), default=0))
    groups: dict[tuple[str | None, str | None], dict[str, Decision]] = {}
    for name, decision in zip(columns, decisions, strict=True):
        groups.setdefault((origins[name].lang, origins[name].locale), {})[name] = decision
    for group in groups.values():
        shared_mark = _agreed(each.own_mark for each in group.values() if each.kind.family == "number")
        shared_order = _agreed(each.orders[0] for each in group.values() if len(each.orders) == 1)
        for name, decision in group.items():
            if decision.kind.family == "number":
                settle_numbers(decision, rules[name].decimal if name in rules else None, shared_mark, origins[name])
            elif decision.kind.kind == "date":
                settle_dates(decision, shared_order, origins[name])
    return {name: decision for group in groups.values() for name, decision in group.items()}


def why_not_numbers(series: pd.Series) -> str | None:
    """The cause, if a text column looks like numbers but cannot be typed as numbers."""
    texts = from_series(series)
    if texts.type != TEXT or not _may_hold_figures(BatchedColumn.of(texts)):
        return None
    return why_not_all_numbers(Shapes(texts))


def _first_look(texts: BatchedColumn, rule: TypeRule | None, language: str | None) -> Decision:
    """What the column's own values say. Text, unless nearly all of them are numbers or dates."""
    kind = ColumnType(language=language)
    if rule and rule.kind:
        kind = kind._replace(kind=rule.kind, declared=True, format=rule.format, unit=rule.unit or "")
    if not len(texts) or kind.format or (kind.declared and kind.family not in ("number", "date")):
        return Decision(kind)
    if kind.family == "number":
        return as_numbers(tally_of(texts), kind) or Decision(kind)
    if not kind.declared and not _may_hold_figures(texts):
        return Decision(kind)
    shapes = tally_of(texts) if kind.declared else tally_if_regular(texts)
    if shapes is None:
        return Decision(kind)
    if months := as_months(shapes, kind):
        return months
    if not kind.declared and (numbers := as_numbers(shapes, kind)) and not has_dates_in_words(shapes, kind):
        return numbers
    return as_dates(shapes, kind) or Decision(kind)


def _continued(decision: Decision, texts: BatchedColumn, rule: TypeRule | None, earlier: ColumnType) -> Decision:
    """One run's few cells do not change a column's kind: `Sold out` among three prices is a stray, as among 300."""
    if earlier.kind == "text" and rule is None:
        return Decision(ColumnType())
    if decision.kind.kind != "text" or decision.doubt or earlier.family not in ("number", "date"):
        return decision
    insisting = TypeRule(type="number") if earlier.family == "number" else TypeRule(type="date")
    return _first_look(texts, insisting, decision.kind.language)


def _may_hold_figures(texts: BatchedColumn) -> bool:
    """A quick look at a spread of cells, which spares a column of words the full treatment."""
    count = len(texts)
    is_short = count <= 2 * _SAMPLE
    sample = texts.whole().to_pylist() if is_short else texts.values_at([int(share * count) for share in _SPREAD])
    said = list(filterfalse(MISSING_WORDS.__contains__, map(str.lower, map(str.strip, filter(None, sample)))))
    figures = len(list(filter(_STARTS_WITH_A_FIGURE.match, said)))
    if is_short:
        return figures > 0 and 3 * figures >= len(said)
    return 6 * figures > len(said) or len(said) < _SAMPLE // 2


def _agreed(opinions: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, opinions))
    return distinct.pop() if len(distinct) == 1 else None
