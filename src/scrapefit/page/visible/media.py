"""Media queries, answered for a desktop screen."""

import operator
import re

_SCREEN_PIXELS = {"width": 1280, "height": 720, "device-width": 1280, "device-height": 720}
_FEATURES = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_PIXELS_PER = {"px": 1, "em": 16, "rem": 16, "": 1}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_LENGTH = re.compile(r"(\d*\.?\d+)(px|r?em|)")
_MIN_OR_MAX = re.compile(r"(min|max)-([a-z-]+):(.*)")


def media_applies(queries: str) -> bool | None:
    """None if that turns on something that is not known here."""
    answers = {_query(query.strip()) for query in re.split(r",|\bor\b", queries.lower())}
    if True in answers:
        return True
    return None if None in answers else False


def _query(query: str) -> bool | None:
    if query.startswith(("not ", "not(")):
        answer = _query(query[3:].strip())
        return None if answer is None else not answer
    answers = {_term("".join(term.split())) for term in re.split(r"\band\b", query.removeprefix("only "))}
    if False in answers:
        return False
    return None if None in answers else True


def _term(term: str) -> bool | None:
    if not term.startswith("("):
        return term in ("", "all", "screen")
    feature = term.strip("()")
    name, _, value = feature.partition(":")
    if name in _FEATURES:
        return value in ("", _FEATURES[name])
    if bound := _MIN_OR_MAX.fullmatch(feature):
        feature = bound[2] + (">=" if bound[1] == "min" else "<=") + bound[3]
    return _comparison(re.split("([<>]=?|=)", feature))


def _comparison(parts: list[str]) -> bool | None:
    """Lengths and the signs between them, as in `40em <= width < 60em`."""
    signs = parts[1::2]
    lengths = [length for part in parts[::2] if (length := _pixels(part)) is not None]
    if not signs or len(lengths) <= len(signs):
        return None
    return all(_COMPARISONS[sign](lengths[at], lengths[at + 1]) for at, sign in enumerate(signs))


def _pixels(text: str) -> float | None:
    if length := _LENGTH.fullmatch(text):
        return float(length[1]) * _PIXELS_PER[length[2]]
    return _SCREEN_PIXELS.get(text)
