import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def random() -> np.random.Generator:
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def make_flats():
    """Clean rows: the price follows from the area and the district, with a good deal of noise."""

    def make(rows: int = 240, seed: int = 1) -> pd.DataFrame:
        random = np.random.default_rng(seed)
        area, district = random.uniform(30, 150, rows).round(1), random.choice(["north", "south", "east"], rows)
        rate = pd.Series(district).map({"north": 4000, "south": 5000, "east": 4500})
        price = (area * rate * random.lognormal(0, 0.25, rows)).round()
        return pd.DataFrame({"area": area, "age": random.integers(0, 60, rows), "district": district, "price": price})

    return make


@pytest.fixture
def flats(make_flats) -> pd.DataFrame:
    return make_flats()


@pytest.fixture
def sales(flats, random) -> pd.DataFrame:
    """The same flats, with a class that the area predicts imperfectly."""
    chance = 1 / (1 + np.exp((flats["area"] - 75) / 25))
    return flats.drop(columns="price").assign(sold=np.where(random.random(len(flats)) < chance, "yes", "no"))
