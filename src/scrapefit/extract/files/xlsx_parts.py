"""What calamine does not say of an .xlsx file: how far a sheet reaches before it is loaded, and its percentages."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s([^>]*+)(?<!/)>(?!</)")
_PLACE = re.compile(rb"""\br=["']([A-Z]+)(\d+)""")
_STYLE = re.compile(rb"""\bs=["'](\d+)""")
# Without such a cell, a sheet is within 26 x 99,999 or 702 x 9,999.
_FAR_PLACE = re.compile(rb""" r=["'][A-Z](?:\d{6}|[A-Z]\d{5}|[A-Z]{2})""")
_BUILT_IN_PERCENT_FORMATS = {"9", "10"}
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].')


class Place(NamedTuple):
    row: int  # from 0
    column: int


class XlsxParts:
    def __init__(self, package: ZipFile) -> None:
        self._package = package
        targets = {link.get("Id"): link.get("Target", "") for link in self._all("xl/_rels/workbook.xml.rels", "*")}
        self._paths = {
            sheet.get("name"): posixpath.normpath(posixpath.join("/xl", targets.get(value, "")))[1:]
            for sheet in self._all("xl/workbook.xml", "{*}sheets/*")
            for key, value in sheet.items()
            if key.endswith("}id")
        }

    def far_corner(self, sheet: str) -> Place | None:
        """The last row and column that hold a value; None if they are near enough to load without asking."""
        xml = self._read(self._paths.get(sheet, ""))
        if not _FAR_PLACE.search(xml):
            return None
        last_row = last_column = 0
        for place, _ in _filled_cells(xml):
            last_row, last_column = max(last_row, place.row), max(last_column, place.column)
        return Place(last_row, last_column)

    def percentages(self, sheet: str) -> Iterator[Place]:
        """The cells that show 0.1 as 10%."""
        formats = set(_BUILT_IN_PERCENT_FORMATS)
        for custom in self._all("xl/styles.xml", "{*}numFmts/*"):
            if shows_a_percentage(custom.get("formatCode", "")):
                formats.add(custom.get("numFmtId", ""))
        styles = enumerate(self._all("xl/styles.xml", "{*}cellXfs/*"))
        if wanted := {number for number, style in styles if style.get("numFmtId") in formats}:
            for place, attributes in _filled_cells(self._read(self._paths.get(sheet, ""))):
                if (style := _STYLE.search(attributes)) and int(style[1]) in wanted:
                    yield place

    def _all(self, path: str, elements: str) -> list[ElementTree.Element]:
        xml = self._read(path)
        return ElementTree.fromstring(xml).findall(elements) if xml else []

    def _read(self, path: str) -> bytes:
        return self._package.read(path) if path in self._package.namelist() else b""


def shows_a_percentage(number_format: str) -> bool:
    return "%" in _LITERAL_IN_FORMAT.sub("", number_format)


def _filled_cells(xml: bytes) -> Iterator[tuple[Place, bytes]]:
    for cell in _FILLED_CELL.finditer(xml):
        if place := _PLACE.search(cell[1]):
            column = 0
            for letter in place[1]:
                column = 26 * column + letter - ord("A") + 1
            yield Place(row=int(place[2]) - 1, column=column - 1), cell[1]
