"""One cell's shape, read as a number."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scrapefit.values.digits import Weights, digit_weights, weighted_sum
from scrapefit.values.locales import brackets_mean_loss, calendar_words, currency_signs, scale_words

_EXACT_DIGITS = 15
MINUS = "-−–"
_FALLS = ("▼", "▽", "↓", "하락", "하한가")
SPACES = " \u00a0\u202f\u2009"
SCALE_LETTERS = {"k": 3, "K": 3, "m": 6, "M": 6, "b": 9, "B": 9, "T": 12}
_BODY = rf"(?:(?<![^\W\d])[.,])?[09](?:[09.,'’]|[{SPACES}](?=[09]{{3}}(?![09])))*(?<=[09])"
_PARTS = re.compile(
    rf"(?P<before>[^09]*?)(?P<body>{_BODY})"
    r"(?P<power>[eE][-+]?[09]{1,3}(?![09]))?(?P<after>.*)",
    re.DOTALL,
)
_UNIT = re.compile(r"(?:[%‰°℃℉/㎡㎥㎞㎏㎝㎜㎖ℓ]|[^\W\d_])(?:[^\W\d]|[%°/ .·$€£]|(?<=m)[23]|(?<=/)100){0,15}")
_EASTERN_POWERS = {"십": 1, "백": 2, "천": 3, "千": 3, "만": 4, "万": 4, "억": 8, "億": 8, "亿": 8, "조": 12, "兆": 12}
_EASTERN_TERM = re.compile(rf"\s*([09][09,]*)(?:\.([09]+))?\s*([{''.join(_EASTERN_POWERS)}]*)")
_EASTERN_UNIT = f"[{''.join(_EASTERN_POWERS)}]"
# One number's digits within a shape, with the marks and the 만 or 億 that stand among them.
DIGITS = rf"(?:{_BODY} ?{_EASTERN_UNIT}+ ?(?=[09]))*{_BODY}(?:{_EASTERN_UNIT}+)?"


class Figure(NamedTuple):
    """A cell of this shape is worth `sign` times its weighted digits times ten to the `power`."""

    weights: Weights
    power: int = 0
    sign: int = 1
    currency: str = ""
    unit: str = ""
    is_code: bool = False  # zero-padded, or too long to be exact
    is_plain: bool = False  # written as a program would write it
    long_span: tuple[int, int] | None = None  # where the number is, if weights cannot read it exactly
    tail_power: int = 0  # 4 for `3억 5,000`, whose last figure is in 만
    is_bare: bool = False  # a short figure and nothing else, so it may be in 만 too


@lru_cache(maxsize=1 << 14)
def read_figure(shape: str, decimal: str, language: str | None, lenient: bool = False) -> Figure | None:
    """With `lenient`, any words may stand around the number."""
    parts = _PARTS.fullmatch(shape) if len(shape) < 200 else None
    if parts is None:
        return None
    if parts["after"].lstrip()[:1] in _EASTERN_POWERS:
        figure, after = _eastern(shape, parts.start("body"))
    else:
        figure, after = _western(shape, parts, decimal), parts["after"]
    return figure and _dressed(figure, parts["before"], after, language, lenient)


def value_of(figure: Figure, text: str, decimal: str) -> float:
    """What one text of the figure's shape is worth."""
    if figure.long_span:
        start, end = figure.long_span
        digits = float(text[start:end].translate(_as_python(decimal)))
    else:
        digits = weighted_sum(text, figure.weights)
    # Dividing by a power of ten rounds as parsing does; multiplying by its inverse would not.
    return figure.sign * (digits * 10.0**figure.power if figure.power >= 0 else digits / 10.0**-figure.power)


def is_scale_word(word: str, language: str | None) -> bool:
    return len(word) > 1 and word.lower() in scale_words(language)


@lru_cache
def _as_python(decimal: str) -> dict[int, str | None]:
    return str.maketrans({**dict.fromkeys(",.'’" + SPACES), decimal: "."})


@lru_cache
def _body_pattern(decimal: str) -> re.Pattern[str]:
    other = "," if decimal == "." else "."
    grouped = rf"9[09]{{0,2}}(?P<mark>[{other}'’{SPACES}])[09]{{3}}(?:(?P=mark)[09]{{3}})*"
    indian = r"9[09]?(?:,[09]{2})+,[09]{3}" if decimal == "." else "(?!)"
    return re.compile(rf"(?P<whole>{grouped}|{indian}|[09]*)(?:[{decimal}](?P<fraction>[09]+))?")


def _western(shape: str, parts: re.Match[str], decimal: str) -> Figure | None:
    body = _body_pattern(decimal).fullmatch(parts["body"])
    if body is None:
        return None
    whole, fraction = body["whole"], body["fraction"] or ""
    weights = digit_weights(shape, *parts.span("body"))
    is_long = len(weights) > _EXACT_DIGITS
    # `12E345` is more likely a part number than a power of ten.
    odd_power = parts["power"] and not fraction and parts["power"][1] not in "+-"
    is_phone = parts["before"] == "+" and len(whole) > 9 and whole.isdigit()
    is_code = (
        (len(whole) > 1 and whole[0] == "0")
        or (is_long and not fraction and not parts["power"])
        or bool(odd_power)
        or is_phone
    )
    is_plain = parts["before"] in ("", "-") and not parts["after"] and not set(parts["body"]) - set("09" + ".")
    is_plain = is_plain and (decimal == "." or "." not in whole)
    if is_long or parts["power"]:
        return Figure((), is_code=is_code, is_plain=is_plain, long_span=(parts.start("body"), parts.start("after")))
    is_bare = len(weights) <= 6 and not fraction
    return Figure(weights, -len(fraction), is_code=is_code, is_plain=is_plain, is_bare=is_bare)


def _eastern(shape: str, at: int) -> tuple[Figure | None, str]:
    """`1억 2,000만` or `2천5백만`: a large unit multiplies every term since the last large unit."""
    terms: list[tuple[int, int, int]] = []  # the start and end of the digits, and their power of ten
    open_terms = 0
    last_large = 99
    while term := _EASTERN_TERM.match(shape, at):
        powers = [_EASTERN_POWERS[unit] for unit in term[3]]
        small, large = sum(power for power in powers if power < 4), sum(power for power in powers if power >= 4)
        terms.append((term.start(1), term.end(2 if term[2] else 1), small - len(term[2] or "")))
        open_terms, at = open_terms + 1, term.end()
        if large >= last_large:
            return None, ""
        if large:
            terms[-open_terms:] = [(start, end, power + large) for start, end, power in terms[-open_terms:]]
            open_terms, last_large = 0, large
        if not powers:
            break
    after = shape[at:]
    tail_power = last_large - 4 if open_terms and last_large in (8, 12) and not after.strip() else 0
    if tail_power:
        terms[-open_terms:] = [(start, end, power + tail_power) for start, end, power in terms[-open_terms:]]
    least = min((power for *_, power in terms), default=0)
    weights = tuple(
        pair for start, end, power in terms for pair in digit_weights(shape, start, end, 10 ** (power - least))
    )
    if not weights or max(weight for _, weight in weights) >= 10**17:
        return None, ""
    return Figure(weights, least, tail_power=tail_power, is_bare=open_terms == len(terms)), after


def _dressed(figure: Figure, before: str, after: str, language: str | None, lenient: bool) -> Figure | None:
    """Take in the sign, currency, scale and unit that stand around the digits."""
    if not before and not after:
        return figure
    if not figure.power:  # a whole price, as in `25,-`; a German rank, as in `3.`
        after = re.sub(r"^[.,][-–]+|^\.$", "", after)
    if any(unicodedata.name(sign, "").startswith("VULGAR") for sign in after) or "△" in before:
        return None  # ½ is no unit, and △ is a rise in one table and a loss in the next
    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    prefix, after = before.strip(SPACES + MINUS + "+\t\r\n"), " ".join(after.split(" ")).rstrip()
    signs = before.replace(prefix, "", 1)
    minuses = sum(map(signs.count, MINUS))
    currency = _currency(prefix, language) if prefix else ""
    power, suffix_currency, unit = _suffix(after, language)
    if lenient:
        currency = currency or next(filter(None, (_currency(word, language) for word in prefix.split())), "")
        is_negative = bool(minuses) and (not prefix or bool(currency) or before[-2:] in (" -", " −"))
        is_negative |= prefix.startswith(_FALLS)
        if "9" in unit or "0" in unit.replace("/100", ""):
            return None
        unit = unit if _UNIT.fullmatch(unit) else "".join(_UNIT.findall(unit)[:1]).strip()
        bracketed = bracketed and not unit and (not prefix or bool(currency))
    elif (prefix and not currency) or minuses + bracketed > 1 or (unit and not _is_unit(unit, language)):
        return None
    else:
        is_negative = bool(minuses)
    if bracketed and (len(unit) > 1 or not (currency or suffix_currency or brackets_mean_loss(language))):
        return None  # `(12 reviews)` is an aside, and in German statistics `(1,2)` is an uncertain figure
    if unit == "K" and after == "K":
        unit = "k"
    return figure._replace(
        power=figure.power + power,
        sign=-1 if is_negative or bracketed else 1,
        currency=currency or suffix_currency,
        unit=unit,
        is_bare=figure.is_bare and not (prefix or after),
    )


def _is_unit(words: str, language: str | None) -> bool:
    """`12 Main St` is an address and `10 May` a day."""
    name = words.lower().rstrip(".")
    is_month = words[0].isupper() and any(calendar_words(tag).get(name) for tag in ("en", language))
    return bool(_UNIT.fullmatch(words)) and not is_month and not (" " in words and words.istitle())


def _suffix(after: str, language: str | None) -> tuple[int, str, str]:
    """The power of ten, currency and unit in `Mio. €/t`."""
    words = re.sub(r"^\s*(k|K|M|Md)(?=[€$£]|EUR|CHF)", r"\1 ", after).split()
    power = 0
    first = words[0].lower().rstrip(".") if words else ""
    if len(first) > 1 and first.isalpha() and (scale := scale_words(language).get(first)):
        power, words = scale, words[1:]
    for at, word in enumerate(words[:2]):
        sign, slash, per = word.partition("/")
        if sign and (currency := _currency(sign, language)):
            return power, currency, " ".join(filter(None, [*words[:at], slash + per, *words[at + 1 :]]))
    return power, "", " ".join(words)


def _currency(word: str, language: str | None) -> str:
    has_sign = any(unicodedata.category(character) == "Sc" for character in word)
    if len(word) == 1 and has_sign and word != "￦":
        return word
    if len(word) > 4 or not (has_sign or word.rstrip(".").isalpha()):
        return ""
    return currency_signs(language).get(word, word if has_sign and re.fullmatch(r"[A-Z]*\W[A-Z]*", word) else "")
