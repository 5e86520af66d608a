"""The metrics as tables."""

from functools import partial

import numpy as np

from scrapefit.report.data.figures import NONE
from scrapefit.report.model_view import ModelView
from scrapefit.report.scores.clusters import clusters_table, typical_table
from scrapefit.report.scores.meanings import SCORES, number, score_text
from scrapefit.report.table import Table

PARTS = {
    "test": "Test",
    "baseline": "Baseline",
    "last_value": "Last value",
    "validation": "Validation",
    "train": "Training",
}
MOST_LISTED = 20
MOST_CORRELATIONS, MOST_CONFUSIONS = 10, 12
MOST_CLASSES_ACROSS, TERMS_PER_FEATURE = 4, 4
# In a larger matrix than this, the eye no longer finds the worst cells.
EASY_MATRIX = 8


def all_tables(view: ModelView) -> dict[str, Table]:
    """Every table that applies, in reading order."""
    tables = {
        "clusters": clusters_table(view),
        "typical": typical_table(view),
        "scores": _scores(view),
        "confusion": _confusion(view),
        "confusions": _commonest_confusions(view),
        "per_class": _per_class(view),
        "coefficients": _coefficients(view),
        "correlations": _correlations(view),
        "leaderboard": _leaderboard(view),
    }
    return {name: table for name, table in tables.items() if table}


def scored_rows(view: ModelView) -> str:
    """Which rows the confusions, the scores by class and the charts of fit are of."""
    return "test rows" if view.model.test.size else "training rows"


def _scores(view: ModelView) -> Table:
    metrics, scores = view.metrics, view.metrics["scores"]
    order = PARTS if "test" in scores else ("validation", "baseline", "last_value", "train")
    parts = [part for part in order if part in scores]
    keys = [key for key in SCORES if key in scores["train"]]
    rows = [
        [SCORES[key].name, *(score_text(key, scores[part][key], view.target_writer) for part in parts)] for key in keys
    ]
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


def _leaderboard(view: ModelView) -> Table | None:
    if not (board := view.metrics["leaderboard"]):
        return None
    keys = [key for key in board[0] if key in SCORES]
    header = ["Model", *(SCORES[key].name for key in keys)]
    rows = [[entry["name"], *(score_text(key, entry[key], view.target_writer) for key in keys)] for entry in board]
    if view.metrics["task"] == "clustering":
        return Table("Leaderboard", header, rows, "The number of clusters with the best silhouette was kept.")
    note = "Scored on training rows that each model was not fitted on."
    if any(entry["weight"] for entry in board):
        header.append("Weight")
        for row, entry in zip(rows, board, strict=True):
            row.append(f"{entry['weight']:.0%}" if entry["weight"] else NONE)
        note += " auto is the others, blended by weight."
    return Table("Leaderboard", header, rows, note)


def _correlations(view: ModelView) -> Table | None:
    strongest = sorted(view.metrics["correlations"].items(), key=lambda item: -abs(item[1]))
    rows = [[name, f"{r:z.4f}"] for name, r in strongest[:MOST_CORRELATIONS]]
    note = _part_of(len(rows), len(strongest), "features")
    return Table("Correlations", ["Feature", "Pearson r"], rows, note) if rows else None


def _coefficients(view: ModelView) -> Table | None:
    if "coefficients" not in view.metrics:
        return None
    weights, intercepts = view.metrics["coefficients"], view.metrics["intercept"]
    if not isinstance(intercepts, dict):
        weights, intercepts = {"Coefficient": weights}, {"Coefficient": intercepts}
    if view.model.is_regression:
        write, effect = partial(view.target_writer.significant, digits=6), view.metrics["target"]
    else:
        write, effect = partial(number, digits=6), "the log-odds of the class"
    lines = list(weights)[:MOST_CLASSES_ACROSS]
    terms = list(weights[lines[0]])
    shown = _leading_terms(view, terms) if len(terms) > MOST_LISTED else terms
    rows = [[term, *(write(weights[line][term]) for line in lines)] for term in shown]
    rows.append(["(intercept)", *(write(intercepts[line]) for line in lines)])
    notes = [
        f"What one more unit of each adds to {effect}, the others held still.",
        _part_of(len(shown), len(terms), "terms"),
        _part_of(len(lines), len(weights), "classes"),
    ]
    return Table("Coefficients", ["Term", *lines], rows, " ".join(filter(None, notes)))


def _confusion(view: ModelView) -> Table | None:
    confusion = view.metrics.get("confusion")
    if not confusion or len(confusion["labels"]) > MOST_LISTED:
        return None
    header = labels = [str(label) for label in confusion["labels"]]
    if sum(map(len, labels)) > 40:  # too long to stand side by side
        header = [str(position) for position in range(1, len(labels) + 1)]
        labels = [f"{position}. {label}" for position, label in zip(header, labels, strict=True)]
    rows = [[label, *(f"{count:,}" for count in row)] for label, row in zip(labels, confusion["matrix"], strict=True)]
    note = f"Of the {scored_rows(view)}. Each row is an actual class; each column, a predicted one."
    return Table("Confusion matrix", ["Actual", *header], rows, note)


def _commonest_confusions(view: ModelView) -> Table | None:
    confusion = view.metrics.get("confusion")
    if not confusion or len(confusion["labels"]) <= EASY_MATRIX:
        return None
    labels, matrix = confusion["labels"], np.array(confusion["matrix"])
    mistakes = matrix - np.diag(matrix.diagonal())
    pairs = sorted(np.argwhere(mistakes).tolist(), key=lambda pair: -mistakes[pair[0], pair[1]])
    rows = []
    for actual, predicted in pairs[:MOST_CONFUSIONS]:
        count = mistakes[actual, predicted]
        rows.append([str(labels[actual]), str(labels[predicted]), f"{count:,}", f"{count / matrix[actual].sum():.0%}"])
    note = f"Of the {scored_rows(view)}. The share is of the actual class. metrics.json has the whole matrix."
    header = ["Actual", "Taken for", "Rows", "Share"]
    return Table("Commonest confusions", header, rows, note, wordy=2) if rows else None


def _per_class(view: ModelView) -> Table | None:
    if not (classes := view.metrics.get("per_class")):
        return None
    keys = ("precision", "recall", "specificity", "f1")
    labels = list(classes)
    if len(labels) > MOST_LISTED:
        labels = sorted(labels, key=lambda label: -classes[label]["support"])[:MOST_LISTED]
    rows = []
    for label in labels:
        scores = [score_text(key, classes[label][key], view.target_writer) for key in keys]
        rows.append([label, *scores, f"{classes[label]['support']:,}"])
    note = f"Of the {scored_rows(view)}. {_part_of(len(labels), len(classes), 'classes')}"
    return Table("By class", ["Class", *(SCORES[key].name for key in keys), "Rows"], rows, note.strip())


def _leading_terms(view: ModelView, terms: list[str]) -> list[str]:
    """A few for each feature, in order of importance. A term is a feature's name, alone or with a level or a part."""
    chosen: list[str] = []
    for name in list(view.importance)[:MOST_LISTED]:
        own = [term for term in terms if term == name or term.startswith((f"{name}=", f"{name} (", f"{name} has "))]
        chosen += own[:TERMS_PER_FEATURE]
    return list(dict.fromkeys([*chosen, *terms]))[:MOST_LISTED]


def _part_of(shown: int, total: int, things: str) -> str:
    return f"{shown} of the {total:,} {things} are shown; metrics.json has them all." if shown < total else ""
