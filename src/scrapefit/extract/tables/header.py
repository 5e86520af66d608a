"""Which of a table's first lines are its header: the one judge, for web tables and sheets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise, takewhile, zip_longest

from scrapefit.extract.rows import Rows, column_names
from scrapefit.extract.tables.cues import gives_units, header_votes
from scrapefit.page.grid import Grid, Look
from scrapefit.values.in_text import is_figure

_MOST_UNMARKED_LEVELS = 4


class Line:
    """A line of a sheet, which has only its wording to go by."""

    in_thead = False

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    def is_all_headings(self) -> bool:
        return False

    def continues_corner(self) -> bool:
        """Its first cell is the one above, which spans both."""
        return False

    def has_groups(self) -> bool:
        """Some name stands over several columns, so another level may follow."""
        return any(text and text == beside for text, beside in pairwise(self.texts))

    def looks(self) -> list[Look]:
        """How the cells that say something are dressed."""
        return []


class GridLine(Line):
    """A row of a web table, which has markup too."""

    def __init__(self, grid: Grid, row: int) -> None:
        super().__init__(grid.row_texts(row))
        self.in_thead = row < grid.head
        self._grid, self._row = grid, row

    def is_all_headings(self) -> bool:
        """Every cell is a th, but for blank ones: a corner, say. A row's label beside empty cells is not enough."""
        headings = self._grid.headings(self._row)
        if len(headings) > 1 and not any(headings[1:]):
            return False
        return all(heading or not text for heading, text in zip(headings, self.texts, strict=True))

    def continues_corner(self) -> bool:
        return self._row > 0 and self._grid.row_slots(self._row)[0] == self._grid.row_slots(self._row - 1)[0]

    def has_groups(self) -> bool:
        named = [cell for cell, text in zip(self._grid.row_slots(self._row), self.texts, strict=True) if text]
        return len(set(named)) < len(named)

    def looks(self) -> list[Look]:
        return [look for look, text in zip(self._grid.looks(self._row), self.texts, strict=True) if look and text]


def header_height(lines: Sequence[Line], *, expected: bool = False) -> int:
    """How many of a table's first lines, less blank ones and titles, are its header.

    Nearly every data file has a header, so there one is `expected` unless the first line reads as data.
    """
    height = _naming_lines(lines, expected)
    below = _texts(lines[height:])
    return height + 1 if height and below and gives_units(below[0], below[1:]) else height


def header_names(header: Sequence[Sequence[str]]) -> list[str]:
    """Each column's levels, joined. In a line of units a dash says that there is none, but beside `+` it is a name."""
    if len(header) > 1 and not any(header[-1][:1]) and "+" not in header[-1]:
        header = [*header[:-1], ["" if text in ("-", "–", "—") else text for text in header[-1]]]
    return [" ".join(dict.fromkeys(filter(None, levels))) for levels in zip_longest(*header, fillvalue="")]


def names_its_columns(line: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Over columns of figures, the line has names and no figure."""
    votes = header_votes(line, body, periods_needed=1)
    return votes.names > 0 and not votes.figures


def with_known_header(rows: Rows, names: Sequence[str] | None) -> Rows:
    """A short table's header may go unrecognised. It is one if it says what the header of a table before it said."""
    if not names or not rows.count:
        return rows
    unnamed = list(takewhile(rows.columns.__contains__, (f"column_{position}" for position in count(1))))
    texts = [rows.values(name)[0] or "" for name in unnamed]
    first = column_names(texts)
    if not any(texts) or first != list(names[: len(first)]):  # blank cells say nothing, as in a column of checkboxes
        return rows
    renames = dict(zip(unnamed, first, strict=True))
    columns = {renames.get(name, name): column[1:] for name, column in rows.columns.items()}
    return replace(rows, columns=columns, count=rows.count - 1)


def _naming_lines(lines: Sequence[Line], expected: bool) -> int:
    in_thead = sum(line.in_thead for line in lines)
    if in_thead and (in_thead < len(lines) or len(lines) == 1):
        return in_thead
    if not lines:
        return 0
    is_marked = lines[0].is_all_headings()
    if not is_marked and not _opens_a_header(lines[0], lines[1:], expected):
        return 0
    height = 1
    while height < len(lines) - 1:
        above, line, body = lines[height - 1], lines[height], lines[height + 1 :]
        if is_marked and line.is_all_headings():
            belongs = above.has_groups() or not _is_highlighted_data(line, body)
        else:
            belongs = height < _MOST_UNMARKED_LEVELS and _is_next_level(above, line, body)
        if not belongs:
            break
        height += 1
    return height


def _opens_a_header(line: Line, body: Sequence[Line], expected: bool) -> bool:
    votes = header_votes(line.texts, _texts(body), periods_needed=1 if expected else 2)
    is_all_figures = all(map(is_figure, filter(None, line.texts)))
    if expected:
        reads_as_data = votes.figures > votes.names and (is_all_figures or not votes.names)
        return not reads_as_data
    if votes.names > votes.figures:
        return True
    if not body or votes.figures or is_all_figures:
        return False
    return _stands_out(line.looks(), [below.looks() for below in body[:4]])


def _is_highlighted_data(line: Line, body: Sequence[Line]) -> bool:
    """A row of th may also be a first row of data, such as a total."""
    return header_votes(line.texts, _texts(body)).figures > 0 or all(below.is_all_headings() for below in body)


def _is_next_level(above: Line, line: Line, body: Sequence[Line]) -> bool:
    if line.texts == above.texts:
        return False
    if len(line.texts) > 1 and line.texts[0] and line.texts[0] == above.texts[0]:  # one corner over both
        return line.continues_corner() or above.has_groups() or names_its_columns(line.texts, _texts(body))
    neighbours = zip(pairwise(above.texts), pairwise(line.texts), strict=False)
    splits_a_group = any(group and group == same and one != other for (group, same), (one, other) in neighbours)
    return splits_a_group and above.has_groups() and names_its_columns(line.texts, _texts(body))


def _stands_out(looks: list[Look], body: list[list[Look]]) -> bool:
    def stressed(row: list[Look]) -> bool:
        return all(look.bold or look.heading for look in row)

    if stressed(looks) and not all(map(stressed, body)):
        return True
    if sum(look.heading for look in looks) > max(sum(look.heading for look in row) for row in body):
        return True
    # With one row below, a difference in class may be mere striping.
    styles = {look.style for look in looks}
    return len(body) > 1 and "" not in styles and styles.isdisjoint(look.style for row in body for look in row)


def _texts(lines: Sequence[Line]) -> list[list[str]]:
    return [line.texts for line in lines]
