"""Numbers and scores in words."""

from math import floor, isfinite, log10
from typing import Any, NamedTuple

from scrapefit.phrases import counted


class Meaning(NamedTuple):
    name: str
    says: str
    percent: bool = False


SCORES = {
    "r2": Meaning("R²", "The share of the variation that is explained: 1 is perfect, 0 is guessing the mean."),
    "mae": Meaning("MAE", "The average miss, in the target's own units."),
    "rmse": Meaning("RMSE", "Like MAE, but large misses count for more."),
    "mape": Meaning("MAPE", "The average miss, as a share of the actual value.", percent=True),
    "mse": Meaning("MSE", "The average squared miss."),
    "sse": Meaning("SSE", "The squared misses, summed. It grows with the number of rows."),
    "ssr": Meaning("SSR", "How far the predictions spread around the mean, squared and summed."),
    "sst": Meaning("SST", "How far the actual values spread around the mean, squared and summed."),
    "accuracy": Meaning("Accuracy", "The share of rows put in the right class.", percent=True),
    "precision": Meaning("Precision", "Of the rows put in a class, the share that belong there.", percent=True),
    "recall": Meaning("Recall", "Of the rows that belong in a class, the share that were found.", percent=True),
    "specificity": Meaning("Specificity", "Of the rows outside a class, the share that were kept out.", percent=True),
    "f1": Meaning("F1", "Precision and recall in one number: 1 is perfect."),
    "roc_auc": Meaning("ROC AUC", "How often a row of a class outranks one outside it: 0.5 is a coin toss."),
    "log_loss": Meaning("Log loss", "How wrong the probabilities are: 0 is perfect, and sure mistakes cost most."),
    "silhouette": Meaning("Silhouette", "How well the clusters stand apart: 1 is cleanly, 0 is not at all."),
    "inertia": Meaning("Inertia", "Squared distances to the cluster centres, summed. Lower is tighter."),
}
NONE = "–"
LARGE_UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def number(value: float | None, digits: int = 4) -> str:
    """About `digits` significant figures, with no exponent unless the value is extreme."""
    if value is None or not isfinite(value):
        return NONE
    if value and not 1e-4 <= abs(value) < 1e13:
        return f"{value:.{digits - 1}e}"
    places = max(0, digits - 1 - floor(log10(abs(value)))) if value else 0
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def brief(value: float, digits: int = 4) -> str:
    """Like `number`, but millions and more are shortened: 167.1M."""
    for size, suffix in LARGE_UNITS:
        if size <= abs(value) < size * 1000:
            return number(value / size, digits) + suffix
    return number(value, digits)


def cell(value: Any) -> str:
    """A value of the user's data. Four-digit whole numbers have no comma, since many are years."""
    if isinstance(value, bool | str):
        return str(value)
    if value is None or isinstance(value, int | float):
        return number(value).replace(",", "") if value and abs(value) < 10_000 else number(value)
    return str(value).removesuffix(" 00:00:00")


def score_text(key: str, value: float | None) -> str:
    if value is None:
        return NONE
    if SCORES[key].percent:
        return f"{value:z.1%}"
    return f"{value:z.3f}" if key in ("r2", "f1", "roc_auc", "log_loss", "silhouette") else brief(value)


def verdict(metrics: dict[str, Any]) -> str:
    """How good the model is, against the baseline, in one sentence."""
    if metrics["task"] == "clustering":
        return _clusters_verdict(metrics)
    scores, rows, target = metrics["scores"], metrics["rows"], metrics["target"]
    part = metrics["headline"]["rows"]
    own, base = scores[part], scores["baseline"]
    where = f"On {rows['test']:,} rows it had never seen" if part == "test" else "In validation on rows it had not seen"
    if metrics["task"] == "regression":
        against = _compared(own["mae"], base["mae"])
        return (
            f"{where}, the model misses {target} by {brief(own['mae'], 3)} on average, "
            f"{against} always guessing the mean ({brief(base['mae'], 3)})."
        )
    against = "against" if own["accuracy"] > base["accuracy"] else "no better than the"
    return (
        f"{where}, the model gets {target} right {own['accuracy']:.1%} of the time, "
        f"{against} {base['accuracy']:.1%} from always guessing the commonest class."
    )


def _compared(miss: float, baseline_miss: float) -> str:
    gain = 1 - miss / baseline_miss if baseline_miss else 0
    if gain < 0.005:
        return "no better than"
    if miss:  # Only a model that never misses may say 100%.
        gain = min(gain, 0.99)
    return f"{gain:.0%} less than"


def _clusters_verdict(metrics: dict[str, Any]) -> str:
    silhouette = metrics["headline"]["value"]
    if silhouette is None or silhouette < 0.25:
        manner = "barely stand apart"
    elif silhouette < 0.5:
        manner = "overlap somewhat"
    else:
        manner = "stand well apart"
    measure = "" if silhouette is None else f", with a silhouette of {silhouette:.2f} where 0 is no structure"
    rows = sum(metrics["rows"].values())
    return f"The {rows:,} rows fall into {len(metrics['clusters'])} clusters that {manner}{measure}."


def headline(metrics: dict[str, Any]) -> str:
    """The score to quote, how sure it is, and what repeating the last value would score."""
    line = metrics["headline"]
    key, sentences = line["score"], []
    if line["value"] is not None:
        low, high = score_text(key, line["low"]), score_text(key, line["high"])
        interval = f" (95% interval {low} to {high})" if low != high else ""
        rows = "training" if line["rows"] == "train" else line["rows"]
        sentences.append(f"{SCORES[key].name} on the {rows} rows is {score_text(key, line['value'])}{interval}.")
    if "last_value" in metrics["scores"] and (value := metrics["scores"]["last_value"][key]) is not None:
        sentences.append(f"Repeating the last known value scores {score_text(key, value)}.")
    return " ".join(sentences)


def setup(metrics: dict[str, Any]) -> str:
    task, rows = metrics["task"].capitalize(), metrics["rows"]
    if metrics["target"]:
        task += f" of {metrics['target']}"
    test_rows = f"{rows['test']:,}" if rows["test"] else "no"
    features = counted(len(metrics["features"]), "feature")
    return (
        f"{task} · algorithm {metrics['algorithm']} · {features} · {rows['train']:,} training and {test_rows} test rows"
    )


def equation(left: str, weights: dict[str, float], intercept: float) -> str:
    terms = [f"{number(weight, 5)} × {name}" for name, weight in weights.items()]
    first, *rest = [*terms, number(intercept, 5)]
    signed = [f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in rest]
    return " ".join([left, "=", first, *signed])
