import pytest

import scrapefit
from scrapefit import patterns


@pytest.mark.parametrize("every", [False, True])
def test_a_pattern_that_backtracks_for_ever_is_stopped(every, monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_PER_TEXT", 0.02)
    field = {"css": "::text", "regex": r"^(\w|\w\w)+$", "all": every}
    with pytest.raises(scrapefit.JobError, match="stopped after"):
        scrapefit.read_rows(f"<p>{'a' * 200}!", "p", {"word": field})


def test_a_malformed_pattern_is_refused_with_its_key():
    with pytest.raises(scrapefit.JobError, match=r"fields\.word\.regex: .* not a valid regular expression"):
        scrapefit.read_rows("<p>a", "p", {"word": {"css": "::text", "regex": "("}})
