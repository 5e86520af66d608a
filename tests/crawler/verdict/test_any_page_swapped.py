"""Random small sites, with one page swapped for a stand-in. A run gives the clean site's rows, or fails."""

import json
import random
from typing import NamedTuple

import pytest
from loopback import Answer, redirect

import scrapefit


class Language(NamedTuple):
    goods: str
    nothing: str
    refused: str
    sign_in: str
    consent: str


LANGUAGES = [
    Language("Lamps", "No results", "Access denied", "Sign in", "Before you continue"),
    Language("Lampen", "Keine Treffer", "Zu viele Anfragen", "Anmelden", "Bevor Sie fortfahren"),
    Language("조명", "검색 결과가 없습니다", "비정상적인 접근입니다", "로그인", "약관 동의"),
    # No word list has any of these.
    Language("Valaisimet", "Ei tuloksia", "Pääsy estetty", "Kirjaudu sisään", "Ennen kuin jatkat"),
    Language("Lambalar", "Sonuç yok", "Erişim engellendi", "Giriş yap", "Devam etmeden önce"),
    Language("Φωτιστικά", "Κανένα αποτέλεσμα", "Η πρόσβαση απορρίφθηκε", "Σύνδεση", "Πριν συνεχίσετε"),
    Language("โคมไฟ", "ไม่พบผลลัพธ์", "การเข้าถึงถูกปฏิเสธ", "เข้าสู่ระบบ", "ก่อนดำเนินการต่อ"),
]
NAMES = ["Arc", "Bolt", "Cone", "Dome", "Edge", "Fern", "Glow", "Halo", "Iris", "Jade", "Kite", "Luna"]
JSON = {"Content-Type": "application/json"}


class Shop:
    """Its categories may be empty, its details sparse, and its last page may be followed by an empty one."""

    def __init__(self, luck):
        self.words = luck.choice(LANGUAGES)
        self.is_api = luck.random() < 0.2
        self.has_layout = luck.random() < 0.7
        self.paging = luck.choice(["next", "endless next", "open range", "closed range"])
        self.empty_page = luck.choice(["keeps its list", "drops its list"])
        self.details = None if self.is_api else luck.choice([None, "pairs", "heading", "both"])
        self.loose_rows = luck.random() < 0.3
        self.past_the_end = luck.choice(["empty", "404"]) if self.paging in ("next", "open range") else "empty"
        self.names_items = luck.random() < 0.7  # as their rows and addresses do
        self.names_categories = luck.random() < 0.5  # in their addresses, or else it numbers them
        self.has_rich_details = luck.random() < 0.5
        self.reports_no_success = luck.random() < 0.5  # where its API has no items
        sizes = [luck.choice([1, 2, 3, 4, 5, 6, 7]), *(luck.choice([0, 1, 4]) for _ in range(luck.randint(0, 2)))]
        luck.shuffle(sizes)
        ids = iter(range(100, 999))
        self.stock = {
            NAMES[at].lower() if self.names_categories else f"c{at}": [next(ids) for _ in range(size)]
            for at, size in enumerate(sizes)
        }
        self.sparse = {item for items in self.stock.values() for item in items[2:] if luck.random() < 0.3}

    @property
    def sizes(self):
        return list(map(len, self.stock.values()))

    def job(self, url):
        job = {"url": url + "/list/{c}", "each": {"c": list(self.stock)}, "http": {"rate": "unlimited", "retries": 1}}
        if "range" in self.paging:
            job["url"] += "?p={p}"
            job["each"]["p"] = "1.." if self.paging == "open range" else "1..3"
        else:
            job["next"] = {"param": "p", "from": "$.more"} if self.is_api else "a.next"
        if self.is_api:
            return job | {"rows": "$.items"}
        job |= {"rows": "li" if self.loose_rows else "li.item", "fields": {"item": "::text", "link": "a::attr(href)"}}
        if self.details:
            pairs = {"pairs": "dl"} if self.details != "heading" else {}
            heading = {"fields": {"heading": "h1"}} if self.details != "pairs" else {}
            job["follow"] = {"url": "{link}", **pairs, **heading}
        return job

    def framed(self, title, body):
        if not self.has_layout:
            return f"<html><head><title>{title} | Lumo</title></head><body><h1>{title}</h1>{body}</body></html>"
        menu = "".join(f'<a class="menu-link" href="/about/{name}">{name}</a>' for name in NAMES)
        head = f'<title>{title} | Lumo</title><link rel="stylesheet" href="/lumo.css">'
        top = f'<header id="top" class="masthead"><nav class="menu">{menu}</nav></header>'
        main = f'<main class="content"><h1 class="headline">{title}</h1>{body}</main>'
        return f'<html><head>{head}</head><body>{top}{main}<footer class="legal">Lumo Ltd</footer></body></html>'

    def answer(self, asked):
        kind, _, name = asked.path[1:].partition("/")
        if kind == "list":
            return self.listing(name, int(asked.query.get("p", 1))) if name in self.stock else None
        if kind == "item":
            facts = "" if int(name) in self.sparse else f"<dl><dt>Code<dd>L{name}<dt>Watts<dd>{int(name) % 60}</dl>"
            return self.framed(self.heading_of(int(name)), self.description(int(name)) + facts)
        if kind == "consent":
            return foreign(self.words.consent, '<form method="post"><ul><li>Cookies</ul><button>OK</button></form>')
        if kind == "enter":
            return self.login()
        return self.framed("Lumo", '<section class="hero"><p>Since 1987</p></section>')

    def heading_of(self, item):
        return f"{NAMES[item % 12]} {item if self.names_items else made_up(random.Random(-item), 1)}"

    def description(self, item):
        parts = {"price": f"{item} €", "maker": NAMES[item % 7], "blurb": made_up(random.Random(item), 12)}
        return "".join(f'<p class="{name}">{text}</p>' for name, text in parts.items()) if self.has_rich_details else ""

    def listing(self, category, page):
        items = self.stock[category][3 * page - 3 : 3 * page]
        if not items and page > 1 and self.past_the_end == "404":
            return None
        has_more = bool(items) if self.paging == "endless next" else 3 * page < len(self.stock[category])
        if self.is_api:
            body = {"status": "ok", "items": [{"id": item} for item in items], "more": page + 1 if has_more else None}
            if not items and self.empty_page == "drops its list":
                del body["items"]
            elif self.reports_no_success and self.paging != "endless next":
                body["success"] = bool(items)
            return Answer(json.dumps(body), headers=JSON)
        rows = "".join(f'<li class="item"><a href="/item/{item}">Lamp {item}</a></li>' for item in items)
        body = f'<ul class="results">{rows}</ul>' if items or self.empty_page == "keeps its list" else ""
        body += "" if items else f'<p class="notice">{self.words.nothing}</p>'
        body += f'<a class="next" href="/list/{category}?p={page + 1}">›</a>' if has_more else ""
        return self.framed(self.title_of(category), body)

    def title_of(self, category):
        return f"{self.words.goods} {NAMES[list(self.stock).index(category)]}"

    def login(self):
        return self.framed(self.words.sign_in, '<form method="post"><input name="u"><input type="password"></form>')


def made_up(luck, words):
    letters = luck.choice(["bdfgklmnprstvaeiou", "бвгдклмнпрстаеиоу", "가나다라마바사고노도로모", "αβγδκλμνπρστεο"])
    return " ".join("".join(luck.choices(letters, k=luck.randint(4, 8))) for _ in range(words)).capitalize()


def own_notices(shop, luck, target):
    """In the site's own layout, and in words of no language."""
    heading, sentence = made_up(luck, 2), f"{made_up(luck, luck.randint(3, 15))}. {luck.randrange(10**6)}"
    kinds = {
        "own notice": shop.framed(heading, f"<p>{sentence}</p>"),
        "own notice, styled as an empty list's": shop.framed(heading, f'<p class="notice">{sentence}</p>'),
        "own notice with advice": shop.framed(heading, f'<p>{sentence}</p><ol class="tips"><li>{heading}<li>F5</ol>'),
        "own notice that quotes the address": shop.framed(heading, f"<p>{sentence} {target}</p>"),
        "own notice without a heading": shop.framed(heading, f"<div>{sentence}</div>").replace("h1", "b"),
        "own notice under the site's name": shop.framed("Lumo", f'<div class="alert">{sentence}</div>'),
    }
    category = target.removeprefix("/list/").partition("?")[0]
    # Under the listing's own name, it is just what an empty one shows, unless the site has one to compare it with.
    has_an_empty_page = shop.past_the_end == "empty" and (shop.paging != "next" or max(shop.sizes) > 3)
    if category in shop.stock and has_an_empty_page and not shop.is_api:
        body = f'<ul class="results"></ul><p class="notice">{sentence}</p>'
        kinds["own notice in the listing"] = shop.framed(shop.title_of(category), body)
    if target.startswith("/item") and shop.details != "heading":
        item = int(target.rpartition("/")[2])
        kinds["own notice in the item"] = shop.framed(shop.heading_of(item), f"<aside>{sentence}</aside>")
    return kinds


def foreign(title, body):
    return (
        f'<html><head><title>{title}</title></head><body><div class="shield"><h1>{title}</h1>{body}</div></body></html>'
    )


def stand_ins(shop, words, target):
    kinds = {
        "block that finds nothing": foreign(words.refused, f"<p>{words.refused}. Session cookie not found.</p>"),
        "error in JSON that finds nothing": Answer(json.dumps({"error": "API key not found"}), headers=JSON),
        "block": foreign(words.refused, "<p>Ref 18.4f2c</p>"),
        "block with a list": foreign(words.refused, "<ul><li>IP 203.0.113.9<li>Ref 18.4f2c</ul>"),
        "script challenge": '<html><head><script src="/cdn/challenge.js"></script></head><body></body></html>',
        "challenge header": Answer(shop.framed(words.refused, ""), 202, {"x-amzn-waf-action": "challenge"}),
        "consent redirect": redirect("/consent?then=back"),
        "consent in place": foreign(words.consent, "<form><button>OK</button></form>"),
        "login in place": shop.login(),
        "login redirect": redirect("/enter?then=back"),
        "front page": redirect("/"),
        "error in JSON": Answer(json.dumps({"errors": [{"message": words.refused}]}), headers=JSON),
        "status in JSON": Answer(json.dumps({"status": "E42", "message": words.refused}), headers=JSON),
    }
    if target.startswith("/item") and shop.details == "both" and shop.has_layout and not shop.sparse:
        kinds["consent with many links"] = foreign(words.consent, '<a href="/partner">Partner</a>' * 14)
    return kinds


def swapped_run(site, seed):
    """Returns the stand-in's kind, how long it lasted, and whether the run with it failed."""
    luck = random.Random(seed)
    shop = Shop(luck)
    site.pages["*"] = shop.answer
    job = shop.job(site.url)
    clean = scrapefit.crawl(job, workers=0)
    assert len(clean) == sum(shop.sizes)

    first = job["url"].removeprefix(site.url).format(c=next(iter(shop.stock)), p=1)
    target = first if luck.random() < 0.3 else luck.choice(sorted(set(site.targets())))
    kinds = own_notices(shop, luck, target) if luck.random() < 0.6 else stand_ins(shop, luck.choice(LANGUAGES), target)
    kind, stand_in = luck.choice(list(kinds.items()))
    lasts = luck.choice(["once", "twice", "for that page", "for the whole site"])
    if kind == "own notice in the item":
        lasts = "once"  # a few words that stay under an item's name are its page, as "Sold out" is
    shown = []

    def answer(asked):
        is_due = asked.target == target and len(shown) != {"once": 1, "twice": 2}.get(lasts)
        if is_due or (shown and lasts == "for the whole site" and asked.path.startswith(("/list", "/item"))):
            shown.append(asked.target)
            return stand_in
        return shop.answer(asked)

    site.pages["*"] = answer
    try:
        frame = scrapefit.crawl(job, workers=0)
    except scrapefit.CrawlError:
        return kind, lasts, True
    assert frame.to_csv() == clean.to_csv(), f"{kind} at {target}, {lasts}, in {vars(shop)}"
    return kind, lasts, False


@pytest.mark.parametrize("seed", range(60))
def test_a_run_gives_the_clean_rows_or_fails(site, seed):
    swapped_run(site, seed)
