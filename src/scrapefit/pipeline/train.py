"""Train a model on a frame, a file, a URL or a job's last dataset."""

import warnings
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.plain_frame import is_table, plain_frame
from scrapefit.errors import DataError, DataWarning, ModelError
from scrapefit.job.loading.load import is_job_file, load_job
from scrapefit.job.loading.validate import validated
from scrapefit.job.model import ModelSettings
from scrapefit.model.findings import quoted
from scrapefit.model.target import task_for
from scrapefit.model.training import fit_model
from scrapefit.pipeline.folder import default_folder, updating
from scrapefit.pipeline.inputs.data import read_data
from scrapefit.pipeline.inputs.frames import dataset_of
from scrapefit.pipeline.inputs.new_rows import new_rows
from scrapefit.pipeline.result import Result, write_result


def train(data: pd.DataFrame | str | PathLike[str], target: str | None = None, **model_keys: Any) -> Result:
    """Train and score a model. The keywords are the keys of a job's `model` block; `test` may also be a frame."""
    test = model_keys.pop("test") if is_table(model_keys.get("test")) else None
    settings = validated(ModelSettings, {"target": target, **model_keys})
    dataset = _typed(plain_frame(data), settings) if is_table(data) else read_data(data)
    for note in dataset.notes:
        warnings.warn(note, DataWarning, stacklevel=2)
    if test is None:
        return fit(dataset, settings)
    return Result(fit_model(_with_test_rows(dataset, new_rows(test), settings), settings, given_test=len(test)))


def fit(dataset: Dataset, settings: ModelSettings) -> Result:
    return Result(fit_model(dataset, settings))


def _typed(frame: pd.DataFrame, settings: ModelSettings) -> Dataset:
    """Text is typed, but class labels such as "1" and "2" stay as they were given."""
    if settings.target not in frame:
        return dataset_of(frame)
    typed = dataset_of(frame[[settings.target]]).frame[settings.target].dropna()
    is_labels = typed.dtype.kind != "M" and task_for(typed, settings) == "classification"
    return dataset_of(frame, keep=[settings.target] if is_labels or settings.task == "classification" else [])


def _with_test_rows(dataset: Dataset, test: pd.DataFrame, settings: ModelSettings) -> Dataset:
    """Append the test rows, typed as the training rows were."""
    if test.empty:
        raise ModelError("The test frame has no rows. Pass `test=0` to fit on every row.")
    frame, test = dataset.frame, dataset.schema.apply(dataset.schema.with_own_names(test))
    offered = [name for name in settings.features or frame if name not in settings.drop and not is_about_the_row(name)]
    if absent := [name for name in [*offered, settings.target] if name in frame and name not in test]:
        raise ModelError(f"The test frame lacks {quoted(list(dict.fromkeys(absent)))}. It needs the training columns.")
    joined = pd.concat([frame, test[test.columns.intersection(frame.columns)]])
    return replace(dataset, frame=joined.astype(dict.fromkeys(frame.select_dtypes("category"), "category")))


@dataclass(frozen=True)
class Plan:
    data: str | Path
    model_keys: dict[str, Any]
    folder: Path


def train_into_folder(plan: Plan, model_keys: dict[str, Any]) -> Result:
    """The folder stays locked from the reading of its dataset until the model is beside it."""
    with updating(plan.folder) as update:
        if "://" not in str(plan.data):
            update.protect([Path(plan.data).expanduser()])
        result = train(plan.data, **model_keys)
        write_result(result, update)
        update.commit()
    return result


def plan_training(source: str, out: Path | None) -> Plan:
    """A job's dataset is looked for in `out`, then in the job's default folder."""
    if not is_job_file(source):
        name = Path(urlsplit(source).path if "://" in source else source).name.partition(".")[0]
        return Plan(source, {}, out or default_folder(name or "data"))
    job = load_job(source)
    folder = out or default_folder(job.name)
    for data in (folder / "dataset.parquet", default_folder(job.name) / "dataset.parquet"):
        if data.is_file():
            return Plan(data, job.model.model_dump(exclude_unset=True) if job.model else {}, folder)
    raise DataError(f"There is no dataset.parquet in {folder}. `scrapefit run {source}` crawls and then trains.")
