"""Why an answer deserves less trust than the scores suggest, in words."""

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_text
from scrapefit.model.findings import listed
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.uncertainty.gaps import Gap, gaps_by_row

# An interval that is this many times its usual width is wide. Class shares that move by this much are less sure.
WIDE, MOVED = 1.25, 0.05
_IS_WIDE, _IS_LESS_SURE = "wide, because ", "less sure, because "


def reasons(model: Model, rows: pd.DataFrame, predicted: Predictions, width: Array | None, level: float) -> list[str]:
    """For each row, a reason such as "wide, because area is blank", or "". `width` is that of its interval."""
    gaps = model.gap_finder.find(rows[model.features])
    by_row = gaps_by_row(gaps)
    unseen = {gap.column: as_text(rows[gap.column]).to_numpy() for gap in gaps if gap.kind == "unseen"}
    horizon = model.calibration.horizon
    distant = horizon.growth_for(rows) > WIDE if horizon else np.zeros(len(rows), bool)
    if width is None:
        moved = np.zeros(len(rows)) if predicted.softened_by is None else predicted.softened_by
        verdict, suffers = _IS_LESS_SURE, moved > MOVED
    else:
        verdict, suffers = _IS_WIDE, width > WIDE * model.usual_width(predicted.values, level)

    found = [""] * len(rows)
    for row in {*by_row, *np.flatnonzero(distant).tolist()}:
        here = by_row.get(row, [])
        causes = [f"{gap.column} {unseen[gap.column][row]!r} was never seen" for gap in here if gap.kind == "unseen"]
        if suffers[row]:
            causes += _blanks(here)
            if horizon and distant[row]:
                causes.append(f"{horizon.column} is well past the training rows")
        if causes:
            found[row] = verdict + listed(causes) if suffers[row] else listed(causes)
    return found


def has_verdict(reason: str) -> bool:
    """Whether it says that the answer suffers, or only names what was never seen."""
    return reason.startswith((_IS_WIDE, _IS_LESS_SURE))


def _blanks(gaps: list[Gap]) -> list[str]:
    blank = [gap.column for gap in gaps if gap.kind == "blank"]
    return [f"{listed(blank)} {'is' if len(blank) == 1 else 'are'} blank"] if blank else []
