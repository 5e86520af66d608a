"""A small site with what real ones have: pages of cards, adverts, detail pages, units and gaps."""

import csv
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

_PER_PAGE = 24
_ADVERT = """<article class="card advert"><h2><a href="/cruises">See them yourself</a></h2>
<ul class="facts"><li>14 nights</li><li>from $9,990</li></ul></article>"""

Penguin = dict[str, str]


@contextmanager
def serving() -> Iterator[str]:
    """Serve the site on a free loopback port, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # headers and body leave as one packet

    def do_GET(self) -> None:
        page = _page_at(self.path)
        body = (page or "Not found").encode()
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@cache
def _penguins() -> list[Penguin]:
    return list(csv.DictReader((files(__package__) / "penguins.csv").read_text(encoding="utf-8").splitlines()))


def _page_at(path: str) -> str | None:
    if path == "/robots.txt":
        return "User-agent: *\nDisallow: /cruises\n"
    if listing := re.fullmatch(r"/penguins(?:\?page=([1-9]\d*))?", path):
        return _listing(int(listing[1] or 1))
    detail = re.fullmatch(r"/penguins/([1-9]\d*)", path)
    return _detail(int(detail[1])) if detail and int(detail[1]) <= len(_penguins()) else None


def _listing(page: int) -> str:
    numbered = list(enumerate(_penguins(), 1))
    cards = [_card(*entry) for entry in numbered[(page - 1) * _PER_PAGE : page * _PER_PAGE]]
    cards.insert(3 + page % 5, _ADVERT)
    more = f'<a rel="next" href="?page={page + 1}">Next</a>' if page * _PER_PAGE < len(numbered) else ""
    return _document("Penguins of the Palmer Archipelago", f"{''.join(cards)}<nav>Page {page} {more}</nav>")


def _card(number: int, penguin: Penguin) -> str:
    mass = "—" if penguin["body_mass_g"] == "NA" else f"{int(penguin['body_mass_g']):,}&nbsp;g"
    return f"""<article class="card"><h2><a href="/penguins/{number}">Penguin {number}</a></h2>
<p class="species">{penguin["species"]}</p>
<ul class="facts"><li>{penguin["island"]}</li><li>{mass}</li><li>{penguin["year"]}</li></ul></article>"""


def _detail(number: int) -> str:
    penguin = _penguins()[number - 1]
    lengths = {"Bill length": "bill_length_mm", "Bill depth": "bill_depth_mm", "Flipper length": "flipper_length_mm"}
    facts = {label: "N/A" if penguin[key] == "NA" else f"{penguin[key]} mm" for label, key in lengths.items()}
    if penguin["sex"] != "NA":
        facts["Sex"] = penguin["sex"]
    rows = "".join(f"<tr><th>{label}<td>{value}" for label, value in facts.items())
    return _document(f"Penguin {number}", f'<table class="measurements">{rows}</table>')


def _document(title: str, content: str) -> str:
    return f"""<!doctype html><html lang="en"><title>{title}</title><h1>{title}</h1><main>{content}</main>
<footer>Data: Kristen Gorman and Palmer Station LTER, CC0.</footer></html>"""
