"""`model.parquet`: the rows, each with the part that it played and its out-of-fold prediction."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.model import Model, OutOfFold
from scrapefit.model.predictions import Predictions

OURS = "_scrapefit_"
PART, FOLD, PREDICTED, SHARE = (OURS + name for name in ("part", "fold", "predicted", "share_"))
TRAIN, TEST = 1, 2


class SavedRows(NamedTuple):
    frame: pd.DataFrame
    train: Array
    test: Array
    folds: Array
    out_of_fold: OutOfFold | None


def write_rows(model: Model, path: Path) -> None:
    parts = np.zeros(len(model.frame), np.int8)
    parts[model.train], parts[model.test] = TRAIN, TEST
    ours = pd.DataFrame({PART: parts, FOLD: model.folds})
    if model.out_of_fold:
        rows, predicted = model.out_of_fold
        ours[PREDICTED] = pd.Series(predicted.values, rows, dtype="Float64" if model.is_regression else "Int64")
        ours = ours.join(pd.DataFrame(predicted.shares, rows).add_prefix(SHARE))
    pd.concat([model.frame.reset_index(drop=True), ours], axis=1).to_parquet(path, index=False)


def read_rows(path: Path) -> SavedRows:
    """Format 1 has only the parts."""
    table = pd.read_parquet(path)
    out_of_fold = None
    if PREDICTED in table:
        rows = np.flatnonzero(table[PREDICTED].notna())
        shares = table.loc[rows, table.columns.str.startswith(SHARE)].to_numpy()
        out_of_fold = OutOfFold(rows, Predictions(table[PREDICTED][rows].to_numpy(), shares if shares.size else None))
    return SavedRows(
        frame=table.loc[:, ~table.columns.str.startswith(OURS)],
        train=np.flatnonzero(table[PART] == TRAIN),
        test=np.flatnonzero(table[PART] == TEST),
        folds=table[FOLD].to_numpy() if FOLD in table else np.full(len(table), -1),
        out_of_fold=out_of_fold,
    )
