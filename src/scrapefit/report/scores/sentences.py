"""The scores in words."""

from typing import Any

from scrapefit.phrases import counted
from scrapefit.report.data.figures import Writer
from scrapefit.report.model_view import ModelView
from scrapefit.report.scores.meanings import SCORES, score_text


def verdict(view: ModelView) -> str:
    """How good the model is, against the baselines."""
    metrics = view.metrics
    if metrics["task"] == "clustering":
        return _clusters_verdict(metrics)
    if metrics["headline"]["rows"] == "test":
        where = f"On {counted(metrics['rows']['test'])} it had never seen"
    else:
        where = "In validation on rows it had not seen"
    return f"{where}, {_misses(view) if view.model.is_regression else _hits(metrics)}"


def headline(view: ModelView) -> str:
    """The score to quote, how sure it is, and what repeating the last value would score."""
    line, scores = view.metrics["headline"], view.metrics["scores"]
    key, sentences = line["score"], []
    value, low, high = (score_text(key, line[end], view.target_writer) for end in ("value", "low", "high"))
    if line["value"] is not None:
        interval = f" (95% interval {low} to {high})" if low != high else ""
        rows = "training" if line["rows"] == "train" else line["rows"]
        sentences.append(f"{SCORES[key].name} on the {rows} rows is {value}{interval}.")
    if "last_value" in scores and (repeated := scores["last_value"][key]) is not None:
        sentences.append(f"Repeating the last known value scores {score_text(key, repeated, view.target_writer)}.")
    return " ".join(sentences)


def setup(view: ModelView) -> str:
    metrics = view.metrics
    task, rows = metrics["task"].capitalize(), metrics["rows"]
    if metrics["target"]:
        task += f" of {metrics['target']}"
    test_rows = f"{rows['test']:,}" if rows["test"] else "no"
    features = counted(len(metrics["features"]), "feature")
    return (
        f"{task} · algorithm {metrics['algorithm']} · {features} · {rows['train']:,} training and {test_rows} test rows"
    )


def equation(left: str, weights: dict[str, float], intercept: float, writer: Writer) -> str:
    terms = [(weight, f"{writer.significant(abs(weight), 5)} × {name}") for name, weight in weights.items()]
    terms.append((intercept, writer.estimate(abs(intercept), digits=4)))
    (first_weight, first), *rest = terms
    signed = [f"{'−' if value < 0 else '+'} {text}" for value, text in rest]
    return " ".join([left, "=", f"−{first}" if first_weight < 0 else first, *signed])


def _misses(view: ModelView) -> str:
    miss = {part: scores["mae"] for part, scores in view.metrics["scores"].items()}
    written = {part: view.target_writer.significant(value, 3) for part, value in miss.items()}
    own = view.metrics["headline"]["rows"]
    text = (
        f"the model misses {view.metrics['target']} by {written[own]} on average. That is "
        f"{_compared(miss[own], miss['baseline'])} always guessing the mean, which misses by {written['baseline']}."
    )
    if "last_value" in miss and miss["last_value"] < miss[own]:
        text += f" Repeating the last known value does better than the model: it misses by {written['last_value']}."
    return text


def _compared(miss: float, baseline_miss: float) -> str:
    gain = 1 - miss / baseline_miss if baseline_miss else 0
    if gain < 0.005:
        return "no better than"
    if miss:  # Only a model that never misses may say 100%.
        gain = min(gain, 0.99)
    return f"{gain:.0%} better than"


def _hits(metrics: dict[str, Any]) -> str:
    right = {part: scores["accuracy"] for part, scores in metrics["scores"].items()}
    own = right[metrics["headline"]["rows"]]
    against = "against" if own > right["baseline"] else "no better than the"
    text = (
        f"the model gets {metrics['target']} right {own:.1%} of the time, "
        f"{against} {right['baseline']:.1%} from always guessing the commonest class."
    )
    if right.get("last_value", 0) > own:
        text += f" Repeating the last known value does better than the model, at {right['last_value']:.1%}."
    return text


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
