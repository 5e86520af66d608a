import pytest

from scrapefit import JobError
from scrapefit.job.job import Job
from scrapefit.job.loading.validate import validated
from scrapefit.job.render import Render


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"render": {"steps": [{"click": "a", "wait_for": "b"}]}}, "a step is one of"),
        ({"render": {"steps": [{"click": "a["}]}}, r"render\.steps.*click"),
        ({"render": {"capture": "("}}, r"render\.capture"),
        ({"render": {"capture": "/api"}, "rows": "li"}, r"render\.capture.*JSONPaths"),
        ({"render": {"capture": "/api"}, "rows": "$.data", "next": "$.next"}, "next.*the button"),
    ],
)
def test_what_cannot_work_is_refused(keys, message):
    with pytest.raises(JobError, match=message):
        validated(Job, {"url": "https://app.example", **keys})


def test_a_selector_of_a_step_may_have_holes():
    render = Render(steps=[{"click": "#{tab}"}, {"click": "li:nth-child({tab})"}])
    assert [step.click for step in render.filled(lambda text: text.format(tab=2)).steps] == ["#2", "li:nth-child(2)"]


def test_the_keys_of_stored_pages_stay_as_format_1_spells_them():
    assert Render(scroll=2).model_dump() == {"wait_for": None, "scroll": 2, "click": None}
