"""Results go to standard output; progress and messages go to standard error."""

import json
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from scrapefit.terminal_text import printable_lines

if TYPE_CHECKING:
    from rich.console import Console


json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class PlainConsole(Console):
        def render_str(self, text: str, **options: Any) -> Any:
            return super().render_str(printable_lines(text), **options)

    # Scraped text is never markup, nor a command to the terminal.
    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, default=str))


def say(message: str) -> None:
    click.echo(printable_lines(message), err=True)
