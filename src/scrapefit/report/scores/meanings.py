"""What each score is called, what it says, and how it is written."""

from math import isfinite
from typing import Literal, NamedTuple

from scrapefit.report.data.figures import NONE, Writer, places_for


class Meaning(NamedTuple):
    name: str
    says: str
    form: Literal["percent", "fraction", "target", "amount"]


SCORES = {
    "r2": Meaning("R²", "The share of the variation explained: 1 is perfect, 0 is guessing the mean.", "fraction"),
    "mae": Meaning("MAE", "The average miss.", "target"),
    "rmse": Meaning("RMSE", "Like MAE, but large misses count for more.", "target"),
    "mape": Meaning("MAPE", "The average miss, as a share of the actual value.", "percent"),
    "mse": Meaning("MSE", "The average squared miss.", "amount"),
    "sse": Meaning("SSE", "The squared misses, summed. It grows with the number of rows.", "amount"),
    "ssr": Meaning("SSR", "How far the predictions spread around the mean, squared and summed.", "amount"),
    "sst": Meaning("SST", "How far the actual values spread around the mean, squared and summed.", "amount"),
    "accuracy": Meaning("Accuracy", "The share of rows put in the right class.", "percent"),
    "precision": Meaning("Precision", "Of the rows put in a class, the share that belong there.", "percent"),
    "recall": Meaning("Recall", "Of the rows that belong in a class, the share that were found.", "percent"),
    "specificity": Meaning("Specificity", "Of the rows outside a class, the share that were kept out.", "percent"),
    "f1": Meaning("F1", "Precision and recall in one number: 1 is perfect.", "fraction"),
    "roc_auc": Meaning("ROC AUC", "How often a class's row outranks another row: 0.5 is a coin toss.", "fraction"),
    "log_loss": Meaning("Log loss", "How wrong the chances are: 0 is perfect; sure mistakes cost most.", "fraction"),
    "silhouette": Meaning("Silhouette", "How well the clusters stand apart: 1 is cleanly, 0 not at all.", "fraction"),
    "inertia": Meaning("Inertia", "Squared distances to the cluster centres, summed. Lower is tighter.", "amount"),
}
_LARGE_UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def score_text(key: str, value: float | None, target: Writer) -> str:
    if value is None:
        return NONE
    match SCORES[key].form:
        case "percent":
            return f"{value:z,.1%}"
        case "fraction":
            return f"{value:z,.3f}"
        case "target":
            return target.significant(value, 4)
        case "amount":
            return shortened(value)


def number(value: float, digits: int = 4) -> str:
    """A figure with no unit, to about `digits` significant ones. It has an exponent only if it is extreme."""
    if not isfinite(value):
        return NONE
    if value and not 1e-4 <= abs(value) < 1e13:
        return f"{value:.{digits - 1}e}".replace("e+", "e")
    places = max(0, places_for(value, digits))
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def shortened(value: float) -> str:
    """Like `number`, but millions and more are shortened: 167.1M."""
    for size, suffix in _LARGE_UNITS:
        if size <= abs(value) < size * 1000:
            return number(value / size) + suffix
    return number(value)
