"""`scrapefit serve`."""

from pathlib import Path

import click

from scrapefit.cli.output import say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
def serve(folder: Path, port: int) -> None:
    """Show the report, with a form that predicts, to this machine only. /predict answers JSON."""
    from scrapefit.local_server import listen
    from scrapefit.pipeline.result import load
    from scrapefit.report.data.changes import latest_changes
    from scrapefit.report.server import create_app

    server, address = listen(create_app(load(folder).model, latest_changes(folder)), port)
    say(f"Serving {folder} at {address} (Ctrl-C stops it)")
    server.run()
