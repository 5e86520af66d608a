"""`scrapefit crawl` and `scrapefit run`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scrapefit.cli.output import console, json_option, print_json, say
from scrapefit.errors import CrawlError
from scrapefit.phrases import counted

if TYPE_CHECKING:
    from scrapefit.job.job import Job
    from scrapefit.pipeline.crawl.finish import Crawled

_OPTIONS = (
    click.argument("job_file", metavar="JOB"),
    click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The folder; default out/JOBNAME."),
    click.option("--offline", is_flag=True, help="Apply the rules to the archived pages, with no request."),
    click.option("--fresh", is_flag=True, help="Fetch again, even if the last run could be resumed."),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N pages, and write only a preview."),
    click.option("--workers", type=click.IntRange(0), metavar="N", help="Processes to use; default: as they pay."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    json_option,
)


def _crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@_crawl_options
def crawl(job_file: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Crawl a job, and write its dataset."""
    from scrapefit.job.loading.load import load_job
    from scrapefit.pipeline.folder import default_folder

    job = load_job(job_file)
    with shown_crawl(job, out or default_folder(job.name), options, as_json=as_json):
        pass


@click.command()
@_crawl_options
def run(job_file: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Crawl a job, then train and score its model. A job with no model gets a report of the crawl."""
    from scrapefit.cli.scores import show
    from scrapefit.job.loading.load import load_job
    from scrapefit.pipeline.folder import default_folder
    from scrapefit.pipeline.run import trained

    job = load_job(job_file)
    out = out or default_folder(job.name)
    model = None if options["limit"] else job.model
    with shown_crawl(job, out, options, as_json=as_json, is_result=model is None) as crawled:
        result = trained(crawled, model, save=not crawled.is_preview) if model else None
        report = out / "report.html" if result and not crawled.is_preview else None
        if not model and not crawled.is_preview:
            from scrapefit.pipeline.crawl.report import write_crawl_report

            report = write_crawl_report(job.name, crawled)
    if result:
        show(result, as_json)
    if report:
        say(f"Report: {report}")


@contextmanager
def shown_crawl(
    job: "Job", out: Path, options: dict[str, Any], *, as_json: bool, is_result: bool = True
) -> Iterator["Crawled"]:
    """`crawling`, for a terminal. `is_result` is false where it is only a step towards what the user asked for."""
    from scrapefit.crawler.options import CrawlOptions
    from scrapefit.pipeline.crawl.run_crawl import crawling

    with ExitStack() as held:
        with _progress_bar() as progress:
            crawled = held.enter_context(crawling(job, out, CrawlOptions(**options, progress=progress)))
        if as_json and is_result:
            print_json(crawled.summary)
        else:
            _show_summary(crawled.summary, stderr=not is_result)
        for note in crawled.summary["notes"]:
            say(f"Note: {note}")
        if crawled.complaint:
            raise CrawlError(crawled.complaint)
        yield crawled
    say(f"Wrote {', '.join(map(str, crawled.files))}")
    if job.dataset.database and not crawled.is_preview:
        say(f"Wrote the table {job.dataset.database.table}")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not console(stderr=True).is_terminal:
        yield None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Pages", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # Drawn from the crawl's own thread: with another thread running, workers could not start by forking.
    with Progress(*columns, console=console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn = bar.add_task("", total=None), 0.0

        def draw(settled: int, known: int) -> None:
            nonlocal drawn
            if time.monotonic() - drawn > 0.1:
                bar.update(task, completed=settled, total=known, refresh=True)
                drawn = time.monotonic()

        yield draw


def _show_summary(summary: dict[str, Any], *, stderr: bool) -> None:
    from rich import box
    from rich.table import Column, Table

    screen, pages = console(stderr=stderr), summary["pages"]
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in pages.items() if count)
    size = f"{counted(summary['rows'])} from {counted(sum(pages.values()), 'page')}"
    screen.print(f"{size} ({kinds}) in {summary['seconds']:.1f} s")
    if "changes" in summary:
        changes = ", ".join(f"{count:,} {change}" for change, count in summary["changes"].items() if count)
        screen.print(f"Changes: {changes or 'none'}")
    for join in summary["joins"]:
        share = 100 * join["matched_keys"] // (join["keys"] or 1)  # rounded down, so that 100% means every key
        keys = f"{join['matched_keys']:,} of {counted(join['keys'], 'key')} matched ({share}%)"
        screen.print(f"{join['name']}: {keys}, in {join['matched_rows']:,} of {counted(join['rows'])}")
    example = {problem["cause"]: problem["url"] for problem in reversed(summary["problems"])}
    for cause, count in Counter(problem["cause"] for problem in summary["problems"]).most_common(8):
        pages_named = example[cause] if count == 1 else f"{example[cause]}, ..."
        screen.print(f"  {count:,} × {cause.splitlines()[0]}: {pages_named}", soft_wrap=True)
    if summary["rows"]:
        table = Table("column", "type", Column("filled", justify="right"), box=box.SIMPLE_HEAD)
        for column in summary["columns"]:
            unit = f" ({column['unit']})" if column["unit"] else ""
            # Rounded down, so that 100% means every row.
            table.add_row(column["name"], column["type"] + unit, f"{int(column['filled'] * 100 + 1e-9)}%")
        screen.print(table)
