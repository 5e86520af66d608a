"""Facts about languages, from Babel."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel import Locale

# Month names in these are recognised even when a page does not say what its language is.
_COMMON_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "sv", "ru")
# South Asian vowel signs are no letters to `re`, and a Thai abbreviation has stops inside it.
_WORD = re.compile(r"[\u0e00-\u0e7f]+(?:\.[\u0e00-\u0e7f]+)+|(?:[^\W\d_]|[\u0900-\u109f\u1780-\u17ff])+")
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ一-鿿]", "ru": "[а-я]"}  # slow to compile, and seldom needed
_WIDTHS = ("wide", "abbreviated")


@cache
def locale_of(tag: str | None) -> "Locale | None":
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


def world_facts(name: Any) -> Any:
    """One of Babel's tables that belong to no language."""
    from babel import core  # `import babel.core` fails while another thread is importing the package

    return core.get_global(name)


def language_of(tag: str | None) -> str | None:
    locale = locale_of(tag)
    return locale.language if locale else None


def language_of_script(text: str) -> str | None:
    """A guess for words that come with no language, as in a CSV file."""
    if text.isascii():
        return None
    return next((language for language, script in _SCRIPTS.items() if re.search(script, text)), None)


@cache
def region_of(tag: str | None) -> str | None:
    """The tag's own, or its language's likeliest. English without a region says nothing."""
    locale = locale_of(tag)
    if locale is None or locale.territory or locale.language == "en":
        return locale.territory if locale else None
    likely = world_facts("likely_subtags")
    return str(likely.get(str(locale)) or likely.get(locale.language, "")).rpartition("_")[2] or None


@cache
def decimal_mark(tag: str | None) -> str | None:
    locale = locale_of(tag)
    return locale.number_symbols["latn"]["decimal"] if locale else None


@cache
def brackets_mean_loss(tag: str | None) -> bool:
    locale = locale_of(tag)
    return locale is None or "(" in locale.currency_formats["accounting"].pattern


@cache
def date_order(tag: str | None) -> str | None:
    """One of dmy, mdy and ymd. English without a region says nothing."""
    locale = locale_of(tag)
    if locale is None or (locale.language == "en" and not locale.territory):
        return None
    return "".join(sorted("dmy", key=locale.date_formats["short"].pattern.lower().find))


@cache
def calendar_words(tag: str | None) -> dict[str, int]:
    """Each month's names to its number, and each weekday's to 0, in lower case and without a full stop."""
    locale = locale_of(tag)
    if locale is None:
        return {}
    words: dict[str, int] = {}
    for context in ("format", "stand-alone"):
        for width in _WIDTHS:
            words |= {name.lower().rstrip("."): at for at, name in locale.months[context][width].items()}
            for name in locale.days[context][width].values():
                words.setdefault(name.lower().rstrip("."), 0)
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
def day_periods(tag: str | None) -> dict[str, int]:
    """The words for a.m. and p.m., in lower case, to the hours that they add."""
    locale = locale_of(tag)
    names = locale.day_periods["format"]["abbreviated"] if locale else {}
    return {" ".join(names[key].lower().split()): hours for key, hours in (("am", 0), ("pm", 12)) if key in names}


@cache
def times_of_day(tag: str | None) -> frozenset[str]:
    """Phrases such as `evening` and `in the morning`, in lower case."""
    locale = locale_of(tag)
    contexts = [locale.day_periods[context]["wide"] for context in ("format", "stand-alone")] if locale else []
    return frozenset(name.lower() for names in contexts for key, name in names.items() if key[-1].isdigit())


@cache
def date_fillers(tag: str | None) -> frozenset[str]:
    """The small words in the language's dates, such as `de`, `um` and `г`."""
    locale = locale_of(tag)
    if locale is None:
        return frozenset()
    patterns = [each.pattern for each in locale.date_formats.values()] + list(
        map(str, locale.datetime_formats.values())
    )
    return frozenset(word.lower() for quoted in re.findall("'(.*?)'", "".join(patterns)) for word in words_in(quoted))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)
