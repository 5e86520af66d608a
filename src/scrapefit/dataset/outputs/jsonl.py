"""JSON Lines: one record for each row."""

import json
from pathlib import Path

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.cells import dates_as_text, records


def write_jsonl(dataset: Dataset, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in records(dates_as_text(dataset.frame)):
            file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")
