import json

import pandas as pd
import pytest

import scrapefit


@pytest.fixture
def result(cli, random):
    beds, baths = random.integers(1, 6, (2, 60))
    summaries = [f"{bed} bd, {bath} ba" for bed, bath in zip(beds, baths, strict=True)]
    pd.DataFrame({"summary": summaries, "rent": 90 * beds + 40 * baths + random.normal(0, 30, 60)}).to_csv(
        "flats.csv", index=False
    )
    types = {"summary": {"regex": r"(?P<beds>\d+) bd, (?P<baths>\d+) ba"}}
    return scrapefit.run(
        {"url": "flats.csv", "types": types, "model": {"target": "rent", "algorithm": "linear"}}, "out"
    )


def test_a_text_whose_groups_are_the_features_stands_for_them(result, cli):
    expected = result.predict(pd.DataFrame({"beds": [3], "baths": [2]})).item()
    assert result.predict(pd.DataFrame({"summary": ["3 bd, 2 ba"]})).item() == expected
    [answer] = json.loads(cli("predict", "out", "--set", "summary=3 bd, 2 ba", "--json").stdout)
    assert answer["predicted"] == pytest.approx(expected)
