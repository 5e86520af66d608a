"""The page blocks that a job may have beside its own: `sources` and `join`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from scrapefit.job.expression import Expression
from scrapefit.job.pages import PageBlock
from scrapefit.job.settings import OneOrMore

_NAME = {"type": ["string", "number"]}
_ON_SCHEMA = {"anyOf": [_NAME, {"type": "array", "items": _NAME}, {"type": "object", "additionalProperties": _NAME}]}


def _ours_to_theirs(given: Any) -> Any:
    if isinstance(given, dict) and given:
        return given
    names = list(given) if isinstance(given, list | tuple) else [given]
    if not names or not all(isinstance(name, str | int) for name in names):
        raise ValueError("write a column, a list of columns, or ours to theirs, as in `{district: Name}`.")
    return {name: name for name in names}


class Source(PageBlock):
    rename: dict[str, str] = Field(default_factory=dict, description="Its columns, to their names in the dataset.")


class Join(PageBlock):
    on: Annotated[dict[str, str], BeforeValidator(_ours_to_theirs), WithJsonSchema(_ON_SCHEMA)] = Field(
        description="The key: a column, a list, or ours to theirs, where ours may be an expression."
    )
    many: bool = Field(False, description="A key may be in several of their rows, and gives a row for each.")
    rename: dict[str, str] = Field(default_factory=dict)
    where: Expression | None = None
    drop: OneOrMore[str] = ()

    @model_validator(mode="before")
    @classmethod
    def _with_on_spelled_out(cls, given: Any) -> Any:
        """A dict that PyYAML has read has the key `on` as True."""
        if isinstance(given, dict):
            return {"on" if key is True else key: value for key, value in given.items()}
        return given
