"""Key/value tables and definition lists, each as one record."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from scrapefit.extract.rows import column_names
from scrapefit.page.element import Element
from scrapefit.page.grid import Grid
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.values.hinted import Hinted, hint_of, joined

Pairs = Iterator[tuple[str, str]]


def read_pairs(page: Page, holders: Sequence[Node]) -> dict[str, str]:
    found = [(key.rstrip(" :："), value) for holder in holders for key, value in _pairs(Element(page, holder))]
    named = [(name, value) for name, value in found if name]
    return dict(zip(column_names(name for name, _ in named), (value for _, value in named), strict=True))


def _pairs(holder: Element) -> Pairs:
    if holder.tag == "dl":
        yield from _definitions(holder)
    elif tables := holder.page.tables_at(holder.node):
        for table in tables:
            yield from _table_pairs(Grid(holder.page, table))
    else:
        for item in holder.children:
            yield from _pairs(item) if item.tag in ("dl", "ul") else _labelled(item)


def _definitions(holder: Element) -> Pairs:
    items = [item for child in holder.children for item in (child.children if child.tag == "div" else [child])]
    shown = [item for item in items if item.tag in ("dt", "dd") and item.node not in holder.page.reader.hidden]
    terms: list[str] = []
    for tag, run in groupby(shown, lambda item: item.tag):
        texts = [item.text for item in run]
        if tag == "dt":
            terms = texts
        else:
            yield from ((term, joined(texts, ", ")) for term in terms[-1:])


def _labelled(item: Element) -> Pairs:
    """`<li><b>Floor</b> 3</li>` or `<li>Floor: 3</li>`."""
    text = item.text
    label = next((child.text for child in item.children if child.text), "")
    if label and label != text and text.startswith(label):
        yield label, _after(text, len(label))
    elif ":" in text:
        label = text.partition(":")[0]
        yield label, _after(text, len(label))


def _after(text: str, label_length: int) -> str:
    value, hint = (whole[label_length:].lstrip(" :：\n") for whole in (text, hint_of(text)))
    return value if hint == value else Hinted(value, hint)


def _table_pairs(grid: Grid) -> Pairs:
    rows = range(len(grid.rows))
    is_heading = [all(grid.headings(row)) for row in rows]
    alternates = is_heading == [True, False] * (len(rows) // 2) and not any(any(grid.headings(r)) for r in rows[1::2])
    # Keys in one row and their values in the next. Two columns under a thead or a title are keys beside values.
    if alternates and (grid.width != 2 or not (grid.head or len(set(grid.row_slots(0))) == 1)):
        for row in rows[::2]:
            yield from dict.fromkeys(zip(grid.row_texts(row), grid.row_texts(row + 1), strict=True))
        return
    for row in (row for row in rows if not is_heading[row] and (row >= grid.head or any(grid.headings(row)))):
        slots = zip(grid.row_slots(row), zip(grid.headings(row), grid.row_texts(row), strict=True), strict=True)
        cells = [cell for slot, cell in dict(slots).items() if slot is not None]
        if any(heading for heading, _ in cells):
            # Korean detail pages often set two pairs in a row: th td th td.
            runs = [joined([text for _, text in run]) for _, run in groupby(cells, lambda cell: cell[0])]
            texts = runs if cells[0][0] else runs[1:]
        else:
            texts = [text for _, text in cells if text != ":"]
            if len(texts) % 2:
                texts = [texts[0], joined(texts[1:])] if len(texts) > 1 else []
        yield from zip(texts[::2], texts[1::2], strict=False)
