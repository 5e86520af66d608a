"""`scrapefit demo`."""

from pathlib import Path

import click

from scrapefit.cli.crawl import crawl_and_show
from scrapefit.cli.output import json_option, print_json, say
from scrapefit.pipeline.folder import default_folder


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=default_folder("demo"))
@json_option
def demo(out: Path, as_json: bool) -> None:
    """Crawl a bundled site of penguins, and train two models. Needs no network."""
    from scrapefit.cli.scores import show
    from scrapefit.demo.prepare import demo_job
    from scrapefit.job.model import ModelSettings
    from scrapefit.pipeline.run import trained

    with demo_job(out) as job:
        say(f"Crawling {job.url[0]} with {job.path}")
        dataset = crawl_and_show(job, out, {}, as_json=False, is_result=False).dataset
    assert job.model
    models = {out: job.model, out / "species": ModelSettings(target="species")}
    results = [trained(dataset, settings, folder) for folder, settings in models.items()]
    if as_json:
        print_json([result.metrics for result in results])
    else:
        for result in results:
            show(result, as_json=False)
    say(f"Reports: {' and '.join(str(folder / 'report.html') for folder in models)}")
    say(f"Try a prediction: scrapefit serve {out}")
