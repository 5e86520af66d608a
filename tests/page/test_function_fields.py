import datetime
import pickle
import threading

import pytest

import scrapefit
from scrapefit.job.loading.load import load_job

CARDS = "<li><a href=/a>A</a><img><img><b>$5</b></li><li><a href=/b>B</a><b>$7</b></li>"


def test_an_element_selects_inside_itself(engine):
    first, second = scrapefit.select(CARDS, "li", engine=engine)
    assert [len(first.select("img")), len(second.select("img"))] == [2, 0]
    assert [found.text for selector in ("> b", "//a", "+ li a") for found in first.select(selector)] == ["$5", "A", "B"]


def test_a_function_gives_each_row_its_value():
    fields = {
        "pictures": lambda row: len(row.select("img")),
        "price": lambda row: row.select("b")[0],
        "share": lambda row: 1.125,
        "day": lambda row: datetime.date(2024, 2, 3),
        "code": {"function": lambda row: row.select("b")[0].text, "regex": r"\d", "type": "text"},
    }
    frame = scrapefit.read_rows(CARDS, "li", fields, locale="de")
    assert frame.iloc[0].tolist() == [2, 5, 1.125, datetime.datetime(2024, 2, 3), "5"]


def test_where_the_rows_are_json_a_function_takes_the_item():
    frame = scrapefit.read_rows(b'[{"a": 2}, {"a": 3}]', "$", {"twice": lambda item: 2 * item["a"]})
    assert frame["twice"].tolist() == [4, 6]


def shop(site, **fields):
    site.pages.update({"/": CARDS, "/a": "<p>1<p>2", "/b": "<p>1"})
    listing = {"url": site.url, "rows": "li", "fields": {"link": lambda row: row.select("a::attr(href)")[0]}}
    return listing | {"follow": {"url": "{link}", "fields": fields}, "http": {"rate": "unlimited"}}


def test_functions_work_in_workers_and_an_edited_one_reads_the_archive(site, tmp_path):
    job = shop(site, n=lambda page: len(page.select("p")))
    assert scrapefit.crawl(job, tmp_path, workers=2)["n"].tolist() == [2, 1]
    job = shop(site, n=lambda page: 10 * len(page.select("p")))
    assert scrapefit.crawl(job, tmp_path, offline=True)["n"].tolist() == [20, 10]


@pytest.mark.parametrize("workers", [1, 2])
def test_an_exception_names_its_field(site, workers):
    with pytest.raises(scrapefit.JobError, match=r"fields\.second: .* row 1.*IndexError"):
        scrapefit.crawl(shop(site, second=lambda page: page.select("p")[1]), workers=workers)


def test_the_fingerprint_follows_the_code():
    def job():
        return load_job({"url": "a.html", "fields": {"n": lambda row: 1}})

    other = load_job({"url": "a.html", "fields": {"n": lambda row: 2}})
    assert job().fingerprint() == pickle.loads(pickle.dumps(job())).fingerprint() != other.fingerprint()


def test_a_function_that_cannot_travel_is_named():
    lock = threading.Lock()
    with pytest.raises(scrapefit.JobError, match=r"fields\.n: .*one worker"):
        pickle.dumps(load_job({"url": "a.html", "fields": {"n": lambda row: lock.locked()}}))


def test_a_job_file_never_runs_code(tmp_path):
    (path := tmp_path / "job.yaml").write_text("url: a.html\nfields:\n  n: {function: 'lambda row: 1'}\n")
    with pytest.raises(scrapefit.JobError, match="dict job"):
        load_job(path)
