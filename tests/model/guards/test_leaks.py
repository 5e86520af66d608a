"""Each guard is shown to matter: without it the score is inflated, and with it the score is honest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.tree import DecisionTreeRegressor

import scrapefit
from scrapefit.dataset.dataset import Dataset
from scrapefit.job.model import ModelSettings
from scrapefit.pipeline.train import fit

ALARMS = {"leak", "duplicates", "identifier", "groups"}


def train(frame, target="price", **keys):
    return scrapefit.train(frame, target, **{"algorithm": "tree", **keys})


def headline(result):
    return result.metrics["headline"]["value"]


def flagged(result, *kinds):
    return [found["columns"] for found in result.metrics["findings"] if found["kind"] in kinds]


def r2_with_rows_split_at_random(frame, columns):
    split = ShuffleSplit(1, test_size=0.3, random_state=0)
    return cross_val_score(DecisionTreeRegressor(random_state=0), frame[columns], frame["price"], cv=split).mean()


@pytest.fixture
def noise(random):
    """Nothing here can be predicted."""
    return pd.DataFrame(random.normal(size=(150, 4)).round(3), columns=["a", "b", "c", "price"])


SCRAPED_AGAIN = {
    "exactly": lambda rows, visit: rows,
    "on another page": lambda rows, visit: rows.assign(page=visit, _url=f"https://shop.example/?page={visit}"),
    "with a new row number": lambda rows, visit: rows.assign(no=np.arange(len(rows)) + visit * len(rows) + 1),
    "with a tracking link": lambda rows, visit: rows.assign(
        link=[f"https://a.example/{i}?v={visit}" for i in rows.index]
    ),
    "with a new price": lambda rows, visit: rows.assign(price=rows["price"] + visit / 100),
    "changed, under one link": lambda rows, visit: (rows + visit / 1e4).assign(link=[f"/item/{i}" for i in rows.index]),
    "changed, on its own page": lambda rows, visit: (rows + visit / 1e4).assign(
        _url=[f"https://a.example/{i}" for i in rows.index], _fetched_at=pd.Timestamp(2024, 1, 1 + visit)
    ),
}


@pytest.mark.parametrize("again", SCRAPED_AGAIN.values(), ids=SCRAPED_AGAIN)
def test_a_record_scraped_again_stays_on_one_side(noise, again):
    frame = pd.concat([again(noise, visit) for visit in range(3)], ignore_index=True)
    result = train(frame)
    assert r2_with_rows_split_at_random(frame, ["a", "b", "c"]) > 0.5
    assert not set(result.model.train % len(noise)) & set(result.model.test % len(noise))
    assert headline(result) < 0 and result.metrics["scores"]["validation"]["r2"] < 0
    assert flagged(result, "duplicates")


def test_the_blend_is_not_fooled_by_duplicates_either(noise):
    scores = scrapefit.train(pd.concat([noise, noise]), "price").metrics["scores"]
    assert scores["test"]["r2"] < 0.1 and scores["validation"]["r2"] < 0.1


def test_a_test_frame_never_shares_a_record_with_training(noise):
    result = train(noise, test=noise.head(40))
    assert result.metrics["rows"] == {"train": 110, "test": 40}
    assert headline(result) < 0


def test_children_of_one_parent_stay_together(noise, random):
    children = noise.head(60).loc[np.repeat(range(60), 6)]
    children = (children + random.normal(0, 0.02, children.shape)).assign(_parent=[f"p{i}" for i in children.index])
    assert headline(train(children.drop(columns="_parent"))) > 0.7
    result = train(children)
    assert headline(result) < 0 and result.metrics["scores"]["validation"]["r2"] < 0
    assert flagged(result, "groups") == [["_parent"]]


def test_a_parent_page_per_class_is_not_held_out_whole():
    iris = load_iris(as_frame=True).frame
    frame = pd.concat([iris, iris.add(10)]).assign(_parent=lambda rows: "list/" + rows["target"].astype(str))
    result = train(frame, "target", task="classification")
    assert headline(result) > 0.85
    assert "too few" in result.metrics["findings"][0]["message"]


def in_sorted_tables(flats, size):
    tables = flats.assign(table=np.arange(len(flats)) // size).sort_values(["table", "price"], ascending=[True, False])
    return (tables.groupby("table").cumcount() + 1).sort_index(), tables.index


SINGLE_LEAKS = {
    "copy": lambda flats: flats["price"],
    "other currency": lambda flats: (flats["price"] * 0.92).round(2),
    "thousands": lambda flats: (flats["price"] / 1000).round(),
    "logarithm": lambda flats: np.log(flats["price"]),
    "copy with gaps": lambda flats: flats["price"].mask(flats.index % 20 == 0),
    "copy with strays": lambda flats: flats["price"].mask(flats.index % 25 == 0, 1),
    "shuffled rank": lambda flats: flats["price"].rank(ascending=False),
    "band": lambda flats: pd.qcut(flats["price"], 12, labels=list("abcdefghijkl")).astype(str),
}


@pytest.mark.parametrize("leak", SINGLE_LEAKS.values(), ids=SINGLE_LEAKS)
def test_a_column_that_gives_the_target_away_is_left_out(flats, leak):
    frame = flats.assign(extra=leak(flats))
    guarded, unguarded = train(frame), train(frame, features=["area", "age", "district", "extra"])
    assert headline(unguarded) > 0.8
    assert headline(guarded) == headline(train(flats)) < 0.6
    assert flagged(guarded, "leak") == flagged(unguarded, "leak") == [["extra"]]


@pytest.mark.parametrize(("name", "size"), [("Rank", 240), ("순위", 40), ("column_1", 40)])
def test_a_rank_in_tables_sorted_by_the_target_is_left_out(flats, name, size):
    ranks, order = in_sorted_tables(flats, size)
    frame = flats.assign(**{name: ranks}).loc[order]
    guarded = train(frame)
    assert headline(train(frame, features=[name, "area"])) > 0.8 > 0.6 > headline(guarded)
    assert flagged(guarded, "leak") == [[name]]


QUOTED = {
    "$1,234.50": lambda price: f"${price:,.2f}",
    "1.234,50 €": lambda price: f"{price:,.2f} €".translate(str.maketrans(",.", ".,")),
    "1 234,50 €": lambda price: f"{price:,.2f} €".translate(str.maketrans(",.", " ,")),
    "CHF 1'234.50": lambda price: f"CHF {price:,.2f}".replace(",", "'"),
    "12만 3,456원": lambda price: f"{price // 10_000:.0f}만 {price % 10_000:,.0f}원",
}


@pytest.mark.parametrize("written", QUOTED.values(), ids=QUOTED)
def test_a_title_that_quotes_the_target_is_left_out(flats, random, written):
    titles = [f"Bright flat, yours for {written(price)} today" for price in flats["price"]]
    result = train(flats.assign(title=titles, other=random.permutation(titles).tolist()))
    assert flagged(result, "leak") == [["title"]]


IDENTIFIERS = {
    "n": lambda count: np.arange(count),
    "listingId": lambda count: np.sort(np.random.default_rng(0).choice(10**7, count, replace=False)),
    "매물번호": lambda count: np.arange(count) * 37 + 90_000,
    "code": lambda count: [f"AB-{number:05}" for number in range(count)],
    "link": lambda count: [f"https://shop.example/item/{number:05}" for number in range(count)],
}


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_an_identifier_is_left_out(flats, random, name):
    """The site lists dearer flats later, by and large, so an identifier knows a price that no new row's would."""
    frame = flats.iloc[np.argsort(flats["price"] * random.lognormal(0, 0.04, len(flats)))]
    frame = frame.assign(**{name: IDENTIFIERS[name](len(frame))})
    guarded = train(frame, algorithm="knn")
    assert guarded.metrics["features"] == ["area", "age", "district"]
    assert flagged(guarded, "identifier", "leak") == [[name]]
    if frame[name].dtype.kind == "i":
        assert headline(train(frame, features=[name], algorithm="knn")) > 0.9 > 0.7 > headline(guarded)


PAIR_LEAKS = {
    "price per m²": lambda flats: (flats["price"] / flats["area"]).round(),
    "ppm": lambda flats: (flats["price"] / flats["area"]).round(2),
    "평당가": lambda flats: (flats["price"] / flats["area"] * 3.3058 / 100).round(),
    "m2_per_million": lambda flats: (flats["area"] / flats["price"] * 1e6).round(1),
}


@pytest.mark.parametrize("name", PAIR_LEAKS)
def test_a_ratio_beside_its_other_half_is_left_out(flats, name):
    frame = flats.assign(**{name: PAIR_LEAKS[name](flats)})
    guarded = train(frame, algorithm="svm")
    assert headline(train(frame, features=["area", name], algorithm="svm")) > 0.9 > 0.75 > headline(guarded)
    assert guarded.metrics["features"] == ["area", "age", "district"]
    assert flagged(guarded, "leak") == [[name, "area"]]


TRIPLES = {
    "product": lambda price, a, b: (price / (a * b)).round(2),
    "sum": lambda price, a, b: price - 1000 * a - b,
    "per head": lambda price, a, b: (price / (a + b)).round(1),
    "with a fee": lambda price, a, b: ((price - b) / a).round(2),
    "after a discount": lambda price, a, b: (price / a / (1 - b / 100)).round(2),
}


@pytest.mark.parametrize("others", [0, 30])
@pytest.mark.parametrize("kind", TRIPLES)
def test_three_columns_that_give_the_target_are_a_leak(flats, random, kind, others):
    a, b = random.integers(2, 9, len(flats)), random.integers(5, 60, len(flats))
    b = b * 1000 if kind in ("sum", "with a fee") else b
    frame = flats.join(pd.DataFrame(random.normal(size=(len(flats), others))).add_prefix("noise "))
    frame = frame.assign(a=a * 1000 if kind == "sum" else a, b=b, made=TRIPLES[kind](flats["price"], a, b))
    assert flagged(train(frame), "leak") == [["made", "a", "b"]]


SUBTLE_QUOTES = {
    "rounded": lambda flat: f"Only ${flat.price / 1e6:.2f}M, ask now",
    "in thousands": lambda flat: f"Ask us about {flat.price / 1000} or so",
    "in a third of the rows": lambda flat: f"Nice flat at {flat.price:,.0f} €" if flat.Index % 3 == 0 else "Nice flat",
    "in another currency": lambda flat: f"Nice flat, about £{flat.price * 0.8537:,.0f} today",
    "per square metre": lambda flat: f"Nice flat, {flat.price / flat.area:,.0f} €/m² only".replace(",", "."),
}


@pytest.mark.parametrize("title", SUBTLE_QUOTES.values(), ids=SUBTLE_QUOTES)
def test_a_title_that_quotes_the_target_less_plainly_is_left_out(flats, title):
    result = train(flats.assign(title=[title(flat) for flat in flats.itertuples()]))
    assert result.metrics["features"] == ["area", "age", "district"]


def test_a_title_that_quotes_an_honest_estimate_is_kept(flats, random):
    guesses = (flats["price"] * random.lognormal(0, 0.1, len(flats))).round(-3)
    assert not flagged(train(flats.assign(title=[f"Valued at ${guess:,.0f} last year" for guess in guesses])), "leak")


def test_fitting_the_pipeline_again_brings_back_neither_the_target_nor_a_leak(noise):
    result = train(noise.assign(cents=noise["price"] * 100, tags=[["a"], ["a", "b"]] * 75), algorithm="linear")
    assert cross_val_score(result.pipeline, result.data, result.data["price"], error_score="raise").mean() < 0.1


def test_sums_and_discounts_are_leaks_too(flats, random):
    costs, percent = random.integers(50_000, 400_000, len(flats)), random.integers(5, 60, len(flats))
    assert flagged(train(flats.assign(cost=costs, profit=flats["price"] - costs)), "leak") == [["profit", "cost"]]
    listed = flats.assign(listed=(flats["price"] / (1 - percent / 100)).round(), discount=percent)
    assert flagged(train(listed), "leak") == [["discount", "listed"]]


def test_a_column_derived_from_the_target_is_left_out_however_it_is_disguised(flats):
    dataset = Dataset.from_frame(flats.assign(odd=flats["price"] / (flats["age"] + 200) + flats["area"]))
    settings = ModelSettings(target="price", algorithm="linear")
    derived = replace(dataset, schema=replace(dataset.schema, derived={"odd": "price / (age + 200) + area"}))
    assert headline(fit(dataset, settings)) > 0.95 > 0.75 > headline(fit(derived, settings))
    assert flagged(fit(derived, settings), "leak") == [["odd"]]


CLASS_LEAKS = {
    "renamed": lambda sold, random: sold.map({True: "gone", False: "available"}),
    "coded": lambda sold, random: sold.astype(int),
    "filled only if sold": lambda sold, random: pd.Series(random.normal(size=len(sold))).where(sold),
    "threshold": lambda sold, random: random.random(len(sold)) + sold,
    "quoted": lambda sold, random: [f"flat {random.integers(999)} (sold: {'yes' if s else 'no'})" for s in sold],
}


@pytest.mark.parametrize("leak", CLASS_LEAKS.values(), ids=CLASS_LEAKS)
def test_a_column_that_gives_the_class_away_is_left_out(sales, random, leak):
    frame = sales.assign(extra=leak(sales["sold"] == "yes", random))
    guarded = train(frame, "sold")
    assert headline(train(frame, "sold", features=["extra"])) > 0.95 > 0.8 > headline(guarded)
    assert flagged(guarded, "leak") == [["extra"]]


def test_the_two_scores_give_the_winner_away(random):
    games = pd.DataFrame({"home": random.poisson(3, 400), "away": random.poisson(3, 400), "crowd": random.random(400)})
    games["winner"] = np.sign(games["home"] - games["away"]).map({1: "home", 0: "draw", -1: "away"})
    guarded = train(games, "winner")
    assert headline(train(games, "winner", features=["home", "away"])) > 0.9 > 0.6 > headline(guarded)
    assert guarded.metrics["features"] == ["crowd"]


def test_the_only_feature_is_kept_even_if_it_counts_the_rows():
    result = train(pd.DataFrame({"x": range(1, 11), "y": [1, 0, 5, 4, 6, 8, 4, 8, 9, 12]}), "y")
    assert result.metrics["features"] == ["x"] and not flagged(result, *ALARMS)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_diabetes])
def test_classic_data_raises_no_alarm(load):
    frame = load(as_frame=True).frame
    result = train(frame, "target")
    assert not flagged(result, *ALARMS) and len(result.metrics["features"]) == frame.shape[1] - 1


def test_strong_honest_features_raise_no_alarm(random):
    a, b = random.normal(size=(2, 300))
    years = pd.DataFrame({"year": range(1960, 2020), "rain": a[:60], "price": np.cumsum(random.random(60))})
    coarse = pd.DataFrame(random.integers(0, 3, (500, 4)), columns=["a", "b", "c", "price"])
    frames = [
        pd.DataFrame({"a": a, "b": b, "price": 3 * a - 2 * b + random.normal(0, 0.05, 300)}),
        pd.DataFrame({"a": a, "b": b, "price": a + random.normal(0, 0.05, 300)}),
        pd.DataFrame({"a": a > 0, "b": b, "price": 100 * (a > 0) + random.normal(0, 5, 300)}),
        load_iris(as_frame=True).frame.head(100).rename(columns={"target": "price"}),
        years,
        coarse,
    ]
    assert [flagged(train(frame), *ALARMS) for frame in frames] == [[]] * len(frames)


@pytest.mark.parametrize("algorithm", ["auto", "linear"])
def test_nothing_is_fitted_or_chosen_on_test_rows(make_flats, algorithm):
    rows, test = make_flats(80), make_flats(40, seed=2)
    spoilt = test.assign(price=test["area"] * 7, age=np.nan, district="west")
    results = [train(rows, test=frame, algorithm=algorithm) for frame in (test, spoilt)]
    pd.testing.assert_series_equal(*(result.predict(test) for result in results))
    pd.testing.assert_frame_equal(*(result.predict_interval(test) for result in results))


def test_a_scoreline_gives_the_winner_away(random):
    home, away = random.integers(4, size=(2, 300))
    winner = np.select([home > away, home < away], ["home", "away"], "draw")
    games = pd.DataFrame({"crowd": random.normal(size=300), "winner": winner})
    games["score"] = [f"{one}–{other}" for one, other in zip(home, away, strict=True)]
    games["record"] = random.permutation(games["score"].tolist())
    guarded = train(games, "winner")
    assert flagged(guarded, "leak") == [["score"]]
    assert headline(guarded) < 0.6
    assert headline(train(games, "winner", features=["score"])) > 0.95
