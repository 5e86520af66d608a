"""A monitor's daily runs on a changing shop, some of which fail or are killed, against a plain model of the truth."""

import json
import random
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pandas as pd
import pytest
from shop import Shop

import scrapefit

# A run that dies at the Nth audit event of a name, whose first argument has some text.
KILLED_RUN = """
import json, os, signal, sys
import scrapefit
from scrapefit.crawler.archive import store

store.RESUME_SECONDS = 0
job, out, (name, text, count) = json.loads(sys.argv[1])

def die(event, arguments):
    global count
    if event == name and text in str(arguments[:2]) and (count := count - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die)
scrapefit.crawl(job, out, workers=0)
"""
KILLS = {
    7: ("http.client.send", "/item/", 2),  # in the crawl
    16: ("open", "new/changes.csv", 1),  # among the drafts
    25: ("os.link", "", 1),  # after the database, before the files
    34: ("os.rename", "", 3),  # in the swap, before its turning point
    43: ("os.rename", "new/changes.parquet", 1),  # and after it
    44: ("os.rename", "new/dataset.parquet", 1),  # while it tidies after that one
}


class Truth:
    def __init__(self):
        self.rows, self.status, self.history = {}, {}, []

    def see(self, stock, *, lost=None):
        for sku in self.rows | stock:
            was_gone = self.status.get(sku) == "gone"
            if sku not in stock:
                self.status[sku] = "gone" if was_gone or not lost else "same"
                self.history += [(sku, "gone")] if not was_gone and not lost else []
            elif sku not in self.rows:
                self.rows[sku], self.status[sku] = dict(stock[sku]), "new"
                self.history.append((sku, "new"))
            else:
                old = self.rows[sku]
                new = self.rows[sku] = stock[sku] | ({"seller": old["seller"]} if sku == lost else {})
                changes = [
                    (sku, "changed", name, str(old[name]), str(new[name])) for name in new if new[name] != old[name]
                ]
                self.history += [(sku, "back"), *changes] if was_gone else changes
                self.status[sku] = "new" if was_gone else "changed" if changes else "same"

    @property
    def table(self):
        return [[sku, row["price"], row["seller"], self.status[sku]] for sku, row in self.rows.items()]


def trade(stock, shelved, day, chance):
    """Returns a SKU that changed. A seller changes only with a price, or `refresh: changed` could not know."""
    for sku in chance.sample(sorted(stock), 2):
        shelved[sku] = stock.pop(sku)
    for sku in chance.sample(sorted(stock), 3):
        stock[sku] = {"price": stock[sku]["price"] + chance.randint(1, 9), "seller": f"{chance.choice('XYZ')} and sons"}
    returning = chance.choice(sorted(shelved))
    stock[returning] = shelved.pop(returning)
    stock[returning]["price"] += chance.choice([0, 1])
    stock[f"day{day}"] = {"price": chance.randint(10, 99), "seller": "a newcomer"}
    return sku


def last_seen(shop):
    return pd.read_parquet(shop.out / "dataset.parquet")["_last_seen"].max()


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
@pytest.mark.filterwarnings("ignore::scrapefit.DataWarning")
def test_sixty_days_give_exactly_the_true_history(site, tmp_path, monkeypatch):
    monkeypatch.setattr("scrapefit.crawler.archive.store.RESUME_SECONDS", 0)  # a day passes between runs
    shop, truth, chance, shelved, days = Shop(site, tmp_path / "out"), Truth(), random.Random(60), {}, Counter()
    shop.sell(**{f"s{number}": 100 + number for number in range(60)})
    database = {"url": f"sqlite:///{tmp_path}/shop.db", "table": "items"}
    job = {"follow": {"refresh": "changed"}, "dataset": {"database": database}, "expect": {"failed": 0.3}}
    columns = ["sku", "price", "seller", "_status"]

    for day in range(60):
        changed = trade(shop.stock, shelved, day, chance)
        shop.broken, is_good = set(), False
        if day in KILLS:
            before, arguments = last_seen(shop), json.dumps([shop.job(**job), str(shop.out), KILLS[day]])
            assert subprocess.run([sys.executable, "-c", KILLED_RUN, arguments]).returncode == -signal.SIGKILL
            has_counted = last_seen(shop) > before
            days["killed late" if has_counted else "killed early"] += 1
            if has_counted:
                truth.see(shop.stock)
        elif day % 10 in (3, 9) and day < 59:
            days["failed"] += 1
            shop.broken = {"/list?page=2"} if day % 10 == 3 else set()
            with pytest.raises(scrapefit.CrawlError):
                shop.crawl(**job | {"expect": {"rows": 1 if shop.broken else 1000}})
        else:
            lost = changed if day % 10 == 1 and changed in truth.rows else None
            days["lost a page" if lost else "good"] += 1
            shop.broken, is_good = {f"/item/{lost}"}, True
            shop.crawl(**job)
            truth.see(shop.stock, lost=lost)

        assert pd.read_parquet(shop.out / "dataset.parquet")[columns].to_numpy().tolist() == truth.table, day
        assert shop.history() == truth.history, day
        if is_good:
            with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
                assert list(map(list, connection.execute(f"SELECT {', '.join(columns)} FROM items"))) == truth.table

    assert len(pd.read_csv(shop.out / "changes.csv")) == len(truth.history)
    assert {entry[1] for entry in truth.history} == {"new", "changed", "gone", "back"}
    assert days == {"good": 38, "lost a page": 6, "failed": 10, "killed early": 5, "killed late": 1}
