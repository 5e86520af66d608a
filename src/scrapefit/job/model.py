"""The job's `model` block."""

from typing import Any, Literal

from pydantic import Field

from scrapefit.job.settings import OneOrMore, Settings


class Clip(Settings):
    min: float | None = None
    max: float | None = None


class ModelSettings(Settings):
    target: str | None = Field(None, description="The column to predict.")
    task: Literal["regression", "classification", "clustering"] | None = None
    features: OneOrMore[str] | None = None
    drop: OneOrMore[str] = ()
    algorithm: str = "auto"
    params: dict[str, Any] = Field(default_factory=dict, description="Passed to the estimator.")
    epochs: int | None = Field(None, ge=1)
    test: float = Field(0.3, ge=0, lt=1, description="The share of rows held out.")
    seed: int = Field(0, ge=0)
    split_by: str | None = None
    split_time: str | None = None
    positive: str | None = None
    clip: Clip | None = None
