"""Finding a value by the words beside it, which stay the same from page to page when positions do not."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from scrapefit.author.drafting.examples import Example
from scrapefit.page.describe.naming import is_label, names, saying, tag_of
from scrapefit.page.element import Element

_WORD = r"[^\W\d_]+"
_WORDS = re.compile(rf"{_WORD}(?:[ ./'-]{{1,2}}{_WORD}){{0,3}}\W{{0,2}}")
_LABEL_AT_THE_END = re.compile(rf"(?P<earlier>{_WORD} )?(?P<last>(?<![^\W\d_]){_WORD}\W{{0,5}})$")
_LABEL_AT_THE_START = re.compile(rf"\s*([|·•/;–—(]|(?:{_WORD} )??{_WORD}\s?[:：])")
_FIGURE = r"\d+(?:[.,]\d+)*"
_FIGURE_OR_RANGE = rf"{_FIGURE}(?:\s?[-–]\s?{_FIGURE})?"
_LONGEST_TEXT = 400


class Anchored(NamedTuple):
    css: str
    label: Element


def anchored_selectors(element: Element) -> Iterator[Anchored]:
    """By a few words that stand before or after the element, or before a wrapper that holds nothing else."""
    frames = takewhile(lambda outer: outer.text == element.text, (element, *islice(element.ancestors, 3)))
    for frame in frames:
        tag = tag_of(frame)
        before = next((sibling for sibling in islice(frame.earlier_siblings, 2) if sibling.text), None)
        if before and _may_be_a_label(before, frame):
            combinator = "+" if before == next(frame.earlier_siblings) else "~"
            yield from (Anchored(f"{label} {combinator} {tag}", before) for label in _containing(before))
        after = next(frame.later_siblings, None)
        if after and _may_be_a_label(after, frame) and not is_label(after):
            yield from (Anchored(f"{tag}:has(+ {label})", after) for label in _containing(after))


def patterns_for(example: Example, text: str) -> Iterator[str]:
    """Regular expressions that take the example out of this text, by the label before it or the unit after it."""
    span = example.span_in(text) if len(text) <= _LONGEST_TEXT else None
    if span is None:
        return
    before, value, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    label = _label_in(before, text)
    start = re.escape(label).replace("\\ ", " ") + r"\s*" if label else None
    if not before.strip():
        start = "^"
    patterns = []
    if re.fullmatch(_FIGURE_OR_RANGE, value):
        if label:
            patterns.append(f"{start}({_FIGURE_OR_RANGE})")
        if unit := re.match(rf"\s*({_WORD})", after):
            patterns.append(rf"({_FIGURE_OR_RANGE})\s*{unit[1]}")
    if start and not after.strip():
        patterns.append(f"{start}(.+)")
    elif start and (end := _LABEL_AT_THE_START.match(after)):
        patterns.append(rf"{start}(.+?)\s*(?:{re.escape(end[1])}|$)".replace("\\ ", " "))
    if start and re.search(r"\d", value):
        patterns.append(f"{start}({_shape(value)})")
    yield from (pattern for pattern in patterns if (found := re.search(pattern, text)) and found[1] == value)


def _label_in(before: str, text: str) -> str | None:
    """The last word before a value. The one before that may be another value's, so it is taken only if it must be."""
    found = _LABEL_AT_THE_END.search(before)
    if found is None:
        return None
    last = found["last"].strip()
    return found[0].strip() if found.start() == 0 or text.count(last) > 1 else last


def _shape(value: str) -> str:
    """The same sequence of figures and words, whichever they are."""
    parts = re.findall(rf"{_FIGURE}|{_WORD}|\s+|.", value)
    return "".join(map(_pattern_like, parts))


def _pattern_like(part: str) -> str:
    if part.isspace():
        return r"\s*"
    return next((pattern for pattern in (_FIGURE, _WORD) if re.fullmatch(pattern, part)), re.escape(part))


def _may_be_a_label(element: Element, value: Element) -> bool:
    """A link, or an element with the value's own classes, is another value."""
    if is_label(element):
        return True
    is_linked = element.tag == "a" or element.node.select_one("a") is not None
    is_a_peer = bool(element.classes) and element.classes[0] in value.classes[:1]
    return bool(_WORDS.fullmatch(element.text)) and not (is_linked or is_a_peer or element.tag == "h1")


def _containing(label: Element) -> Iterator[str]:
    words = saying(label)
    yield tag_of(label) + words
    yield from (name + words for name in names(label)[:1] if "#" not in name)
    yield f"{tag_of(label)}{words}:not(:has({tag_of(label)}))"  # a wrapper far above holds the words too
