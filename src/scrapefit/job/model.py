"""The job's `model` block."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, field_validator, model_validator

from scrapefit.job.settings import Misplaced, OneOrMore, Settings
from scrapefit.phrases import did_you_mean

Task = Literal["regression", "classification", "clustering"]
ALGORITHMS = ("auto", "linear", "sgd", "knn", "tree", "forest", "boosting", "svm", "kmeans")


@cache
def stock_estimators() -> dict[str, Any]:
    """scikit-learn's regressors, classifiers and clusterers that can predict. Finding them imports all of it."""
    from sklearn.utils import all_estimators

    found = all_estimators(["regressor", "classifier", "cluster"])
    return {name: estimator for name, estimator in found if hasattr(estimator, "predict")}


class Clip(Settings):
    min: float | None = Field(None, allow_inf_nan=False)
    max: float | None = Field(None, allow_inf_nan=False)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise Misplaced("min", f"{self.min:g} is above max, {self.max:g}. Swap them.")
        return self


class ModelSettings(Settings):
    target: str | None = Field(None, description="The column to predict.")
    task: Task | None = Field(None, description="Inferred from the target if not given.")
    features: OneOrMore[str] | None = Field(
        None, description="The columns to learn from; default, all that are usable."
    )
    drop: OneOrMore[str] = Field((), description="Columns not to learn from.")
    # From Python it may also be an estimator object.
    algorithm: Annotated[Any, WithJsonSchema({"type": "string"})] = Field(
        "auto", description=f"{', '.join(ALGORITHMS)}, or the name of a scikit-learn estimator."
    )
    params: dict[str, Any] = Field(default_factory=dict, description="Passed to the estimator.")
    epochs: int | None = Field(None, ge=1, description="Passes over the rows, for `sgd`.")
    test: float = Field(0.3, ge=0, lt=1, description="The share of rows held out.")
    seed: int = Field(0, ge=0, lt=2**31 - 100)
    split_by: str | None = Field(None, description="Rows that share this column's value stay on one side.")
    split_time: Literal[False] | str | None = Field(
        None,
        description="The latest rows by this column are the test rows. Default: a date that the target drifts with.",
    )
    positive: Annotated[str, BeforeValidator(str)] | None = Field(None, description="Default: the rarer class.")
    clip: Clip | None = Field(None, description="Bounds for predictions.")

    @property
    def clusters(self) -> bool:
        return self.task == "clustering" or self.algorithm == "kmeans"

    @property
    def algorithm_name(self) -> str:
        return self.algorithm if isinstance(self.algorithm, str) else type(self.algorithm).__name__

    @field_validator("split_time", mode="before")
    @classmethod
    def _column_or_false(cls, given: Any) -> Any:
        word = str(given).lower()
        if word == "true" or isinstance(given, list | dict):
            raise ValueError("name the column that holds the time, or say false for a random split.")
        return False if word == "false" else given

    @field_validator("algorithm")
    @classmethod
    def _known_algorithm(cls, name: Any) -> Any:
        if isinstance(name, type):
            raise ValueError(f"{name.__name__} is a class. Pass an object of it: {name.__name__}().")
        if not isinstance(name, str):
            if not all(hasattr(name, method) for method in ("fit", "predict", "get_params")):
                raise ValueError(f"a name or a scikit-learn estimator that can predict is wanted, not {name!r}.")
        elif name not in ALGORITHMS and name not in stock_estimators():
            advice = did_you_mean(name, [*ALGORITHMS, *stock_estimators()])
            raise ValueError(f"no algorithm that can predict is named {name!r}. {advice}")
        return name

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.algorithm == "kmeans" and self.task not in (None, "clustering"):
            raise Misplaced("algorithm", f"kmeans finds clusters, so it cannot do {self.task}. Remove one of the two.")
        if self.clusters and self.algorithm in ALGORITHMS and self.algorithm not in ("auto", "kmeans"):
            raise Misplaced("algorithm", f"{self.algorithm} cannot find clusters. Use kmeans.")
        for key in ("clip", "positive") if self.clusters else ():
            if getattr(self, key) is not None:
                raise Misplaced(key, "clustering has no use for this key. Remove it.")
        if self.target is None and not self.clusters:
            raise Misplaced("target", "name the column to predict, or ask for `task: clustering`.")
        if self.epochs and self.algorithm != "sgd":
            raise Misplaced("epochs", "only `algorithm: sgd` has epochs. Choose it, or remove this key.")
        if self.params and self.algorithm == "auto" and not self.clusters:
            raise Misplaced("params", "`algorithm: auto` takes none. Name an algorithm, such as boosting.")
        if self.features == ():
            raise Misplaced("features", "the list is empty. Remove the key to use every usable column.")
        if self.target in (self.features or ()):
            raise Misplaced("features", f"{self.target!r} is the target, so it cannot be a feature. Remove it.")
        return self
