"""Columns that name or number rows instead of describing them. The target plays no part in spotting them."""

import re

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.page.describe.meaning import words_in

ROW_NUMBER = "numbers the rows"
KEY_WORDS = {"id", "uuid", "guid", "sku", "isbn", "asin", "vin", "ref", "번호", "아이디"}
RANK_WORDS = {"rank", "ranking", "rk", "pos", "position", "place", "순위", "등수", "랭킹"}
COUNTER_WORDS = {"#", "no", "nr", "row", "index", "idx", "순번", "연번"}
ADDRESS = r"(?i)(?:https?://|www\.|/[\w.~%-]+[/?])\S*$"
# A value on more rows than this, on average, is a category, however it is spelt.
MOST_REPEATS = 10


def words_of(name: object) -> set[str]:
    """The words of `listingId` or `listing_id`. Korean joins its words, so a last word of two syllables counts too."""
    words = [*words_in(str(name)), *re.findall("#", str(name))]
    return {*words, *(word[-2:] for word in words if "가" <= word[-1] <= "힣")}


def find_identifiers(frame: pd.DataFrame) -> dict[str, str]:
    """Each identifier, with what it does."""
    found = {name: _describe(column.dropna()) for name, column in frame.items()}
    return {name: what for name, what in found.items() if what}


def _describe(column: pd.Series) -> str | None:
    kind, distinct = kind_of(column), column.drop_duplicates()
    if kind == "date" or len(distinct) < max(5, len(column) / MOST_REPEATS):
        return None
    words = words_of(column.name)
    if kind == "number":
        values = as_floats(column)
        if np.isnan(values).any() or (values % 1).any():
            return None
        if _numbers_rows(values, named=words <= COUNTER_WORDS | RANK_WORDS):
            return ROW_NUMBER
        return "is an identifier" if words & KEY_WORDS else None
    texts = distinct.head(2000).astype("str")
    if texts.str.match(ADDRESS).mean() > 0.9:
        return "holds web addresses"
    codes = texts.str.fullmatch(r"[\w#:./-]*\d[\w#:./-]*").mean() > 0.9 and len(distinct) > 0.45 * len(column)
    return "is an identifier" if words & KEY_WORDS or (codes and kind == "text") else None


def _numbers_rows(values: Array, named: bool) -> bool:
    """Whole numbers that count up, or that avoid each other as no measurements so close together would."""
    distinct = pd.unique(values)
    if distinct.min() >= 1500 and distinct.max() <= 2200:  # Years.
        return False
    span = np.ptp(distinct) + 1
    counts_up = (np.abs(np.diff(distinct)) == 1).mean() >= 0.9
    if counts_up and (named or len(distinct) >= 0.9 * len(values)):
        return True
    expected_ties = len(values) ** 2 / (2 * span)
    return bool(len(values) - len(distinct) < expected_ties / 20 and (expected_ties > 12 or span == len(values) >= 8))
