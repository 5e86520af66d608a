"""Notices in the site's own layout and in words of no list, and the honest pages that are just as bare."""

import pytest
from loopback import in_turn

import scrapefit

MENU = "".join(f'<a class="tab" href="/info/{number}">Tab</a>' for number in range(12))
LAMPS = ["Kaari", "Pultti", "Kartio", "Kupu", "Reuna", "Saniainen", "Hehku", "Kehä"]
LINKS = {"rows": "li", "fields": {"link": "a::attr(href)"}}
HEADINGS = LINKS | {"follow": {"url": "{link}", "fields": {"name": "h1"}}}


def framed(title, body):
    head = f'<title>{title} | Valo</title><link rel="stylesheet" href="/valo.css">'
    return f'<html>{head}<nav class="menu">{MENU}</nav><main id="main"><h1 class="top">{title}</h1>{body}</main></html>'


def listing(title, rows, after=""):
    return framed(title, f'<ul class="found">{"".join(f"<li>{row}" for row in rows)}</ul>{after}')


def detail(name):
    return framed(name, f'<b class="price">{len(name)} €</b><i class="maker">{name[::-1]}</i><p class="t">{name * 3}')


NOTICE = framed("Hups", "<p>Odota hetki ja lataa sivu uudelleen</p>")


def stock(site, count):
    site.pages["/"] = listing("Valaisimet", [f'<a href="/item/{n}">{name}</a>' for n, name in enumerate(LAMPS[:count])])
    site.pages |= {f"/item/{number}": detail(name) for number, name in enumerate(LAMPS)}


@pytest.mark.parametrize(("count", "blocked"), [(1, 0), (2, 0), (8, 0), (8, 7)])
def test_a_notice_is_no_detail_page_though_it_fills_every_field(site, crawl, count, blocked):
    stock(site, count)
    job = HEADINGS | {"http": {"concurrency": 1}}
    assert crawl(**job)["name"].tolist() == LAMPS[:count]
    site.pages[f"/item/{blocked}"] = in_turn(NOTICE, detail(LAMPS[blocked]))
    assert crawl(**job)["name"].tolist() == LAMPS[:count]
    site.pages[f"/item/{blocked}"] = NOTICE
    with pytest.raises(scrapefit.CrawlError, match=f'"Odota hetki.*" to `expect.empty`: .*/item/{blocked}'):
        crawl(**job)


def test_the_job_may_say_what_the_site_shows_when_it_has_nothing(site, crawl):
    stock(site, 8)
    site.pages["/item/5"] = framed("Poistettu", "<p>Tuote ei ole enää myynnissä</p>")
    job = LINKS | {"follow": {"url": "{link}", "fields": {"price": ".price"}}}
    with pytest.raises(scrapefit.CrawlError, match=r"expect\.empty"):
        crawl(**job)
    assert crawl(**job, expect={"empty": "ei ole enää"})["price"].isna().tolist() == [n == 5 for n in range(8)]


def search(asked):
    term = asked.query["q"]
    if term in ("kupu", "kaari"):
        return listing("Haku", [f"{term} 1", f"{term} 2"])
    return listing("Haku", [], f"<p>Haulla {term} ei löytynyt mitään</p>")


@pytest.mark.parametrize("paging", [{}, {"next": "a[rel=next]"}])
@pytest.mark.parametrize("notice", [NOTICE, listing("Haku", [], "<p>Tietokantavirhe</p>")], ids=["page", "in the list"])
def test_a_first_listing_is_empty_only_if_it_says_what_an_empty_one_says(site, crawl, tmp_path, paging, notice):
    site.pages["/find"] = search
    job = {"url": "/find?q={q}", "each": {"q": ["hehku", "kupu", "kaari"]}, **paging}
    assert len(crawl(**job)) == 4
    site.pages["/find?q=hehku"] = notice
    for offline in (False, True):
        with pytest.raises(scrapefit.CrawlError, match=r"q=hehku"):
            crawl(**job, out=tmp_path, options={"offline": offline})


def test_a_first_page_is_not_empty_if_the_second_has_rows(site, crawl):
    site.pages = {f"/{kind}/{page}": listing("Valot", [kind + page, page]) for kind in "ab" for page in "12"}
    site.pages["/a/1"] = listing("Valot", [], "<p>Tietokantavirhe</p>")
    with pytest.raises(scrapefit.CrawlError, match="/a/1"):
        crawl("/{kind}/{page}", each={"kind": ["a", "b"], "page": "1.."})


def test_an_empty_category_is_known_by_the_menu_on_a_site_that_shows_no_other_empty_list(site, crawl):
    menu = '<a href="/c/17">Pöydät</a><a href="/c/18">Hyllyt</a>'
    site.pages = {"/c/17": listing("Pöydät", "xy", menu), "/c/18": framed("Hyllyt", f"<p>Tyhjää täynnä</p>{menu}")}
    assert len(crawl("/c/{c}", each={"c": [18, 17]})) == 2


def test_a_notice_is_known_by_the_last_runs_copy_where_the_job_has_one_page(site, crawl, tmp_path):
    site.pages["/"] = detail("Kaari")
    job = {"rows": None, "fields": {"name": "h1", "price": {"css": ".price", "required": False}}, "out": tmp_path}
    good = crawl(**job)
    site.pages["/"] = NOTICE
    with pytest.raises(scrapefit.CrawlError, match="Odota hetki"):
        crawl(**job)
    assert crawl(**job, options={"offline": True}).equals(good)


def test_pages_of_long_text_are_no_notices_whatever_their_make(site, crawl):
    stock(site, 8)
    site.pages["/item/6"] = framed("Historia", f"<pre>{'Valo syntyi vuonna 1987. ' * 40}</pre>")
    assert crawl(**HEADINGS)["name"].tolist() == [*LAMPS[:6], "Historia", LAMPS[7]]


def test_a_login_form_is_not_the_only_detail_page(site, crawl):
    stock(site, 1)
    site.pages["/item/0"] = framed("Kirjaudu", "<form><input type=password></form>")
    with pytest.raises(scrapefit.CrawlError, match="a login form"):
        crawl(**HEADINGS)


@pytest.mark.parametrize(
    "rules",
    [{"fields": {"price": ".price"}}, {"fields": {"name": "h1", "price": ".price"}}],
    ids=["no value", "only its name"],
)
def test_a_few_words_under_the_items_own_name_are_its_page_if_they_stay(site, crawl, rules):
    stock(site, 8)
    job = LINKS | {"follow": {"url": "{link}", **rules}}
    sold_out = framed(LAMPS[5], '<p class="so">Loppuunmyyty</p>')
    site.pages["/item/5"] = sold_out
    assert crawl(**job)["price"].isna().tolist() == [n == 5 for n in range(8)]
    site.pages["/item/5"] = in_turn(sold_out, detail(LAMPS[5]))
    assert crawl(**job)["price"].notna().all()


@pytest.mark.parametrize("count", [1, 6])
def test_a_class_that_a_field_asks_for_vouches_for_a_page_that_names_nothing(site, crawl, count):
    stock(site, count)
    site.pages |= {f"/item/{n}": framed("Tuote", '<p class="stock">Varastossa</p>') for n in range(count)}
    assert (
        crawl(**LINKS, follow={"url": "{link}", "fields": {"stock": ".stock"}})["stock"].tolist()
        == ["Varastossa"] * count
    )


def test_a_class_of_the_sites_layout_vouches_for_nothing(site, crawl):
    stock(site, 1)
    site.pages["/item/0"] = NOTICE
    with pytest.raises(scrapefit.CrawlError, match="Odota hetki"):
        crawl(**LINKS, follow={"url": "{link}", "fields": {"name": "h1.top"}})
