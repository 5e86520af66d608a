"""Which cells are compared from run to run, and when two of them differ."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.arrow import TEXT, as_text, from_series
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates.phrases import PhraseReader
from scrapefit.values.numbers.units import measures

Mask = NDArray[np.bool_]

_ROUNDING = 4 * np.finfo(float).eps  # what converting a unit may cost
_LONGEST_PHRASE, _PHRASES_TRIED = 40, 20


def watched_columns(dataset: Dataset, keys: Collection[str]) -> list[str]:
    named = (name for name in dataset.frame if not name.startswith("_") and name not in keys)
    return [name for name in named if not is_relative_date(name, dataset.schema)]


def is_relative_date(name: str, schema: Schema) -> bool:
    """A date such as "3 days ago" moves with the time of the fetch, and so does whatever is derived from it."""
    return any(schema.types[each].is_relative for each in {name, *schema.sources(name)} if each in schema.types)


def needs_followed_page(name: str, schema: Schema, listing_columns: Collection[str]) -> bool:
    """`listing_columns` has the names on the page, before any step."""
    if name in schema.derived:
        read = (source for source in schema.sources(name) if source not in schema.derived)
        return any(needs_followed_page(source, schema, listing_columns) for source in read)
    if (kind := schema.types.get(name)) and kind.source:
        return kind.source not in listing_columns
    name = next((own for own, raw in schema.in_place.items() if raw == name), name)
    return next((old for old, new in schema.renamed.items() if new == name), name) not in listing_columns


def are_relative_dates(before: Any, after: Any, name: str, schema: Schema) -> bool:
    """Whether changed cells, as Arrow text, say such things as "3 days ago". Only a declared date is typed from those.

    Typing may have taken `days ago` for a unit. The parser is slow, so it sees only a few cells of a likely column.
    """
    kind = schema.types.get(name, ColumnType())
    has_strange_unit = kind.unit and not kind.currency and not measures(kind.unit, kind.language)
    if kind.declared or not (kind.kind == "text" or has_strange_unit):
        return False
    texts = pc.unique(pa.concat_arrays([before, after]).drop_null())
    if not len(texts) or pc.max(pc.utf8_length(texts)).as_py() > _LONGEST_PHRASE:
        return False
    spread = np.unique(np.linspace(0, len(texts) - 1, _PHRASES_TRIED).astype(int))
    phrases = [f"{text} {kind.unit}".strip() for text in texts.take(spread).to_pylist()]
    if not any(character.isdigit() for character in "".join(phrases)):
        return False
    language = next(filter(None, (each.language for each in [kind, *schema.types.values()])), None)  # text keeps none
    return all(map(PhraseReader(language, any_language=False).is_relative, phrases))


def differ(before: pd.Series, after: pd.Series) -> Mask:
    """Cell by cell, for two parts of one column. Two missing cells are the same."""
    if before.dtype.kind == "f":
        old, new = before.to_numpy(float, na_value=np.nan), after.to_numpy(float, na_value=np.nan)
        is_equal = np.isclose(old, new, rtol=_ROUNDING, atol=0)
    else:
        as_arrow = cell_texts if before.dtype in (object, "category") else from_series
        is_equal = np.asarray(pc.equal(as_arrow(before), as_arrow(after)).fill_null(False))
    is_different: Mask = ~is_equal & (before.notna().to_numpy() | after.notna().to_numpy())
    return is_different


def cell_texts(column: pd.Series) -> Any:
    """As the history has them: `12`, `12.5`, `true`, `2024-03-01`, `2024-03-01 09:30:00`, or a list as JSON."""
    values = from_series(column)
    if not pa.types.is_timestamp(values.type):
        return as_text(values)
    return pc.replace_substring_regex(values.cast(TEXT), r" 00:00:00(\.0+)?$|\.0+(Z|[+-]\d+)?$", r"\2")
