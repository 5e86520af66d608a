"""Names that have moved to `outputs`."""

from pathlib import Path

import pandas as pd

from scrapefit.atomic import replacing
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs import csv
from scrapefit.dataset.outputs.csv import spreadsheet_safe as spreadsheet_safe
from scrapefit.dataset.schema import Schema


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as draft:
        csv.write_csv(Dataset(frame, Schema()), draft)
