"""A text's shape, and what each of its digits is worth.

A shape is a text with its digits blanked: `$1,250` and `$3,999` are both `$9,999`. A zero that starts a run of digits
stays. Parsers work on shapes, so one reading serves every cell of that shape.
"""

import re
import unicodedata

Weights = tuple[tuple[int, int], ...]  # (a digit's byte offset in the shape, what it is multiplied by)

SPELLED_WITH_DIGITS = ("m2", "m3", "/100k", "/100 k")  # these digits belong to a unit: m2, l/100km
_SPELLED = re.compile(f"({'|'.join(SPELLED_WITH_DIGITS)})(?![0-9])")
_NINES = bytes.maketrans(b"12345678", b"99999999")
_LATER_ZERO = re.compile(rb"0(?<=[09]0)")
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
    if len(parts := _SPELLED.split(text)) == 1:
        return _blanked(text)
    parts[::2] = map(_blanked, parts[::2])
    return "".join(parts)


def _blanked(text: str) -> str:
    nines = text.encode(errors="surrogatepass").translate(_NINES)
    return _LATER_ZERO.sub(b"9", nines).decode(errors="surrogatepass")


def digit_weights(shape: str, start: int, end: int, unit: int = 1) -> Weights:
    """The weights that read the digits of `shape[start:end]` as one number, times `unit`."""
    if start == end:
        return ()
    places = [at for at in range(start, end) if shape[at] in "09"]
    return tuple((len(shape[:at].encode()), unit * 10**power) for power, at in enumerate(reversed(places)))


def weighted_sum(text: str, weights: Weights) -> int:
    data = text.encode()
    return sum((data[offset] - ord("0")) * weight for offset, weight in weights)
