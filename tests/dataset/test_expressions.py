import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapefit
from scrapefit.dataset.expressions import evaluate
from scrapefit.job.expression import columns_in, parse_expression, with_columns_renamed
from scrapefit.pipeline.inputs.frames import schema_of

ROWS = pd.DataFrame(
    {
        "n": pd.array([4, -9, None], "Int64"),
        "x": [1.26, np.nan, 0],
        "word": ["Red", None, "a.b"],
        "tags": [["new", "sale"], [], None],
        "day": pd.to_datetime(["2024-03-04 10:00", "2023-12-31 00:00", None]),
        "empty": pd.array([None] * 3, "str"),
        "min": [1, 2, 3],
        "in": [5, 6, 7],
    }
)


def values(expression, rows=ROWS):
    return [None if pd.isna(value) else value for value in evaluate(expression, rows)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("n in [4, -1]", [True, False, None]),
        ("n not in (4, -1)", [False, True, True]),
        ("not word in ['Red']", [False, None, True]),
        ("word in []", [False, False, False]),
        ("day in ['2024-03-04']", [True, False, None]),
        ("'sale' in tags", [True, False, None]),
        ("'up' if n > 0 else 'down'", ["up", "down", None]),
        ("1 if n > 5 else 2 if n > 0 else x", [2, None, None]),
        ("n if(word)else 0", [4, 0, None]),
        ("day if word else '2020-01-01'", [pd.Timestamp("2024-03-04 10:00"), pd.Timestamp("2020-01-01"), None]),
        ("abs(n)", [4, 9, None]),
        ("n\xa0if\xa0(word)\u3000else abs\xa0(-1)", [4, 1, None]),
        ("length('a\xa0 b') + n", [8, -5, None]),
        ("round(x)", [1, None, 0]),
        ("round(x, 1)", [1.3, None, 0]),
        ("round(n, -1)", [0, -10, None]),
        ("log(x)", [np.log(1.26), None, None]),
        ("sqrt(n)", [2, None, None]),
        ("min(n, min, 3)", [1, -9, None]),
        ("max (x, 1)", [1.26, None, 1]),
        ("max(day, '2024-01-01')", [pd.Timestamp("2024-03-04 10:00"), pd.Timestamp("2024-01-01"), None]),
        ("coalesce(empty, x, n)", [1.26, -9, 0]),
        ("coalesce(word, 'none')", ["Red", "none", "a.b"]),
        ("contains(word, '.')", [False, None, True]),
        ("contains(lower(word), 'red')", [True, None, False]),
        ("contains(tags, 'ne')", [False, False, None]),
        ("length(word)", [3, None, 3]),
        ("length(tags)", [2, 0, None]),
        ("year(day) * 100 + month(day)", [202403, 202312, None]),
        ("weekday(day)", [0, 6, None]),
        ("year(empty)", [None, None, None]),
        ("day <= '2024-03-04'", [True, True, None]),
        ("day <= '2024-03-04 09:00'", [False, True, None]),
        ("in + 1 if in in [5] else in", [6, 6, 7]),
    ],
)
def test_an_expression_and_its_values(expression, expected):
    assert values(expression) == expected
    assert len(evaluate(expression, ROWS.head(0))) == 0


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("word in 'Red'", r"use contains\(\)"),
        ("lower(n)", "'n' .* is not text"),
        ("year(n)", "is a number, not a date"),
        ("1 if n else word", "'word' .* is not a number"),
        ("round(x, n)", "one whole number"),
        ("sqr(n)", "Did you mean 'sqrt'"),
        ("`abs`(n)", "only these functions"),
        ("min(n)", r"min\(price, offer\)"),
        ("round(x, digits=1)", "write round as in"),
        ("n == [1]", "only after `in`"),
        ("abs(*n)", "cannot"),
    ],
)
def test_a_wrong_expression_says_why(expression, message):
    with pytest.raises(scrapefit.DataError, match=message):
        evaluate(expression, ROWS)


def test_a_zoned_time_goes_by_the_day_that_the_page_showed():
    rows = pd.DataFrame(
        {
            "at": pd.to_datetime(["2024-03-01T00:30+09:00", "2024-02-29T23:30-05:00"], utc=True),
            "_at_local": pd.to_datetime(["2024-03-01T00:30", "2024-02-29T23:30"]),
        }
    )
    assert values("at >= '2024-03-01'", rows) == values("at == '2024-03-01'", rows) == [True, False]
    assert values("month(at)", rows) == [3, 2]
    assert values("at >= '2024-03-01T00:00Z'", rows) == [False, True]


def test_a_function_is_no_column_and_renaming_leaves_it_alone():
    assert columns_in("min(min, `a b`) if c else 'd'") == ["c", "min", "a b"]
    assert with_columns_renamed("min(min, 1e3) + 'min'", {"min": "low"}) == "min(`low`, 1e3) + 'min'"


TOKENS = [*ROWS, "1", "'a'", "`x`", "if", "else", "not", "and", "abs", "coalesce", "year", *"()[],+-<.", "=="]


@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=7).map(" ".join))
def test_any_text_is_worked_out_or_refused(source):
    try:
        parse_expression(source)
        assert len(evaluate(source, ROWS)) == len(ROWS)
    except (ValueError, scrapefit.DataError) as refusal:
        assert str(refusal)


@pytest.mark.parametrize(
    ("where", "areas"),
    [
        ("rooms > 0", [80]),
        ("not rooms > 0", [30]),
        ("30 < `floor area` <= 80 or class == 'y'", [80, 90]),
        ('class != "x"', [30, 90]),
        ("class and name == 'a'", [80, 90]),
        ("day >= '2024-02-01' and day - '2024-01-01' < 100", [30]),
    ],
)
def test_where(crawl, where, areas):
    assert crawl(where=where)["floor area"].tolist() == areas


@pytest.mark.parametrize("code", ["open('x')", "name.upper", "name[0]", "[x for x in name]", "lambda: 1", "a = 1"])
def test_an_expression_never_runs_code(crawl, code):
    with pytest.raises(scrapefit.JobError, match=r"dataset\.where"):
        crawl(where=code)


@pytest.mark.parametrize("types", [{}, {"at": {"type": "date", "format": "%Y-%m-%d %H:%M %z"}}])
def test_a_job_and_new_rows_go_by_the_day_that_the_page_showed(tmp_path, types):
    times = ["2024-03-01 00:30 +09:00", "2024-02-29 23:30 -05:00"]
    (tmp_path / "page.html").write_text("<table><tr><th>at" + "".join(f"<tr><td>{time}" for time in times))
    steps = {"rename": {"at": "posted"}, "derive": {"month": "month(posted)"}, "where": "posted >= '2024-03-01'"}
    job = {"url": str(tmp_path / "page.html"), "table": "table", "types": types, "dataset": steps}
    rows = scrapefit.crawl(job)
    assert rows["posted"].tolist() == [pd.Timestamp(times[0])]
    assert schema_of(rows).apply(pd.DataFrame({"posted": times}))["month"].tolist() == [3, 2]
