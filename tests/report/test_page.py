"""What the report says, read from its HTML."""

import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.report.page import Report
from scrapefit.report.server import create_app


def report(*arguments, **keys):
    return Report(scrapefit.train(*arguments, **{"algorithm": "linear", **keys}).model).html()


def texts(page, selector):
    return [match.text for match in scrapefit.select(page, selector)]


def links(page, selector="a"):
    return [match.attrs["href"] for match in scrapefit.select(page, selector)]


def euros(text):
    return float(text.removesuffix(" €").replace(".", "").replace(",", ".").replace("−", "-"))


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_bargains_are_those_of_held_out_with_title_and_link(car_prices):
    page, held = Report(car_prices.model).html(), car_prices.held_out
    order = (held["residual"] / (held["high"] - held["low"])).sort_values().index
    assert (order[0], order[-1]) == (7, 11)
    assert texts(page, "#bargains figure:first-child a") == held["title"][order[:8]].tolist()
    assert links(page, "#bargains figure:last-child a") == held["link"][order[::-1][:8]].tolist()
    assert euros(texts(page, "#bargains b")[0]) == held["price"][7]


def test_a_miss_is_actual_less_predicted_everywhere(car_prices):
    page = Report(car_prices.model).html()
    assert texts(page, "#bargains .remark")[0].startswith("−")
    actual, predicted, miss = map(euros, texts(page, "#fit details tbody tr:first-child td")[:3])
    assert miss == pytest.approx(actual - predicted, abs=10)
    assert "↑ actual − predicted" in texts(page, ".axis")


def test_the_most_confident_mistakes_come_first(cars):
    result = scrapefit.train(cars, "fuel", features=["power", "price"], algorithm="linear")
    page, held = Report(result.model).html(), result.held_out
    titles = texts(page, "#bargains a")
    assert titles and set(titles) <= set(held["title"][held["fuel"] != held["predicted"]])
    chances = [int(text.split()[-1].strip(">%")) for text in texts(page, "#bargains .remark")]
    assert chances == sorted(chances, reverse=True)


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", "file:///x", "//host.example/x"])
def test_only_web_addresses_become_links(cars, address):
    rows = cars.assign(link=cars["link"].mask(cars.index == 7, address), title="<b>" + cars["title"])
    page = report(rows, "price", features=["power", "fuel"])
    assert texts(page, "#bargains li > span")[0] == "<b>Wagen Nummer 7"
    assert links(page) and all(link.startswith("https://cars.example/") for link in links(page))


def test_a_link_is_no_picture_and_has_no_password(cars):
    rows = cars.assign(link=cars["link"].str.replace("//", "//ann:quince@"))
    rows.insert(0, "cover", cars["link"] + ".jpg")
    page = report(rows, "price", features=["power", "fuel"])
    assert links(page)[0] == "https://cars.example/ad/7" and "quince" not in page


def test_no_value_of_a_dropped_column_is_shown(cars):
    rows = cars.assign(
        seller=[f"kunde{row}x" for row in cars.index],
        income=[f"{91_000 + row} €" if row else "vertraulich" for row in cars.index],
        _url=[f"https://cars.example/by?seller=Kunde{row}x" for row in cars.index],
    )
    result = scrapefit.train(rows, "price", drop=["title", "link", "seller", "income"], algorithm="linear")
    page = create_app(result.model).test_client().get("/?power=100").text
    assert texts(page, "#similar li") and texts(page, ".dropped b") == ["title", "link", "seller", "income"]
    assert [word for word in ("wagen", "/ad/", "kunde", "vertraulich", "91001", "91149") if word in page.lower()] == []


def test_a_dropped_value_is_not_shown_as_the_slug_of_an_address(cars):
    rows = cars.assign(seller=[f"Jürgen Groß{row}" for row in cars.index])
    rows["link"] = [
        f"https://c.example/{row}/juergen-gross{row}" if row % 2 else f"https://c.example/{row}" for row in rows.index
    ]
    page = report(rows, "price", drop=["seller"])
    assert links(page, "#bargains a") and "juergen" not in page
    assert texts(page, ".dropped b") == ["seller"]


def test_a_dropped_source_of_a_feature_has_a_field_but_no_hint(cars, tmp_path):
    cars.assign(born=1871 + cars.index % 9).to_csv(tmp_path / "cars.csv", index=False)
    model = {"target": "price", "drop": ["born", "title"], "algorithm": "linear"}
    job = {"url": str(tmp_path / "cars.csv"), "dataset": {"derive": {"age": "2000 - born"}}, "model": model}
    page = create_app(scrapefit.run(job).model).test_client().get("/").text
    assert scrapefit.select(page, "input[name=born]") and not any("1871" in text for text in texts(page, "main"))


def test_the_verdict_names_both_misses_as_the_data_writes_them(car_prices):
    [verdict] = texts(Report(car_prices.model).html(), ".verdict")
    own, baseline = verdict.split(" by ")[1].split(" on ")[0], verdict.split("the mean, which misses by ")[1][:-1]
    scores = car_prices.metrics["scores"]
    assert (euros(own), euros(baseline)) == pytest.approx((scores["test"]["mae"], scores["baseline"]["mae"]), rel=0.01)


def test_the_verdict_admits_a_model_that_is_no_use(homes):
    assert "no better than" in repr(scrapefit.train(homes, "층", algorithm="tree"))
    assert "In validation" in scrapefit.train(homes, "가격", algorithm="linear", test=0)._repr_html_()


def test_korean_prices_are_in_myriads_everywhere(folders):
    page = (folders["regression"] / "report.html").read_text(encoding="utf-8")
    for selector in (".verdict", "#scores td", "#leaderboard td", "#fit svg text", "#bargains b", ".target span"):
        assert any("억" in text or "만" in text for text in texts(page, selector)), selector


def test_many_classes_get_their_commonest_confusions(random):
    kind = np.arange(750) % 25
    rows = pd.DataFrame({"kind": [f"k{one}" for one in kind], "size": np.maximum(kind, 1) + random.normal(0, 0.1, 750)})
    page = report(rows, "kind", algorithm="knn")
    assert set(texts(page, "[aria-label='Commonest confusions'] tbody tr:first-child > *")[:2]) == {"k0", "k1"}
    assert "Only the largest 10 of the 25" in page


def test_a_chart_of_a_sample_says_so(random, car_prices):
    rows = pd.DataFrame({"x": random.normal(size=1000)})
    page = report(rows.assign(y=rows["x"] + random.normal(size=1000)), "y")
    assert "random sample: 600 of 700 rows" in page and "random sample" not in Report(car_prices.model).html()


@pytest.fixture
def walk(random):
    price = 100 + random.normal(size=200).cumsum().round(2)
    return pd.DataFrame({"day": pd.date_range("2024-01-01", periods=200), "x": random.normal(size=200), "price": price})


def heights(page):
    lines = scrapefit.select(page, "svg[aria-label$='over time'] polyline")
    return [[float(point.split(",")[1]) for point in line.attrs["points"].split()] for line in lines]


@pytest.mark.parametrize(("test", "count"), [(0.3, 60), (0, 40)])
def test_a_split_by_time_is_drawn_beside_the_last_value(walk, test, count):
    page = report(walk, "price", split_time="day", test=test)
    repeated, actual, predicted = heights(page)
    assert len(predicted) == count and repeated[1:] == actual[:-1]
    assert np.corrcoef(actual, walk["price"].tail(count))[0, 1] < -0.999
    assert "Repeating the last known value does better" in texts(page, ".verdict")[0]


def test_the_time_may_be_text_or_dropped_and_the_target_classes(walk):
    months = walk.assign(day=[f"{2000 + row // 10}/{row % 10 + 1}" for row in walk.index])
    assert "2014/1" in "".join(texts(report(months, "price", split_time="day"), "#fit svg text")).replace("-0", "/")
    dropped = report(walk, "price", split_time="day", drop=["day"])
    assert len(heights(dropped)) == 3 and "2024-" not in dropped
    assert len(heights(report(walk.assign(price=walk["x"] > walk["price"] % 1), "price", split_time="day"))) == 2


def test_clusters_are_described_in_the_datas_units(random):
    heavy = np.arange(90) < 30
    mass = np.where(heavy, 5000, 3000) + random.integers(0, 2, 90) * 100
    rows = pd.DataFrame({"mass": [f"{one:,} g" for one in mass], "island": np.where(heavy, "Biscoe", "Dream")})
    page = report(rows, algorithm="kmeans", params={"n_clusters": 2})
    [described] = [text for text in texts(page, "#clusters td") if "is Biscoe" in text]
    assert "mass is mostly 5,000 g to 5,100 g, against a median of 3," in described
    assert "island is Biscoe in 100% of its rows, against 0% elsewhere" in described


@pytest.mark.parametrize("keys", [{"target": "y"}, {"target": "flag"}, {"algorithm": "kmeans"}], ids=str)
def test_awkward_columns_and_a_perfect_fit_get_a_report_and_an_answer(random, keys):
    rows = pd.DataFrame(
        {
            "x": np.append(random.normal(size=39), 3),
            "huge": np.append(random.normal(size=39) * 1e20, np.inf),
            "tiny": random.normal(size=40) * 1e-12,
            "empty": np.nan,
            "flag": pd.array([True, False, False, None] * 10, "boolean"),
            "count": pd.array([1, 2, None, 4, 9] * 8, "Int64"),
            "seen": pd.Timestamp("2024-03-01", tz="Asia/Seoul") + pd.to_timedelta(random.integers(0, 999, 40), "min"),
            "tags": [["a", "b"], [], ["c"], None, ["a"]] * 8,
        }
    )
    rows["y"] = 2 * rows["x"]
    features = [name for name in rows.columns[:-1] if name != keys.get("target")]
    result = scrapefit.train(rows, **{"algorithm": "linear", "features": features, **keys})
    page = create_app(result.model).test_client().get("/?x=1&tags=a&seen=2024-03-01 05:00%2B09:00").text
    assert texts(page, "#answer strong") and "nan" not in texts(page, "main")[0].split()
