"""`scrapefit pick`."""

from pathlib import Path

import click

from scrapefit.cli.output import say
from scrapefit.cli.pages import render_option


@click.command()
@click.argument("source", required=False)
@render_option
@click.option(
    "--job",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The job to start from, if it exists, and to save.  [default: a new job.yaml]",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
def pick(source: str | None, render: bool, job: Path | None, port: int, no_open: bool) -> None:
    """Point and click to a job, in your browser.

    SOURCE is a URL or a saved page. With --job it may be left out, for the job's own first page.
    """
    import threading
    import webbrowser

    from scrapefit.pipeline.pick import open_picker, serve_picker

    server, address = serve_picker(open_picker(source, render=render, job=job), port)
    say(f"The picker is at {address} (Ctrl-C stops it)")
    if not no_open:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()  # a text browser would block
    server.run()
