"""`scrapefit train`."""

from pathlib import Path
from typing import Any

import click

from scrapefit.cli.output import json_option, say


@click.command()
@click.argument("source", metavar="JOB_OR_DATA")
@click.option("--target", metavar="COL", help="The column to predict.")
@click.option("--task", help="regression, classification or clustering. Default: inferred from the target.")
@click.option("--algorithm", metavar="NAME", help="Default: auto.")
@click.option("--features", metavar="COL", multiple=True, help="A column to learn from; repeat it for each.")
@click.option("--drop", metavar="COL", multiple=True, help="A column not to learn from; repeat it for each.")
@click.option("--test", type=float, metavar="SHARE", help="The share of rows held out. Default: 0.3.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The run's folder. Default: out/NAME.")
@json_option
def train(source: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Train on a job's last dataset, or on a data file or URL.

    Options take the place of the same keys in the job's `model` block.
    """
    from scrapefit.cli.scores import show
    from scrapefit.pipeline.train import plan_training, train_into_folder

    plan = plan_training(source, out)
    keys = plan.model_keys | {key: value for key, value in options.items() if value not in (None, ())}
    if not keys.keys() & {"target", "task", "algorithm"}:
        raise click.UsageError("Name the column to predict with --target, or use --task clustering.")
    result = train_into_folder(plan, keys)
    show(result, as_json)
    say(f"\nReport: {plan.folder / 'report.html'}")
