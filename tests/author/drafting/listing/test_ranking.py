"""One set of records in many layouts. The draft must give each record one row, with its name, date and link."""

import pytest

NAMES = ["Abel", "Brook", "Cole", "Dunn", "Eads", "Frey", "Gale", "Hart", "Ives", "Judd", "Kerr", "Lowe"]
CASES = [
    {
        "name": f"State v. {name}",
        "no": f"24-{101 + 7 * n}",
        "date": f"March {28 - n // 3}, 2024",
        "link": f"/op/{n}.pdf",
    }
    for n, name in enumerate(NAMES)
]
DAYS = [CASES[:3], CASES[3:6], CASES[6:9], CASES[9:]]
A = "<a href={link}>{name}</a>"
ROW = f"<tr><td>{{no}}<td>{A}<td>{{date}}"
HEAD = "<tr><th>No<th>Case<th>Filed"
CARD = f"<div class=case><h3>{A}</h3><p>{{no}}</p><p>{{date}}</p></div>"


def each(template, cases=CASES):
    return "".join(template.format(**case) for case in cases)


def by_day(before, template, after=""):
    return "".join(before.format(**day[0]) + each(template, day) + after for day in DAYS)


LAYOUTS = {
    "cards": each(CARD),
    "a pager styled as the cards are": each(CARD.replace("class=case", "class='case clearfix'"))
    + "<div class='nums clearfix'><p>1 of 2</p><p><a href=/p/2>2</a></p></div>",
    "beside prose with links": each(CARD) + "<p>" + each("See also the notes on <a href=/x{link}>{name}</a>, " * 2),
    "small ads": each(CARD.replace("class=case", "class=job-ad")),
    "a grid's lines": by_day("<div class=line>", CARD, "</div>"),
    "fields with a shared class": each(
        "<div class=hit>"
        + "".join(
            f"<div class=f><b>{k}:</b> <span>{v}</span></div>"
            for k, v in [("No", "{no}"), ("Case", A), ("On", "{date}")]
        )
        + "</div>"
    ),
    "a heading and its siblings": "<p>Recent opinions of the court.</p>"
    + each(f"<h2>{A}</h2><p>{{date}}</p><ul><li>{{no}}</ul>"),
    "terms and definitions": "<dl>" + each(f"<dt>{A}<dd>{{no}}<dd>{{date}}") + "</dl>",
    "paragraphs that take turns": each(f"<p><b>{A}</b></p><p>No. {{no}}, decided {{date}}</p>"),
    "links and bare text": each(f"{A} {{no}}, {{date}}<br>"),
    "bare lines around links": "<a href=/a>Search</a><br><a href=/b>Help</a><hr>"
    + each(f"<br>Filed {{date}}<br>{A}<br>No. {{no}}<br>"),
    "paragraphs among notes": "<p><a href=/>Back</a></p>" + each(f"<p>{A}, No. {{no}}, {{date}}</p>") + "<p>Top</p>",
    "classes that take turns": "".join(
        f"<div class={('light', 'dark')[n % 2]}>{A} <i>{{no}}</i> <u>{{date}}</u></div>".format(**case)
        for n, case in enumerate(CASES)
    ),
    "lists under dates": by_day("<h3>{date}</h3><ul>", f"<li>{A} ({{no}})", "</ul>"),
    "paragraphs under dates": by_day("<h3>{date}</h3>", f"<p>{A} ({{no}})</p>"),
    "paragraphs under bold dates": by_day("<p><b>{date}</b></p>", f"<p>{A} ({{no}})</p>"),
    "sections with classes of their own": "".join(
        f"<div class={name}><ul>{each(f'<li>{A} <i>{{no}}</i> {{date}}', day)}</ul></div>"
        for name, day in zip(["civil", "criminal", "family", "tax"], DAYS, strict=True)
    ),
    "a header among the cards": "<div class=r><div>No</div><div>Case</div><div>Filed</div></div>"
    + each(f"<div class=r><div>{{no}}</div><div>{A}</div><div>{{date}}</div></div>"),
    "a plain header": "<table><tr><td>No<td>Case<td>Filed" + each(ROW) + "</table>",
    "month banners": f"<table>{HEAD}" + by_day("<tr><td>March<td><td>", ROW) + "</table>",
    "date banners": "<table><tr><th>No<th>Case"
    + by_day("<tr><td colspan=2>{date}", f"<tr><td>{{no}}<td>{A}")
    + "</table>",
    "date banners in a plain cell": "<table><tr><th>No<th>Case<th>Judge"
    + by_day("<tr><td><b>{date}</b><td><td>", f"<tr><td>{{no}}<td>{A}<td>Roe")
    + "</table>",
    "a footer": f"<table>{HEAD}{each(ROW)}<tr><td><a href=?p=2>Next</a><td><td></table>",
    "a pager in a table": f"<table>{HEAD}{each(ROW)}"
    "<tr><td colspan=3><table><tr><td>1<td><a href=?p=2>2</a></table></table>",
    "two rows to a record": f"<table>{HEAD}"
    + each(f"{ROW}<tr><td colspan=3>The appeal of {{name}} fails.")
    + "</table>",
    "several tables": by_day(f"<h2>Panel</h2><table>{HEAD}", ROW, "</table>"),
    "several tables with plain headers": by_day("<table><tr><td>No<td>Case<td>Filed", ROW, "</table>"),
    "tables with titles in their headers": by_day(
        f"<table><tr><th>Panel<th colspan=2>of {{name}}{HEAD}", ROW, "</table>"
    ),
    "tables under dates": by_day("<h2>{date}</h2><table><tr><th>No<th>Case", f"<tr><td>{{no}}<td>{A}", "</table>"),
    "tables with dates for captions": by_day(
        "<table><caption>{date}</caption><tr><th>No<th>Case", f"<tr><td>{{no}}<td>{A}", "</table>"
    ),
    "a table for each record": each(
        f"<table><tr><td>No:<td>{{no}}<tr><td>Case:<td>{A}<tr><td>Filed:<td>{{date}}</table>"
    ),
    "a table with a header for each record": each(f"<table>{HEAD}{ROW}</table>"),
    "icons for links": f"<table>{HEAD}<th>"
    + each("<tr><td>{no}<td>{name}<td>{date}<td><a href={link}><img src=i.gif></a>")
    + "</table>",
    "several links to a row": f"<table>{HEAD}"
    + each(f"<tr><td><a href=/docket/{{no}}>{{no}}</a><td>{A}<td>{{date}}")
    + "</table>",
    "several links to a cell": f"<table>{HEAD}"
    + each(f"<tr><td>{{no}}<td><a href=/docket/{{no}}>Docket</a> {A}<td>{{date}}")
    + "</table>",
    "links in scripts": f"<table>{HEAD}"
    + each("<tr><td>{no}<td><a href=# onclick=\"show('{link}')\">{name}</a><td>{date}")
    + "</table>",
    "beside facets": "<div class=left><ul>"
    + "".join(f"<li><a href=?y={year}>{year}</a> <span>({year % 17})</span>" for year in range(1990, 2024))
    + f"</ul></div>{each(CARD)}",
    "in a layout": f"<table><tr><td><a href=/>Home</a><td><table>{HEAD}{each(ROW)}</table><tr><td>a<td>b</table>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_record_is_one_row(saved, drafted, layout):
    rows = [" ".join(map(str, row)) for row in drafted(saved(LAYOUTS[layout])).itertuples(index=False)]
    assert len(rows) == len(CASES)
    for row, case in zip(rows, CASES, strict=True):
        assert all(case[key] in row for key in ("name", "date", "link"))


def test_a_record_without_a_link_is_kept(saved, drafted):
    unlinked = "<tr><td>{no}<td>{name}<td>{date}"
    rows = drafted(saved(f"<table>{HEAD}{each(unlinked, CASES[:2])}{each(ROW, CASES[2:])}</table>"))
    assert list(rows["link"].isna()) == [True] * 2 + [False] * 10


def test_a_row_with_only_its_name_is_data(saved, drafted):
    rows = "".join(f"<tr><td>{name}<td>{n}<td>{2 * n}" for n, name in enumerate(NAMES))
    assert len(drafted(saved(f"<table><tr><th>Town<th>Men<th>Women{rows}<tr><td>Nook<td><td></table>"))) == 13


def test_tables_of_other_facts_about_the_same_things_are_not_stacked(saved, drafted):
    def table(factor):
        return "<table><tr><th>Town<th>2023" + "".join(f"<tr><td>{t}<td>{factor * len(t)}" for t in NAMES) + "</table>"

    assert len(drafted(saved(table(3) + table(7)))) == len(NAMES)


def test_a_page_about_one_thing_is_one_row_despite_its_lists(saved, drafted):
    head = '<script type="application/ld+json">{"@type": "Product", "name": "Arc", "offers": {"price": 40}}</script>'
    row = drafted(saved(f"<h1>Arc</h1><dl><dt>Bulb<dd>E27<dt>Watts<dd>9</dl>{each(CARD)}", head)).squeeze()
    assert (row["title"], row["Bulb"], row["offers_price"]) == ("Arc", "E27", 40)


def test_a_very_long_listing_loses_its_header_and_no_record(saved, drafted):
    rows = "".join(f"<li><a href=/op/{n}>Case {n}</a> <i>{n}</i>" for n in range(1200))
    assert len(drafted(saved(f"<ul><li>Case <i>Number</i>{rows}</ul>"))) == 1200
