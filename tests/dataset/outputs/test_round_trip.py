import datetime
import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scrapefit
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.files import WRITERS
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.arrow import TEXT, to_pandas
from scrapefit.pipeline.inputs.data import read_data

TRAPS = ["1.619", "007", "12", "=1+1", "'=x", "'", "-5", "@home", "true", "NA", "Total", " x ", "a\r\nb", "$5", "[a]"]
texts = st.sampled_from([*TRAPS, "_x0041_", "01/02/2024", '"', "#N/A"]) | st.text(min_size=1, max_size=6)
integers = st.integers(-(2**63), 2**63 - 1) | st.integers(-2000, 2000)
numbers = st.floats(allow_nan=False) | st.just(1.619)
times = st.datetimes(datetime.datetime(1000, 1, 1), datetime.datetime(2400, 1, 1))
days = times.map(lambda time: datetime.datetime.combine(time.date(), datetime.time()))
seconds = st.datetimes(datetime.datetime(1900, 1, 1)).map(lambda time: time.replace(microsecond=0))
COLUMN_TYPES = [
    (texts, TEXT),
    (texts, pa.dictionary(pa.int32(), TEXT)),
    (integers, pa.int64()),
    (numbers, pa.float64()),
    (st.booleans(), pa.bool_()),
    *((dates, pa.timestamp("us", zone)) for dates in (times, days, seconds) for zone in (None, "UTC")),
    (st.lists(texts, max_size=3), pa.large_list(TEXT)),
    (st.lists(integers, max_size=3), pa.large_list(pa.int64())),
    (st.lists(numbers, max_size=3), pa.large_list(pa.float64())),
    (st.lists(days, max_size=3), pa.large_list(pa.timestamp("us"))),
]


@st.composite
def frames(draw):
    count = draw(st.integers(1, 4))
    columns = {}
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique_by=str.lower)):
        cells, arrow_type = draw(st.sampled_from(COLUMN_TYPES))
        values = draw(st.lists(st.none() | cells, min_size=count, max_size=count))
        columns[name] = to_pandas(pa.array(values, arrow_type))
    return pd.DataFrame(columns).assign(_url="https://example.com/")


def cells(frame):
    return {name: [None if pd.isna(cell) is True else cell for cell in column] for name, column in scalars(frame)}


def scalars(frame):
    return ((name, column.astype(object).tolist()) for name, column in frame.items())


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=100)
@given(frame=frames())
def test_every_format_reads_back_as_the_same_values(name, frame):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"dataset.{name}")
        WRITERS[name](BatchedDataset.of(Dataset(frame, Schema())), path)
        assert cells(read_data(path).frame) == cells(frame)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("run"), np.random.default_rng(0)
    rows = "".join(
        f"<tr><td>1,{rng.integers(100, 999)} €<td>{'@+'[n % 2]}x<td>0{n % 3}<td>{n % 28 + 1}.02.2024<td>{n % 37}"
        for n in range(60)
    )
    page = f'<html lang="de"><table><tr><th>Diesel<th>Ort<th>Zone<th>Tag<th>Kunden{rows}</table>'
    (folder / "page.html").write_text(page, encoding="utf-8")
    job = {
        "url": str(folder / "page.html"),
        "table": "table",
        "dataset": {"formats": list(WRITERS)},
        "model": {"target": "Kunden", "algorithm": "linear"},
    }
    return folder / "out", scrapefit.run(job, folder / "out")


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_predicts_the_same(run, cli, name):
    folder, result = run
    predicted = pd.read_json(io.StringIO(cli("predict", folder, folder / f"dataset.{name}", "--json").stdout))
    assert predicted["predicted"].tolist() == pytest.approx(result.predict(result.data).tolist())


@pytest.mark.parametrize("name", WRITERS)
def test_a_job_reads_every_format_back(run, name):
    folder, result = run
    assert cells(scrapefit.crawl({"url": str(folder / f"dataset.{name}")})) == cells(result.data)


@pytest.mark.parametrize("name", ["parquet", "xlsx", "sqlite"])
def test_the_formats_with_room_for_it_keep_the_unit(run, name):
    assert read_data(run[0] / f"dataset.{name}").schema.types["Diesel"].shown_unit == "€"


def test_a_workbook_whose_header_was_edited_is_read_like_any_other(run, tmp_path):
    with zipfile.ZipFile(run[0] / "dataset.xlsx") as old, zipfile.ZipFile(tmp_path / "edited.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Diesel", b"Benzin") if "sheet1" in name else old.read(name))
    assert read_data(tmp_path / "edited.xlsx").frame["Benzin"].tolist() == run[1].data["Diesel"].tolist()


def test_the_csv_keeps_its_decimals_after_pandas_has_saved_it_again(run, cli):
    folder, result = run
    pd.read_csv(folder / "dataset.csv").to_csv("again.csv", index=False)
    assert read_data("again.csv", typed=False).frame["Diesel"].tolist() == result.data["Diesel"].tolist()


def test_another_programs_csv_in_the_same_style_is_still_typed():
    frame = read_data('\ufeff"price","n"\n"$1,200",1.619\n"$7",2.5\n'.encode()).frame
    assert frame.to_dict("list") == {"price": [1200, 7], "n": [1.619, 2.5]}


@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_the_files_of_the_first_release_read_as_their_parquet(name):
    folder = Path(__file__).parents[2] / "released/run"
    assert cells(read_data(folder / f"dataset.{name}").frame) == cells(read_data(folder / "dataset.parquet").frame)
