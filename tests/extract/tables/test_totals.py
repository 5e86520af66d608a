import numpy as np
import pandas as pd
import pytest

import scrapefit


def marked(frame):
    read = scrapefit.read_table(frame.to_html(index=False))
    return read["kind"][read["_total"]].tolist() if "_total" in read else []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("columns", [["kind", "size"], ["kind", "size", "noise"]])
def test_total_as_one_kind_of_several_marks_no_row(seed, shuffled, columns):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"kind": ["Total", "Partial", "Annular"] * 40, "size": [1.04, 0.5, 0.9] * 40})
    frame = frame.assign(size=(frame["size"] + rng.normal(size=120) / 20).round(3), noise=rng.normal(size=120).round(2))
    assert marked(frame.sample(frac=1, random_state=seed)[columns] if shuffled else frame[columns]) == []


@pytest.mark.parametrize("summary", [np.sum, np.mean, lambda parts: np.sum(parts) + 500])
@pytest.mark.parametrize("order", [1, -1])
def test_a_total_of_each_group_is_marked(summary, order):
    rng, rows = np.random.default_rng(0), []
    for year in range(2010, 2020):
        parts = rng.integers(900, 3000, 2)
        rows += [
            (year, "Men", f"{parts[0]:,}"),
            (year, "Women", f"{parts[1]:,}"),
            (year, "Total", f"{summary(parts):,}"),
        ]
    assert marked(pd.DataFrame(rows[::order], columns=["year", "kind", "people"])) == ["Total"] * 10
