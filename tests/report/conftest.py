import numpy as np
import pandas as pd
import pytest

import scrapefit

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def homes() -> pd.DataFrame:
    random = np.random.default_rng(0)
    area, district = random.uniform(30, 150, 120).round(1), random.choice(["강남구", "노원구", HOSTILE], 120)
    price = (area * np.where(district == "강남구", 2000, 1000) * random.lognormal(0, 0.1, 120)).round().astype(int)
    return pd.DataFrame(
        {
            "면적": [f"{value} m²" for value in area],
            "층": random.integers(1, 30, 120),
            "자치구": district,
            "가격": [f"{value // 10_000}억 {value % 10_000 or 1:,}만" for value in price],
            "_url": [f"https://land.example/list?page={row // 20}" for row in range(120)],
        }
    )


@pytest.fixture(scope="session")
def folders(homes, tmp_path_factory):
    """A saved result for each task."""
    jobs = {
        "regression": {"target": "가격", "algorithm": "sgd", "epochs": 20},
        "classification": {"target": "자치구", "algorithm": "linear"},
        "clustering": {"task": "clustering"},
    }
    saved = {task: tmp_path_factory.mktemp(task) for task in jobs}
    for task, keys in jobs.items():
        scrapefit.train(homes, **keys).save(saved[task])
    return saved


@pytest.fixture(scope="session")
def cars() -> pd.DataFrame:
    """German listings. Row 7 is half its worth, and row 11 twice."""
    random = np.random.default_rng(1)
    power, fuel = random.uniform(50, 200, 150).round(1), random.choice(["Diesel", "Benzin"], 150)
    price = 8000 + 100 * power + 3000 * (fuel == "Diesel") + random.normal(0, 500, 150)
    price[[7, 11]] *= [0.5, 2]
    german = str.maketrans(",.", ".,")
    return pd.DataFrame(
        {
            "title": [f"Wagen Nummer {row}" for row in range(150)],
            "link": [f"https://cars.example/ad/{row}" for row in range(150)],
            "power": [f"{value:.1f} kW".translate(german) for value in power],
            "fuel": fuel,
            "price": [f"{value:,.2f} €".translate(german) for value in price],
        }
    )


@pytest.fixture(scope="session")
def car_prices(cars):
    return scrapefit.train(cars, "price", features=["power", "fuel"], algorithm="linear")
