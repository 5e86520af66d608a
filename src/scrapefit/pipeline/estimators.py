"""The `auto` model as scikit-learn estimators, for cross-validation, searches and pipelines of one's own."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.dataset import Dataset
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import simplified
from scrapefit.model.estimators.auto.blend import Blend, BlendClassifier, BlendRegressor
from scrapefit.model.evaluation.folds import random_folds
from scrapefit.model.features.encoding import Blocks, Encoder
from scrapefit.model.features.near_misses import with_near_misses
from scrapefit.model.guards.duplicates import find_records
from scrapefit.pipeline.inputs.frames import dataset_of


class _Auto(BaseEstimator):
    def __init__(self, *, random_state: int | np.random.RandomState | None = 0) -> None:
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _fit(self, X: Any, y: Array, blend: type[Blend], strata: Array) -> Self:
        raw = self._frame(X, reset=True)
        check_consistent_length(raw, y)
        self.features_ = [name for name in raw if not is_about_the_row(name)]
        if not self.features_:
            raise ValueError("No column is left to learn from: names that begin with _ are about the row.")
        dataset = dataset_of(raw)
        self.schema_ = dataset.schema
        rows = self._features(dataset)
        records, _ = find_records(rows, rows[[]])
        if not records.any():  # every row is like the first
            records = np.arange(len(rows))
        seed = int(np.random.default_rng(self.random_state).integers(2**30))
        self.encoder_, self.blend_ = Encoder(seed=seed), blend(seed)
        self.blend_.fit(self.encoder_.fit_transform(rows, y), y, random_folds(records, strata, seed))
        return self

    def _encoded(self, X: Any) -> Blocks:
        check_is_fitted(self, "blend_")
        typed = self.schema_.apply(self._frame(X, reset=False))
        return self.encoder_.transform(self._features(Dataset(typed, self.schema_)))

    def _features(self, dataset: Dataset) -> pd.DataFrame:
        return simplified(with_near_misses(dataset, self.features_).frame[self.features_])

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """Columns go by the names that they had in `fit`, or else by their places."""
        if not isinstance(X, pd.DataFrame):
            cells = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            frame = pd.DataFrame(cells).infer_objects()
        else:
            frame = X
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset and len(frame) < 2:
            raise ValueError(f"Found {len(frame)} sample(s), while 2 are the fewest to learn from.")
        return frame.set_axis(getattr(self, "feature_names_in_", [f"x{at}" for at in range(frame.shape[1])]), axis=1)

    def _target(self, y: Any, dtype: type | None) -> Array:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return column_or_1d(check_array(y, dtype=dtype, ensure_2d=False, input_name="y"), warn=True)


class Regressor(RegressorMixin, _Auto):
    """Types raw columns such as `$1,250` or `84 m²`, encodes them, and fits the `auto` blend.

    Unlike `train`, it holds out no rows and looks for no leaks. It learns from every column whose name does not
    begin with `_`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        y = self._target(y, float)
        return self._fit(X, y, BlendRegressor, strata=np.zeros(len(y)))

    def predict(self, X: Any) -> Array:
        blocks = self._encoded(X)
        return self.blend_.predict(blocks)


class Classifier(ClassifierMixin, _Auto):
    """The same as `Regressor`, for classes."""

    def fit(self, X: Any, y: Any) -> Self:
        y = self._target(y, None)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y holds only one class, so there is nothing to tell apart.")
        return self._fit(X, codes, BlendClassifier, strata=codes)

    def predict_proba(self, X: Any) -> Array:
        blocks = self._encoded(X)
        return self.blend_.predict_proba(blocks)

    def predict(self, X: Any) -> Array:
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]
