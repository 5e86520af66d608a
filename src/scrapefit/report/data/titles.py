"""Which column names a row, and which leads to its page."""

import re
from typing import Any

import pandas as pd

from scrapefit.column_names import is_about_the_row
from scrapefit.crawler.urls import without_login
from scrapefit.model.dtypes import is_worded
from scrapefit.model.guards.identifiers import ADDRESS, words_of

SAMPLE_ROWS = 500
TITLE_WORDS = {"title", "name", "titel", "titre", "nom", "titolo", "nome", "título", "nombre", "제목", "이름", "품명"}
PICTURE_WORDS = {"image", "img", "photo", "picture", "thumbnail", "thumb", "logo", "bild", "사진"}
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\][^\x00-\x1f]*", re.IGNORECASE)
_PICTURE = r"(?i)\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])"


def web_address(value: Any) -> str:
    """The value, if it is safe to link to; otherwise ""."""
    return without_login(value) if isinstance(value, str) and _WEB_ADDRESS.fullmatch(value) else ""


def title_column(frame: pd.DataFrame) -> str | None:
    """Of the texts that tell rows apart, one that is called a title, or else the first that is near the most varied."""
    variety = {
        name: texts.nunique() / min(len(frame), SAMPLE_ROWS)
        for name, texts in _texts(frame).items()
        if not _are_addresses(texts) and texts.str.contains(r"[^\W\d_]").mean() > 0.5
    }
    named = [name for name in variety if words_of(name) & TITLE_WORDS and variety[name] > 0.1]
    candidates = named or [name for name in variety if variety[name] > 0.5]
    most = max((variety[name] for name in candidates), default=0)
    return next((name for name in candidates if variety[name] >= 0.8 * most), None)


def link_column(frame: pd.DataFrame) -> str | None:
    """The most varied column of addresses that are not pictures, or else the page that the row was read from."""
    variety = {
        name: texts.nunique()
        for name, texts in _texts(frame).items()
        if texts.map(web_address).ne("").mean() > 0.5
        and texts.str.contains(_PICTURE).mean() < 0.5
        and not words_of(name) & PICTURE_WORDS
    }
    if "_url" in frame:
        variety["_url"] = _sample(frame["_url"]).nunique()
    return max(variety, key=lambda name: variety[name], default=None)


def address_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name, texts in _texts(frame).items() if _are_addresses(texts)]


def _are_addresses(texts: pd.Series) -> bool:
    return bool(texts.str.match(ADDRESS).mean() >= 0.5)


def _texts(frame: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        name: _sample(column).dropna().astype("str")
        for name, column in frame.items()
        if is_worded(column) and not is_about_the_row(name)
    }


def _sample(column: pd.Series) -> pd.Series:
    return column.iloc[:: max(1, len(column) // SAMPLE_ROWS)].head(SAMPLE_ROWS)
