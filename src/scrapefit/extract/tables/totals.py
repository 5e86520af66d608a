"""Which rows of a table sum up the others: the one judge, for web tables and sheets."""

import re
from collections.abc import Iterable
from typing import Protocol

from scrapefit.values.in_text import is_figure

_LABEL_COLUMNS = 3  # a row's label stands in one of the first few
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
    return set() if is_the_company or is_a_category else found


def _closes_the_table(body: Body, row: int) -> bool:
    line = list(body.line(row))
    for column, label in enumerate(line[:2]):
        if _CLOSING.fullmatch(label) and body.rows_labelled(column, re.compile(re.escape(label), re.IGNORECASE)) == [
            row
        ]:
            return any(map(is_figure, line))
    return False
