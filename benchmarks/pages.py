"""Seeded pages to read, in the style of the site that `BENCHMARK_SITE` numbers."""

import os
import random

from benchmarks.styles import Style

STYLE = Style(int(os.environ.get("BENCHMARK_SITE", 0)))
FIELDS = {
    "name": "h2 a",
    "link": "h2 a::attr(href)",
    "price": ".price",
    "rooms": "ul.facts > li:nth-child(2)",
    "area": "ul.facts > li:first-child",
    "town": ".town",
}
DETAIL_FIELDS = {"year": "td.year", "agent": "p.agent"}


def table(rows, *, messy=False):
    """Ten columns of words, numbers, money and dates. A messy one has spans, line breaks and hidden text."""
    luck = random.Random(rows)
    lines = ["<tr>" + "".join(f"<th>column {number}</th>" for number in range(10))]
    for row in range(rows):
        texts = [STYLE.cell(kind, luck, row) for kind in STYLE.columns]
        if messy:
            texts[2] = STYLE.words(luck, 2).replace(" ", "<br>")
            texts[8] = f'<span style="display:none">{row:09}</span>{texts[8]}<sup>[1]</sup>'
        cells = list(map(_cell, STYLE.columns, texts))
        if messy:
            cells[0] = "" if row % 2 else cells[0].replace("<td", "<td rowspan=2")
        lines.append("<tr>" + "".join(cells))
    return document("<table>" + "</tr>\n".join(lines) + "</tr></table>").encode()


def _cell(kind, text):
    classes = f' class="col-{kind}"' if STYLE.has_classes else ""
    return f"{STYLE.indent}<td{classes}>{text}</td>"


def cards(count, page=0):
    luck = random.Random(page)
    return "".join(_card(luck, f"{page}-{number}") for number in range(count))


def _card(luck, item):
    layout = " d-flex flex-column mb-3 shadow-sm" if STYLE.has_classes else ""
    parts = [
        f'<div class="card{layout}"><div class="photo"><img src="/img/{luck.randrange(9999)}.jpg" alt=""></div>',
        f'<h2><a href="/item/{item}">{STYLE.words(luck, 3)}</a></h2>',
        f'<span class="price">{STYLE.money(luck.randrange(50_000, 900_000))}</span>',
        f'<span class="town">{STYLE.words(luck, 1)}</span>',
        f'<ul class="facts"><li>{luck.randrange(30, 200)} m²</li><li>{luck.randrange(1, 7)}</li><li>garden</li></ul>',
        f'<p class="blurb">{STYLE.words(luck, STYLE.blurb_words)}</p></div>\n',
    ]
    return STYLE.indent.join(parts)


def detail(number):
    luck = random.Random(number)
    facts = f'<table><tr><th>Built</th><td class="year">{luck.randrange(1900, 2024)}</td></tr></table>'
    story = "".join(f"<p>{STYLE.words(luck, 2 * STYLE.blurb_words)}</p>" for _ in range(32))
    return f'{facts}<p class="agent">{STYLE.words(luck, 1)}</p>{story}'


def site_page(content):
    """The content among menus and scripts, which bring it to about 30 KB."""
    luck = random.Random(0)
    menu = "".join(
        f'<li class="menu"><a href="/section/{number}">{STYLE.words(luck, 1)}</a></li>'
        for number in range(STYLE.menu_items)
    )
    return document(
        f"<nav><ul>{menu}</ul></nav><main>{content}</main><script>/*{luck.randbytes(3900).hex()}*/</script>"
    )


def document(body):
    language = STYLE.language.code
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8"><title>Bench</title><body>{body}</body></html>'
    )
