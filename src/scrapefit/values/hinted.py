"""Text that means something other than it seems to, as its markup or its file shows."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Self


class Hinted(str):
    """A cell's text, with a `hint` beside it that typing reads in its place. Only the text reaches a dataset.

    Two figures on two lines show as `120 100`, which is one number in French; the hint keeps the line break.
    """

    hint: str

    def __new__(cls, text: str, hint: str) -> Self:
        hinted = super().__new__(cls, text)
        hinted.hint = hint
        return hinted

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str(self), self.hint)


def hint_of(text: str) -> str:
    return text.hint if isinstance(text, Hinted) else text


def part_of(text: str, start: int, end: int) -> str:
    """A slice, with its share of the hint if the two line up."""
    if end - start == len(text):
        return text
    part, hint = text[start:end], hint_of(text)
    return Hinted(part, hint[start:end]) if len(hint) == len(text) and hint[start:end] != part else part


def joined(texts: Sequence[str], separator: str = " ") -> str:
    """`str.join` of the texts that are not empty, with their hints."""
    text = separator.join(filter(None, texts))
    hint = separator.join(map(hint_of, filter(None, texts)))
    return text if hint == text else Hinted(text, hint)


def exact_number(number: float) -> Hinted:
    """The hint has no decimal mark, so 1.125 is never a German 1125: it is `1125e-3`."""
    sign, digits, exponent = Decimal(str(number)).as_tuple()
    return Hinted(str(number), f"{'-' if sign else ''}{''.join(map(str, digits))}e{exponent:+}")
