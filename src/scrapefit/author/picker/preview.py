"""A block's rows as the crawl will give them: read, typed and shaped by the same calls."""

from typing import Any

import pandas as pd

from scrapefit.author.picker.block import Block
from scrapefit.author.picker.columns import shown_name
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.steps import shape
from scrapefit.dataset.steps.context import Context
from scrapefit.errors import DataError, PageError
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.terminal_text import brief

_SHOWN_ROWS = 100


def preview(block: Block) -> dict[str, Any]:
    """`problem` says why there are no rows, or why they are not yet as the job asks."""
    nothing: dict[str, Any] = {"count": 0, "columns": [], "rows": [], "problem": ""}
    if block.rules.takes_a_data_file:
        return nothing
    try:
        rows = block.reading.rows()
    except PageError as error:
        return nothing | {"problem": str(error)}
    if not rows.count:
        return nothing | {"problem": block.reading.why_empty()}
    problem = ""
    try:
        dataset = Dataset.from_rows(rows, block.rules.type_rules, block.rules.locale)
    except DataError as error:
        dataset, problem = Dataset.from_rows(rows, {EVERY_COLUMN: TypeRule(type="text")}), str(error)
    try:
        frame = _shaped(block, dataset)
    except DataError as error:
        frame, problem = dataset.frame, problem or str(error)
    types = {shown_name(block.file, name): kind for name, kind in dataset.schema.types.items()}
    names = [name for name in frame.columns if not name.startswith("_") or name == "_section"]
    return {
        "count": len(frame),
        "columns": [
            {
                "name": name,
                "type": types[name].kind if name in types else "",
                "unit": types[name].shown_unit if name in types else "",
            }
            for name in names
        ],
        "rows": [list(map(cell_text, row)) for row in frame[names].head(_SHOWN_ROWS).itertuples(index=False)],
        "problem": problem or " ".join(dataset.notes),
    }


def cell_text(cell: Any) -> str | None:
    if pd.api.types.is_list_like(cell):
        return ", ".join(map(str, cell))
    if pd.isna(cell):
        return None
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return format(cell, ".15g") if isinstance(cell, float) else brief(str(cell), 300)


def _shaped(block: Block, dataset: Dataset) -> pd.DataFrame:
    """The dataset's steps need all its columns. One block of several shows only its own, by their final names."""
    job = block.file.job
    if job.follow or job.each:
        return dataset.frame.rename(columns=job.dataset.rename).drop(columns=list(job.dataset.drop), errors="ignore")
    return shape(BatchedDataset.of(dataset), Context(settings=job.dataset)).whole().frame
