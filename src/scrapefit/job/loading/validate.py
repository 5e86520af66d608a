"""Plain data to checked settings, or to one message that says what is wrong and where."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from scrapefit.errors import JobError
from scrapefit.job.loading.yaml_file import YamlFile
from scrapefit.job.settings import Misplaced, Settings
from scrapefit.phrases import did_you_mean

S = TypeVar("S", bound=Settings)


def validated(kind: type[S], given: Mapping[str, Any], file: YamlFile | None = None) -> S:
    try:
        return kind.model_validate(dict(given))
    except ValidationError as error:
        fault = error.errors()[0]
    path = fault["loc"]
    if isinstance(cause := fault.get("ctx", {}).get("error"), Misplaced):
        path += cause.path
    path = _as_written(path, given)
    advice = file.quoting_advice(path) if file else ""
    place = [file.where(path)] if file else []
    key = ".".join(step for step in path if isinstance(step, str))
    raise JobError(": ".join(filter(None, [*place, key, _cause(fault, advice).strip()])))


def _as_written(path: tuple[str | int, ...], given: Any) -> tuple[str | int, ...]:
    """The path without the steps that a shorthand stands for."""
    for depth, step in enumerate(path):
        if isinstance(given, list):
            if not isinstance(step, int) or step >= len(given):
                return path[:depth]
            given = given[step]
        elif isinstance(given, Mapping):
            if isinstance(step, int):  # one block stood for a list of one
                return path[:depth] + _as_written(path[depth + 1 :], given)
            given = given.get(step)
        else:
            return path[:depth]
    return path


def _cause(fault: Any, quoting_advice: str) -> str:
    given, kind = fault["input"], fault["type"]
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if kind == "missing":
        return "this key is needed here; add it."
    if given is None:
        return "it has no value; give it one, or remove the key."
    if kind == "literal_error":
        choices = re.findall(r"'(.*?)'", fault["ctx"]["expected"])
        return f"{given!r} is not allowed. {did_you_mean(str(given), choices)}"
    if kind == "string_type" and isinstance(given, list | dict):
        return f"text is wanted, but this is {'a list' if isinstance(given, list) else 'a block'}. {quoting_advice}"
    if kind in ("dict_type", "model_type"):
        return "a block of `key: value` lines is wanted, indented under it."
    wanted = fault["msg"].replace("Input should", "it must").partition(", unable")[0]
    return f"{wanted}, not {given!r}."
