"""The libraries that only some jobs need."""

from importlib.util import find_spec
from typing import Literal

from scrapefit.errors import UsageError

Extra = Literal["browser", "dask", "database", "sql"]

# Each extra's module, and the name that people know it by.
_LIBRARIES: dict[Extra, tuple[str, str]] = {
    "browser": ("playwright", "Playwright"),
    "dask": ("distributed", "Dask"),
    "database": ("sqlalchemy", "SQLAlchemy"),
    "sql": ("duckdb", "DuckDB"),
}


def require(extra: Extra, *, needed_by: str) -> None:
    """It imports nothing, so it is cheap enough to ask before a crawl begins."""
    module, library = _LIBRARIES[extra]
    if find_spec(module) is None:
        raise UsageError(f"{needed_by} needs {library}. In scrapefit's folder, run: pip install '.[{extra}]'")
