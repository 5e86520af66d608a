"""Time, memory and interval coverage of the default model."""

import sys

import numpy as np
import pandas as pd

import scrapefit
from benchmarks.timing import report, whole_process


def listings(rows: int, seed: int) -> pd.DataFrame:
    """Twenty columns: fourteen numbers (two with gaps), four categories, a date, and a skewed price."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 14))
    levels = {f"kind{count}": random.integers(count, size=rows) for count in (3, 8, 40, 500)}
    days = random.integers(1000, size=rows)
    signal = (
        np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] / 2 + np.abs(x[:, 3]) + x[:, 4] + np.sin(levels["kind40"]) + days / 999
    )
    frame = pd.DataFrame(x).add_prefix("x")
    frame[["x4", "x5"]] = frame[["x4", "x5"]].mask(random.random((rows, 2)) < 0.1)
    return frame.assign(
        **{name: "type " + pd.Series(codes).astype("str") for name, codes in levels.items()},
        listed=pd.Timestamp(2022, 1, 1) + pd.to_timedelta(days, "D"),
        price=np.exp(5 + signal / 4 + random.normal(0, 0.1, rows)),
    )


def million():
    """In a process of its own, so that the memory is this training's alone."""
    script = "import scrapefit, benchmarks.models as m; scrapefit.train(m.listings(1_000_000, seed=0), 'price')"
    seconds, peak = whole_process(sys.executable, "-c", script, watch_memory=True)
    report("train 1,000,000 x 20", seconds, note=f"{peak:,.0f} MB")


def coverage() -> None:
    """The share of new rows inside the 90% interval, for several training sets of each size.

    The new rows are of the same dates as the training rows, so the intervals are not to be those of a forecast.
    """
    new = listings(5000, seed=100)
    for rows, repeats in {60: 10, 200: 8, 1000: 4, 5000: 1}.items():
        results = (scrapefit.train(listings(rows, seed), "price", test=0, split_time=False) for seed in range(repeats))
        shares = [new["price"].between(*result.predict_interval(new).T.to_numpy()).mean() for result in results]
        print(f"{rows:>5} rows: mean {np.mean(shares):.1%}, from {min(shares):.1%} to {max(shares):.1%}")


def dated_table(seed: int, *, drifts: bool) -> pd.DataFrame:
    """A daily series, listings or a panel, of 100 to 1,000 rows, with a plain, a skewed or a two-class target.

    A drift is a random walk, a trend or a step, whose spread is one to three times that of the noise.
    """
    random = np.random.default_rng([seed, drifts])
    rows, shape = int(100 * 10 ** random.random()), ("series", "listings", "panel")[seed % 3]
    shops = 10 if shape == "panel" else 1
    days = np.sort(random.integers(365, size=rows)) if shape == "listings" else np.arange(rows) // shops
    shop, x = np.arange(rows) % shops, random.normal(size=(rows, 3))
    y = x @ random.normal(size=3) + 2 * random.normal(size=shops)[shop] + random.standard_t(5, rows) / 1.3
    if drifts:
        span = days.max() + 1
        paths = [random.normal(size=span).cumsum(), np.arange(span), np.arange(span) > span * random.uniform(0.2, 0.5)]
        path = paths[seed // 3 % 3]
        y += random.uniform(1, 3) * (path / path.std())[days]
    frame = pd.DataFrame(x).add_prefix("x").assign(date=pd.Timestamp(2023, 1, 1) + pd.to_timedelta(days, "D"))
    if shape == "panel":
        frame["shop"] = [f"shop {chr(97 + number)}" for number in shop]
    return frame.assign(y=[y, np.exp(y / 3), y, y > np.median(y)][seed // 9 % 4])


def drift() -> None:
    """How often the default split turns to time."""
    for drifts in (False, True):
        results = (scrapefit.train(dated_table(seed, drifts=drifts), "y", algorithm="linear") for seed in range(200))
        turned = [result.metrics["split"]["time"] is not None for result in results]
        print(f"{'drifting' if drifts else 'steady'}: {np.mean(turned):.1%} of 200 tables are split by time")
