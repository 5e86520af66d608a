"""How far the sheets of an OpenDocument file reach. calamine loads them all as it opens the file."""

import re
from collections.abc import Iterator

from scrapefit.extract.files.xlsx_parts import Place

_TAG = re.compile(rb"<table:(?:covered-)?(table|table-row|table-cell)(?=[\s/>])([^>]*+)>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")
_NAME = re.compile(rb'table:name="([^"]*)"')


def far_corners(content: bytes) -> Iterator[tuple[str, Place]]:
    """Each sheet's name, and the last row and column that hold a value."""
    name, corner = "", Place(0, 0)
    rows = columns = 0
    for tag in _TAG.finditer(content):
        kind, attributes = tag.groups()
        repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        if kind == b"table":
            yield name, corner
            name = named[1].decode(errors="replace") if (named := _NAME.search(attributes)) else ""
            corner, rows = Place(0, 0), 0
        elif kind == b"table-row":
            rows, columns = rows + repeats, 0
        else:
            columns += repeats
            if b"value-type=" in attributes:
                corner = Place(row=rows - 1, column=max(corner.column, columns - 1))
    yield name, corner
