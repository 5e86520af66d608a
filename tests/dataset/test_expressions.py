import pytest

import scrapefit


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
