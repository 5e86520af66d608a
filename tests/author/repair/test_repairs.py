"""Seeded redesigns of three kinds of site. `pytest -s` prints the tally."""

import random
import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest

import scrapefit

FIELDS = ("name", "price", "shipping", "rooms", "floor", "city")
REDESIGNS = 72


@dataclass(frozen=True)
class Design:
    layout: str
    order: tuple = FIELDS
    names: dict = field(default_factory=dict)
    wrapped: bool = False

    def name(self, word):
        return self.names.get(word, word)


def goods(chance, count):
    """Shipping looks like a price, and a floor like a number of rooms."""
    return [
        {
            "name": f"Flat {''.join(chance.choices('aeiklmnorst', k=7))}",
            "price": f"£{chance.randint(5, 99)}.{chance.choice(['00', '50'])}",
            "shipping": f"£{chance.randint(5, 9)}.00",
            "rooms": str(chance.randint(1, 6)),
            "floor": str(chance.randint(1, 9)),
            "city": chance.choice(["서울", "Köln", "Łódź", "York"]),
        }
        for _ in range(count)
    ]


def page(design, rows):
    def cells(row, tag):
        for key in design.order:
            classed = "" if design.layout == "table" else f' class="{design.name(key)}"'
            label = f"<dt>{key.title()}</dt>" * (design.layout == "detail")
            value = f"<span>{row[key]}</span>" if design.wrapped else row[key]
            cell = f"{label}<{tag}{classed}>{value}</{tag}>"
            yield f"<div>{cell}</div>" if design.wrapped and tag != "td" else cell

    card = design.name("card")
    if design.layout == "table":
        body = f'<table class="{card}">' + "".join(f"<tr>{''.join(cells(row, 'td'))}" for row in rows) + "</table>"
    elif design.layout == "detail":
        body = f'<dl class="{card}">{"".join(cells(rows[0], "dd"))}</dl>'
    else:
        cards = [f'<div class="{card}">{"".join(cells(row, "p"))}</div>' for row in rows]
        cards.insert(2, f'<div class="{card} {design.name("ad")}"><p class="{design.name("name")}">Loans!</p></div>')
        body = "".join(f"<section>{each}</section>" if design.wrapped else each for each in cards)
    return f"<!doctype html><nav><a href=/a>Home</a><a href=/b>Help</a></nav><main>{body}</main>"


def job_for(layout):
    fields = {key: f"> .{key}" if layout == "cards" else f"dl > .{key}" for key in FIELDS}
    if layout == "table":
        return {"rows": "table.card tr", "fields": {k: f"td:nth-child({at})" for at, k in enumerate(FIELDS, 1)}}
    return {"fields": fields} | ({"rows": "main > .card:not(.ad)"} if layout == "cards" else {})


def redesigned(design, chance):
    for change in chance.sample(["rename", "wrap", "reorder", "remove"], chance.randint(1, 3)):
        if change == "rename":
            words = chance.sample([*FIELDS, "card", "ad"], chance.randint(3, 8))
            design = replace(
                design, names={w: chance.choice([f"css-{chance.getrandbits(24):x}", f"c-{w}"]) for w in words}
            )
        elif change == "wrap":
            design = replace(design, wrapped=True)
        elif change == "reorder":
            design = replace(design, order=tuple(chance.sample(design.order, len(design.order))))
        else:
            gone = chance.choice(["price", "price", "rooms", "city"])
            design = replace(design, order=tuple(key for key in design.order if key != gone))
    return design


def outcomes(seed, folder):
    chance = random.Random(seed)
    design, rows = Design(("cards", "table", "detail")[seed % 3]), goods(chance, 12)
    if seed % 2:
        rows[0]["shipping"], rows[0]["floor"] = rows[0]["price"], rows[0]["rooms"]
    saved = folder / "page.html"
    saved.write_text(page(design, rows), encoding="utf-8")
    job = {"url": str(saved), "fixtures": str(folder / "fixtures"), **job_for(design.layout)}
    scrapefit.snapshot(job)
    design = redesigned(design, chance)
    later = [*goods(chance, 2), {**rows[0], "price": "£123.00"}, *rows[1:-2]]  # time has passed, too
    rows = rows[:1] if design.layout == "detail" else later
    saved.write_text(page(design, rows), encoding="utf-8")
    proposed = {repair.key[-1]: repair.selector for repair in scrapefit.check_job(job, live=True).repairs}

    def is_right(key, row_css, css):
        found = scrapefit.read_rows(saved, row_css or "html", {key: {"css": css, "required": False}}, types="text")
        return key in design.order and list(found[key]) == [row[key] for row in rows]

    def row_count(css):
        return len(scrapefit.select(saved, css or "html"))

    row_css = proposed.get("rows") or job.get("rows")
    if row_count(job.get("rows")) != len(rows):
        yield "rows", "missed" if not proposed.get("rows") else "right" if row_count(row_css) == len(rows) else "wrong"
    for key, old in job["fields"].items():
        if proposed.get(key):
            yield key, "right" if is_right(key, row_css, proposed[key]) else "wrong"
        elif key not in design.order:
            yield key, "gone"
        elif row_count(row_css) != len(rows) or not is_right(key, row_css, old):
            yield key, "missed"


def test_redesigns_are_mostly_repaired_and_never_wrongly(tmp_path_factory):
    found = [(seed, *each) for seed in range(REDESIGNS) for each in outcomes(seed, tmp_path_factory.mktemp("site"))]
    tally = Counter(outcome for *_, outcome in found)
    print(dict(tally), [each for each in found if each[2] in ("missed", "wrong")])
    assert tally["wrong"] == 0
    assert tally["right"] >= 0.9 * (tally["right"] + tally["missed"]) > REDESIGNS


@pytest.fixture
def live(cli, site, tmp_path):
    def run(rules, before, after):
        (tmp_path / "job.yaml").write_text(f"url: {site.url}/\nhttp: {{rate: unlimited}}\n{rules}", encoding="utf-8")
        site.pages["/"] = before
        assert cli("snapshot", "job.yaml").exit_code == 0
        site.pages["/"] = after
        return cli("test", "job.yaml", "--live")

    return run


def test_the_repair_is_a_diff_that_applies_and_is_not_applied(live, cli, tmp_path):
    rows = goods(random.Random(1), 6)
    rules = "rows: .card:not(.ad)\nfields:\n  name: .name\n  price: {css: .price, type: number}  # keep me\n"
    result = live(rules, page(Design("cards"), rows), page(Design("cards", names={"price": "cost"}), rows))
    assert result.exit_code == 1
    assert "+  price: {css: .cost, type: number}  # keep me" in result.stdout
    assert (tmp_path / "job.yaml").read_text().endswith(rules)
    subprocess.run(["git", "apply", "-p0"], input=result.stdout.encode(), check=True)
    assert cli("snapshot", "job.yaml").exit_code == cli("test", "job.yaml", "--live").exit_code == 0


def test_a_removed_price_is_not_replaced_by_an_equal_shipping_cost(live):
    before = "<h1>Lamp</h1><b class=price>£5.00</b><b class=shipping>£5.00</b>"
    result = live("fields: {name: h1, price: .price}", before, "<h1>Lamp</h1><b class=delivery>£5.00</b>")
    assert "fields.price: nothing is proposed: its value is gone" in result.stdout
    assert "+++" not in result.stdout


def test_new_values_are_no_failure(live):
    before, after = (page(Design("cards"), goods(random.Random(seed), 8)) for seed in (1, 2))
    assert live("rows: .card:not(.ad)\nfields: {name: .name, price: .price}", before, after).exit_code == 0


def test_adverts_that_slip_into_the_rows_are_noticed(live):
    rows = goods(random.Random(1), 6)
    before, after = page(Design("cards"), rows), page(Design("cards", names={"ad": "promo"}), rows)
    assert "+rows: div.card:not(.promo)" in live("rows: .card:not(.ad)\nfields: {name: .name}\n", before, after).stdout


TABLE = "<tr><th>City<th>Rent<tr><td>Ulm<td>900<tr><td>Jena<td>700</table>"
ITEMS = '{"%s": [{"name": "Lamp", "%s": 5.5}, {"name": "Desk", "%s": 80}]}'


@pytest.mark.parametrize(
    ("rules", "before", "after", "wanted"),
    [
        ("table: table.a\n", f"<table class=a>{TABLE}", f"<table id=rents>{TABLE}", "+table: table#rents"),
        ("pairs: dl.a\n", "<dl class=a><dt>Floor<dd>3</dl>", "<dl class=specs><dt>Floor<dd>3</dl>", "+pairs: dl.specs"),
        ("rows: $.items\nfields: {p: $.p}\n", ITEMS % ("items", "p", "p"), ITEMS % ("data", "q", "q"), "{p: $.q}"),
        (
            "table: table\nnext: a.more\n",
            f"<table>{TABLE}<a class=more href=/?p=2>Next</a>",
            f"<table>{TABLE}<a rel=next href=/?p=2>Next</a>",
            "+next: a[rel~=next]",
        ),
    ],
)
def test_other_rules_are_repaired(live, rules, before, after, wanted):
    assert wanted in live(rules, before, after).stdout


def test_rules_written_in_xpath_are_repaired(live):
    rows = goods(random.Random(1), 6)
    rules = "rows: //div[@class='card']\nfields:\n  name: ./p[@class='name']\n  price: ./p[@class='price']/text()\n"
    after = page(Design("cards", names={"card": "flat", "price": "cost"}), rows)
    shown = live(rules, page(Design("cards"), rows), after).stdout
    assert "+rows: div.flat:not(.ad)" in shown and "+  price: .cost" in shown
