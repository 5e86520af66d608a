"""`scrapefit predict`."""

from pathlib import Path

import click

from scrapefit.cli.output import json_option


def _assignments(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if malformed := [text for text in given if "=" not in text]:
        raise click.BadParameter(f"{malformed[0]!r} is not of the form col=value.")
    return {name: value for name, _, value in (text.partition("=") for text in given)}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("source", metavar="[DATA_OR_JOB]", required=False)
@click.option("--set", "values", metavar="COL=VALUE", multiple=True, callback=_assignments, help="Repeat it for each.")
@json_option
def predict(folder: Path, source: str | None, values: dict[str, str], as_json: bool) -> None:
    """Predict for new rows: those of a data file, of a job to crawl, or one given with --set.

    Beside a file or a job, --set gives every row that value. The rows are printed as CSV, with their predictions.

    With no data, the model's own rows are printed, each predicted by a model that never saw it. Those with the lowest
    `residual` are the bargains.
    """
    from scrapefit.cli.csv_text import csv_text
    from scrapefit.dataset.outputs.csv import spreadsheet_safe
    from scrapefit.pipeline.predict import predict_rows
    from scrapefit.pipeline.result import load

    result = load(folder)
    table = predict_rows(result.model, source, values) if source or values else result.held_out
    if as_json:
        click.echo(table.to_json(orient="records", force_ascii=False, indent=2, date_format="iso", double_precision=15))
    else:
        click.echo(csv_text(spreadsheet_safe(table)), nl=False)
