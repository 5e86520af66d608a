import json
from pathlib import Path

import pytest
import yaml

import scrapefit

ROOT = Path(__file__).parents[3]
PAGES = ROOT / "fixtures/pages"
SHOP = ROOT / "fixtures/selectors/shop.html"


@pytest.mark.parametrize(
    ("page", "example", "rows", "first"),
    [
        ("cars.html", "$25,450", 42, 25450),
        ("flats/list-1.html", "16억 8,300", 16, 1683000000),
        ("books.html", "8.5", 4, 12.99),
        ("league/2022.html", "9647", 20, 9647),
    ],
)
def test_init_prints_a_job_that_runs_from_another_folder(cli, page, example, rows, first):
    Path("job.yaml").write_bytes(cli("init", PAGES / page, "--example", f"wanted={example}").stdout_bytes)
    data = scrapefit.crawl("job.yaml")
    assert (len(data), data["wanted"][0]) == (rows, first)


def test_init_prefers_meaning_and_follows_a_numbered_pager(site):
    def listing(asked):
        at = int(asked.query.get("p", 1))
        card = '<div class="css-1x2y3z item"><h2 class=sc-a1b>N{0}</h2><i class=p-2 itemprop=price>{0}0원</i></div>'
        pager = "".join(f"<strong>{n}</strong>" if n == at else f"<a href=?p={n}>{n}</a>" for n in (1, 2, 3))
        return "".join(card.format(3 * at + n) for n in range(3)) + f"<div class=paging>{pager}</div>"

    site.pages["/"] = listing
    job = yaml.safe_load(scrapefit.draft_job(f"{site.url}/"))
    assert (job["rows"], job["fields"]) == ("div.item", {"title": "h2", "price": "[itemprop=price]"})
    assert len(scrapefit.crawl(job | {"http": {"rate": "unlimited"}})) == 9


def test_init_reads_json(site):
    site.pages["/"] = json.dumps({"results": [{"id": 1, "가격": {"amount": 5}}, {"id": 2, "가격": {"amount": 7}}]})
    job = yaml.safe_load(scrapefit.draft_job(f"{site.url}/", {"price": 7}))
    assert list(scrapefit.crawl(job)["price"]) == [5, 7]


def test_init_says_when_the_example_is_absent(cli):
    assert "Nothing on the page holds 'Zebra'" in cli("init", SHOP, "--example", "a=Zebra").stderr


def test_render_runs_the_scripts(cli, site, chromium):
    site.pages["/"] = "<body><script>document.body.innerHTML = '<table><tr><th>A<th>B<tr><td>1<td>2'</script>"
    assert "render: true" in cli("init", site.url, "--render").stdout


def test_init_joins_a_table_that_is_written_in_pieces(tmp_path):
    rows = ["<td>Name<td>Free", "<td>Dom<td>12", "<td>Markt<td>7<tr><td>Tor<td>30"]
    (tmp_path / "a.html").write_text("".join(f"<table class=lot><tr>{cells}</table>" for cells in rows))
    job = yaml.safe_load(scrapefit.draft_job(tmp_path / "a.html", {"name": "Dom"}))
    assert list(scrapefit.crawl(job)["name"]) == ["Dom", "Markt", "Tor"]


def test_init_keeps_only_what_holds_on_all_the_pages(cli, saved):
    def listing(section, badge):
        cards = "".join(
            f"<li class='{section} item'><a href=/{section}/{n}>Lamp {n}</a><b>£{n}</b>{badge.format(n)}"
            for n in range(4)
        )
        return saved(f"<ul>{cards}</ul>")

    pages = [listing("desk", "<i class=badge>New in 202{}</i>"), listing("floor", "")]
    job = yaml.safe_load(cli("init", *pages).stdout)
    assert job["rows"] == "li.item" and "badge" not in job["fields"]
    assert len(scrapefit.crawl(job)) == 8


def test_a_second_page_shows_which_place_holds_the_example(saved):
    pages = [saved(f"<p class=ad>Oslo</p><div><p>{city}</p></div>") for city in ("Bern", "Oslo", "Rome")]
    job = yaml.safe_load(scrapefit.draft_job(pages[1:], {"city": "Oslo"}))
    assert list(scrapefit.crawl(job | {"url": str(pages[0])})["city"]) == ["Bern"]


def test_pages_with_nothing_in_common_are_refused(saved):
    pages = [saved("<h2 class=name>Arc</h2>"), saved("")]
    with pytest.raises(scrapefit.PageError, match="holds on all the pages"):
        scrapefit.draft_job(pages, {"name": "Arc"})
