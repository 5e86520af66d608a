"""Jobs with several page blocks, from the job file to the fixtures."""

import io
import json
import threading
from pathlib import Path

import pandas as pd
import pytest
import yaml
from loopback import Answer, follow_job, in_turn, items, links

import scrapefit
from scrapefit.crawler.options import CrawlOptions
from scrapefit.job.loading.load import load_job
from scrapefit.pipeline.crawl.run_crawl import crawling

CONFIGS = Path(__file__).parents[3] / "configs"
FAST = {"rate": "unlimited", "retries": 0}


def listing(url, **keys):
    return {"url": url, "rows": "li", "fields": {"town": "::text"}, **keys}


def csv(text):
    return Answer(text, headers={"Content-Type": "text/csv"})


@pytest.fixture
def sites(new_site):
    north, south = new_site(), new_site()
    north.pages = {"/1": items("Ash") + '<a href="/2">next</a>', "/2": items("Elm")}
    south.pages = {"/": items("oak", "ash"), "/towns.csv": csv("Name,size\nAsh,1\nElm,2\nOak,3\n")}
    return north, south


@pytest.fixture
def job(sites):
    north, south = sites
    return {
        "sources": {"north": listing(f"{north.url}/1", next="a"), "south": listing(f"{south.url}/")},
        "join": [{"url": f"{south.url}/towns.csv", "on": {"town": "Name"}}],
        "http": FAST,
    }


def saved(job):
    Path("job.yaml").write_text(yaml.safe_dump(job, sort_keys=False))
    return "job.yaml"


@pytest.mark.parametrize("workers", [None, 2])
def test_online_and_offline(job, sites, tmp_path, workers):
    frame = scrapefit.crawl(job, tmp_path, workers=workers)
    assert frame[["source", "size"]].to_numpy().tolist() == [["north", 1], ["north", 2], ["south", 3], ["south", 1]]
    asked = [len(site.log) for site in sites]
    pd.testing.assert_frame_equal(scrapefit.crawl(job, tmp_path, offline=True), frame)
    assert [len(site.log) for site in sites] == asked


def test_a_resumed_run_fetches_only_what_was_lost(job, sites, tmp_path):
    north, south = sites
    south.pages["/"] = in_turn(Answer(status=500), south.pages["/"])
    with pytest.raises(scrapefit.CrawlError, match=r"sources\.south: 1 of 1 pages failed"):
        scrapefit.crawl(job, tmp_path)
    assert len(scrapefit.crawl(job, tmp_path)) == 4
    assert (north.targets(), sorted(south.targets())) == (["/1", "/2"], ["/", "/", "/towns.csv"])
    scrapefit.crawl(job, tmp_path)
    assert len(north.targets()) == 4


def test_hosts_are_crawled_side_by_side(job, sites):
    both_asked = threading.Barrier(2, timeout=20)

    def page(asked):
        both_asked.wait()
        return items("Ash")

    sites[0].pages["/1"] = sites[1].pages["/"] = page
    del job["join"]
    assert len(scrapefit.crawl(job)) == 2


def test_blocks_on_one_host_share_its_rate(site):
    site.pages["*"] = items("Ash")
    sources = {name: listing(f"{site.url}/{name}") for name in "abc"}
    scrapefit.crawl({"sources": sources, "http": {"rate": 4, "robots": False}})
    assert site.log[-1].time - site.log[0].time > 0.3


def test_headers_cookies_and_archived_pages_stay_with_their_source(site, tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "very-secret-key")
    site.pages["/"] = lambda asked: Answer(items(asked.headers.get("X-Key", "none")), headers={"Set-Cookie": "a=1"})
    sources = {"member": listing(site.url, headers={"X-Key": "${KEY}"}), "guest": listing(site.url)}
    for offline in (False, True):
        frame = scrapefit.crawl({"sources": sources, "http": FAST}, tmp_path, offline=offline)
        assert frame["town"].tolist() == ["${KEY}", "none"]
    assert not any("Cookie" in asked.headers for asked in site.log)
    assert not any(b"very-secret-key" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_an_unset_secret_stops_every_block(job, sites):
    job["join"][0]["headers"] = {"X-Key": "${NOT_SET}"}
    with pytest.raises(scrapefit.JobError, match="NOT_SET"):
        scrapefit.crawl(job)
    assert not any(site.log for site in sites)


def test_an_error_in_one_block_stops_the_others(job, sites):
    north, south = sites
    north.pages = {"*": lambda asked: items(asked.path) + f'<a href="/{int(asked.path[1:]) + 1}">next</a>'}
    south.pages["/login"] = Answer(status=403)
    job["sources"]["south"]["login"] = {"url": "/login", "form": {"user": "me"}}
    with pytest.raises(scrapefit.Error, match=r"^sources\.south: "):
        scrapefit.crawl(job)


def test_the_summary_and_a_join_that_mostly_fails(job, sites, cli):
    sites[1].pages["/towns.csv"] = csv("Name,size\nAsch,1\nElm,2\n")
    result = cli("crawl", saved(job))
    assert result.exit_code == 1
    assert "join: 1 of 3 keys matched (33%), in 1 of 4 rows" in result.output
    assert "'Ash' (2 rows; nearest: 'Asch')" in result.output
    [account] = json.loads(Path("out/job/crawl.json").read_text())["joins"]
    assert account["unmatched"][0] == {"key": "Ash", "rows": 2, "nearest": "Asch"}
    assert not Path("out/job/dataset.parquet").exists()
    assert cli("crawl", "job.yaml", "--limit", 1).exit_code == 0
    assert pd.read_parquet("out/job/dataset.preview.parquet")["source"].tolist() == ["north", "south", "south"]


def test_each_source_keeps_its_own_way_of_writing_through_a_history(site, tmp_path):
    site.pages = {"/uk": in_turn(items("25/03/2024"), items("04/05/2024"))}
    site.pages["/us"] = in_turn(items("03/25/2024"), items("04/05/2024"))
    job = {"sources": {name: listing(f"{site.url}/{name}") for name in ("uk", "us")}, "dataset": {"append": True}}
    scrapefit.crawl(job | {"http": FAST}, tmp_path)
    assert scrapefit.crawl(job | {"http": FAST}, tmp_path)["town"].dt.month.tolist() == [3, 3, 5, 4]


def test_tracking_sees_a_change_in_a_joined_column(job, sites, tmp_path):
    job["dataset"] = {"track": ["source", "town"]}
    scrapefit.crawl(job, tmp_path)
    sites[1].pages["/towns.csv"] = csv("Name,size\nAsh,1\nElm,20\nOak,3\n")
    assert scrapefit.crawl(job, tmp_path)["_status"].tolist() == ["same", "changed", "same", "same"]


def test_a_source_follows_only_its_changed_rows(site, tmp_path):
    site.pages = {"/a": links("/1"), "/b": links("/2"), "*": lambda asked: f"<h1>Page {asked.path}</h1>"}
    following = follow_job(fields={"title": "h1"}, refresh="changed")
    sources = {name: {"url": f"{site.url}/{name}", "rows": "li", **following} for name in "ab"}
    for _ in range(2):
        frame = scrapefit.crawl({"sources": sources, "dataset": {"track": "link"}, "http": FAST}, tmp_path)
    assert frame["title"].tolist() == ["Page /1", "Page /2"]
    assert sorted(site.targets()) == ["/1", "/2", "/a", "/a", "/b", "/b"]


def test_sources_download_into_one_folder(sites, tmp_path):
    sources = {}
    for name, site in zip("ab", sites, strict=True):
        site.pages = {"/": links("/plan.pdf"), "/plan.pdf": Answer(name, headers={"Content-Type": "application/pdf"})}
        sources[name] = listing(site.url, fields={"plan": {"css": "a::attr(href)", "download": True}})
    frame = scrapefit.crawl({"sources": sources, "http": FAST}, tmp_path)
    assert [(tmp_path / path).read_text() for path in frame["_plan_file"]] == ["a", "b"]


def test_an_interrupted_run_is_resumed(job, sites, tmp_path):
    north, is_interrupted = sites[0], threading.Event()

    def interrupt(finished, known):
        if "/2" in north.targets():
            is_interrupted.set()
            raise KeyboardInterrupt

    north.pages["/2"] = lambda asked: items("Elm") if is_interrupted.wait(20) else None
    with pytest.raises(KeyboardInterrupt), crawling(load_job(job), tmp_path, CrawlOptions(progress=interrupt)):
        pass
    assert len(scrapefit.crawl(job, tmp_path)) == 4
    assert north.targets().count("/1") == 1


def test_fixtures_cover_every_block(job, sites, cli):
    sites[1].pages["/sizes"] = "".join(f'<p><b class="name">{name}</b><i>big</i></p>' for name in ("Ash", "Elm", "Oak"))
    job["join"].append({"url": f"{sites[1].url}/sizes", "rows": "p", "fields": {"town": ".name"}, "on": "town"})
    pages = json.loads(cli("snapshot", saved(job), "--json").stdout)["pages"]
    assert {page.rpartition("/")[0] for page in pages} == {"sources/north", "sources/south", "join/1", "join/2"}
    assert cli("test", "job.yaml").exit_code == cli("test", "job.yaml", "--live").exit_code == 0

    sites[1].pages["/sizes"] = sites[1].pages["/sizes"].replace('"name"', '"title"')
    output = cli("test", "job.yaml", "--live").output
    assert "join.2.fields.town: try" in output
    assert "-    town: .name" in output
    job["sources"]["north"]["fields"]["town"] = "b"
    assert "sources/north/1.html: town" in cli("test", saved(job)).output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url: a\nsources: {n: {url: b}}", ":1: url: .*move it into"),
        ("sources: {n: {url: b}}\nheaders: {A: b}", ":2: headers: .*move it into"),
        ("sources:\n  n: {table: t}", "sources.n.url: give either"),
        ("sources:\n  n:\n    url: /{page}", ":3: sources.n.url: nothing gives {page}"),
        ("url: a\njoin:\n- {url: b, on: c}\n- {url: '/{x}', on: c}", ":4: join.url: nothing gives {x}"),
        ("sources: {n: {url: a, follow: {url: b, refresh: changed}}}", "sources.n.follow.refresh: .*`dataset.track`"),
        ("url: a\nrefresh: changed\ndataset: {track: id}", ":2: refresh: only a `follow`"),
        ("url: a\njoin: {url: b}", "join.on: this key is needed"),
        ("url: a\njoin: {url: b, on: []}", "join.on: write a column"),
        ("url: a\njoin: {url: b, on: c, where: 'a ='}", "join.where: "),
    ],
)
def test_refusals(text, message, tmp_path):
    (tmp_path / "job.yaml").write_text(text)
    with pytest.raises(scrapefit.JobError, match=message):
        load_job(tmp_path / "job.yaml")


def test_every_block_reads_yaml_as_the_top_one_does(tmp_path):
    text = "sources: {n: {url: a, json: {page: 1}}}\njoin: [{url: b, on: c, json: {page: 1}}]"
    (tmp_path / "job.yaml").write_text(text)
    for job in (load_job(tmp_path / "job.yaml"), load_job(yaml.safe_load(text))):
        assert [block.json_body for block in job.blocks] == [{"page": 1}] * 2


@pytest.mark.parametrize(("name", "rows"), [("districts", 60), ("recycling", 120)])
def test_the_examples_from_pages_to_predictions(cli, name, rows):
    scores = json.loads(cli("run", CONFIGS / f"{name}.yaml", "--json").stdout)["scores"]
    assert scores["test"]["r2"] > max(0.7, scores["baseline"]["r2"])
    assert Path(f"out/{name}/report.html").exists()
    predicted = pd.read_csv(io.StringIO(cli("predict", f"out/{name}", CONFIGS / f"{name}.yaml").stdout))
    assert len(predicted) == rows


def test_predictions_know_each_sources_names_and_units(cli):
    job = yaml.safe_load((CONFIGS / "districts.yaml").read_text(encoding="utf-8").replace("..", str(CONFIGS.parent)))
    job["model"]["algorithm"] = "linear"
    job["join"]["on"] = job["join"].pop(True)
    result = scrapefit.run(job, "model")
    Path("new.csv").write_text("Fläche,Zimmer,Einkommen\n70 m²,3,44100\n", encoding="utf-8")
    by_file = json.loads(cli("predict", "model", "new.csv", "--json").stdout)[0]["predicted"]
    by_values = cli("predict", "model", *("--set", "area=70", "--set", "rooms=3", "--set", "income=44100"), "--json")
    assert by_file == json.loads(by_values.stdout)[0]["predicted"]

    del job["sources"]["anzeiger"]  # so the job's areas are now in square feet
    by_job = [row["predicted"] for row in json.loads(cli("predict", "model", saved(job), "--json").stdout)]
    assert by_job == pytest.approx(list(result.predict(result.data.query("source == 'expats'"))))
