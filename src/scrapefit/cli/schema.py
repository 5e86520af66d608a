"""`scrapefit schema`."""

import click

from scrapefit.cli.output import print_json


@click.command()
def schema() -> None:
    """Print the JSON Schema of job files, for an editor's completion."""
    from scrapefit.job.loading.json_schema import job_schema

    print_json(job_schema())
