"""What stands around a number's digits: its sign, currency, scale and unit."""

import re
from typing import NamedTuple

from scrapefit.values.locales import brackets_mean_loss, calendar_words, language_of
from scrapefit.values.numbers.body import Found
from scrapefit.values.numbers.currencies import currency_of
from scrapefit.values.numbers.figure import MINUS, SPACES, Figure
from scrapefit.values.numbers.scales import leading_scale_words, scale_words

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_NO_CENTS = re.compile(r"[.,:][-–—]+")
_DOWN = re.compile("[▼▽▾↓⬇]|^(?:하락|하한가)")
_UP = re.compile("[▴↑⬆]|^(?:상승|상한가)")
_TRIANGLE = re.compile("[▲△]")
_TRAILING_MINUS = re.compile(r"^[-−](?=\s|$)|(?<=\S)[-−]$")
_LAST_WORD = re.compile(rf"(?P<minus>(?<!\w)[{MINUS}])?(?P<word>[^{MINUS}\s:]+)[{MINUS}\s]*$")
_LETTER = r"[^\W\d]|[\u0900-\u0dff\u0e00-\u0eff]"  # Indic and Thai vowel signs are no letters to `re`
_UNIT = re.compile(
    rf"""["'″′]|(?:[%‰°℃℉/㎡㎥㎞㎏㎝㎜㎖]|[^\W\d_])(?:{_LETTER}|[%°/ .·$€£]|(?<=m)[23]|(?<=/)100){{0,15}}"""
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th|\.?[ºª])(?=\s|$)")
_FRENCH_ORDINAL = re.compile(r"(?:er|re|ère|e|ème)(?=\s|$)")
_SCALE_LETTER_ON_A_CURRENCY = re.compile(r"^\s*(k|K|M|Md)(?=[€$£]|EUR|CHF)")


class _Prefix(NamedTuple):
    currency: str = ""
    written: str = ""  # the currency, as it stands there
    minuses: int = 0
    has_words: bool = False
    power: int = 0
    unit: str = ""


class _Suffix(NamedTuple):
    power: int = 0
    currency: str = ""
    unit: str = ""
    written: str = ""  # all but the scale word


def dressed(found: Found, language: str | None, *, lenient: bool) -> Figure | None:
    """The figure with what stands around it. With `lenient`, other words may stand there too."""
    before, figure, after = found
    if not before and not after:
        return figure
    before, after = _DIRECTION_MARKS.sub("", before), _DIRECTION_MARKS.sub("", after)
    if dash := _NO_CENTS.match(after):
        if figure.power < 0:
            return None  # in `1.899,-` the comma is the decimal mark
        after = after[dash.end() :]
    if (rest := _after_an_ordinal(after, language)) is not None:
        if figure.power < 0 or (rest.strip()[:1].isupper() and not lenient):
            return None  # 5th Avenue
        after = rest
    before, figure, after = _with_arrows(Found(before, figure, after))
    is_bracketed = "(" in before and ")" in after
    if is_bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    trailing_minuses = 0
    if figure.power < 0 or (lenient and not before[-2:-1].isalpha()):  # `2019-` is more likely an open range
        after, trailing_minuses = _TRAILING_MINUS.subn("", after)

    prefix, suffix = _prefix(before, language), _suffix(after.rstrip(), language)
    currency, minuses = prefix.currency or suffix.currency, prefix.minuses + trailing_minuses
    if lenient:
        unit = _unit_among_words(suffix.unit)
        if unit is None:
            return None
        suffix = suffix if unit == suffix.unit else suffix._replace(unit=unit, written=_respelled(suffix, unit))
        is_bracketed = is_bracketed and not unit and not prefix.has_words
    elif prefix.has_words or minuses > 1 or (minuses and is_bracketed) or not _is_unit(suffix.unit, language):
        return None
    if is_bracketed and (len(suffix.unit) > 1 or not (currency or brackets_mean_loss(language))):
        return None  # `(12 reviews)` is an aside, and in German statistics `(1,2)` is an uncertain figure
    return figure._replace(
        power=figure.power + prefix.power + suffix.power,
        sign=-1 if minuses or is_bracketed or figure.has_arrow_down else 1,
        currency=currency,
        unit=figure.unit or prefix.unit or ("k" if after == "K" else suffix.unit),
        style=figure.style._replace(prefix=prefix.written, suffix=figure.style.suffix or suffix.written),
        has_scale=figure.has_scale or prefix.power + suffix.power > 0,
        is_bare=figure.is_bare and not (prefix.has_words or prefix.written or after),
    )


def _after_an_ordinal(after: str, language: str | None) -> str | None:
    """What follows the `nd` of `2nd`, or the stop of the German `3.`; None if the figure is no ordinal."""
    if after == ".":
        return ""
    ending = _ORDINAL.match(after)
    if not ending and _FRENCH_ORDINAL.match(after) and language_of(language) == "fr":
        ending = _FRENCH_ORDINAL.match(after)
    return after[ending.end() :] if ending else None


def _with_arrows(found: Found) -> Found:
    before, figure, after = found
    if before.isascii() and after.isascii():
        return found
    triangle = _TRIANGLE.search(before + after)
    is_down = bool(_DOWN.search(before) or _DOWN.search(after))
    for arrow in (_DOWN, _UP, _TRIANGLE):
        before, after = arrow.sub("", before), arrow.sub("", after)
    return Found(before, figure._replace(triangle=triangle[0] if triangle else "", has_arrow_down=is_down), after)


def _prefix(before: str, language: str | None) -> _Prefix:
    words = before.strip(f"{SPACES}{MINUS}+\t\r\n")
    minuses = sum(before.replace(words, "", 1).count(minus) for minus in MINUS)
    if not words:
        return _Prefix(minuses=minuses)
    space = before[-1] if before[-1] in SPACES else ""
    if words == "%":  # as in Turkish
        return _Prefix(written=words + space, minuses=minuses, unit=words)
    if power := leading_scale_words(language).get(words):
        return _Prefix(minuses=minuses, power=power)
    if currency := currency_of(" ".join(words.split()), language):
        return _Prefix(currency, words + space, minuses)
    # Among words, a dash is a minus only where it touches the amount: `was -5` or `net: -$5`, but not `A-4`.
    is_negative = before.endswith((" -", " −"))
    last = _LAST_WORD.search(before)
    for word in (last["word"], last["word"][-1]) if last else ():
        if currency := currency_of(word, language):
            is_negative = is_negative or bool(last and last["minus"]) or before[-1] in MINUS
            return _Prefix(currency, word + space, int(is_negative), has_words=True)
    return _Prefix(minuses=int(is_negative), has_words=True)


def _suffix(after: str, language: str | None) -> _Suffix:
    """The power of ten, currency and unit in `Mio. €/t`."""
    after = _SCALE_LETTER_ON_A_CURRENCY.sub(r"\1 ", after)
    power, words = _scale(after.split(), language)
    space = " " if words and (power or after[0].isspace()) else ""
    written = space + " ".join(words)
    if len(words) == 2 and (currency := currency_of(" ".join(words), language)):  # $ US
        return _Suffix(power, currency, "", written)
    for at, word in enumerate(words[:2]):
        sign, slash, per = word.partition("/")
        if sign and (currency := currency_of(sign, language)):
            return _Suffix(
                power, currency, " ".join(filter(None, [*words[:at], slash + per, *words[at + 1 :]])), written
            )
    return _Suffix(power, "", " ".join(words), written)


def _scale(words: list[str], language: str | None) -> tuple[int, list[str]]:
    """A scale may take several words, as `mil millones` does."""
    if words and words[0][0].isalpha() and (len(words[0]) > 1 or not words[0].isascii()):
        for count in (3, 2, 1):
            if power := scale_words(language).get(" ".join(words[:count]).lower().rstrip(".")):
                return power, words[count:]
    return 0, words


def _is_unit(words: str, language: str | None) -> bool:
    """`12 Main St` is an address and `10 May` a day."""
    if not words:
        return True
    name = words.lower().rstrip(".")
    is_month = words[0].isupper() and any(calendar_words(tag).get(name) for tag in ("en", language))
    return bool(_UNIT.fullmatch(words)) and not is_month and not (" " in words and words.istitle())


def _unit_among_words(words: str) -> str | None:
    """None if they hold another figure."""
    if "9" in words or "0" in words.replace("/100", ""):
        return None
    unit = _UNIT.search(words)
    return unit[0].strip() if unit else ""


def _respelled(suffix: _Suffix, unit: str) -> str:
    return "".join(f" {word}" for word in (suffix.currency, unit) if word)
