"""What the wording of a line says about its role, in a web table or a sheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scrapefit.values.in_text import is_figure
from scrapefit.values.missing import MISSING_WORDS

Texts = Sequence[str]

_MOSTLY = 0.7
_PERIOD = re.compile(r"(?:19|20)\d\d(?:\D.{0,7})?|\d\d?[./]\d\d?[./](?:\d\d){1,2}")
_UNIT = re.compile(r"[(\[]?[^\d?.*\s][^\d]{0,9}")


class Votes(NamedTuple):
    """Over the columns of figures: in how many a line reads as a name, and in how many as one more figure."""

    names: int
    figures: int


def header_votes(line: Texts, body: Sequence[Texts], *, periods_needed: int = 2) -> Votes:
    """Years or dates over other figures count as names, where there are `periods_needed` of them."""
    names = figures = periods = 0
    for at, text in enumerate(line):
        below = [cells[at] for cells in body if at < len(cells) and cells[at].lower() not in MISSING_WORDS]
        if text.lower() in MISSING_WORDS or not below or sum(map(is_figure, below)) < _MOSTLY * len(below):
            continue
        if not is_figure(text):
            names += 1
        elif _PERIOD.fullmatch(text) and not all(map(_PERIOD.fullmatch, below)):
            periods += 1
        else:
            figures += 1
    return Votes(names + periods, figures) if periods >= periods_needed else Votes(names, figures + periods)


def gives_units(line: Texts, body: Sequence[Texts]) -> bool:
    """A line such as `, kg, (%)` under the header: short words, and only over columns of figures."""
    units = [text for text in line if text.lower() not in MISSING_WORDS]
    if len(body) < 2 or not units or line[0] or not all(map(_UNIT.fullmatch, units)):
        return False
    return header_votes(line, body) == Votes(names=len(units), figures=0)
