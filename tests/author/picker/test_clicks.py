from pathlib import Path

import pytest

import scrapefit
from scrapefit.author.picker.edits import Action
from scrapefit.pipeline.pick import open_picker


def item(name, price, classes="item"):
    return f"<li class='{classes}'><a href=/{name}1>{name}</a>{price}"


PRICE = "<b class=price>£{}</b>"
LIST = "<ul>" + "".join(item(name, PRICE.format(n + 5)) for n, name in enumerate("ABCD")) + "{}</ul>"
RULES = "rows: li\nfields:\n  name: a\n  price: .price\n"
TABLE = "<table><tr><th>Town<th>Rent<tr><td>Ulm<td>900<tr><td>Jena<td>700<tr><td>Hof<td>500</table>"


def test_the_first_click_finds_the_rows(sit):
    sitting = sit(LIST.format("")).do("click", ".price")
    assert sitting.rows == [["5"], ["6"], ["7"], ["8"]]
    assert sitting.job["rows"] == "li.item"


def test_a_click_on_a_match_selects_its_field_and_another_leaves_its_row_out(sit):
    sitting = sit(LIST.format(item("Loans", PRICE.format(0), "item promo")), RULES).do("click", ".promo a")
    assert (sitting.state["selected"], len(sitting.rows)) == ("name", 5)
    assert sitting.do("click", ".promo a").job["rows"] == "li:not(.promo)"
    assert len(sitting.do("click", ".promo a").rows) == 5


def test_a_row_that_nothing_marks_can_be_left_out(sit):
    sitting = sit(LIST.format(""), RULES).do("click", "li:nth-child(2) a").do("click", "li:nth-child(2) a")
    assert [row[0] for row in sitting.rows] == ["A", "C", "D"]


def test_a_wrong_match_narrows_the_field(sit):
    page = LIST.format(item("E", "<b class='price old'>£99</b><b class=price>£9</b>"))
    assert sit(page, RULES).do("click", ".old").do("click", ".old").rows[-1] == ["E", "9"]


def test_a_missed_match_widens_the_field(sit):
    sitting = sit(LIST.format(item("E", "<i class=sale>£9</i>")), RULES).do("click", ".price").do("click", ".sale")
    assert [row[1] for row in sitting.rows] == ["5", "6", "7", "8", "9"]


def test_a_match_outside_the_rows_brings_in_its_list(sit):
    more = "".join(f"<p class=extra><a href=/{name}1>{name}</a><b class=price>£1</b></p>" for name in "XYZ")
    sitting = sit(LIST.format("") + more, RULES).do("click", ".price").do("click", ".extra .price")
    assert [row[0] for row in sitting.rows] == list("ABCDXYZ")


def test_a_second_match_turns_one_value_into_rows(sit):
    page = "<h1>Lamp</h1><aside><p class=also>Arc</p><p class=also>Bell</p><p class=also>Cone</p></aside>" + "x " * 99
    sitting = sit(page).do("click", ".also")
    assert sitting.rows == [["Arc"]]
    assert sitting.do("click", ".also + .also").rows == [["Arc"], ["Bell"], ["Cone"]]


def test_a_table_s_columns_are_renamed_retyped_and_removed(sit):
    sitting = sit(TABLE, "table: table\n").do("target", column="Rent").do("rename", column="Rent", text="rent")
    sitting.do("retype", column="Rent", text="text").do("remove", column="Town").do("save")
    assert sitting.job["model"] == {"target": "rent"}
    assert scrapefit.crawl("job.yaml").drop(columns="_url").to_dict("list") == {"rent": ["900", "700", "500"]}
    assert sitting.do("click", "td").rows[0] == ["Ulm", "900"]


def test_a_new_name_is_used_wherever_the_old_one_was(sit, shop):
    rules = (
        "rows: .card\nfields: {link: a::attr(href)}\nfollow: {url: '{link}', pairs: dl}\ndataset: {unique: [link]}\n"
    )
    job = sit(f"{shop.url}/", rules).do("rename", column="link", text="page").job
    assert (job["follow"]["url"], job["dataset"]["unique"]) == ("{page}", ["page"])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"name": "selector", "column": "price", "text": "b["}, "not a valid selector"),
        ({"name": "edit-rows", "text": "li:nope"}, "not a valid selector"),
        ({"name": "rename", "column": "price", "text": "name"}, "already"),
        ({"name": "remove", "column": "name"}, "`where` uses 'name'"),
        ({"name": "retype", "column": "price", "text": "money"}, "not allowed"),
        ({"name": "follow", "css": ".price"}, "no link"),
        ({"name": "next", "css": "ul + p"}, "no link"),
        ({"name": "click", "element": 999}, "not on the page"),
    ],
)
def test_a_mistake_gets_a_message_and_loses_nothing(sit, action, message):
    sitting = sit(LIST.format("") + "<p>End", f"{RULES}dataset:\n  where: name != 'Z'\n")
    before = sitting.state["file"]["text"], sitting.rows
    sitting.do(**action)
    assert message in sitting.state["message"] and sitting.state["isProblem"]
    assert (sitting.state["file"]["text"], sitting.rows) == before


def test_a_value_shared_by_an_anchor_is_not_edited(sit):
    sitting = sit(LIST.format(""), "rows: li\nfields:\n  a: &same .price\n  b: *same\n")
    assert "anchor" in sitting.do("selector", column="a", text="a").state["message"]


def test_a_page_that_cannot_be_had_loses_no_picks(sit, shop):
    page = shop.pages.pop("/lamp/Arc")
    sitting = sit(f"{shop.url}/").do("click", ".price").do("follow", "h2 a")
    assert "404" in sitting.state["message"] and len(sitting.rows) == 4
    shop.pages["/lamp/Arc"] = page
    assert sitting.do("open", level=1).do("click", "dd").rows == [["9"]]


def test_follow_stays_within_the_job_s_hosts(sit, site, new_site):
    other = new_site()
    away = other.url.replace("127.0.0.1", "localhost")
    site.pages["/"] = LIST.format("").replace("href=/", f"href={away}/")
    assert "http.hosts" in sit(f"{site.url}/", RULES).do("follow", "a").state["message"]
    assert not other.log


def test_secrets_reach_neither_the_browser_nor_another_site(sit, site, new_site, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "hunter2-hunter2")
    site.pages["/"] = lambda asked: LIST.format(item(asked.headers["X-Key"], ""))
    sitting = sit(f"{site.url}/", f"headers:\n  X-Key: ${{SHOP_KEY}}\n{RULES}")
    assert len(sitting.rows) == 5 and "hunter2" not in str(sitting.state) + sitting.picker.page_copy()
    other = new_site()
    other.pages["/"] = LIST.format("")
    assert open_picker(f"{other.url}/", job=Path("job.yaml")).act(Action(name="show"))["block"]
    assert not any("X-Key" in asked.headers for asked in other.log)


def test_saving_asks_before_it_overwrites(sit):
    sitting = sit(LIST.format(""), RULES).do("remove", column="price")
    Path("job.yaml").write_text("url: edited meanwhile\n")
    assert "has changed" in sitting.do("save").state["message"]
    assert Path("job.yaml").read_text() == "url: edited meanwhile\n"
    assert sitting.do("undo").do("overwrite").state["file"]["isSaved"]
    assert Path("job.yaml").read_text().endswith(RULES)


def test_a_draft_does_not_replace_the_job_that_is_there(sit):
    sit(LIST.format(""), RULES)
    picker = open_picker("page.html")
    assert picker.act(Action(name="show"))["block"]["preview"]["count"] == 4
    assert "is there already" in picker.act(Action(name="save"))["message"]


def test_a_saved_page_keeps_its_own_styles_and_no_other_files(sit, tmp_path):
    (tmp_path / "a.css").write_text("b {}")
    (tmp_path.parent / "outside.css").write_text("i {}")
    links = "".join(f"<link rel=stylesheet href={name}>" for name in ("a.css", "../outside.css", "job.yaml"))
    copy = sit(links + LIST.format(""), RULES).picker.page_copy()
    assert [link.attrs["href"][:5] for link in scrapefit.select(copy, "link")] == ["data:", "../ou", "job.y"]


def test_a_job_that_reads_json_is_previewed_and_edited_by_hand(sit, site):
    site.pages["/"] = '{"items": [{"a": 1, "b": 5}, {"a": 2, "b": 6}]}'
    sitting = sit(f"{site.url}/", "rows: $.items\nfields: {a: $.a}\n")
    assert sitting.do("new-field", text="$.b").rows == [["1", "5"], ["2", "6"]]
    assert "nothing to click" in sitting.do("click", element=0).state["message"]


def test_the_page_shown_is_the_one_that_the_job_s_form_leads_to(sit, site):
    site.pages["/"] = "<form method=post action=/found><input name=q><button>Go</button></form>"
    site.pages["/found"] = lambda asked: LIST.format(item(asked.form["q"], ""))
    assert sit(f"{site.url}/", f"submit: {{fill: {{q: Zed}}}}\n{RULES}").rows[-1] == ["Zed", None]


def test_an_address_with_a_password_is_refused(site):
    with pytest.raises(scrapefit.UsageError, match="would save a password"):
        open_picker(site.url.replace("//", "//me:hunter2@"))
