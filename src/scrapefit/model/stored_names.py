"""The names under which our fitted classes are saved, so that a saved model does not depend on where their code is.

A name stands for a set of fitted attributes and what `predict` does with them. A class may move, or be renamed, and
keep its name. When old attributes would no longer predict the same, give it a new name, such as `ridge_2`: a model that
holds a name that nobody claims is fitted again on its saved rows.
"""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)

STORED_CLASSES: dict[str, type] = {}


def stored_as(name: str) -> Callable[[Class], Class]:
    """Allow a class in saved models, under `name`."""

    def register(cls: Class) -> Class:
        STORED_CLASSES[name] = cls
        return cls

    return register
