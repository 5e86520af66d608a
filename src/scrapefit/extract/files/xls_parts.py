"""What calamine does not say of an .xls file: its percentages."""

import io

from scrapefit.extract.files.xlsx_parts import Place, shows_a_percentage


class XlsParts:
    def __init__(self, body: bytes) -> None:
        self._body = body

    def percentages(self, sheet: str) -> list[Place] | None:
        """The cells that show 0.1 as 10%. None if xlrd, which is stricter than calamine, cannot follow the file."""
        import xlrd

        try:
            book = xlrd.open_workbook(
                file_contents=self._body,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
            )
            formats = {key for key, found in book.format_map.items() if shows_a_percentage(found.format_str or "")}
            wanted = {style.xf_index for style in book.xf_list if style.format_key in formats and not style.is_style}
            rows = list(book.sheet_by_name(sheet).get_rows()) if wanted else []
        except Exception:  # it has no one error for that
            return None
        cells = ((Place(row, column), cell) for row, line in enumerate(rows) for column, cell in enumerate(line))
        return [place for place, cell in cells if cell.xf_index in wanted]
