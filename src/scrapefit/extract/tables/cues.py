"""What the wording of a row says about its role, in a web table or a spreadsheet."""

import re
from collections.abc import Mapping, Sequence

from scrapefit.values.missing import MISSING_WORDS

Line = Sequence[str]

LABEL_COLUMNS = 3  # a row's label stands in one of the first few


_TOTALS = (
    "total|totals|grand total|sub-?total|sum|gesamt|gesamtsumme|summe|zwischensumme|zusammen|totale|totaal|totalt"
    "|totaux|total général|ensemble|razem|ogółem|celkem|összesen|yhteensä|i alt|toplam|итого|всего"
    "|(?:[^ ]+ )?(?:insgesamt|합 ?계|총 ?계|소 ?계)|총합계?|계|전국|合計|総計|小計|合计|总计"
)
TOTAL = re.compile(rf"(?:{_TOTALS}) ?:?", re.IGNORECASE)
# These are also grades and categories, so they count only in a table's last rows.
CLOSING = re.compile("average|mean|durchschnitt|moyenne|평 ?균|전체|career(?: totals?)?", re.IGNORECASE)
_FIGURE = re.compile(r"[^\w\s]{0,3}\s?\d[\d\s.,:/'’-]*(?:[^\d\s]{0,4}|\s[^\d\s]{1,6})")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:\D.{0,7})?|\d\d?[./]\d\d?[./](?:\d\d){1,2}")
_UNIT = re.compile(r"[(\[]?[^\d?.*\s][^\d]{0,9}")


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def totals_among(labelled: Mapping[int, Line], height: int) -> set[int]:
    """Of the rows that have a label such as "Total", by position, those that are totals."""
    found = {row for row, line in labelled.items() if any(map(is_figure, line))}
    is_a_name = len(found) == 1 and 0 < min(found) < height - 3 and "Total" in labelled[min(found)]  # the company
    is_a_category = 2 * len(found) > height + 1  # as in a table of both sexes together
    return set() if is_a_name or is_a_category else found


def header_votes(row: Line, body: Sequence[Line], *, periods_needed: int = 2) -> tuple[int, int]:
    """Over the columns of figures: in how many `row` reads as a name, and in how many as one more figure."""
    names = figures = periods = 0
    for at, text in enumerate(row):
        below = [line[at] for line in body if at < len(line) and line[at].lower() not in MISSING_WORDS]
        if text.lower() in MISSING_WORDS or not below or sum(map(is_figure, below)) < 0.7 * len(below):
            continue
        if not is_figure(text):
            names += 1
        elif _PERIOD.fullmatch(text) and not all(map(_PERIOD.fullmatch, below)):
            periods += 1
        else:
            figures += 1
    return (names + periods, figures) if periods >= periods_needed else (names, figures + periods)


def gives_units(row: Line, body: Sequence[Line]) -> bool:
    """A line such as `, kg, (%)` under the header: short words, and only over columns of figures."""
    units = list(filter(None, row))
    if len(body) < 2 or row[0] or not all(map(_UNIT.fullmatch, units)):
        return False
    return header_votes(row, body) == (len(units), 0)
