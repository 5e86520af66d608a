"""Numbers, money and quantities. Only `column`, `marks` and `arithmetic` work on arrays; the rest is plain Python."""

from scrapefit.values.numbers.units import same_unit

__all__ = ["same_unit"]
