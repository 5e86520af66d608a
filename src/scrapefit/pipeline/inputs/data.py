"""A frame, a data file or its URL, as a dataset."""

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.plain_frame import is_table, plain_frame
from scrapefit.errors import DataError, PageError
from scrapefit.extract.files.data_file import MAX_DATA_BYTES, read_data_file
from scrapefit.pipeline.inputs.frames import dataset_of
from scrapefit.pipeline.inputs.pages import Source, describe, load_source


def read_data(source: Source, *, typed: bool = True) -> Dataset:
    """With `typed=False` a file's text stays text, for a stored schema to type."""
    if is_table(source):
        frame = plain_frame(source)
        return dataset_of(frame, keep=() if typed else frame.columns)
    try:
        rows = read_data_file(load_source(source, limit=MAX_DATA_BYTES))
    except PageError as error:
        raise DataError(
            f"Cannot read {describe(source)}: {str(error).removeprefix(f'cannot read {describe(source)}: ')}."
        ) from None
    return Dataset.from_rows(rows) if typed else Dataset.untyped(rows)
