"""A text's shape, and what each of its digits is worth.

A shape is a text with its digits blanked: `$1,250` and `$3,999` are both `$9,999`. A zero that starts a run of digits
stays. Parsers work on shapes, so one reading serves every cell of that shape.
"""

import re
import unicodedata

Weights = tuple[tuple[int, int], ...]  # (a digit's byte offset in the shape, what it is multiplied by)

SPELLED_WITH_DIGITS = ("m2", "m3", "/100k", "/100 k")  # these digits belong to a unit: m2, l/100km
_DIGIT_RUN = re.compile(f"((?:{'|'.join(SPELLED_WITH_DIGITS)})(?![0-9]))|[0-9]+")
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_WIDE = {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_ASCII_MARKS = _WIDE | str.maketrans({"\u066b": ".", "\u066c": ",", "\u066a": "%"})  # these three are Arabic


def has_foreign_digits(text: str) -> bool:
    return not text.isascii() and bool(_FOREIGN_DIGIT.search(text))


def with_ascii_digits(text: str) -> str:
    """`１２３` or `١٢٣` as `123`. Every character keeps its position."""
    if not has_foreign_digits(text):
        return text
    return _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text.translate(_ASCII_MARKS))


def shape_of(text: str) -> str:
    return _DIGIT_RUN.sub(_blanked, text)


def _blanked(run: re.Match[str]) -> str:
    if run[1]:
        return run[1]
    first = "0" if run[0][0] == "0" else "9"
    return first + "9" * (len(run[0]) - 1)


def digit_weights(shape: str, start: int, end: int, unit: int = 1) -> Weights:
    """The weights that read the digits of `shape[start:end]` as one number, times `unit`."""
    if start == end:
        return ()
    places = [at for at in range(start, end) if shape[at] in "09"]
    return tuple((len(shape[:at].encode()), unit * 10**power) for power, at in enumerate(reversed(places)))


def weighted_sum(text: str, weights: Weights) -> int:
    data = text.encode()
    return sum((data[offset] - ord("0")) * weight for offset, weight in weights)
