"""What every block of a job has in common."""

import os
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from scrapefit.phrases import did_you_mean

T = TypeVar("T")
SCALAR_SCHEMA = {"type": ["string", "number", "boolean"]}  # YAML reads any of them, and the job takes it as text


class Misplaced(ValueError):
    """A fault that lies at `key`, inside the block being validated."""

    def __init__(self, key: str | tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.path = key if isinstance(key, tuple) else (key,)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise Misplaced(str(key), f"unknown key. {did_you_mean(key, known)}")
        return given


def _listed(given: Any) -> Any:
    if isinstance(given, os.PathLike):
        return [os.fspath(given)]
    return given if isinstance(given, list | tuple | range) else [given]


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed)]


def shorthand_for(key: str) -> BeforeValidator:
    """Lets a bare value stand for a block with that one key."""
    return BeforeValidator(lambda given: given if isinstance(given, dict | Settings | None) else {key: given})
