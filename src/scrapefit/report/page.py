"""The HTML report: one file, with no script, that needs no network."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scrapefit.model.column_kinds import kind_of
from scrapefit.model.model import Model
from scrapefit.report import charts, sentences
from scrapefit.report.plot import Plot
from scrapefit.report.profile import column_profiles, misses_table, sources_table
from scrapefit.report.tables import all_tables
from scrapefit.version import VERSION

MOST_BARS = 12
MOST_TRENDS = 4


@cache
def _templates() -> Environment:
    loader = PackageLoader("scrapefit.report")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals |= {"sentences": sentences, "version": VERSION}
    return templates


def summary_html(metrics: dict[str, Any]) -> str:
    """The verdict, findings and tables, as a notebook shows them."""
    return _templates().get_template("summary.html").render(metrics=metrics, tables=all_tables(metrics))


class Report:
    """Does the work that only a report needs, once, however often the page is then shown."""

    def __init__(self, model: Model) -> None:
        self.model = model
        harm = model.metrics["importance"]
        self.importances = {name: value / (sum(harm.values()) or 1) for name, value in harm.items()}
        self.feature_plots = self._feature_plots()
        metrics, target = model.metrics, model.target
        correlations = sorted(metrics["correlations"].items(), key=lambda item: -abs(item[1]))
        self._context = {
            "metrics": metrics,
            "notes": model.dataset.notes,
            "tables": all_tables(metrics),
            "fit_plots": self._fit_plots(),
            "misses": target and misses_table(model, target, list(self.importances)[:3]),
            "importances": list(self.importances.items())[:MOST_BARS],
            "correlations": correlations[:MOST_BARS],
            "feature_plots": self.feature_plots,
            "row_count": len(model.frame),
            "columns": column_profiles(model),
            "sources": sources_table(model),
        }

    def html(self, form: Any = None) -> str:
        return _templates().get_template("report.html").render(self._context, form=form)

    def _fit_plots(self) -> list[Plot]:
        model, target = self.model, self.model.target
        if not target:
            return []
        if target.labels:
            plots = [charts.roc(model, target)]
        else:
            plots = [charts.actual_against_predicted(model, target), charts.residuals(model, target)]
        return [plot for plot in [*plots, charts.loss_by_epoch(model)] if plot]

    def _feature_plots(self) -> list[Plot]:
        model, correlations = self.model, self.model.metrics["correlations"]
        if model.target and not model.target.labels:
            strongest = sorted(correlations, key=lambda name: -abs(correlations[name]))[:MOST_TRENDS]
            return [charts.trend(model, model.target, name) for name in strongest]
        frame = model.frame
        numbers = [name for name in self.importances if kind_of(frame[name]) == "number"]
        varied = sorted(numbers, key=lambda name: frame[name].head(1000).nunique() < 5)
        return [charts.group_map(model, varied[:2])] if varied else []
