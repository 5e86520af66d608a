"""Excel and OpenDocument workbooks."""

import io
import zlib
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from scrapefit.errors import PageError
from scrapefit.extract.files.ods_parts import OdsParts
from scrapefit.extract.files.parts import chosen, stacked
from scrapefit.extract.files.sheet import sheet_rows
from scrapefit.extract.files.written import LAYOUT_NAME, read_with_layout
from scrapefit.extract.files.xls_parts import XlsParts
from scrapefit.extract.files.xlsx_parts import Place, XlsxParts
from scrapefit.extract.rows import Rows
from scrapefit.page.payload import TooLarge, Unreadable
from scrapefit.values.hinted import Hinted, exact_number

MAX_SHEET_BYTES = 1_000_000_000  # a workbook's XML, unzipped
# A sheet is loaded as a full grid, so its size must bear some relation to the file's.
_FREE_CELLS, _CELLS_PER_BYTE = 1_000_000, 10


def read_workbook(body: bytes, sheets: Sequence[str] = ()) -> Rows:
    try:
        workbook = _Workbook(body)
        return workbook.rows_of(sheets) if sheets else workbook.rows()
    except (CalamineError, BadZipFile, ParseError, zlib.error) as error:
        raise Unreadable(f"this is not a workbook that can be read: {error}") from None


class _Workbook:
    def __init__(self, body: bytes) -> None:
        self._max_cells = _FREE_CELLS + _CELLS_PER_BYTE * len(body)
        self._has_merges = b"opendocument" not in body[:200]
        self._parts: XlsxParts | XlsParts | OdsParts | None = None
        if body.startswith(b"PK"):
            package = ZipFile(io.BytesIO(body))
            if sum(member.file_size for member in package.filelist) > MAX_SHEET_BYTES:
                raise TooLarge(MAX_SHEET_BYTES)
            if "xl/workbook.xml" in package.namelist():
                self._parts = XlsxParts(package)
            elif "content.xml" in package.namelist():
                self._parts = OdsParts(package.read("content.xml"))
                for name, corner in self._parts.far_corners:
                    self._require_room(name, rows=corner.row + 1, columns=corner.column + 1)
        else:
            self._parts = XlsParts(body)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(body))

    def rows(self) -> Rows:
        sheets = [sheet for sheet in map(self._sheet, self._shown()) if sheet.height]
        if not sheets:
            raise Unreadable("the workbook is empty")
        # A cover or a page of notes often comes before the data.
        sheet = next((sheet for sheet in sheets if sheet.width > 1 and sheet.height > 2), sheets[0])
        rows = self._read(sheet)
        if others := [other.name for other in sheets if other is not sheet]:
            rows.notes.append(f"Only the sheet {sheet.name!r} was read, not {', '.join(map(repr, others))}.")
        return rows

    def rows_of(self, patterns: Sequence[str]) -> Rows:
        """A hidden sheet is read only if it is named exactly."""
        shown = self._shown()
        offered = [name for name in self._book.sheet_names if name in shown or name in patterns]
        names = chosen(offered, patterns, key="sheet")
        parts = {sheet.name: self._read(sheet) for sheet in map(self._sheet, names) if sheet.height}
        if not parts:
            raise PageError(f"the sheet {names[0]!r} is empty")
        is_one_by_name = len(names) == len(patterns) == 1 and not set("*?[") & set(patterns[0])
        return parts[names[0]] if is_one_by_name else stacked(parts, key="sheet")

    def _shown(self) -> list[str]:
        return [sheet.name for sheet in self._book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]

    def _read(self, sheet: CalamineSheet) -> Rows:
        return self._as_written(sheet) or sheet_rows(self._as_shown(sheet))

    def _sheet(self, name: str) -> CalamineSheet:
        if isinstance(self._parts, XlsxParts) and (corner := self._parts.far_corner(name)):
            self._require_room(name, rows=corner.row + 1, columns=corner.column + 1)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
        self._require_room(name, rows=sheet.height, columns=sheet.width)
        return sheet

    def _require_room(self, name: str, *, rows: int, columns: int) -> None:
        if rows * columns > self._max_cells:
            raise Unreadable(
                f"the sheet {name!r} spans {rows:,} rows and {columns:,} columns, nearly all empty. "
                "Delete the stray cells far from its table; Ctrl+End shows how far they reach"
            )

    def _as_written(self, sheet: CalamineSheet) -> Rows | None:
        """The rows of a workbook of ours, whose hidden sheet repeats the header and holds the layout."""
        if LAYOUT_NAME not in self._book.sheet_names:
            return None
        noted = self._sheet(LAYOUT_NAME).to_python(empty_as_none=True)
        header, *lines = sheet.to_python(empty_as_none=True)
        if len(noted) < 2 or header != noted[0]:
            return None
        layout = "".join(str(line[0]) for line in noted[1:])
        return read_with_layout(layout, [[line[at] for line in lines] for at in range(len(header))])

    def _as_shown(self, sheet: CalamineSheet) -> list[list[Any]]:
        lines: list[list[Any]] = sheet.to_python()
        top, left = sheet.start or (0, 0)
        percentages = self._percentages(sheet)
        if percentages is None:
            _match_typed_percentages(lines)
        for row, column in percentages or ():
            if 0 <= row - top < sheet.height and 0 <= column - left < sheet.width:
                lines[row - top][column - left] = _as_percentage(lines[row - top][column - left])
        if self._has_merges:
            _spread_merged_cells(lines, sheet)
        return lines

    def _percentages(self, sheet: CalamineSheet) -> Iterable[Place] | None:
        """None where the formats are unknown, as in an .xlsb file."""
        return self._parts.percentages(sheet.name) if self._parts else None


def _as_percentage(cell: Any) -> Any:
    if type(cell) not in (int, float):
        return cell
    number = exact_number(float(Decimal(str(cell)) * 100))
    if number.endswith(".0"):
        return f"{number.removesuffix('.0')}%"
    return Hinted(f"{number}%", f"{number.hint}%")


def _match_typed_percentages(lines: list[list[Any]]) -> None:
    """Where formats are unknown, numbers among typed percentages count as the spreadsheet counts them: 0.4 is 40%."""
    for at, column in enumerate(zip(*lines, strict=True)):
        texts = [cell.strip() for cell in column if isinstance(cell, str)]
        if any(text.endswith("%") and text.lstrip("+-")[0].isdigit() for text in texts):
            for line in lines:
                line[at] = _as_percentage(line[at])


def _spread_merged_cells(lines: list[list[Any]], sheet: CalamineSheet) -> None:
    """A merged cell's value belongs to all that it covers, unless it is a title, alone on its line."""
    top, left = sheet.start or (0, 0)
    for (first, start), (last, end) in sheet.merged_cell_ranges:
        if not (0 <= first - top < len(lines) and 0 <= start - left < sheet.width):
            continue
        origin, covered = lines[first - top], slice(start - left, end - left + 1)
        if start == end or sum(cell != "" for cell in origin) > 1:
            for line in lines[first - top : last - top + 1]:
                line[covered] = [origin[start - left]] * len(line[covered])
