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
    from scrapefit.pipeline.crawl.run_crawl import crawl
    from scrapefit.pipeline.draft import draft_job
    from scrapefit.pipeline.estimators import Classifier, Regressor
    from scrapefit.pipeline.fixtures import check_job, snapshot
    from scrapefit.pipeline.read import read_rows, read_table, read_tables
    from scrapefit.pipeline.result import Result, load
    from scrapefit.pipeline.run import run
    from scrapefit.pipeline.select import select, try_selector
    from scrapefit.pipeline.tables import list_tables
    from scrapefit.pipeline.train import train

# Each name is imported on first use, so that `import scrapefit` does not pay for pandas or scikit-learn.
_HOMES = {
    "Classifier": "estimators",
    "Regressor": "estimators",
    "Result": "result",
    "check_job": "fixtures",
    "crawl": "crawl.run_crawl",
    "draft_job": "draft",
    "list_tables": "tables",
    "load": "result",
    "read_rows": "read",
    "read_table": "read",
    "read_tables": "read",
    "run": "run",
    "select": "select",
    "snapshot": "fixtures",
    "train": "train",
    "try_selector": "select",
}

__all__ = [
    "Classifier",
    "CrawlError",
    "DataError",
    "DataWarning",
    "Error",
    "JobError",
    "ModelError",
    "PageError",
    "Regressor",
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
    return getattr(import_module(f"scrapefit.pipeline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
