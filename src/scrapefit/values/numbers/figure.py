"""What the grammar makes of one shape."""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from scrapefit.values.column_type import Style
from scrapefit.values.digits import Weights, weighted_sum

MINUS = "-−–"
SPACES = " \u00a0\u202f\u2009"


class Figure(NamedTuple):
    """A cell of this shape is worth its weighted digits and any fraction, times `sign`, `factor` and 10 ** `power`."""

    weights: Weights
    power: int = 0
    sign: int = 1
    factor: Fraction | int = 1  # from the cell's unit to the column's
    currency: str = ""
    unit: str = ""
    style: Style = Style()
    numerator: Weights = ()  # of the fraction in `2 3/4`
    denominator: Weights = ()
    vulgar: float = 0  # 0.5 for `2½`
    long_span: tuple[int, int] | None = None  # where the number is, if weights cannot read it exactly
    triangle: str = ""  # ▲ or △, whose sign only the column can tell
    has_arrow_down: bool = False
    has_scale: bool = False  # a word such as million or 만
    tail_power: int = 0  # 4 for `3억 5,000`, whose last figure is in 만
    clock_parts: int = 0  # 3 for `2:03:59`
    is_code: bool = False  # zero-padded, or too long to be exact
    is_plain: bool = False  # written as a program would write it
    is_bare: bool = False  # a short figure and nothing else, so it may be in 만 too

    @property
    def scale(self) -> tuple[float, float]:
        """What to multiply by, then divide by. Dividing by 100 rounds as parsing does; 0.01 times would not."""
        times, over = self.sign * self.factor.numerator, self.factor.denominator
        if self.power >= 0:
            return times * 10.0**self.power, float(over)
        return float(times), over * 10.0**-self.power

    @property
    def is_whole(self) -> bool:
        if self.long_span or self.denominator or self.vulgar:
            return False
        times, over = self.scale
        return times % over == 0 and self.power >= 0

    @property
    def is_its_digits(self) -> bool:
        """A whole number that nothing scales, as most are."""
        has_more = self.long_span or self.denominator or self.vulgar or self.has_scale
        return self.power == 0 and self.sign == 1 and self.factor == 1 and not has_more

    def value(self, text: str, decimal: str) -> float:
        """What one text of this shape is worth; NaN for a fraction such as 7/2, which is more likely something else."""
        if self.long_span:
            digits = parsed(text[slice(*self.long_span)], decimal)
        else:
            digits = weighted_sum(text, self.weights) + self.vulgar
        if self.denominator:
            numerator, denominator = weighted_sum(text, self.numerator), weighted_sum(text, self.denominator)
            digits += numerator / denominator if numerator <= denominator else math.nan
        times, over = self.scale
        return digits * times / over


def parsed(digits: str, decimal: str) -> float:
    return float(digits.translate(_as_python(decimal)))


@cache
def _as_python(decimal: str) -> dict[int, str | None]:
    return str.maketrans({**dict.fromkeys(",.'’" + SPACES), decimal: "."})
