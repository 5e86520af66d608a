"""How currencies are written, and what that says of the figures beside them."""

import re
import unicodedata
from functools import cache

from scrapefit.values.locales import decimal_mark, locale_of, world_facts

RUPEES = ("₹", "Rs")

# Signs that the English locale spells as a code.
_SIGNS = {"TRY": "₺", "RUB": "₽", "UAH": "₴", "THB": "฿", "NGN": "₦", "KZT": "₸"}
# Spellings that mean one currency on any page, whatever language it declares. `kr` and `Rs` stand for several.
_SPELLINGS = {
    "KRW": "원 ￦",
    "JPY": "円 ￥",
    "EUR": "Euro euro euros Euros",
    "USD": "US$ $US",
    "CHF": "Fr.",
    "IDR": "Rp Rp.",
    "VND": "đ VNĐ",
    "PLN": "zł Zł",
    "CZK": "Kč",
    "TRY": "TL",
    "RUB": "руб руб.",
    "UAH": "грн грн.",
    "RON": "lei Lei",
    "BGN": "лв лв.",
    "MYR": "RM",
    "kr": "kr kr. Kr Kr.",
    "Rs": "Rs Rs.",
}
_HOMES = {"EUR": "de", "kr": "da"}
_SIGN_WITH_LETTERS = re.compile(r"[A-Z]{0,3}\W[A-Z]{0,3}")
_LONGEST = 6


def currency_of(word: str, language: str | None) -> str:
    """One spelling for each currency; "" if the word is none."""
    has_sign = any(unicodedata.category(character) == "Sc" for character in word)
    if len(word) == 1 and has_sign and word not in "￦￥":
        return word
    if len(word) > _LONGEST or not (has_sign or word[:1].isalpha()):
        return ""
    return _spellings(language).get(word, word if has_sign and _SIGN_WITH_LETTERS.fullmatch(word) else "")


def cent_digits(currency: str) -> int:
    from babel.numbers import get_currency_precision

    return get_currency_precision(_code(currency))


def has_decimal_comma(currency: str) -> bool:
    """Whether the currency's own country writes one. A code begins with its country's."""
    code = _code(currency)
    return len(code) >= 2 and code.isalpha() and decimal_mark(_HOMES.get(code, f"und_{code[:2]}")) == ","


def _code(currency: str) -> str:
    return next((code for code, sign in _signs().items() if sign == currency), currency)


@cache
def _signs() -> dict[str, str]:
    from babel import Locale

    english = Locale("en").currency_symbols
    return {code: english.get(code, code) for code in world_facts("all_currencies")} | _SIGNS


@cache
def _spellings(language: str | None) -> dict[str, str]:
    signs = _signs()
    spellings = {word: signs.get(code, code) for code, words in _SPELLINGS.items() for word in words.split()}
    if locale := locale_of(language):
        for code, symbol in locale.currency_symbols.items():
            word = " ".join(symbol.strip("\u200e\u200f").split())
            if (word[:1].isalpha() or " " in word) and code in signs:
                spellings.setdefault(word, signs[code])
        if locale.territory == "IN":
            spellings |= dict.fromkeys(_SPELLINGS["Rs"].split(), "₹")
    return signs | spellings
