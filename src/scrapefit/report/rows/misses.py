"""The scored rows, worst first."""

from collections.abc import Callable

import numpy as np

from scrapefit.model.target import Target
from scrapefit.report.charts.bars import percent
from scrapefit.report.model_view import ModelView
from scrapefit.report.table import Table, Title

MOST_ROWS = 100


def misses_table(view: ModelView, target: Target) -> Table:
    model, predicted = view.model, view.model.shown_predictions
    truth = target.values(model.rows(model.shown))
    write: Callable[[float], str]
    if target.labels:
        amounts, heading, write = predicted.share_of(truth), "Chance given to actual", percent
        # Every mistake comes before every right answer.
        worst = np.lexsort((amounts, truth == predicted.values))[:MOST_ROWS]
    else:
        amounts, heading, write = truth - predicted.values, "Actual − predicted", view.target_writer.difference
        worst = np.argsort(-np.abs(amounts), kind="stable")[:MOST_ROWS]
    features = view.leading_features()
    rows: list[list[str | Title]] = []
    for at in worst:
        row = model.shown[at]
        facts = [view.cell(name, row) for name in features]
        rows.append([view.title(row), view.actual(row), view.outcome(predicted.values[at]), write(amounts[at]), *facts])
    if len(worst) < len(truth):
        title = f"The {len(worst)} worst of {len(truth):,} rows"
    else:
        title = f"All {len(truth)} rows, worst first"
    header = [view.title_column or "Row", "Actual", "Predicted", heading, *features]
    return Table(title, header, rows, "predictions.csv has every scored row, with all its columns.")
