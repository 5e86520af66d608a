"""`scrapefit select`, `tables` and `init`: the commands that look at one page."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scrapefit.cli.output import console, json_option, print_json, say
from scrapefit.phrases import counted
from scrapefit.terminal_text import brief, printable

if TYPE_CHECKING:
    from scrapefit.author.suggest.overview import TableSummary

_SHOWN_COLUMNS = 8


def _source(given: str) -> Any:
    return sys.stdin.buffer if given == "-" else given


def _examples(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    examples = {name.strip(): value for name, _, value in (text.partition("=") for text in given)}
    if len(examples) < len(given):
        raise click.BadParameter("each example needs a name of its own.")
    return examples


source_argument = click.argument("source", callback=lambda _context, _parameter, given: _source(given))
render_option = click.option("--render", is_flag=True, help="Load the page in a browser first.")
encoding_option = click.option("--encoding", help="Override what the page declares.")


@click.command()
@source_argument
@click.argument("selector")
@click.option("--html", "copy", type=click.Path(dir_okay=False, path_type=Path), help="Write a copy, matches outlined.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Show only the first N matches.")
@click.option("--json-in", metavar="CSS", help="The element that holds the JSON for a JSONPath.")
@click.option("--engine", type=click.Choice(["auto", "soup"]), default="auto")
@render_option
@encoding_option
@json_option
def select(source: Any, selector: str, copy: Path | None, limit: int | None, as_json: bool, **options: Any) -> None:
    """Show what a CSS selector or JSONPath matches, or why it matches nothing.

    SOURCE is a URL, a saved page, or - for standard input.
    """
    from scrapefit.atomic import write_text
    from scrapefit.pipeline.select import try_selector

    if copy and isinstance(source, str) and copy.resolve() == Path(source).resolve():
        raise click.UsageError("--html would overwrite the page itself; name another file.")
    found = try_selector(source, selector, **options)
    shown = found.matches[:limit]
    if copy:
        write_text(copy, found.outlined())
        say(f"Wrote {copy}")
    if as_json:
        print_json({"count": len(found.matches), "matches": [each._asdict() for each in shown], "why": found.reasons})
    else:
        lines = [counted(len(found.matches), "match")]
        for number, (text, path, line) in enumerate(shown, 1):
            place = printable(f"line {line}: {path}" if line else path)
            lines += [f"{number:>4}  {brief(text, 300) or '(no text)'}", click.style(f"      {place}", dim=True)]
        click.echo("\n".join([*lines, *(f"  {printable(reason)}" for reason in found.reasons)]))
    if not found.matches:
        click.get_current_context().exit(1)


@click.command()
@source_argument
@click.option("--locale", help="How numbers and dates are written, such as de or en-GB.")
@render_option
@encoding_option
@json_option
def tables(source: Any, as_json: bool, **options: Any) -> None:
    """List every table on a page, with a selector, its shape, its types and a preview."""
    from dataclasses import asdict

    from scrapefit.pipeline.tables import list_tables

    found = list_tables(source, **options)
    if as_json:
        print_json(list(map(asdict, found)))
    else:
        for table in found:
            _show_table(table)
    if not found:
        say("The page has no table. `scrapefit init` finds repeated cards too; --render runs the page's scripts.")
        click.get_current_context().exit(1)


def _show_table(table: "TableSummary") -> None:
    from rich import box
    from rich.table import Table

    place = "in an HTML comment" if table.in_comment else f"line {table.line}"
    click.secho(printable(table.selector), bold=True)
    click.echo(f"{counted(table.rows, 'row')} × {counted(len(table.columns), 'column')}, {place}")
    headings = [f"{brief(name, 24)}\n({kind})" for name, kind in table.columns.items()]
    fitting = min(_SHOWN_COLUMNS, console().width // 14)
    preview = Table(*headings[:fitting], box=box.SIMPLE_HEAD)
    for row in table.preview:
        preview.add_row(*(brief(cell, 24) for cell in row[:fitting]))
    console().print(preview)
    if others := headings[fitting:]:
        click.echo(f"  and {', '.join(' '.join(heading.split()) for heading in others)}\n")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--example", "examples", metavar="NAME=VALUE", multiple=True, callback=_examples, help="A value wanted.")
@render_option
@encoding_option
@json_option
def init(sources: tuple[str, ...], examples: dict[str, str], as_json: bool, **options: Any) -> None:
    """Print a working job for a page's main table or cards, or for those that hold the examples.

    Given several pages of one site, it keeps only the selectors that hold on all of them.
    """
    import yaml

    from scrapefit.pipeline.draft import draft_job

    text = draft_job(list(map(_source, sources)), examples, **options)
    if as_json:
        print_json(yaml.safe_load(text))
    else:
        click.echo(text.encode(), nl=False)  # a job file is UTF-8, whatever the terminal is
