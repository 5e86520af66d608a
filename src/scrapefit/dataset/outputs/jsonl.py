"""JSON Lines: one record for each row."""

import json
from pathlib import Path

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.cells import frames_with_text_dates, records


def write_jsonl(dataset: BatchedDataset, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for frame in frames_with_text_dates(dataset):
            for record in records(frame):
                file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")
