"""A model's report: one file, with no script, that needs no network."""

from typing import Any

from scrapefit.model.model import Model
from scrapefit.report.charts.bars import bars, percent
from scrapefit.report.charts.features import feature_plots
from scrapefit.report.charts.fit import fit_plots
from scrapefit.report.charts.timeline import timeline_plot
from scrapefit.report.data.changes import Changes, history
from scrapefit.report.data.profile import profile
from scrapefit.report.form.form import Form
from scrapefit.report.model_view import ModelView
from scrapefit.report.rendering import render
from scrapefit.report.rows.bargains import surprises
from scrapefit.report.rows.misses import misses_table
from scrapefit.report.scores import sentences
from scrapefit.report.scores.tables import all_tables, scored_rows

MOST_BARS = 12


def summary_html(model: Model) -> str:
    """The verdict, findings and tables, as a notebook shows them."""
    return render("summary.html", **_summary(ModelView(model)))


class Report:
    """Does the work that only a report needs, once, however often the page is then shown."""

    def __init__(self, model: Model, changes: Changes | None = None) -> None:
        """`changes` is the history of a tracked dataset."""
        view = self.view = ModelView(model)
        target = model.target
        correlations = sorted(model.metrics["correlations"].items(), key=lambda item: -abs(item[1]))
        roles = {target.name: "target"} if target else {}
        roles |= dict.fromkeys([*view.importance, *model.features], "feature")
        self._context = _summary(view) | {
            "title": f"Predicting {target.name}" if target else "Clusters",
            "surprises": surprises(view),
            "history": history(view, changes),
            "scored_rows": scored_rows(view),
            "fit_plots": [plot for plot in [timeline_plot(view), *fit_plots(view)] if plot],
            "misses": misses_table(view, target) if target else None,
            "importances": bars(list(view.importance.items())[:MOST_BARS], percent),
            "correlations": bars(correlations[:MOST_BARS], "{:+z.2f}".format),
            "feature_plots": feature_plots(view),
            "profile": profile(view, roles),
        }

    def html(self, form: Form | None = None) -> str:
        return render("report.html", **self._context, form=form)


def _summary(view: ModelView) -> dict[str, Any]:
    return {
        "metrics": view.metrics,
        "verdict": sentences.verdict(view),
        "headline": sentences.headline(view),
        "setup": sentences.setup(view),
        "tables": all_tables(view),
    }
