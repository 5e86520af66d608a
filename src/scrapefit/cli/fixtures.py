"""`scrapefit snapshot` and `scrapefit test`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from scrapefit.cli.output import json_option, print_json, say

if TYPE_CHECKING:
    from scrapefit.author.fixtures.verdict import JobReport

_SHOWN_PROBLEMS = 5  # for each field


@click.command()
@click.argument("job_file", metavar="JOB")
@click.option("--pages", type=click.IntRange(1), default=3, show_default=True, help="How many of each kind of page.")
@json_option
def snapshot(job_file: str, pages: int, as_json: bool) -> None:
    """Save a sample of a job's pages, and the rows that they give, as its fixtures."""
    from scrapefit.phrases import counted
    from scrapefit.pipeline import fixtures

    saved = fixtures.snapshot(job_file, pages=pages)
    if as_json:
        print_json(asdict(saved))
    else:
        click.echo("\n".join(f"{page}: {counted(rows, 'row')}" for page, rows in saved.pages.items()))
    for page in saved.removed:
        say(f"Removed {page}, which an earlier snapshot saved.")
    say(f"Wrote {saved.folder}")


@click.command()
@click.argument("job_files", metavar="JOB...", nargs=-1, required=True)
@click.option("--update", is_flag=True, help="Accept the differences as the expected rows.")
@click.option("--live", is_flag=True, help="Fetch the same URLs, check their structure, and propose repairs.")
@json_option
def test(job_files: tuple[str, ...], update: bool, live: bool, as_json: bool) -> None:
    """Check each job's rules against its fixtures."""
    from scrapefit.pipeline.fixtures import check_job

    reports = [check_job(job_file, update=update, live=live) for job_file in job_files]
    if as_json:
        print_json(list(map(_as_data, reports)))
    for report in reports:
        if not as_json:
            _show(report)
        for note in report.notes:
            say(f"Note: {note}")
    if not all(report.ok for report in reports) or not any(report.verdicts for report in reports):
        click.get_current_context().exit(1)


def _as_data(report: "JobReport") -> dict[str, Any]:
    return {**asdict(report), "ok": report.ok, "repairs": [repair._asdict() for repair in report.repairs]}


def _show(report: "JobReport") -> None:
    from scrapefit.terminal_text import printable

    failed = len(report.failures)
    tally = f"{len(report.verdicts) - failed} passed"
    if failed:
        tally += f", {failed} failed"
    lines = [f"{report.job}: {tally if report.verdicts else 'skipped'}"]
    lines += [f"  updated {page}" for page in report.updated]
    for verdict in report.failures:
        shown = verdict.problems[:_SHOWN_PROBLEMS]
        if more := len(verdict.problems) - len(shown):
            shown.append(f"and {more:,} more")
        lines += [f"  {verdict.page}: {verdict.subject}", *(f"    {line}" for line in "\n".join(shown).split("\n"))]
    for key, selector, reason in report.repairs:
        lines.append(f"  {'.'.join(key)}: {f'try `{selector}`' if selector else 'nothing is proposed'}: {reason}.")
    click.echo("\n".join(map(printable, lines)))
    if report.diff:
        click.echo(f"\n{report.diff}", nl=False)
        say("The job is unchanged. To accept the diff, pipe this output to `patch -p0`, then snapshot again.")
