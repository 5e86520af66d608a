"""Units that convert. Their names come from CLDR, in the page's language and in English."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from scrapefit.values.locales import language_of, language_of_script, locale_of

TIME = "duration"


class Measure(NamedTuple):
    dimension: str
    size: Fraction  # in metres, kilograms, seconds, watts or bytes


_INCH, _POUND, _LITRE = Fraction("0.0254"), Fraction("0.45359237"), Fraction("0.001")
_FOOT, _YARD, _MILE = 12 * _INCH, 36 * _INCH, 63360 * _INCH
_GALLON, _IMPERIAL_GALLON = 231 * _INCH**3, Fraction("4.54609") * _LITRE
_GRAVITY, _DAY = Fraction("9.80665"), 86400
_METRIC_HORSEPOWER = Measure("power", 75 * _GRAVITY)
MINUTE, HOUR = Measure(TIME, Fraction(60)), Measure(TIME, Fraction(3600))

# By CLDR's names. Where a spelling has two meanings, the earlier comes first. A bare `ton` or `Mb` is too vague.
SIZES: dict[str, dict[str, Fraction | int | str]] = {
    "length": {
        "kilometer": 1000,
        "meter": 1,
        "centimeter": "0.01",
        "millimeter": "0.001",
        "micrometer": "1e-6",
        "mile": _MILE,
        "yard": _YARD,
        "foot": _FOOT,
        "inch": _INCH,
    },
    "area": {
        "square-kilometer": 10**6,
        "hectare": 10**4,
        "square-meter": 1,
        "square-centimeter": "1e-4",
        "square-mile": _MILE**2,
        "acre": 4840 * _YARD**2,
        "square-yard": _YARD**2,
        "square-foot": _FOOT**2,
        "square-inch": _INCH**2,
    },
    "mass": {
        "tonne": 1000,
        "kilogram": 1,
        "gram": "0.001",
        "milligram": "1e-6",
        "microgram": "1e-9",
        "stone": 14 * _POUND,
        "pound": _POUND,
        "ounce": _POUND / 16,
    },
    "volume": {
        "cubic-meter": 1,
        "hectoliter": "0.1",
        "liter": _LITRE,
        "deciliter": "1e-4",
        "centiliter": "1e-5",
        "milliliter": "1e-6",
        "cubic-centimeter": "1e-6",
        "cubic-foot": _FOOT**3,
        "cubic-inch": _INCH**3,
        "gallon": _GALLON,
        "quart": _GALLON / 4,
        "pint": _GALLON / 8,
        "fluid-ounce": _GALLON / 128,
        "gallon-imperial": _IMPERIAL_GALLON,
        "quart-imperial": _IMPERIAL_GALLON / 4,
        "pint-imperial": _IMPERIAL_GALLON / 8,
        "fluid-ounce-imperial": _IMPERIAL_GALLON / 160,
    },
    TIME: {
        "millisecond": "0.001",
        "second": 1,
        "minute": 60,
        "hour": 3600,
        "day": _DAY,
        "week": 7 * _DAY,
        "month": Fraction("365.25") * _DAY / 12,
        "year": Fraction("365.25") * _DAY,
    },
    "power": {
        "gigawatt": 10**9,
        "megawatt": 10**6,
        "kilowatt": 1000,
        "watt": 1,
        "milliwatt": "0.001",
        "horsepower": 550 * _FOOT * _POUND * _GRAVITY,
    },
    "digital": {
        "petabyte": 10**15,
        "terabyte": 10**12,
        "gigabyte": 10**9,
        "megabyte": 10**6,
        "kilobyte": 1000,
        "byte": 1,
    },
}
# Spellings that sites use and CLDR lacks, to one that it has.
_ALSO = {
    "lbs": "lb",
    "kgs": "kg",
    "gr": "g",
    "kilo": "kg",
    "kilos": "kg",
    "tonne": "t",
    "tonnes": "t",
    "l": "L",
    "ltr": "L",
    "litre": "L",
    "litres": "L",
    "ccm": "cm3",
    "cbm": "m3",
    "metre": "m",
    "metres": "m",
    "sqm": "m2",
    "qm": "m2",
    "sqmeter": "m2",
    "sqyd": "yd2",
    "sqft": "ft2",
    "sqkm": "km2",
    "kilometres": "km",
    "'": "ft",
    '"': "in",
    "''": "in",
    "mins": "min",
    "secs": "sec",
    "hrs": "hr",
    "yrs": "yr",
    "mo": "month",
    "mos": "month",
    "bhp": "hp",
    "std": "hr",
    "impgal": "Impgallon",
}
_NOT_IN_CLDR = {
    **dict.fromkeys(("평", "坪", "pyeong"), Measure("area", Fraction(400, 121))),
    **dict.fromkeys(("PS", "ps", "CV", "cv", "ch", "pk"), _METRIC_HORSEPOWER),
    **{f"{letter}iB": Measure("digital", Fraction(1024**power)) for power, letter in enumerate("KMGT", 1)},
}
_NOT_SPELLING = re.compile(r"[\s.]")
_PLURAL_ENDINGS = ("s", "es", "e", "n", "en")


def same_unit(one: str, other: str) -> bool:
    """`room` and `rooms` are one unit; `m` and `mm` are not."""
    shorter, longer = sorted((one.rstrip("."), other.rstrip(".")), key=len)
    return shorter == longer or (len(shorter) >= 3 and longer.removeprefix(shorter) in _PLURAL_ENDINGS)


@lru_cache(maxsize=1 << 12)
def measures(unit: str, language: str | None = None) -> tuple[Measure, ...]:
    """What a unit may be, the likeliest first: `m` is a metre or a minute. Empty if it does not convert."""
    key = _key(unit)
    if key in _NOT_IN_CLDR:
        return (_NOT_IN_CLDR[key],)
    tags = [tag for tag in dict.fromkeys((language, "en", language_of_script(unit))) if tag]
    spellings = [key, _ALSO.get(key.lower() if len(key) > 1 else key, key)]
    for spelling in spellings:
        if found := tuple(dict.fromkeys(_meanings(spelling, tags))):
            return found
    return _in_any_case(key, tags) if len(key) > 1 else ()


def shared_measures(units: Sequence[str], language: str | None) -> list[Measure] | None:
    """What each unit is, if they all measure one thing."""
    meanings = [measures(unit, language) for unit in units]
    for dimension in dict.fromkeys(measure.dimension for measure in meanings[0]):
        shared = [next((measure for measure in each if measure.dimension == dimension), None) for each in meanings]
        chosen = [measure for measure in shared if measure]
        is_vague = dimension == TIME and "m" in units and any(measure.size > _DAY for measure in chosen)  # or months
        if len(chosen) == len(units) and not is_vague:
            return chosen
    return None


def conversion(unit: str, wanted: str, language: str | None = None) -> Fraction | None:
    """How many of `wanted` one `unit` is; None if they do not convert. A wanted `m` is a metre."""
    if same_unit(unit, wanted):
        return Fraction(1)
    pair = shared_measures([wanted, unit], language) if unit and wanted else None
    if pair is None or (wanted == "m" and pair[0].dimension == TIME):
        return None
    return pair[1].size / pair[0].size


def _key(unit: str) -> str:
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKC", unit))


def _meanings(key: str, tags: list[str]) -> Iterator[Measure]:
    for tag in tags:
        yield from _names(tag).get(key, ())


def _in_any_case(key: str, tags: list[str]) -> tuple[Measure, ...]:
    """`KG` is a kilogram, but `mw` may be a megawatt or a milliwatt."""
    for tag in tags:
        found = {each[0] for name, each in _names(tag).items() if name.lower() == key.lower()}
        if found:
            return tuple(found) if len(found) == 1 else ()
    return ()


@cache
def _names(tag: str) -> dict[str, list[Measure]]:
    names: dict[str, list[Measure]] = {}
    for dimension, sizes in SIZES.items():
        for unit, size in sizes.items():
            for name in _spellings(f"{dimension}-{unit}", tag):
                is_metric = unit == "horsepower" and language_of(tag) != "en" and name != "hp"
                names.setdefault(name, []).append(
                    _METRIC_HORSEPOWER if is_metric else Measure(dimension, Fraction(size))
                )
    return names


def _spellings(unit: str, tag: str) -> set[str]:
    from babel.units import UnknownUnitError, format_unit

    locale = locale_of(tag)
    if locale is None:
        return set()
    try:
        written = {
            format_unit(count, unit, length, locale=locale).replace(str(count), "", 1)
            for count in (1, 4, 5)  # one for each plural form
            for length in ("long", "short", "narrow")
        }
    except UnknownUnitError:  # an older Babel
        return set()
    return set(map(_key, written)) - {""}
