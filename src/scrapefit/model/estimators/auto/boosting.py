"""The members that are boosted trees. LightGBM is imported late, since it fails to load without an OpenMP runtime."""

from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.cores import core_count, on_all_cores
from scrapefit.model.estimators.auto.member import Problem
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

# Cells visited over all rounds. It bounds the time, and unlike a clock it gives the same model on every machine.
BOOSTING_WORK = 1e10
STRIDE = 5  # rounds between two looks at the validation loss
LEAST_GAIN = 1e-3  # as a share of the loss


def lightgbm_obstacle() -> str | None:
    """Why LightGBM cannot be used on this machine, if it cannot."""
    try:
        import_module("lightgbm")
    except (ImportError, OSError) as error:
        cause = str(error).partition("\n")[0]
        return (
            f"LightGBM could not be loaded ({cause}). It needs an OpenMP runtime: "
            "`brew install libomp` on a Mac, or the package libgomp1 on Debian."
        )
    return None


@stored_as("boosting")
class Boosting(BaseEstimator):
    """The average of one LightGBM model per fold, stopped at the round that is best over all folds together."""

    def __init__(self, params: dict[str, Any]) -> None:
        self.params = params

    def fit_predict(self, problem: Problem) -> Array:
        import lightgbm

        rows, most_rounds = problem.views.trees, _most_rounds(problem)
        params = _params(problem) | self.params
        params["learning_rate"] = max(params["learning_rate"], min(0.3, 25 / most_rounds))
        data = lightgbm.Dataset(rows, problem.y, params=params).construct()
        boosters = [
            lightgbm.Booster(params, data.subset(fit.tolist())).add_valid(data.subset(held.tolist()), "held")
            for fit, held in problem.pairs
        ]
        rounds = _boost(boosters, most_rounds, patience=int(1.3 / params["learning_rate"]))
        self.classes_ = problem.classes
        self.boosters_ = on_all_cores(
            lambda booster: lightgbm.Booster(model_str=booster.model_to_string(rounds)),
            boosters,
            set_up_thread=_silence,
        )
        held_out = zip(self.boosters_, problem.held_out, strict=True)
        return np.vstack([self._predict(booster, rows[held]) for booster, held in held_out])

    def predict(self, views: Views) -> Array:
        return np.mean([self._predict(booster, views.trees) for booster in self.boosters_], axis=0)

    def _predict(self, booster: Any, rows: Array) -> Array:
        predicted = booster.predict(rows, num_threads=core_count() if len(rows) > 500 else 1).reshape(len(rows), -1)
        return np.hstack([1 - predicted, predicted]) if self.classes_ == 2 else predicted


def _boost(boosters: list[Any], most_rounds: int, patience: int) -> int:
    """Grow the folds' models side by side, and return the number of rounds that was best."""
    best_rounds, best_loss, last_gain, loss_to_beat = 0, np.inf, 0, np.inf
    for rounds in range(STRIDE, most_rounds + 1, STRIDE):
        loss = sum(on_all_cores(_stride, boosters, set_up_thread=_silence))
        if loss < best_loss:
            best_rounds, best_loss = rounds, loss
        if loss < loss_to_beat:
            last_gain, loss_to_beat = rounds, loss * (1 - LEAST_GAIN)
        elif rounds - last_gain >= patience:
            break
    return best_rounds


def _silence() -> None:
    """LightGBM keeps its verbosity for each thread, and takes it only from the parameters of some call."""
    import lightgbm

    lightgbm.Dataset(np.zeros((1, 1)), params={"verbosity": -1, "num_threads": 1}).construct()


def _stride(booster: Any) -> float:
    for _ in range(STRIDE):
        booster.update()
    return float(booster.eval_valid()[0][2])


def _most_rounds(problem: Problem) -> int:
    rows, width = problem.views.trees.shape
    trees_per_round = problem.classes if problem.classes > 2 else 1
    return int(np.clip(BOOSTING_WORK / (rows * max(width, 20) * trees_per_round * len(problem.pairs)), 30, 600))


def _params(problem: Problem) -> dict[str, Any]:
    rows = len(problem.y)
    params = {
        "objective": "binary" if problem.classes else "regression",
        "min_data_in_leaf": int(np.clip(rows // 40, 2, 10)),
        "min_data_in_bin": 1,
        "max_bin": 63,
        # Several folds keep the cores busy by themselves.
        "num_threads": core_count() if len(problem.pairs) == 1 else 1,
        "seed": problem.seed,
        "deterministic": True,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "verbosity": -1,
    }
    if problem.classes > 2:
        params |= {"objective": "multiclass", "num_class": problem.classes}
    return params
