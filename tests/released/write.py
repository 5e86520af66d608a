"""Writes the files in this folder. They stand for what users stored, so run it only with commit 09a2fb8 installed."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import scrapefit

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from loopback import Site  # noqa: E402

JOB = """\
url: {url}/list
rows: .card
next: a[rel=next]
fields:
  name: a
  link: a::attr(href)
  price: .price
  listed: .listed
follow:
  url: "{{link}}"
  pairs: dl
http: {{rate: unlimited}}
dataset:
  derive: {{per_kg: price / Gewicht}}
  append: true
  formats: [parquet, csv, jsonl]
"""
MODELS = {
    "auto": {"target": "price"},
    "linear": {"target": "price", "algorithm": "linear"},
    "classifier": {"target": "town", "algorithm": "tree"},
    "clusters": {"task": "clustering"},
}


def card(number, rise):
    return (
        f'<div class="card"><a href="/lamp/{number}">Lampe {number}</a>'
        f'<b class="price">1.{number}{rise}0,50 €</b><i class="listed">{10 + number}/02/2024</i></div>'
    )


def stock(site, rise):
    start = '<!doctype html><html lang="de"><title>Lampen</title>'
    site.pages["/list"] = start + card(1, rise) + card(2, rise) + '<a rel="next" href="/list?page=2">weiter</a>'
    site.pages["/list?page=2"] = start + card(3, rise) + card(4, rise)
    for number in range(1, 5):
        site.pages[f"/lamp/{number}"] = f"{start}<dl><dt>Gewicht<dd>{number},5 kg<dt>Farbe<dd>grün</dl>"


def write_crawl():
    site, job = Site(), HERE / "lamps.yaml"
    job.write_text(JOB.format(url=site.url), encoding="utf-8")
    for rise in (0, 5):
        stock(site, rise)
        scrapefit.crawl(job, HERE / "run")
    scrapefit.snapshot(job, pages=2)
    (HERE / "run/.lock").unlink(missing_ok=True)


def write_models():
    random = np.random.default_rng(0)
    area, town = random.integers(30, 120, 40), random.choice(["마포구", "Köln"], 40)
    price = area * 3 + (town == "마포구") * 80 + random.integers(0, 30, 40)
    flats = pd.DataFrame({"area": [f"{n} m²" for n in area], "town": town, "price": [f"{n},50 €" for n in price]})
    new = pd.DataFrame({"area": ["45 m²", "100 m²"], "town": ["Köln", "마포구"], "price": ["150,50 €", "400,50 €"]})
    answers = {}
    for name, keys in MODELS.items():
        result = scrapefit.train(flats, **keys)
        result.save(HERE / "models" / name)
        (HERE / "models" / name / "report.html").unlink()
        answers[name] = result.predict(new).tolist()
    expected = {"rows": new.to_dict("records"), "answers": answers}
    (HERE / "models/expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=2), encoding="utf-8")


if __name__ == "__main__":
    assert scrapefit.__version__ == "0.1.0"
    for folder in ("run", "fixtures", "models"):
        shutil.rmtree(HERE / folder, ignore_errors=True)
    write_crawl()
    write_models()
