"""A trained model, as the library hands it over."""

import json
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.csv import add_to_csv
from scrapefit.dataset.plain_frame import is_table
from scrapefit.errors import ModelError, UsageError
from scrapefit.model.answers import scored_table, type_rows, warn_of_unseen
from scrapefit.model.explain import explain
from scrapefit.model.held_out import held_out_table
from scrapefit.model.model import Model
from scrapefit.phrases import counted
from scrapefit.pipeline.folder import Update, read_whole, updating
from scrapefit.pipeline.inputs.frames import hand_out
from scrapefit.pipeline.inputs.new_rows import index_of, new_rows
from scrapefit.report.model_view import ModelView
from scrapefit.report.scores.sentences import verdict


class Result:
    """Scores, and a model that predicts from the same raw columns that it was trained on."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def model(self) -> Model:
        return self._model

    @property
    def metrics(self) -> dict[str, Any]:
        """The content of `metrics.json`."""
        return self.model.metrics

    @property
    def pipeline(self) -> Pipeline:
        """The fitted scikit-learn estimator. It takes typed rows, such as those of `data`."""
        return self.model.pipeline

    @property
    def data(self) -> pd.DataFrame:
        """The typed rows that were given to train on."""
        frame = hand_out(self.model.dataset)
        return frame.iloc[: len(frame) - self.model.given_test]

    @property
    def held_out(self) -> pd.DataFrame:
        """`data` with `predicted`, and for regression `low`, `high` and `residual` (actual less predicted).

        Each comes from a model that never saw that row or its duplicates.
        """
        return self._held_out.copy(deep=False)

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """A number, a class label or a cluster for each row."""
        values = self.model.labelled(self.model.predict(self._typed(frame)).values)
        return pd.Series(values, index=index_of(frame), name=self.metrics["target"] or "cluster")

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The probability of each class, one column per class."""
        self._require("classification", "predict_proba")
        shares = self.model.predict(self._typed(frame)).shares
        if shares is None or not self.model.target:
            raise ModelError(f"{self.metrics['algorithm']} gives no probabilities. Train with `auto` or `linear`.")
        return pd.DataFrame(shares, index=index_of(frame), columns=self.model.target.labels)

    def predict_interval(self, frame: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
        """Columns `low` and `high`, between which the truth lies for `level` of new rows."""
        self._require("regression", "predict_interval")
        if not 0 < level < 1:
            raise UsageError(f"`level` is a share between 0 and 1, such as 0.9, not {level!r}.")
        typed = self._typed(frame)
        low, high = self.model.interval(typed, self.model.predict(typed).values, level)
        return pd.DataFrame({"low": low, "high": high}, index=index_of(frame))

    def explain(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Why each row gets its prediction: `base`, the mean over the training rows, and what each feature adds.

        They add up to the prediction, or for classes to the share of the predicted class.
        """
        return explain(self.model, self._typed(frame))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model, `metrics.json`, `predictions.csv` and `report.html`. Other files are left alone."""
        with updating(Path(folder)) as update:
            write_result(self, update)
            update.commit()

    def __repr__(self) -> str:
        return f"<Result: {verdict(ModelView(self.model))}>"

    def _repr_html_(self) -> str:
        from scrapefit.report.page import summary_html

        return summary_html(self.model)

    @cached_property
    def _held_out(self) -> pd.DataFrame:
        return held_out_table(self.model)

    def _typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not is_table(frame):
            raise UsageError(f"New rows come as a DataFrame, not a {type(frame).__name__}: pandas.DataFrame([row]).")
        typed = type_rows(self.model, new_rows(frame))
        warn_of_unseen(self.model, typed)
        return typed

    def _require(self, task: str, method: str) -> None:
        if self.metrics["task"] != task:
            raise ModelError(f"{method} is for {task}, and this model is a {self.metrics['task']}. Use predict.")


class ResultWithoutModel(Result):
    """What `run` gives for a job that has no `model` block: only `data`."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    @property
    def model(self) -> Model:
        raise ModelError("The job has no `model` block, so there is only `.data`. Add one with a `target`.")

    @property
    def data(self) -> pd.DataFrame:
        return hand_out(self._dataset)

    def __repr__(self) -> str:
        return f"<Result: {counted(len(self._dataset.frame))} in .data, and no model>"

    def _repr_html_(self) -> str:
        return escape(repr(self))


def write_result(result: Result, update: Update) -> None:
    """Add the model's files to an update of their folder."""
    from scrapefit.model.store.folder import save_model
    from scrapefit.report.data.changes import latest_changes
    from scrapefit.report.page import Report

    model = result.model
    with update.writing() as drafts:
        changes = latest_changes(drafts, update.folder)
    report, predictions = Report(model, changes).html(), scored_table(model)
    with update.writing() as drafts:
        save_model(model, drafts)
        metrics = json.dumps(result.metrics, ensure_ascii=False, indent=2)
        (drafts / "metrics.json").write_text(f"{metrics}\n", encoding="utf-8")
        with (drafts / "predictions.csv").open("wb") as file:
            add_to_csv(predictions, file)
        (drafts / "report.html").write_text(report, encoding="utf-8")


def load(folder: str | PathLike[str], algorithm: Any = None) -> Result:
    """The result that was saved in a folder. Nothing in the folder is run as code.

    An estimator object from another library is not saved. Pass one like it as `algorithm`, to fit it on the saved rows.
    """
    from scrapefit.model.store.folder import load_model

    return Result(read_whole(Path(folder), lambda: load_model(Path(folder), algorithm)))
