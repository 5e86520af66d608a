"""The pipeline's first step, which keeps the guards' choice when somebody fits the pipeline again."""

from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from scrapefit.model.column_kinds import simplified
from scrapefit.model.stored_names import stored_as


@stored_as("chosen_columns")
class ChosenColumns(TransformerMixin, BaseEstimator):
    """Passes on the features, and neither the target nor a column that was left out."""

    def __init__(self, features: list[str]) -> None:
        self.features = features

    def fit(self, frame: pd.DataFrame, y: Any = None) -> Self:
        return self

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        return simplified(frame.rename(columns=str)[self.features])

    def __sklearn_is_fitted__(self) -> bool:
        return True
