"""Seeded pages to read."""

import random

WORDS = ["alder", "birch", "cedar", "damson", "elm", "fir", "gorse", "hazel", "ivy", "juniper", "larch", "maple"]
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
        cells = [
            luck.choice(WORDS),
            " ".join(luck.sample(WORDS, 2)),
            row,
            luck.randrange(1000),
            f"{luck.randrange(10**7):,}",
            f"{luck.random() * 100:.2f}",
            f"{luck.gauss(0, 5):.3f}",
            f"${luck.random() * 5000:,.2f}",
            f"{luck.random():.1%}",
            f"20{luck.randrange(10, 25)}-{luck.randrange(1, 13):02}-{luck.randrange(1, 29):02}",
        ]
        if messy:
            cells[1] = cells[1].replace(" ", "<br>")
            cells[4] = f'<span style="display:none">{row:09}</span>{cells[4]}<sup>[1]</sup>'
        first = f"<td>{cells[0]}</td>" if not messy else f"<td rowspan=2>{cells[0]}</td>" * (row % 2 == 0)
        lines.append(f"<tr>{first}" + "".join(f"<td>{cell}</td>" for cell in cells[1:]))
    return document("<table>" + "</tr>\n".join(lines) + "</tr></table>").encode()


def cards(count, page=0):
    luck = random.Random(page)
    return "".join(
        f"""<div class="card"><div class="photo"><img src="/img/{number}.jpg" alt=""></div>
<h2><a href="/item/{page}-{number}">{" ".join(luck.sample(WORDS, 3))}</a></h2>
<span class="price">${luck.randrange(50_000, 900_000):,}</span><span class="town">{luck.choice(WORDS)}</span>
<ul class="facts"><li>{luck.randrange(30, 200)} m²</li><li>{luck.randrange(1, 7)}</li><li>garden</li></ul>
<p class="blurb">{" ".join(luck.choices(WORDS, k=30))}</p></div>\n"""
        for number in range(count)
    )


def detail(number):
    luck = random.Random(number)
    facts = f'<table><tr><th>Built</th><td class="year">{luck.randrange(1900, 2024)}</td></tr></table>'
    story = "".join(f"<p>{' '.join(luck.choices(WORDS, k=60))}</p>" for _ in range(32))
    return f'{facts}<p class="agent">{luck.choice(WORDS)}</p>{story}'


def site_page(content):
    """The content among menus and scripts, which bring it to about 30 KB."""
    luck = random.Random(0)
    menu = "".join(f'<li class="menu"><a href="/section/{n}">{luck.choice(WORDS)}</a></li>' for n in range(200))
    return document(
        f"<nav><ul>{menu}</ul></nav><main>{content}</main><script>/*{luck.randbytes(3900).hex()}*/</script>"
    )


def document(body):
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Bench</title><body>{body}</body></html>'
