import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.model.features.encoding import Encoder


def read(cells, new):
    """The numbers that an encoder fitted on `cells` finds written in the cell `new`, by name."""
    encoder = Encoder().fit(pd.DataFrame({"c": cells}, dtype="str"))
    numbers = encoder.transform(pd.DataFrame({"c": [new]}, dtype="str")).numbers[0]
    named = zip(encoder.number_names(), numbers.tolist(), strict=True)
    return {name: number for name, number in named if name != "c (length)"}


def test_figures_in_a_title_are_known_by_their_units_in_any_order(random):
    titles = [f"Roadster {random.integers(90, 400)}HP {random.integers(10, 50) / 10}L petrol" for _ in range(60)]
    assert read(titles, "3.8L Coupé, 291 HP") == {"c (HP)": 291, "c (L)": 3.8}
    assert np.isnan(list(read(titles, None).values())).all()


def test_units_that_convert_meet_in_one_feature(random):
    titles = [f"Drive {size}" for size in random.choice(["128GB", "256GB", "512GB", "1TB"], 60)]
    assert read(titles, "Drive 4 TB") == {"c (GB)": 4000}


def test_figures_with_one_unit_are_told_apart_by_the_next_word(random):
    titles = [f"{2 ** random.integers(1, 5)} GB RAM, {2 ** random.integers(5, 9)} GB Storage" for _ in range(60)]
    assert read(titles, "6 GB RAM, 64 GB Storage")["c (GB Storage)"] == 64


def test_figures_follow_the_columns_decimal_mark(random):
    titles = [f"Wohnung mit {random.integers(20, 90)},5 m² im Zentrum" for _ in range(60)]
    assert read(titles, "Halle mit 1.250 m² im Hafen") == {"c (m²)": 1250}


def test_ranges_and_clock_times(random):
    sizes = random.choice(["1 to 50 people", "51 to 200 people", "201 to 500 people", "Unknown"], 60)
    assert read(sizes, "10 to 30 people") == {"c (middle)": 20, "c (width)": 20}
    assert read(sizes, "900+ people") == {"c (middle)": 900, "c (width)": 0}
    times = [f"{random.integers(24):02}:{random.integers(60):02}" for _ in range(60)]
    assert read(times, "6:30 PM") == {"c (hour)": 18.5}


def test_free_text_has_a_length_and_a_category_has_none():
    rows = pd.DataFrame({"title": ["ab" * count for count in range(1, 61)], "town": ["Ulm", "Bonn"] * 30})
    encoder = Encoder().fit(rows)
    assert encoder.number_names() == ["title (length)"]
    assert encoder.transform(rows.head(2)).numbers.tolist() == [[2], [4]]


def test_words_give_no_numbers():
    assert read([f"the {word} house" for word in "abcdefghijklmnopqrstuvwxyz"] + ["no. 5"], "no. 7") == {}


@pytest.mark.parametrize("form", [list, " | ".join, str], ids=["list", "text", "printed list"])
def test_each_tag_has_a_coefficient(random, form):
    tags, has = np.array(["pool", "pool table", "no pool", "wifi", "spa", "bar", "gym"]), random.random((300, 7)) < 0.4
    price = 100 + has @ [30, 5, -10, 0, 0, 0, 0] + random.normal(0, 1, 300)
    rows = pd.DataFrame({"offers": [form(random.permutation(tags[row]).tolist()) for row in has], "price": price})
    found = scrapefit.train(rows, "price", algorithm="linear").metrics["coefficients"]
    assert [found[f"offers has {tag}"] for tag in tags[:3]] == pytest.approx([30, 5, -10], abs=0.5)


def test_thousands_and_sentences_are_no_tags(random):
    areas = [f"{random.integers(1, 3)},{random.integers(2, 9)}00 sq ft" for _ in range(200)]
    prose = [f"Built in phase {at}, sold in lot {at}" for at in range(200)]
    assert Encoder().fit(pd.DataFrame({"area": areas, "prose": prose})).tags_ == {}


@pytest.mark.parametrize(
    ("name", "has_trend", "is_code"), [("PLZ", True, True), ("branch", False, True), ("engine", True, False)]
)
def test_a_code_is_known_by_its_name_or_by_its_lack_of_a_trend(random, name, has_trend, is_code):
    values, level = np.sort(random.integers(1000, 9999, 12)), random.integers(0, 12, 240)
    y = (values if has_trend else random.permutation(values))[level] + random.normal(0, 500, 240)
    encoder = Encoder(overlap=False).fit(pd.DataFrame({name: values[level]}), y)
    assert (list(encoder.levels_), encoder.numbers_) == (([name], []) if is_code else ([], [name]))


def test_a_ratio_is_made_only_where_it_tells_more_than_its_parts(random):
    installs = random.lognormal(10, 3, 500)
    rows = pd.DataFrame({"installs": installs, "reviews": installs * random.uniform(0.01, 0.1, 500)})
    rows["size"] = random.uniform(1, 99, 500)
    noise = random.normal(0, 0.02, 500)
    names = Encoder().fit(rows, rows["reviews"] / installs + noise).number_names()
    assert names[3:] == ["reviews / installs"]
    assert Encoder().fit(rows, noise).ratios_ == Encoder().fit(rows, rows["size"] / 999 + noise).ratios_ == []


def test_near_misses_count_in_training_and_in_new_rows(random):
    area = random.integers(30, 150, 100)
    rows = pd.DataFrame({"area": [f"{one} m²" for one in area], "rent": 10 * area + random.normal(0, 60, 100)})
    rows.loc[0, "area"] = "80 - 90 m²"
    new = pd.DataFrame({"area": ["40 m²", "30 to 50 m²", "roughly 40 m² in all", "40 kg or so", None]})
    with pytest.warns(scrapefit.DataWarning):
        result = scrapefit.train(rows, "rent", algorithm="linear")
        exact, span, worded, other_unit, blank = result.predict(new)
    assert result.data["area"][0] == 85
    assert exact == pytest.approx(span) == pytest.approx(worded) and other_unit == pytest.approx(blank)


def test_a_model_with_every_kind_of_feature_is_saved_whole(random, tmp_path, monkeypatch):
    size = random.integers(1, 9, 80)
    rows = pd.DataFrame(
        {
            "title": [f"Drive {one}TB by maker {random.integers(99)}" for one in size],
            "opens": [f"from {random.integers(6, 12)}:30" for _ in size],
            "staff": random.choice(["1 to 5", "6 to 20"], 80),
            "tags": [", ".join(random.choice(["new", "sale", "rare", "boxed"], 2, replace=False)) for _ in size],
            "price": 50 * size * random.lognormal(0, 0.5, 80),
        }
    )
    result = scrapefit.train(rows, "price")
    assert len({type(reader) for _, reader in result.pipeline["encode"].readers_}) == 5
    result.save(tmp_path)
    monkeypatch.setattr(Encoder, "fit_transform", None)
    pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(rows), result.predict(rows))


@pytest.mark.parametrize(
    "cells",
    [[" " * at for at in range(40)], np.arange(40) * 1e-300, [chr(0x1F600 + at) for at in range(40)], [1.0, 2.0]],
    ids=["spaces", "tiny", "emoji", "two rows"],
)
def test_odd_columns_give_finite_predictions(random, cells):
    rows = pd.DataFrame({"odd": cells})
    assert np.isfinite(scrapefit.Regressor().fit(rows, random.normal(size=len(rows))).predict(rows)).all()
