import pydantic
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import scrapefit
from scrapefit.job.loading.load import load_job
from scrapefit.job.ranges import each_value

URL = "url: https://example.org/\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "job.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_job(tmp_path / "job.yaml")

    return load


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("table: #prices", 2, "Quote it: table: '#prices'"),
        ("table: div #prices", 2, "Quote it: table: 'div #prices'"),
        ("rows: li\nfields:\n  a: b #c", 4, "Quote it: a: 'b #c'"),
        ("rows: [data-id]", 2, "Quote it: rows: '[data-id]'"),
        ("follow:\n  url: {link}", 3, "Quote it: url: '{link}'"),
        ("follow:\n  url: {link}/more", 3, "Quote it: url: '{link}/more'"),
        ("fields:\n  a: > p", 3, "Quote it: a: '> p'"),
        ("rows: *", 2, "Quote it: rows: '*'"),
        ("rows: [data-x] a", 2, "Quote it: rows: '[data-x] a'"),
        ("table: a\ntable: b", 3, "already set on line 2"),
        ("tabel: a", 2, "Did you mean 'table'"),
        ("http:\n  retries: 1\n  rat: 2", 4, "Did you mean 'rate'"),
        ("http:\n\trate: 2", 3, "tabs"),
        ("http:\n  rate: fast", 3, "valid number"),
        ("rows: li\nfields:\n  a: b\n  c: 'p:frist-child'", 5, "not a valid selector"),
        ("fields:\n  a: {css: b, type: numbr}", 3, "Did you mean 'number'"),
        ("fields:\n  a: {css: b, regex: '('}", 3, "regular expression"),
        ("rows: $.items[", 2, "JSONPath"),
        ("rows: $.items\nfields:\n  a: h2", 4, "the rows are JSON"),
        ("table: a\nrows: b", 3, "beside `table`"),
        ("each:\n  year: 1..3", 3, "nothing uses it"),
        ("fields: {link: a}\nfollow:\n  url: '{lnk}'", 4, "Did you mean 'link'"),
        ("types:\n  a: {format: '%H:%m %m'}", 3, "no date format"),
        ("encoding: klingon", 2, "unknown encoding"),
        ("locale: xx", 2, "unknown locale"),
        ("table: !!python/object/apply:os.getcwd []", 2, "tag"),
        ("dataset:\n  formats:\n    - csv\n    - excel", 5, "xlsx"),
    ],
)
def test_a_bad_job_gets_its_line_cause_and_fix(load, text, line, message):
    with pytest.raises(scrapefit.JobError) as raised:
        load(URL + text)
    assert f"job.yaml:{line}:" in str(raised.value)
    assert message in str(raised.value)


def test_scalars_are_read_as_meant(load):
    job = load("""url: https://example.org/{a}
each: {a: [no, on, 010, 12:30, 1.10, null]}
table: div#prices  # a comment
json: {code: 010, country: no, n: 3, rate: 1e-3, flag: true, text: "3"}
http: {robots: no, rate: 1e-3, max_size: 2 MB, timeout: 5s}  #terse
model: {target: 2020, positive: yes, algorithm: forest, params: {max_depth: None, bootstrap: no, ccp_alpha: 1e-3}}
""")
    assert job.each["a"].values == ("no", "on", "010", "12:30", "1.10", "null")
    assert job.table.css == "div#prices"
    assert job.json_body == {"code": "010", "country": "no", "n": 3, "rate": 0.001, "flag": True, "text": "3"}
    assert (job.http.robots, job.http.rate, job.http.max_size, job.http.timeout) == (False, 0.001, 2_000_000, 5)
    assert (job.model.target, job.model.positive) == ("2020", "yes")
    assert job.model.params == {"max_depth": None, "bootstrap": False, "ccp_alpha": 0.001}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_job_as_windows_saves_it(load, encoding):
    assert load(f"{URL}table: table.가격표\n".replace("\n", "\r\n").encode(encoding)).table.css == "table.가격표"


@pytest.mark.parametrize(
    "text",
    [
        "json: " + "[" * 5000,
        "json: &a [*a]",
        "json:\n  a0: &a0 [x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
        "# " + "x" * 1_000_000,
    ],
    ids=["deep", "cycle", "aliases", "long"],
)
def test_a_job_past_the_limits_is_refused(load, text):
    with pytest.raises(scrapefit.JobError, match="limit"):
        load(URL + text)


def test_ranges():
    assert list(each_value(["008..010", "3..1", "x"])) == ["008", "009", "010", "3", "2", "1", "x"]


def test_a_job_is_immutable(load):
    with pytest.raises(pydantic.ValidationError):
        load(URL).rows = "li"


KEYS = st.sampled_from("url each rows fields table follow next http types render login form json model css a".split())  # noqa: SIM905
values = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(["li", "$.a", "{a}", "1..", "text", "", "true"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(KEYS, values, max_size=3))
def test_any_yaml_is_a_job_or_a_job_error(load, keys):
    try:
        assert load(yaml.safe_dump({"url": "https://example.org/", **keys})).addresses
    except scrapefit.JobError as error:
        assert "job.yaml:" in str(error)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("```yaml\nurl: a.html\n```\n", "Remove the ``` lines"), ("url:\xa0a.html\nrows: li\n", "no-break")],
)
def test_what_comes_with_a_job_copied_from_a_web_page_is_named(tmp_path, text, cause):
    (tmp_path / "job.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(scrapefit.JobError, match=cause):
        load_job(tmp_path / "job.yaml")
