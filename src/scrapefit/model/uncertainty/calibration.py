"""What validation showed of a model's errors. It is saved with the model."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from scrapefit.model.uncertainty.horizon import Horizon
from scrapefit.model.uncertainty.margins import Margins


@dataclass(frozen=True)
class Calibration:
    trial_rows: list[int]
    """A sample of the validated rows, as positions among the training rows, on which to try out a gap."""
    trial_errors: list[float] = field(default_factory=list)
    margins: Margins | None = None
    horizon: Horizon | None = None
    never_negative: bool = False

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        margins = Margins.from_dict(stored["margins"]) if stored["margins"] else None
        horizon = Horizon(**stored["horizon"]) if stored["horizon"] else None
        return replace(cls(**stored), margins=margins, horizon=horizon)
