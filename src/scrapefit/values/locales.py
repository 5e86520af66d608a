"""Facts about languages, from Babel."""

from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel import Locale

# Month names in these are recognised even when a page does not say what its language is.
_COMMON_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "sv", "ru")
_WIDTHS = ("wide", "abbreviated")


@cache
def _locale(tag: str | None) -> "Locale | None":
    if not tag:
        return None
    from babel import Locale, UnknownLocaleError

    parts = tag.strip().replace("-", "_").split("_")
    for name in ("_".join(parts), parts[0]):
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError):
            continue
    return None


@cache
def decimal_mark(tag: str | None) -> str | None:
    locale = _locale(tag)
    return locale.number_symbols["latn"]["decimal"] if locale else None


@cache
def brackets_mean_loss(tag: str | None) -> bool:
    locale = _locale(tag)
    return locale is None or "(" in locale.currency_formats["accounting"].pattern


@cache
def date_order(tag: str | None) -> str | None:
    """One of dmy, mdy and ymd. English without a region says nothing."""
    locale = _locale(tag)
    if locale is None or (locale.language == "en" and not locale.territory):
        return None
    return "".join(sorted("dmy", key=locale.date_formats["short"].pattern.lower().find))


@cache
def calendar_words(tag: str | None) -> dict[str, int]:
    """Each month's names to its number, and each weekday's to 0, in lower case and without a full stop."""
    locale = _locale(tag)
    if locale is None:
        return {}
    words: dict[str, int] = {}
    for names, is_month in ((locale.days, False), (locale.months, True)):
        for context in ("format", "stand-alone"):
            for width in _WIDTHS:
                words |= {name.lower().rstrip("."): at * is_month for at, name in names[context][width].items()}
    months = {name: at for name, at in words.items() if at}
    # Sites shorten months in their own ways: Sept, Mär, Okt.
    stems = {name[:length]: at for name, at in months.items() for length in (3, 4) if name.isalpha()}
    clear = {
        stem: at for stem, at in stems.items() if all(at == n for name, n in months.items() if name.startswith(stem))
    }
    return {**clear, **words}


def calendars(tag: str | None) -> list[str]:
    return list(dict.fromkeys([*([tag] if tag else []), *_COMMON_LANGUAGES]))


@cache
def scale_words(tag: str | None) -> dict[str, int]:
    """Words such as million and mio, to their power of ten."""
    words = {"bn": 9, "mn": 6, "tsd": 3, "mio": 6, "mrd": 9, "md": 9}  # short forms that mean one thing anywhere
    for locale in filter(None, (_locale("en"), _locale(tag))):
        for forms in locale.compact_decimal_formats.values():
            for patterns in forms.values():
                words |= dict(_scale(int(size), pattern) for size, pattern in patterns.items())
    return {word: power for word, power in words.items() if len(word) > 1}


def _scale(size: int, pattern: Any) -> tuple[str, int]:
    word = pattern.suffix[0].replace("'", "").strip().rstrip(".").lower()
    return word, len(str(size)) - pattern.pattern.count("0")


@cache
def currency_signs(tag: str | None) -> dict[str, str]:
    """Each way of writing a currency, to one spelling of it."""
    from babel import Locale
    from babel.core import get_global

    english = Locale("en").currency_symbols
    signs = {code: english.get(code, code) for code in get_global("all_currencies")}
    if locale := _locale(tag):
        signs |= {
            sign: signs[code] for code, sign in locale.currency_symbols.items() if sign.isalpha() and code in signs
        }
    return {**signs, "원": "₩", "円": "¥", "Euro": "€", "US$": "$", "￦": "₩", "Fr.": "CHF", "Rp": "IDR"}
