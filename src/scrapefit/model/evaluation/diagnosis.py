"""What the scores, side by side, say about the model and its data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.scores import skill
from scrapefit.model.findings import Finding, finding, quoted
from scrapefit.model.target import Target
from scrapefit.phrases import counted

FEW_ROWS, FEW_TEST_ROWS = 50, 20
LITTLE_SKILL = 0.1
WIDE_GAP = 0.2


def diagnose(metrics: dict[str, Any], y: Array, target: Target) -> list[Finding]:
    """`y` is the target in every row that has one."""
    classes = _classes(y, target) if target.task == "classification" else ()
    return [*_fit(metrics), *classes, *few_rows(metrics), *_undefined(metrics, target)]


def few_rows(metrics: dict[str, Any]) -> Iterator[Finding]:
    train, test = metrics["rows"]["train"], metrics["rows"]["test"]
    if train < FEW_ROWS or 0 < test < FEW_TEST_ROWS:
        rows = f"{counted(train)} to train on" + (f" and {test:,} to test on" if test else "")
        yield finding("few_rows", f"With only {rows}, luck moves the scores a good deal. More rows would steady them.")


def _fit(metrics: dict[str, Any]) -> Iterator[Finding]:
    scores, blended = metrics["scores"], metrics["algorithm"] == "auto"
    held_out = max(skill(scores[part]) for part in ("validation", "test") if part in scores)
    # The blend's trees always know their own rows by heart, which is harmless while it also predicts others.
    memorises = skill(scores["train"]) - held_out > WIDE_GAP and (not blended or held_out < LITTLE_SKILL)
    if memorises:
        message = "The model does far better on rows it has seen. Try more rows, fewer features or a simpler algorithm."
        yield finding("overfit", f"{message} {_side_by_side(metrics)}")
    elif _test_disappoints(metrics):
        message = "The model does clearly worse on the test rows than validation promised. Trust the test score."
        yield finding("overfit", f"{message} {_side_by_side(metrics)}")
    if held_out < LITTLE_SKILL and (blended or not memorises):
        advice = f"Add columns that bear on the target{'' if blended else ', or try `algorithm: auto`'}."
        yield finding("underfit", f"The model is hardly better than the baseline. {advice} {_side_by_side(metrics)}")


def _test_disappoints(metrics: dict[str, Any]) -> bool:
    headline = metrics["headline"]
    promised = metrics["scores"]["validation"][headline["score"]]
    if metrics["rows"]["test"] < FEW_TEST_ROWS or None in (promised, headline["high"]):
        return False
    return promised > headline["high"] + 0.05


def _side_by_side(metrics: dict[str, Any]) -> str:
    key, parts = metrics["headline"]["score"], {"train": "training", "validation": "validation", "test": "testing"}
    values = {words: metrics["scores"].get(part, {}).get(key) for part, words in parts.items()}
    stated = ", ".join(f"{value:z.2f} in {words}" for words, value in values.items() if value is not None)
    return f"{'R²' if key == 'r2' else 'Accuracy'} is {stated}."


def _classes(y: Array, target: Target) -> Iterator[Finding]:
    counts = np.bincount(y, minlength=len(target.labels))
    if counts.max() >= 4 * counts.min():
        rare, common = (
            f"'{target.labels[at]}' has {counts[at] / len(y):.1%}" for at in (counts.argmin(), counts.argmax())
        )
        message = f"The classes are uneven: {common} of the rows and {rare}. Accuracy flatters; read recall and F1."
        yield finding("imbalance", message, target.name)
    if lone := [label for label, count in zip(target.labels, counts, strict=True) if count == 1]:
        message = f"There is only one row of {quoted(lone)}. A class of one row can be neither learnt nor tested."
        yield finding("few_rows", message, target.name)


def _undefined(metrics: dict[str, Any], target: Target) -> Iterator[Finding]:
    own = [scores for part, scores in metrics["scores"].items() if part in ("train", "validation", "test", "baseline")]
    undefined = {name for scores in own for name, value in scores.items() if value is None}
    reasons = {
        "mape": f"MAPE is undefined where '{target.name}' is zero in some row, since it divides by the actual value.",
        "r2": f"R² is undefined where '{target.name}' is the same in every scored row.",
        "roc_auc": "ROC AUC is undefined where the scored rows are all of one class.",
        "log_loss": "Log loss and ROC AUC are undefined, since this algorithm gives no probabilities.",
    }
    for name, reason in reasons.items():
        if name in undefined and not (name == "roc_auc" and "log_loss" in undefined):
            yield finding("undefined_score", reason, target.name)
