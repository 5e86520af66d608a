"""What the wording of a row says about its role, in a web table or a spreadsheet."""

import re
from collections.abc import Sequence

_DASHES = ("-", "--", "–", "—", "―", "−")
_SPREADSHEET_ERRORS = ("#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#ref!", "#num!", "#name?")
MISSING_WORDS = frozenset({"", "na", "n/a", "n.a.", "none", "null", "nan", *_DASHES, *_SPREADSHEET_ERRORS})

_TOTALS = (
    "total|totals|grand total|sub-?total|sum|gesamt|gesamtsumme|summe|insgesamt|zusammen|totale|totaal|totalt|totaux"
    "|total général|ensemble|razem|ogółem|celkem|összesen|yhteensä|i alt|toplam|итого|всего"
    "|합 ?계|총 ?계|소 ?계|총합계?|계|合計|総計|小計|合计|总计"
)
TOTAL = re.compile(rf"(?:{_TOTALS})\s?:?", re.IGNORECASE)
_CLOSING = re.compile(
    rf"(?:average|mean|durchschnitt|moyenne|평 ?균|전체|career totals?|{_TOTALS})\s?:?", re.IGNORECASE
)
_FIGURE = re.compile(r"[^\w\s]{0,3}\s?\d[\d\s.,:/'’-]*(?:[^\d\s]{0,4}|\s[^\d\s]{1,6})")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\D.{0,7})?")


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def is_total(row: Sequence[str], *, last: bool) -> bool:
    """A label such as "Total" in front of figures. "Average" is also a grade, so it counts only at the end."""
    labels = [text for text in row[:3] if text][: 2 if last else 1]
    return any(map((_CLOSING if last else TOTAL).fullmatch, labels)) and any(map(is_figure, row))


def header_votes(row: Sequence[str], body: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Over the columns of figures: in how many `row` reads as a name, and in how many as one more figure."""
    names = figures = years = 0
    for at, text in enumerate(row):
        below = [line[at] for line in body if at < len(line) and line[at].lower() not in MISSING_WORDS]
        if text.lower() in MISSING_WORDS or not below or sum(map(is_figure, below)) < 0.7 * len(below):
            continue
        if not is_figure(text):
            names += 1
        elif _YEAR.fullmatch(text) and not all(map(_YEAR.fullmatch, below)):
            years += 1
        else:
            figures += 1
    return (names + years, figures) if years > 1 else (names, figures + years)
