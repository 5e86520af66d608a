"""A model's rows and predictions, as far as a report may show them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from scrapefit.model.model import Model
from scrapefit.report.data.figures import Writer
from scrapefit.report.data.view import DataView

LEADING_FEATURES = 3


class ModelView(DataView):
    def __init__(self, model: Model) -> None:
        self.model, self.metrics = model, model.metrics
        dropped = [name for name in model.settings.drop if name != model.metrics["target"]]
        super().__init__(model.dataset, model.frame, dropped)

    @cached_property
    def target_writer(self) -> Writer:
        """A close model's answers differ by less than the column's values do, and get more digits."""
        if not self.model.is_regression:
            return Writer()
        writer = self.writer(self.metrics["target"])
        miss = self.metrics["scores"][self.metrics["headline"]["rows"]]["mae"]
        return replace(writer, spread=max(min(writer.spread, 3 * miss), writer.spread / 1000))

    @cached_property
    def importance(self) -> dict[str, float]:
        """Each feature's share of the whole, largest first."""
        harm = self.metrics["importance"]
        total = sum(harm.values()) or 1
        return {name: value / total for name, value in harm.items()}

    def leading_features(self, first: Sequence[str] = ()) -> list[str]:
        """What to say of a row, beside its title."""
        names = dict.fromkeys([*first, *self.importance])
        return [name for name in names if name != self.title_column][:LEADING_FEATURES]

    def outcome(self, value: Any) -> str:
        """A number, a class or a cluster that the model predicted."""
        if self.model.is_regression:
            return self.target_writer.estimate(value)
        return str(self.model.target.labels[value]) if self.model.target else f"Cluster {value}"

    def actual(self, row: int) -> str:
        name = self.metrics["target"]
        value = self.frame[name].iloc[row]
        return self.target_writer.cell(value) if self.model.is_regression else str(value)
