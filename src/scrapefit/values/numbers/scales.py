"""Words and letters that multiply, such as million, Mio., lakh and k."""

from collections import Counter, defaultdict
from functools import cache

from scrapefit.values.locales import locale_of
from scrapefit.values.numbers.currencies import RUPEES

# These mean one thing on any page.
_WORDS = {"bn": 9, "mn": 6, "tsd": 3, "mio": 6, "mrd": 9, "md": 9, "тыс": 3, "млн": 6, "млрд": 9}
_INDIAN_WORDS = {"lakh": 5, "lakhs": 5, "lac": 5, "lacs": 5, "crore": 7, "crores": 7, "lakh crore": 12}
_LETTERS = {"k": 3, "K": 3, "m": 6, "M": 6, "b": 9, "B": 9, "T": 12}
_RUPEE_LETTERS = {"L": 5, "Cr": 7, "Cr.": 7, "cr": 7}  # elsewhere, litres and credit


@cache
def scale_words(language: str | None) -> dict[str, int]:
    """In lower case and without a last full stop, to their power of ten."""
    local = {word.lower(): power for word, power in (_compact_forms("en") | _compact_forms(language)).items()}
    return _WORDS | _INDIAN_WORDS | {word: power for word, power in local.items() if not _is_a_letter(word)}


@cache
def scale_letters(language: str | None, currency: str) -> dict[str, int]:
    """These are units too, so they multiply only where a column says so. A Turkish B is a thousand."""
    local = {word: power for word, power in _compact_forms(language).items() if _is_a_letter(word)}
    in_both_cases = {letter.lower(): power for letter, power in local.items() if letter.lower() in _LETTERS} | local
    return _LETTERS | in_both_cases | (_RUPEE_LETTERS if currency in RUPEES else {})


def leading_scale_words(language: str | None) -> dict[str, int]:
    """Swahili says `elfu 5` for five thousand."""
    return _compact_forms(language, leading=True)


def _words(affix: str) -> str:
    return " ".join(affix.replace("'", "").replace("\u200f", "").split())


def _is_a_letter(word: str) -> bool:
    return (len(word) == 1 and word.isascii()) or word.lower() == "cr"


@cache
def _compact_forms(language: str | None, *, leading: bool = False) -> dict[str, int]:
    """Each word takes the power that most of its patterns give it."""
    powers: defaultdict[str, Counter[int]] = defaultdict(Counter)
    locale = locale_of(language)
    for forms in locale.compact_decimal_formats.values() if locale else ():
        for patterns in forms.values():
            for size, pattern in patterns.items():
                before, after = _words(pattern.prefix[0]), _words(pattern.suffix[0])
                word, other = (before, after) if leading else (after, before)
                if word and not other and (zeros := pattern.pattern.partition(";")[0].count("0")):
                    powers[word.rstrip(".")][len(size) - zeros] += 1
    return {word: counts.most_common(1)[0][0] for word, counts in powers.items()}
