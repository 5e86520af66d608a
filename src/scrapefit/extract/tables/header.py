"""Which rows of a grid are its header."""

from collections.abc import Sequence

from scrapefit.extract.rows import column_names
from scrapefit.extract.tables.cues import gives_units, header_votes, is_figure
from scrapefit.page.grid import Grid, Look

_SAMPLE = 20


def header_rows(grid: Grid, filled: Sequence[int]) -> list[int]:
    """`filled` lists the rows that are neither blank nor banners."""
    sample = list(filled[: grid.head + _SAMPLE])
    header = _naming_rows(grid, sample)
    below = [grid.row_texts(row) for row in sample[len(header) :]]
    return sample[: len(header) + 1] if header and below and gives_units(below[0], below[1:]) else header


def _naming_rows(grid: Grid, sample: list[int]) -> list[int]:
    in_thead = [row for row in sample if row < grid.head]
    if in_thead and (len(in_thead) < len(sample) or len(sample) == 1):
        return in_thead
    if not sample:
        return []
    marked = _all_headings(grid, sample[0])
    if not marked and not _reads_as_header(grid, sample[0], sample[1:]):
        return []
    header = sample[:1]
    for at, row in enumerate(sample[1:-1], 2):
        if _all_headings(grid, row) and marked:
            # A row of th may also be a highlighted first row of data, such as a total.
            figures = header_votes(grid.row_texts(row), [grid.row_texts(later) for later in sample[at:]])[1]
            is_data = figures or all(_all_headings(grid, later) for later in sample[at:])
            belongs = _is_grouped(grid, header[-1]) or not is_data
        else:
            belongs = _is_grouped(grid, header[-1]) and _reads_as_header(grid, row, sample[at:], under_groups=True)
        if not belongs:
            break
        header.append(row)
    return header


def names_from(grid: Grid, header: Sequence[int]) -> list[str]:
    levels = zip(*map(grid.row_texts, header), strict=True) if header else [()] * grid.width
    return column_names(" ".join(dict.fromkeys(filter(None, texts))) for texts in levels)


def _all_headings(grid: Grid, row: int) -> bool:
    """Every cell is a th, but for blank ones: a corner, say. A row's label beside empty cells is not enough."""
    headings, texts = grid.headings(row), grid.row_texts(row)
    only_a_label = grid.width > 1 and not any(headings[1:])
    return not only_a_label and all(heading or not text for heading, text in zip(headings, texts, strict=True))


def _is_grouped(grid: Grid, row: int) -> bool:
    """Some name stands over several columns, so another level may follow."""
    named = [cell for cell, text in zip(grid.row_slots(row), grid.row_texts(row), strict=True) if text]
    return len(set(named)) < len(named)


def _reads_as_header(grid: Grid, row: int, body: Sequence[int], *, under_groups: bool = False) -> bool:
    if not body:
        return False
    names, figures = header_votes(grid.row_texts(row), [grid.row_texts(line) for line in body])
    if under_groups:
        return names > 1 and not figures
    if names > figures:
        return True
    dressed = _stands_out(_filled_looks(grid, row), [_filled_looks(grid, line) for line in body[:4]])
    return dressed and not figures and not all(map(is_figure, filter(None, grid.row_texts(row))))


def _filled_looks(grid: Grid, row: int) -> list[Look]:
    return [look for look, text in zip(grid.looks(row), grid.row_texts(row), strict=True) if look and text]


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
