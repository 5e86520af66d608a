"""Which rows of a table sum up the others: the one judge, for web tables and sheets."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import Protocol

from scrapefit.values.in_text import is_figure, read_number

_LABEL_COLUMNS = 3  # a row's label stands in one of the first few
_FEWEST_OF_A_KIND = 4
_SAMPLE_GROUPS, _SAMPLE_COLUMNS, _LONGEST_GROUP = 20, 12, 50
_TOTALS = (
    "total|totals|grand total|sub-?total|sum|gesamt|gesamtsumme|summe|zwischensumme|zusammen|totale|totaal|totalt"
    "|totaux|total général|ensemble|razem|ogółem|celkem|összesen|yhteensä|i alt|toplam|итого|всего"
    "|(?:[^ ]+ )?(?:insgesamt|합 ?계|총 ?계|소 ?계)|총합계?|계|전국|合計|総計|小計|合计|总计"
)
_TOTAL = re.compile(rf"(?:{_TOTALS}) ?:?", re.IGNORECASE)
# These are also grades and categories, so they count only in a table's last rows.
_CLOSING = re.compile("average|mean|durchschnitt|moyenne|평 ?균|전체|career(?: totals?)?", re.IGNORECASE)


class Body(Protocol):
    """The rows under a header."""

    width: int
    height: int

    def line(self, row: int) -> Iterable[str]:
        """A row's texts, from the left. A caller may stop at the first that it needs."""

    def rows_labelled(self, column: int, label: re.Pattern[str]) -> list[int]:
        """The rows whose whole cell in this column matches. A label begins with a letter, and its case is ignored."""


def total_rows(body: Body, footer: int = 0) -> set[int]:
    """`footer` is how many of the last rows the markup sets apart."""
    totals = _labelled_totals(body)
    for row in range(body.height - 1, 0, -1):
        if row not in totals and row < body.height - footer and not _closes_the_table(body, row):
            break
        totals.add(row)
    return totals


def _labelled_totals(body: Body) -> set[int]:
    columns = range(min(_LABEL_COLUMNS, body.width))
    labelled = {row for column in columns for row in body.rows_labelled(column, _TOTAL)}
    found = {row for row in labelled if any(map(is_figure, body.line(row)))}
    is_the_company = len(found) == 1 and 0 < min(found) < body.height - 3 and "Total" in body.line(min(found))
    is_a_category = 2 * len(found) > body.height + 1  # as in a table of both sexes together
    return set() if is_the_company or is_a_category or _is_one_kind_of_several(body, sorted(found)) else found


def _is_one_kind_of_several(body: Body, labelled: list[int]) -> bool:
    """As a total eclipse is: the other labels recur too, and these rows do not sum up the rows between them."""
    sample = labelled[: _SAMPLE_GROUPS + 1]
    if len(sample) < _FEWEST_OF_A_KIND or sample[-1] - sample[0] > _SAMPLE_GROUPS * _LONGEST_GROUP:
        return False
    lines = {row: list(islice(body.line(row), _SAMPLE_COLUMNS)) for row in range(sample[0], sample[-1] + 1)}
    column = next(at for at, text in enumerate(lines[sample[0]]) if _TOTAL.fullmatch(text) or at == _LABEL_COLUMNS - 1)
    others = [text for row, line in lines.items() if row not in sample for text in line[column : column + 1]]
    if 2 * len(set(others)) > len(others):
        return False
    leading = trailing = 0
    for above, below in pairwise(sample):
        between = [lines[row] for row in range(above + 1, below)]
        if _sums_up(lines[above], between):
            leading += 1
        if _sums_up(lines[below], between):
            trailing += 1
    return max(leading, trailing) < 0.75 * (len(sample) - 1)


def _sums_up(total: list[str], lines: list[list[str]]) -> bool:
    """In most columns of numbers, it could be their average, or their sum with perhaps some lines left out."""
    if not lines:
        return False
    verdicts = []
    for text, *texts in zip(total, *lines, strict=False):
        is_shared = set(texts) == {text}  # such as the group's year
        if not is_shared and (numbers := _numbers([text, *filter(is_figure, texts)])) and len(numbers) > 1:
            value, *parts = numbers
            verdicts.append(min(parts) <= value <= max(parts) or value >= 0.98 * sum(parts))
    return not verdicts or 2 * verdicts.count(True) > len(verdicts)


def _numbers(texts: list[str]) -> list[float] | None:
    """Under the first decimal mark that reads them all."""
    for mark in ".,":
        numbers = [number.value for text in texts if (number := read_number(text, mark))]
        if len(numbers) == len(texts):
            return numbers
    return None


def _closes_the_table(body: Body, row: int) -> bool:
    line = list(body.line(row))
    for column, label in enumerate(line[:2]):
        if _CLOSING.fullmatch(label) and body.rows_labelled(column, re.compile(re.escape(label), re.IGNORECASE)) == [
            row
        ]:
            return any(map(is_figure, line))
    return False
