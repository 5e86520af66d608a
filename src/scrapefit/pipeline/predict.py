"""Predictions for the rows of a file, of a job to crawl, or of values typed in."""

import warnings

import pandas as pd

from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.replay import in_unit_of
from scrapefit.errors import DataError, DataWarning, UsageError
from scrapefit.job.loading.load import is_job_file, load_job
from scrapefit.model.answers import UnfitValues, answer_table, beside, settable, type_rows, type_values, warn_of_unseen
from scrapefit.model.findings import quoted
from scrapefit.model.model import Model
from scrapefit.phrases import did_you_mean
from scrapefit.pipeline.inputs.data import read_data
from scrapefit.pipeline.inputs.frames import schema_of


def predict_rows(model: Model, source: str | None, values: dict[str, str]) -> pd.DataFrame:
    """Each row's prediction, then the row. `values` are one row, or beside a source they are set in every row."""
    known = settable(model)
    for name in values:
        if name not in known:
            raise UsageError(f"The model does not use a column named {name!r}. {did_you_mean(name, known)}")
    try:
        typed = type_values(model, [values])
    except UnfitValues as unfit:
        raise UsageError(f"--set: {unfit}") from unfit
    if source is None:
        rows = pd.DataFrame([values])
        if unknown := typed.columns[typed.isna().all()].tolist():
            warnings.warn(f"No value for {quoted(unknown)}; taken as unknown.", DataWarning, stacklevel=2)
    else:
        rows = _read(source, model).reset_index(drop=True)
        if values:
            rows = _with_values(rows, values, model.dataset.schema)
        typed = type_rows(model, rows)
    warn_of_unseen(model, typed)
    return beside(answer_table(model, typed, model.predict(typed)), rows)


def _with_values(rows: pd.DataFrame, values: dict[str, str], schema: Schema) -> pd.DataFrame:
    """A derived column that came with the rows does not know of the values that are set, so it is left out."""
    values = {schema.in_place.get(name, name): value for name, value in values.items()}
    rows = schema.with_own_names(rows).assign(**values)
    return rows.drop(columns=[name for name in rows if name not in values and schema.sources(name) & values.keys()])


def _read(source: str, model: Model) -> pd.DataFrame:
    if not is_job_file(source):
        return read_data(source, typed=False).frame
    from scrapefit.pipeline.crawl.run_crawl import crawl

    job = load_job(source)
    # These rows are only to be predicted for. The job's table keeps its dataset.
    rows = crawl(job.model_copy(update={"dataset": job.dataset.model_copy(update={"database": None})}))
    return _in_the_models_units(rows, model)


def _in_the_models_units(rows: pd.DataFrame, model: Model) -> pd.DataFrame:
    """A job's rows come typed, in the units that its pages, or the first of its sources, use today."""
    schema, converted = model.dataset.schema, set()
    needed = set(model.features).union(*map(schema.sources, model.features))
    for name, kind in schema_of(rows).types.items():
        wanted = schema.types.get(name, kind)
        if name in needed and kind.shown_unit and wanted.shown_unit not in ("", kind.shown_unit):
            values = in_unit_of(rows[name], kind, wanted) if name in rows else None
            if values is None:
                units = f"in {kind.shown_unit}, and the model knows it in {wanted.shown_unit}"
                raise DataError(f"The job gives {name!r} {units}. Set its `unit` under `types`, or train again.")
            rows[name] = values
            converted.add(name)
    return rows.drop(columns=[name for name in rows if schema.sources(name) & converted])  # to be derived again
