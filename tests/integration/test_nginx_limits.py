"""nginx with `limit_req`, whose refusal is a page with the status 200, in a language that no word list has."""

import contextlib
import shutil
from pathlib import Path

import pytest
from servers import free_port, serving

import scrapefit

CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log access.log; charset utf-8; types {{ text/html html; }}
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  limit_req_zone $binary_remote_addr zone=all:1m rate={rate};
  server {{
    listen 127.0.0.1:{port}; root site;
    error_page 503 =200 /busy.html;
    location / {{ limit_req zone=all burst=5 nodelay; }}
    location = /{broken} {{ return 503; }}
    location = /busy.html {{ internal; }}
  }}
}}
"""
BUSY = "<!doctype html><title>Liikaa pyyntöjä</title><h1>Liikaa pyyntöjä</h1><ul><li>Yritä hetken kuluttua</ul>"
PAGES, PER_PAGE = 8, 6
JOB = {
    "rows": "li",
    "fields": {"name": "::text", "link": "a::attr(href)"},
    "follow": {"url": "{link}", "fields": {"heading": "h1"}},
    "http": {"rate": "unlimited"},
}


def page(title, body):
    return f'<!doctype html><title>{title} | Valo</title><div class="page"><h1>{title}</h1>{body}</div>'


OWN_NOTICE = page("Hups", "<p>Odota hetki ja lataa sivu uudelleen</p>")


@contextlib.contextmanager
def limited(folder, rate, *, busy=BUSY, broken="none"):
    (site := folder / "site").mkdir()
    (site / "busy.html").write_text(busy, encoding="utf-8")
    for number in range(1, PAGES + 1):
        items = range(PER_PAGE * (number - 1), PER_PAGE * number)
        rows = "".join(f'<li><a href="{item}.html">Valaisin {item}</a>' for item in items)
        more = f'<a rel="next" href="list-{number + 1}.html">›</a>' if number < PAGES else ""
        (site / f"list-{number}.html").write_text(page("Valaisimet", f"<ul>{rows}</ul>{more}"), encoding="utf-8")
        for item in items:
            (site / f"{item}.html").write_text(page(f"Valaisin {item}", "<p>LED</p>"), encoding="utf-8")
    port = free_port()
    (folder / "nginx.conf").write_text(CONFIG.format(port=port, rate=rate, broken=broken))
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    with serving([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port) as url:
        yield url


@pytest.mark.parametrize(
    "paging", [{"url": "/list-1.html", "next": "a[rel=next]"}, {"url": "/list-{n}.html", "each": {"n": "1.."}}]
)
@pytest.mark.parametrize("busy", [BUSY, OWN_NOTICE], ids=["bare", "own layout"])
def test_the_crawl_slows_down_until_it_has_every_row(tmp_path, paging, busy):
    with limited(tmp_path, "10r/s", busy=busy) as url:
        frame = scrapefit.crawl(JOB | paging | {"url": url + paging["url"]})
    names = [f"Valaisin {item}" for item in range(PAGES * PER_PAGE)]
    assert (frame["name"].tolist(), frame["heading"].tolist()) == (names, names)
    requests = len((tmp_path / "access.log").read_text().splitlines())
    assert PAGES * (PER_PAGE + 1) + 2 < requests < 2 * PAGES * (PER_PAGE + 1)


def test_a_limit_that_never_lifts_fails_the_run_with_its_page(tmp_path):
    job = JOB | {"next": "a[rel=next]", "http": {"rate": "unlimited", "retries": 0}}
    with limited(tmp_path, "1r/m") as url, pytest.raises(scrapefit.CrawlError, match="Liikaa pyyntöjä") as raised:
        scrapefit.crawl(job | {"url": f"{url}/list-1.html", "follow": None}, tmp_path / "out")
    copy = str(raised.value).partition("saved as ")[2].splitlines()[0]
    assert Path(copy).read_text(encoding="utf-8") == BUSY


@pytest.mark.parametrize("broken", ["list-1.html", "0.html", "40.html"])
def test_an_error_page_in_the_sites_own_layout_fails_the_run_wherever_it_stands(tmp_path, broken):
    job = JOB | {"each": {"n": f"1..{PAGES}"}, "http": {"rate": "unlimited", "retries": 1}}
    failing = pytest.raises(scrapefit.CrawlError, match=f"1 of .* failed.*\n.*Hups.*/{broken}")
    with limited(tmp_path, "100000r/s", busy=OWN_NOTICE, broken=broken) as url, failing:
        scrapefit.crawl(job | {"url": url + "/list-{n}.html"})
