"""Charts of bars, one to a line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    """From -1 to 1."""
    text: str


def bars(values: Iterable[tuple[str, float]], write: Callable[[float], str], full: float = 1) -> list[Bar]:
    """`full` is the value that fills the chart."""
    return [Bar(name, length=value / (full or 1), text=write(value)) for name, value in values]


def percent(share: float) -> str:
    """A share that is near to certain is not written as certain."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
