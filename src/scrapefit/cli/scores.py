"""A result's verdict, findings and tables, in the terminal."""

from typing import TYPE_CHECKING

from scrapefit.cli.output import console, print_json
from scrapefit.terminal_text import printable, printable_lines

if TYPE_CHECKING:
    from scrapefit.pipeline.result import Result
    from scrapefit.report.table import Table


def show(result: "Result", as_json: bool) -> None:
    from scrapefit.report.model_view import ModelView
    from scrapefit.report.scores import sentences
    from scrapefit.report.scores.tables import all_tables

    metrics = result.metrics
    if as_json:
        print_json(metrics)
        return
    view = ModelView(result.model)
    _print(sentences.setup(view), "dim")
    _print(sentences.verdict(view), "bold")
    _print(sentences.headline(view))
    if metrics["findings"]:
        console().print("\nFindings", style="bold")
    for found in metrics["findings"]:
        _print(f"- {found['kind'].replace('_', ' ')}: {found['message']}", "yellow")
    for table in all_tables(view).values():
        _print_table(table)


def _print_table(table: "Table") -> None:
    from rich import box
    from rich.table import Table as Grid

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, name in enumerate(table.header):
        grid.add_column(printable(name), justify="left" if position < table.wordy else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*(printable_lines(str(text)) for text in row))
    console().print()
    _print(table.title, "bold")
    console().print(grid)
    _print(table.note, "dim")


def _print(text: str, style: str | None = None) -> None:
    if text:
        console().print(printable(text), style=style, soft_wrap=True)
