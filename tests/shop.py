"""A shop on loopback whose stock a test changes between runs."""

from html import escape

import pandas as pd
from loopback import Answer

import scrapefit

PAGE_SIZE = 50


class Shop:
    """`stock` maps a SKU to its facts. `price` is on the listing, and the others on the item's own page."""

    def __init__(self, site, out):
        self.site, self.out = site, out
        self.stock = {}
        self.broken = set()  # of targets
        site.pages["*"] = self._page

    def job(self, *, follow=None, dataset=None, **keys):
        job = {
            "url": f"{self.site.url}/list?page=1",
            "rows": "li",
            "next": "a.next",
            "fields": {"sku": "b", "price": "i"},
            "http": {"rate": "unlimited", "retries": 0},
            "expect": {"shrink": 1},
            "dataset": {"track": "sku", **(dataset or {})},
        }
        if follow is not None:
            job["follow"] = {"url": self.site.url + "/item/{sku}", "pairs": "dl", **follow}
        return job | keys

    def sell(self, **prices):
        self.stock = {sku: {"price": price, "seller": f"maker of {sku}"} for sku, price in prices.items()}

    def crawl(self, *, offline=False, fresh=False, limit=None, **keys):
        options = {"offline": offline, "fresh": fresh, "limit": limit, "workers": 0}
        return scrapefit.crawl(self.job(**keys), self.out, **options).set_index("sku")

    def history(self, *, last_run=False):
        changes = pd.read_parquet(self.out / "changes.parquet")
        if last_run:
            changes = changes[changes["_at"] == pd.read_parquet(self.out / "dataset.parquet")["_last_seen"].max()]
        return [tuple(row.dropna()) for _, row in changes.drop(columns="_at").iterrows()]

    def stored(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir() if path.stem in ("dataset", "changes")}

    def _page(self, asked):
        if asked.target in self.broken:
            return Answer(status=500)
        if asked.path != "/list":
            facts = self.stock[asked.path.removeprefix("/item/")]
            pairs = "".join(f"<dt>{name}<dd>{escape(str(facts[name]))}" for name in facts if name != "price")
            return f"<title>{asked.path}</title><dl>{pairs}</dl>"
        page = int(asked.query["page"])
        listed = list(self.stock.items())[(page - 1) * PAGE_SIZE :]
        rows = "".join(f"<li><b>{sku}</b><i>{escape(str(facts['price']))}</i>" for sku, facts in listed[:PAGE_SIZE])
        more = f'<a class=next href="/list?page={page + 1}">next</a>' if len(listed) > PAGE_SIZE else ""
        return f"<ul>{rows}</ul>{more}"
