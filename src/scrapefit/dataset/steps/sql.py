"""The step `sql`."""

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.filters import repeats
from scrapefit.errors import DataError


def sql(dataset: Dataset, context: Context) -> Dataset:
    from scrapefit.dataset.sql.query import queried  # DuckDB is an extra

    settings = context.settings
    assert settings.sql
    result = queried(dataset, settings.sql)
    if settings.append and settings.unique:
        keys = list(settings.unique)
        if not set(keys) <= set(result.frame) or repeats(result.frame, keys, keep="first").any():
            raise DataError(
                f"dataset.sql: `append` keeps one row for each value of {keys}, but the query's rows lack or repeat "
                "those. Keep them distinct in the query, or take out `unique`."
            )
    return result
