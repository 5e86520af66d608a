"""A name in the job becomes an unfitted scikit-learn pipeline."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import Tags, get_tags

from scrapefit.errors import JobError
from scrapefit.job.model import ALGORITHMS, ModelSettings, Task, stock_estimators
from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.blend import BlendClassifier, BlendRegressor
from scrapefit.model.estimators.clipped import Clipped
from scrapefit.model.estimators.sgd import DescentClassifier, DescentRegressor
from scrapefit.model.features.design import Design
from scrapefit.model.features.encoding import Encoder
from scrapefit.phrases import did_you_mean

TASKS: dict[str, Task] = {"regressor": "regression", "classifier": "classification", "clusterer": "clustering"}


def final_estimator(pipeline: Pipeline) -> Any:
    """The fitted estimator at the end of a pipeline, without its bounds."""
    return pipeline[-1].estimator_ if isinstance(pipeline[-1], Clipped) else pipeline[-1]


def task_of(algorithm: Any) -> Task | None:
    """The one task that an estimator, or its name, can do. None for the short names, and for one that does not say."""
    if not isinstance(algorithm, str):
        tags = _tags(algorithm)
        return TASKS.get(tags.estimator_type if tags else getattr(algorithm, "_estimator_type", ""))
    if algorithm in ALGORITHMS:
        return None
    return TASKS.get(get_tags(_construct(algorithm)).estimator_type, "clustering")


def build_pipeline(task: Task, settings: ModelSettings, y: Array) -> Pipeline:
    """`y` is the training target. It only fits defaults to the number of rows, and to the rarest class."""
    name, seed = settings.algorithm, settings.seed
    if name == "auto" and task != "clustering":
        blend = BlendRegressor(seed) if task == "regression" else BlendClassifier(seed)
        steps = [("encode", Encoder(seed=seed)), ("model", blend)]
    else:
        estimator = _by_name(task, settings, y) if isinstance(name, str) else _given(task, settings)
        steps = [
            ("encode", Encoder(overlap=False, seed=seed)),
            ("design", Design(reference=name == "linear", flag_gaps=task != "clustering")),
        ]
        if (tags := _tags(estimator)) and tags.input_tags.positive_only:
            steps.append(("shift", MinMaxScaler(clip=True)))
        steps.append(("model", estimator))
    if settings.clip:
        steps[-1] = ("model", Clipped(steps[-1][1], settings.clip.min, settings.clip.max))
    return Pipeline(steps)


def _given(task: Task, settings: ModelSettings) -> Any:
    """A copy of the caller's estimator object. What the caller set on it stands, its seed too."""
    _require_task(settings.algorithm, task)
    estimator = clone(settings.algorithm)
    known = estimator.get_params()
    seed = {"random_state": settings.seed} if known.get("random_state", 0) is None else {}
    if params := seed | settings.params:
        try:
            estimator.set_params(**params)
        except ValueError as error:
            raise JobError(f"`params` does not suit {type(estimator).__name__}: {error}") from error
    return estimator


def _short_names() -> dict[str, tuple[Any, Any]]:
    """For each name: its regressor, then its classifier. `auto` needs none of these imports."""
    from sklearn import ensemble, linear_model, neighbors, svm, tree

    return {
        "linear": (linear_model.LinearRegression(), linear_model.LogisticRegression(max_iter=1000)),
        "sgd": (
            linear_model.SGDRegressor(eta0=0.03),
            linear_model.SGDClassifier(loss="log_loss", learning_rate="invscaling", eta0=0.1, power_t=0.25),
        ),
        "knn": (neighbors.KNeighborsRegressor(), neighbors.KNeighborsClassifier()),
        "tree": (tree.DecisionTreeRegressor(), tree.DecisionTreeClassifier()),
        "forest": (ensemble.RandomForestRegressor(), ensemble.RandomForestClassifier()),
        "boosting": (ensemble.HistGradientBoostingRegressor(), ensemble.HistGradientBoostingClassifier()),
        "svm": (svm.SVR(), svm.SVC()),
    }


def _by_name(task: Task, settings: ModelSettings, y: Array) -> Any:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.cluster import KMeans
    from sklearn.compose import TransformedTargetRegressor

    name, classify, named = settings.algorithm, task == "classification", _short_names()
    if name in named:
        regressor, classifier = named[name]
        estimator = classifier if classify else regressor
    elif name in ALGORITHMS:
        estimator = KMeans(n_init=4)
    else:
        _require_task(name, task)
        estimator = _construct(name)
    known = estimator.get_params()
    for key in settings.params:
        if key not in known:
            raise JobError(
                f"`params` has {key!r}, which {type(estimator).__name__} does not take. {did_you_mean(key, known)}"
            )
    defaults = {"random_state": settings.seed}
    if name in named:
        defaults |= {"n_neighbors": int(np.clip(len(y) // 3, 1, 5))}
    if name == "boosting":
        defaults |= {"min_samples_leaf": int(np.clip(len(y) // 10, 1, 20))}
    estimator.set_params(**{key: value for key, value in defaults.items() if key in known} | settings.params)
    if name == "sgd":
        descent = DescentClassifier if classify else DescentRegressor
        return descent(estimator, settings.epochs)
    if name == "svm" and not classify:
        return TransformedTargetRegressor(estimator, transformer=StandardScaler())
    if name == "svm" and np.unique(y, return_counts=True)[1].min() >= 5:
        return CalibratedClassifierCV(estimator, cv=3, ensemble=False)
    return estimator


def _require_task(algorithm: Any, task: Task) -> None:
    if (own := task_of(algorithm)) not in (task, None):
        name = algorithm if isinstance(algorithm, str) else type(algorithm).__name__
        raise JobError(f"{name} is for {own}, but the task is {task}. Change `algorithm` or `task`.")


def _tags(estimator: Any) -> Tags | None:
    """Another library's estimator may have none."""
    try:
        return get_tags(estimator)
    except AttributeError:
        return None


def _construct(name: str) -> Any:
    try:
        estimator = stock_estimators()[name]()
        get_tags(estimator)
    except (TypeError, AttributeError) as error:
        raise JobError(
            f"{name} wraps other estimators, which a job cannot name. Choose one that stands alone."
        ) from error
    return estimator
