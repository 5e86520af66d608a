import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import scrapefit

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "fixtures/pages"
SHOP = ROOT / "fixtures/selectors/shop.html"


def test_select_shows_text_path_and_line(cli):
    Path("a.html").write_text("<ul id=list>\n<li>one\n<li>two\x1b[2J</ul>")
    assert cli("select", "a.html", "li").stdout.endswith("two\\x1b[2J\n      line 3: #list > li:nth-of-type(2)\n")
    assert cli("select", "a.html", "p").exit_code == 1


@pytest.mark.parametrize(
    ("page", "selector", "reason"),
    [
        ("<p class=card><b>x", "p.card i", "`p.card` matches 1 element"),
        ("<p class=card>x", "p.card[data-id]", "`p.card` matches 1 element, but none with `[data-id]`"),
        ("<p class=prices>x", ".price", "the nearest is `.prices`"),
        ("<p id=price>x", ".price", "did you mean `#price`"),
        ("<table><tr><td>x", "table > tr", "write `table > tbody > tr`"),
        ("<p>x<!-- <b>y</b> -->", "b", "inside an HTML comment"),
        ('<p>x<script id=data>window.A = {"price": 1}</script>', ".price", "json_in: 'script#data'"),
        ("<div id=app></div><script src=a.js></script>", "h1", "--render"),
        ('{"items": [{"a": 1}]}', "$.items.a", "`$.items[*]` gives each"),
    ],
)
def test_a_miss_is_explained(page, selector, reason):
    assert reason in " ".join(scrapefit.try_selector(page, selector).reasons)


def test_the_outlined_copy_has_no_scripts():
    page = "<body onload=f()><script>f()</script><a href=' javascript:f()'>가</a><iframe src=x></iframe><p>나"
    copy = scrapefit.try_selector(page, "p").outlined()
    assert "f()" not in copy and "<iframe" not in copy
    assert [match.text for match in scrapefit.select(copy, "[data-scrapefit-match]")] == ["나"]


def test_select_loads_nothing_heavy():
    code = (
        f"import sys; from scrapefit.cli import main; main(['select', {str(SHOP)!r}, 'h1'], standalone_mode=False);"
        "sys.exit(len({'pandas', 'pydantic', 'requests'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_tables_lists_selector_shape_and_types(cli):
    table = json.loads(cli("tables", PAGES / "cars.html", "--json").stdout)[-1]
    assert (table["selector"], table["rows"], table["columns"]["Price"]) == ("table#specs", 42, "number")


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


def test_the_guide_shows_exactly_the_checked_selectors():
    checks = yaml.load((SHOP.parent / "checks.yaml").read_bytes(), yaml.BaseLoader)["pages"]["shop.html"]
    guide = (ROOT / "docs/selectors.md").read_text(encoding="utf-8")
    shown = re.findall(r"^\| `(.+?)` \| .+? \| (.+?) \|$", guide, re.MULTILINE)
    assert {css: re.findall("`(.+?)`", texts) for css, texts in shown} == {
        check["selector"]: check["texts"] for check in checks
    }


def test_init_joins_a_table_that_is_written_in_pieces(tmp_path):
    rows = ["<td>Name<td>Free", "<td>Dom<td>12", "<td>Markt<td>7<tr><td>Tor<td>30"]
    (tmp_path / "a.html").write_text("".join(f"<table class=lot><tr>{cells}</table>" for cells in rows))
    job = yaml.safe_load(scrapefit.draft_job(tmp_path / "a.html", {"name": "Dom"}))
    assert list(scrapefit.crawl(job)["name"]) == ["Dom", "Markt", "Tor"]
