from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.errors import JobError
from scrapefit.job.loading.load import load_job
from scrapefit.job.ranges import each_value, value_count


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ("0..50 by 20", "0 20 40"),
        ("010..004 by 3", "010 007 004"),
        ("2024-02-28..2024-03-01", "2024-02-28 2024-02-29 2024-03-01"),
        ("2024-01-01 .. 2024-01-15 by 7", "2024-01-01 2024-01-08 2024-01-15"),
        ("2024-01..2023-11", "2024-01 2023-12 2023-11"),
        ("2024-12..today", "2024-12 2025-01 2025-02"),
        ("2025-02-02..today", "2025-02-02 2025-02-03"),
        ("a..z", "a..z"),
        ("../2024", "../2024"),
    ],
)
def test_values(entry, values):
    assert list(each_value([entry], today=date(2025, 2, 3))) == values.split()


@given(st.dates(date(1990, 1, 1), date(1993, 1, 1)), st.dates(date(1990, 1, 1), date(1993, 1, 1)), st.integers(1, 40))
def test_days_step_evenly_from_the_first_and_stay_within_the_ends(first, last, step):
    entries = [f"{first}..{last} by {step}"]
    days = list(map(date.fromisoformat, each_value(entries)))
    assert [abs(day - first).days for day in days] == list(range(0, abs(last - first).days + 1, step))
    assert all(min(first, last) <= day <= max(first, last) for day in days)
    assert value_count(entries) == len(days)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"each": {"p": "0..100..20"}}, r"each\.p: '0\.\.100\.\.20' is no range.* by 20"),
        ({"each": {"p": "1..9 step 2"}}, "is no range"),
        ({"each": {"p": "2024-01..2024-03-01"}}, "is no range"),
        ({"each": {"p": "1..9 by 0"}}, "never moves"),
        ({"each": {"p": "2024-13..2025-01"}}, "no such month"),
        ({"each": {"p": "2024-01.."}}, "needs an end"),
        ({"each": {"p": "2020..today"}}, "cannot end at `today`"),
        ({"each": {"p": "1..3"}, "url": "https://a.example/{p:%Y}"}, "needs a day or a month"),
        ({"each": {"p": {"from": "option"}}}, "give the `url` of a page"),
        ({"each": {"p": {"form": "option"}}}, "unknown key"),
        ({"each": {"p": 1}, "submit": {"fill": {"a": "{q}"}}}, r"submit: nothing gives \{q\}"),
        ({"each": {"p": 1}, "submit": {"click": "Go"}, "render": True}, r"render\.steps"),
        ({"each": {"p": 1}, "next": {"url": "/list", "from": "a"}}, r"write \{next\}"),
        ({"each": {"p": 1, "q": 2}, "follow": {"url": "/{q}", "rows": "p"}}, "only `follow` uses it"),
    ],
)
def test_what_cannot_work_is_refused_when_the_job_is_read(keys, said):
    with pytest.raises(JobError, match=said):
        load_job({"url": "https://a.example/{p}", "rows": "li", **keys})
