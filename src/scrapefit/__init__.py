"""From web pages to a scored model, with one YAML file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scrapefit.errors import (
    CrawlError,
    DataError,
    DataWarning,
    Error,
    JobError,
    ModelError,
    PageError,
    SelectorError,
    UsageError,
)
from scrapefit.version import VERSION as __version__

if TYPE_CHECKING:
    from scrapefit.api.crawling import crawl
    from scrapefit.api.drafting import draft_job, list_tables
    from scrapefit.api.inspecting import try_selector
    from scrapefit.api.readers import read_rows, read_table, read_tables
    from scrapefit.api.result import Result, load
    from scrapefit.api.running import run
    from scrapefit.api.selecting import select
    from scrapefit.api.testing import check_job, snapshot
    from scrapefit.api.training import train

# Each name is imported on first use, so that `import scrapefit` does not pay for pandas or scikit-learn.
_HOMES = {
    "Result": "result",
    "check_job": "testing",
    "crawl": "crawling",
    "draft_job": "drafting",
    "list_tables": "drafting",
    "load": "result",
    "read_rows": "readers",
    "read_table": "readers",
    "read_tables": "readers",
    "run": "running",
    "select": "selecting",
    "snapshot": "testing",
    "train": "training",
    "try_selector": "inspecting",
}

__all__ = [
    "CrawlError",
    "DataError",
    "DataWarning",
    "Error",
    "JobError",
    "ModelError",
    "PageError",
    "Result",
    "SelectorError",
    "UsageError",
    "__version__",
    "check_job",
    "crawl",
    "draft_job",
    "list_tables",
    "load",
    "read_rows",
    "read_table",
    "read_tables",
    "run",
    "select",
    "snapshot",
    "train",
    "try_selector",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scrapefit' has no attribute {name!r}")
    return getattr(import_module(f"scrapefit.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
