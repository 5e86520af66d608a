"""What calamine does not say of an OpenDocument file: how far its sheets reach, and their percentages."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product, starmap

from scrapefit.extract.files.xlsx_parts import Place

_TAG = re.compile(rb"<table:(?:covered-)?(table|table-row|table-cell)(?=[\s/>])([^>]*+)>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")
_NAME = re.compile(rb'table:name="([^"]*)"')
_VALUE_TYPE = re.compile(rb"""value-type=["']?(\w*)""")


class OdsParts:
    def __init__(self, content: bytes) -> None:
        # Each sheet's last row and column that hold a value. calamine loads all the sheets as it opens the file.
        self.far_corners: list[tuple[str, Place]] = []
        self._percentages: dict[str, list[tuple[range, range]]] = defaultdict(list)
        name, corner = "", Place(0, 0)
        rows = columns = range(0)  # that the last row and cell stand for
        for tag in _TAG.finditer(content):
            kind, attributes = tag.groups()
            repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if kind == b"table":
                self.far_corners.append((name, corner))
                name = html.unescape(named[1].decode(errors="replace")) if (named := _NAME.search(attributes)) else ""
                corner, rows = Place(0, 0), range(0)
            elif kind == b"table-row":
                rows, columns = range(rows.stop, rows.stop + repeats), range(0)
            else:
                columns = range(columns.stop, columns.stop + repeats)
                if value_type := _VALUE_TYPE.search(attributes):
                    corner = Place(row=rows.stop - 1, column=max(corner.column, columns.stop - 1))
                    if value_type[1] == b"percentage":
                        self._percentages[name].append((rows, columns))
        self.far_corners.append((name, corner))

    def percentages(self, sheet: str) -> Iterator[Place]:
        """The cells that show 0.1 as 10%."""
        for rows, columns in self._percentages[sheet]:
            yield from starmap(Place, product(rows, columns))
