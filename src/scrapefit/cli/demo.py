"""`scrapefit demo`."""

from pathlib import Path

import click

from scrapefit.cli.crawl import shown_crawl
from scrapefit.cli.output import json_option, print_json, say


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The run's folder. Default: out/demo.")
@json_option
def demo(out: Path | None, as_json: bool) -> None:
    """Crawl a bundled site of penguins, and train two models. Needs no network."""
    from scrapefit.cli.scores import show
    from scrapefit.demo.prepare import demo_job
    from scrapefit.job.model import ModelSettings
    from scrapefit.pipeline.folder import default_folder
    from scrapefit.pipeline.run import trained
    from scrapefit.pipeline.train import fit

    out = out or default_folder("demo")
    with demo_job(out) as job:
        say(f"Crawling {job.url[0]} with {job.path}")
        assert job.model
        with shown_crawl(job, out, {}, as_json=False, is_result=False) as crawled:
            first = trained(crawled, job.model)
    second = fit(crawled.dataset, ModelSettings(target="species"))
    second.save(out / "species")
    results = [first, second]
    if as_json:
        print_json([result.metrics for result in results])
    else:
        for result in results:
            show(result, as_json=False)
    say(f"Reports: {out / 'report.html'} and {out / 'species' / 'report.html'}")
    say(f"Try a prediction: scrapefit serve {out}")
