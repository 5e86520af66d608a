"""The metrics as tables of text, for the terminal and the report alike."""

from dataclasses import dataclass, field
from typing import Any

from scrapefit.report.sentences import NONE, SCORES, cell, number, score_text

Metrics = dict[str, Any]
PARTS = {
    "test": "Test",
    "baseline": "Baseline",
    "last_value": "Last value",
    "validation": "Validation",
    "train": "Training",
}
MOST_LISTED = 20


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    hints: dict[str, str] = field(default_factory=dict)
    """For a row's first cell, a line that explains it."""
    wordy: int = 1
    """How many leading columns hold words. The rest hold numbers."""


def scores_table(metrics: Metrics) -> Table:
    scores = metrics["scores"]
    order = PARTS if "test" in scores else ("validation", "baseline", "last_value", "train")
    parts = [part for part in order if part in scores]
    keys = [key for key in SCORES if key in scores["train"]]
    rows = [[SCORES[key].name, *(score_text(key, scores[part][key]) for part in parts)] for key in keys]
    if metrics["task"] == "regression":
        note = "The baseline always predicts the training mean."
    elif metrics["task"] == "clustering":
        note = "The baseline puts every row in one cluster."
    elif metrics["positive"] is None:
        note = "The baseline always predicts the training shares. Scores by class are averaged over the classes."
    else:
        note = f"The baseline always predicts the training shares. The positive class is '{metrics['positive']}'."
    hints = {SCORES[key].name: SCORES[key].says for key in keys}
    return Table("Scores", ["Score", *(PARTS[part] for part in parts)], rows, note, hints)


def leaderboard_table(metrics: Metrics) -> Table | None:
    if not (board := metrics["leaderboard"]):
        return None
    keys = [key for key in board[0] if key in SCORES]
    header = ["Model", *(SCORES[key].name for key in keys)]
    rows = [[entry["name"], *(score_text(key, entry[key]) for key in keys)] for entry in board]
    if metrics["task"] == "clustering":
        return Table("Leaderboard", header, rows, "The number of clusters with the best silhouette was kept.")
    note = "Scored on training rows that each model was not fitted on."
    if any(entry["weight"] for entry in board):
        header.append("Weight")
        rows = [
            [*row, f"{entry['weight']:.0%}" if entry["weight"] else NONE]
            for row, entry in zip(rows, board, strict=True)
        ]
        note += " auto is the others, blended by weight."
    return Table("Leaderboard", header, rows, note)


def correlations_table(metrics: Metrics) -> Table | None:
    strongest = sorted(metrics["correlations"].items(), key=lambda item: -abs(item[1]))
    rows = [[name, f"{r:z.4f}"] for name, r in strongest[:10]]
    return Table("Correlations", ["Feature", "Pearson r"], rows, _rest(len(strongest) - 10)) if rows else None


def coefficients_table(metrics: Metrics) -> Table | None:
    if "coefficients" not in metrics:
        return None
    weights, intercepts = metrics["coefficients"], metrics["intercept"]
    if not isinstance(intercepts, dict):
        weights, intercepts = {"Coefficient": weights}, {"Coefficient": intercepts}
    terms = list(next(iter(weights.values())))
    rows = [[term, *(number(line[term], 6) for line in weights.values())] for term in terms[:MOST_LISTED]]
    rows.append(["(intercept)", *(number(value, 6) for value in intercepts.values())])
    effect = metrics["target"] if metrics["task"] == "regression" else "the log-odds of the class"
    note = f"What one more unit of each adds to {effect}, the others held still. {_rest(len(terms) - MOST_LISTED)}"
    return Table("Coefficients", ["Term", *weights], rows, note.strip())


def confusion_table(metrics: Metrics) -> Table | None:
    if "confusion" not in metrics or len(metrics["confusion"]["labels"]) > MOST_LISTED:
        return None
    labels = [str(label) for label in metrics["confusion"]["labels"]]
    counts = zip(labels, metrics["confusion"]["matrix"], strict=True)
    rows = [[label, *(f"{count:,}" for count in row)] for label, row in counts]
    return Table(
        "Confusion matrix", ["Actual", *labels], rows, "Each row is an actual class; each column, a predicted one."
    )


def per_class_table(metrics: Metrics) -> Table | None:
    if "per_class" not in metrics:
        return None
    keys = ("precision", "recall", "specificity", "f1")
    rows = [
        [label, *(score_text(key, scores[key]) for key in keys), f"{scores['support']:,}"]
        for label, scores in metrics["per_class"].items()
    ]
    return Table("By class", ["Class", *(SCORES[key].name for key in keys), "Rows"], rows)


def clusters_table(metrics: Metrics) -> Table | None:
    rows = [[str(found["cluster"]), found["label"], f"{found['rows']:,}"] for found in metrics.get("clusters", ())]
    return Table("Clusters", ["Cluster", "What sets it apart", "Rows"], rows, wordy=2) if rows else None


def typical_table(metrics: Metrics) -> Table | None:
    if not (clusters := metrics.get("clusters")):
        return None
    rows = [[name, *(cell(found["typical"][name]) for found in clusters)] for name in clusters[0]["typical"]]
    header = ["Column", *(f"Cluster {found['cluster']}" for found in clusters)]
    return Table("Typical values", header, rows, "The mean of a number, or the commonest value of a category.")


def all_tables(metrics: Metrics) -> dict[str, Table]:
    """Every table that applies, in reading order."""
    tables = {
        "clusters": clusters_table(metrics),
        "typical": typical_table(metrics),
        "scores": scores_table(metrics),
        "confusion": confusion_table(metrics),
        "per_class": per_class_table(metrics),
        "coefficients": coefficients_table(metrics),
        "correlations": correlations_table(metrics),
        "leaderboard": leaderboard_table(metrics),
    }
    return {name: table for name, table in tables.items() if table}


def _rest(count: int) -> str:
    return f"{count:,} more are in metrics.json." if count > 0 else ""
