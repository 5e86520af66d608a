"""A job's `join`, from two typed tables to the joined one and its account of the keys."""

import numpy as np
import pandas as pd

from benchmarks.timing import medians, report
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.combine.join import join
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.job.combining import Join

OURS, THEIRS = 1_000_000, 100_000
UNMATCHED = 0.01

KEYS = {
    "whole numbers": lambda numbers: {"key": numbers},
    "text": lambda numbers: {"key": [f"District {number}" for number in numbers]},
    "Korean text": lambda numbers: {"key": [f"역삼{number}동" for number in numbers]},
    "text and a year": lambda numbers: {"key": [f"Town {n}" for n in numbers // 20], "year": 2000 + numbers % 20},
}


def beside_merge(name, keys):
    random = np.random.default_rng(0)
    our_keys = keys(random.integers(round(THEIRS * (1 + UNMATCHED)), size=OURS))
    ours = pd.DataFrame({**our_keys, "price": random.random(OURS), "_url": "https://flats.example/"})
    theirs = pd.DataFrame({**keys(random.permutation(THEIRS)), "income": random.random(THEIRS), "region": "north"})
    block = Join(url="districts.csv", on=list(our_keys))

    sides = [BatchedDataset.of(Dataset(frame, Schema())) for frame in (ours, theirs)]  # as a crawl holds them

    def by_join():
        return join(*sides, block, name="join")[0]

    def by_merge():
        return ours.merge(theirs, how="left", on=list(our_keys))

    pd.testing.assert_frame_equal(by_join().whole().frame, by_merge())
    mine, peer = medians(by_join, by_merge)
    report(f"join {OURS:,} to {THEIRS:,} on {name}", mine, "pandas.merge", peer)


def joins():
    for name, keys in KEYS.items():
        beside_merge(name, keys)
