"""The step `sql`."""

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.repeats import without_repeats
from scrapefit.errors import DataError
from scrapefit.memory import Need

_NEED = Need(step="dataset.sql", copies=4, advice="Leave out rows and columns first, with `where` and `drop`.")


def sql(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    from scrapefit.dataset.sql.query import queried  # DuckDB is an extra

    settings = context.settings
    assert settings.sql
    result = BatchedDataset.of(queried(dataset.whole(_NEED), settings.sql), dataset.spill)
    if settings.append and settings.unique:
        keys = list(settings.unique)
        has_keys = set(keys) <= set(result.columns)
        if not has_keys or without_repeats(result, keys, keep="first").row_count < result.row_count:
            raise DataError(
                f"dataset.sql: `append` keeps one row for each value of {keys}, but the query's rows lack or repeat "
                "those. Keep them distinct in the query, or take out `unique`."
            )
    return result
