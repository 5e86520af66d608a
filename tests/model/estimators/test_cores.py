import numpy as np
import pandas as pd

import scrapefit
from scrapefit.model.estimators.auto import cores


def test_several_cores_give_the_model_of_one_and_print_nothing(monkeypatch, capfd):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(120, 3)), columns=["a", "b", "noise"])
    rows["y"] = np.sign(rows["a"]) * rows["b"] + rows.pop("noise") / 5
    leaderboards = []
    for count in (1, 3):
        monkeypatch.setattr(cores, "core_count", lambda count=count: count)
        leaderboards.append(scrapefit.train(rows, "y").metrics["leaderboard"])
    assert leaderboards[0] == leaderboards[1]
    assert capfd.readouterr() == ("", "")
