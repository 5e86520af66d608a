"""`scrapefit changes`."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scrapefit.cli.output import console, json_option, print_json

if TYPE_CHECKING:
    from scrapefit.pipeline.changes import Changes

_MOST_LINES = 200


def _as_time(_context: click.Context, _parameter: click.Parameter, given: str | None) -> datetime | None:
    try:
        return None if given is None else datetime.fromisoformat(given).astimezone()
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter(f"write a date such as 2025-03-01, or 2025-03-01T09:30, not {given!r}.") from None


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--since", metavar="DATE", callback=_as_time, help="Every run from this day or time on, not just the last."
)
@click.option(
    "--all", "show_all", is_flag=True, help=f"Print every line of the table, not just the last {_MOST_LINES}."
)
@json_option
def changes(folder: Path, since: datetime | None, show_all: bool, as_json: bool) -> None:
    """Show what is new, changed or gone in a tracked dataset."""
    from scrapefit.dataset.outputs.cells import dates_as_text, records
    from scrapefit.pipeline.changes import read_changes

    found = read_changes(folder, since=since)
    if as_json:
        times = [time.isoformat() for time in found.frame["_at"]]
        print_json(list(records(dates_as_text(found.frame.assign(_at=times)))))
        return
    period = f"since {_shown(since)}" if since else f"in the run of {_shown(found.last_run)}"
    if found.frame.empty:
        console().print(f"No changes {period}.")
        return
    _show_table(found, with_times=since is not None, lines=len(found.frame) if show_all else _MOST_LINES)
    counts = Counter(found.frame.drop_duplicates(["_at", *found.keys, "change"])["change"])
    console().print(f"{', '.join(f'{count:,} {change}' for change, count in counts.most_common())} {period}.")


def _show_table(found: "Changes", *, with_times: bool, lines: int) -> None:
    from rich import box
    from rich.table import Column, Table

    from scrapefit.dataset.tracking.compare import cell_texts

    frame = found.frame.tail(lines)
    names = [*found.keys, "change"]
    if frame["column"].notna().any():
        names += ["column", "before", "after"]
    columns = [(name, cell_texts(frame[name]).to_pylist()) for name in names]
    if with_times:
        columns.insert(0, ("run", [_shown(time.to_pydatetime()) for time in frame["_at"]]))
    table = Table(*(Column(name, overflow="fold") for name, _ in columns), box=box.SIMPLE_HEAD)
    for cells in zip(*(texts for _, texts in columns), strict=True):
        table.add_row(*cells)
    console().print(table)
    if len(frame) < len(found.frame):
        console().print(f"These are the last {len(frame):,} of {len(found.frame):,} lines; --all prints every one.")


def _shown(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
