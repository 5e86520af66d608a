"""An element's text in parts, and what its markup says about the figures in it."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from scrapefit.page.query.engine import Node
from scrapefit.page.text import tidy
from scrapefit.page.visible.pictures import Direction, named_direction, picture_direction, picture_name
from scrapefit.values.hinted import Hinted

if TYPE_CHECKING:
    from scrapefit.values.in_text import Number

# A parsed page holds no NUL, so it can mark where an element's edge parts two figures.
INLINE_EDGE, BLOCK_EDGE = "\0", " \0"
_RAISED = "\0\1"

_BETWEEN_DIGITS = re.compile(r"(?<=\d)\s*\0[\s\0]*(?=\d)")
_DIGIT = re.compile(r"\d")
_NOT_DIGITS = re.compile(r"\D+")
_FIGURE = re.compile(r"\d[\d.,]*")
_CENTS = re.compile(
    r"(?<![\d.,])(?P<whole>\d{1,3}(?:[.,'’ \xa0\u202f]\d{3}){1,5}|\d{1,15})(?P<sign>\s?[^\w\s\0.,])?[\s\0]{0,9}?"
    r"\0\x01(?P<cents>\d\d)(?!\d)"
)
_POWER_OF_TEN = re.compile(r"(?<=\d)\s?[×x·]\s?10\0\x01([-−+]?\d{1,3})(?!\d)")


class Role(Enum):
    SPOKEN = auto()  # for screen readers only
    STRUCK = auto()
    RAISED = auto()


@dataclass(slots=True)
class Span:
    """The parts that one element gave."""

    role: Role
    node: Node
    start: int
    end: int = 0


@dataclass(slots=True)
class Passage:
    parts: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    pictures: list[Node] = field(default_factory=list)

    def open(self, role: Role, node: Node) -> Span:
        self.spans.append(Span(role, node, start=len(self.parts)))
        return self.spans[-1]

    def text(self) -> str:
        """What a reader sees. If that is `Hinted` it is tidy, and otherwise it may not be."""
        if not self.spans and not self.pictures:
            runs = _runs(self.parts)
            return runs[0] if len(runs) == 1 else _hinted(runs, runs)
        aside = self._set_spoken_aside()
        shown = _runs(self.parts)
        if not tidy(shown[0]):
            names = [*map(picture_name, self.pictures), *aside.values()]
            return " ".join(dict.fromkeys(filter(None, names)))
        if not any(map(_DIGIT.search, shown)):
            return shown[0]
        return _hinted(shown, self._meant(aside))

    def _spans(self, role: Role) -> list[Span]:
        """The outermost ones."""
        found: list[Span] = []
        for span in self.spans:
            if span.role is role and (not found or span.start >= found[-1].end):
                found.append(span)
        return found

    def _said_in(self, span: Span) -> str:
        return tidy(" ".join(_runs(self.parts[span.start : span.end])))

    def _set_spoken_aside(self) -> dict[int, str]:
        """Take out what only screen readers say, but for a figure that is nowhere else. Gives each by its place."""
        spans = self._spans(Role.SPOKEN)
        aside = {span.start: self._said_in(span) for span in spans}
        if not spans:
            return aside
        for span in spans:
            _blank(self.parts, span)
        seen = " ".join(_runs(self.parts))
        figures = {_digits(seen), *map(_digits, _FIGURE.findall(seen))}
        for span in spans:
            said = aside[span.start]
            if (figure := _FIGURE.search(said)) and _digits(figure[0]) not in figures and not _has_a_twin(span.node):
                self.parts[span.start] = BLOCK_EDGE + aside.pop(span.start) + BLOCK_EDGE
                figures.add(_digits(figure[0]))
        return aside

    def _meant(self, aside: dict[int, str]) -> list[str]:
        """The runs of text as typing should read them."""
        parts = self.parts.copy()
        for span in self._spans(Role.RAISED):
            if parts[span.start] == INLINE_EDGE and span.node.select_one("a") is None:  # a link is to a footnote
                parts[span.start] = _RAISED
        for at, said in aside.items():
            if len(said) == 1 and not said.isalnum():  # a mark that the page draws, such as a decimal point
                parts[at] = said
        marked = _with_raised_figures("".join(self._without_old_figures(parts)))
        runs = _runs([marked])
        digits = _digits("".join(runs))
        # A spoken twin writes the marks and the sign that styles only draw.
        if twin := next((said for said in aside.values() if _digits(said) == digits and _number(said)), None):
            runs = [twin]
        directions = set(map(picture_direction, self.pictures))
        directions.update(map(named_direction, aside.values()))
        return [_signed(tidy(runs[0]), directions - {None})] if len(runs) == 1 else runs

    def _without_old_figures(self, parts: list[str]) -> list[str]:
        current = parts.copy()
        for span in self._spans(Role.STRUCK):
            _blank(current, span)
        return current if any(map(_DIGIT.search, current)) else parts


def _runs(parts: list[str]) -> list[str]:
    """Figures that a reader sees as two, such as those on two lines, must not run into one."""
    marked = "".join(parts).strip(" \n\t\0")
    if INLINE_EDGE not in marked:
        return [marked]
    return [run.replace(INLINE_EDGE, "") for run in _BETWEEN_DIGITS.split(marked)]


def _hinted(shown: list[str], meant: list[str]) -> str:
    text, hint = " ".join(map(tidy, shown)), "\n".join(map(tidy, meant))  # "120 100" is one number in French
    return text if hint == text else Hinted(text, hint)


def _blank(parts: list[str], span: Span) -> None:
    parts[span.start : span.end] = [""] * (span.end - span.start)


def _digits(text: str) -> str:
    return _NOT_DIGITS.sub("", text)


def _number(text: str) -> "Number | None":
    from scrapefit.values.in_text import read_number  # the grammar is slow to load, and few pages need it

    return (read_number(text) or read_number(text, ",")) if len(text) < 60 else None


def _has_a_twin(spoken: Node) -> bool:
    """A figure beside it is hidden from screen readers, as `1.2K` is beside `1,234`."""
    for siblings in (spoken.next_siblings, spoken.previous_siblings):
        beside = next((node for node in siblings if isinstance(node, Node)), None)
        if beside is not None and beside.attr("aria-hidden") == "true" and _DIGIT.search(beside.text):
            return True
    return False


def _with_raised_figures(marked: str) -> str:
    """`$19⁹⁹` becomes `$1999e-2`, which is the same under either decimal mark. Only money has cents."""
    if _RAISED not in marked:
        return marked
    marked = _POWER_OF_TEN.sub(lambda power: f"e{int(power[1].replace('−', '-')):+}", marked)
    with_cents = _CENTS.sub(lambda price: f"{_digits(price['whole'])}{price['cents']}e-2{price['sign'] or ''}", marked)
    if with_cents != marked and _is_money(tidy(with_cents.replace(INLINE_EDGE, ""))):
        marked = with_cents
    return marked.replace(_RAISED, INLINE_EDGE)


def _is_money(text: str) -> bool:
    number = _number(text)
    return bool(number and number.currency) or "Sc" in map(unicodedata.category, text)


def _signed(text: str, directions: set[Direction | None]) -> str:
    """A lone figure that has no sign takes that of the arrow beside it."""
    number = _number(text) if directions in ({"down"}, {"less"}) else None
    if number is None or number.value <= 0 or text.startswith("+"):
        return text
    could_be_a_level = number.unit != "%" and (number.currency or number.value >= 1000)
    if directions == {"less"} and could_be_a_level:
        return f"decrease {text}"  # by so much, or to so much? Neither is guessed.
    return f"-{text}"
