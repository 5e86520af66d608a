"""A job's fixtures: saving them, and checking the job against them."""

from scrapefit.author.fixtures.folder import fixtures_of, folder_of, with_own_fixtures
from scrapefit.author.fixtures.live import check_live
from scrapefit.author.fixtures.offline import check_offline
from scrapefit.author.fixtures.snapshot import Snapshot, take_snapshot
from scrapefit.author.fixtures.verdict import ROWS, JobReport, Verdict
from scrapefit.author.repair.patch import job_diff
from scrapefit.errors import UsageError
from scrapefit.job.loading.load import JobSource, load_job
from scrapefit.job.parts import parts_of


def snapshot(job: JobSource, *, pages: int = 3) -> Snapshot:
    """Save up to `pages` pages of each page block, with their rows. Pages and checks added by hand stay."""
    if pages < 1:
        raise UsageError(f"pages must be at least 1, not {pages}.")
    return take_snapshot(load_job(job), pages)


def check_job(job: JobSource, *, update: bool = False, live: bool = False) -> JobReport:
    """Check the job's rules against its fixtures, or with `live` against the site. A job with none has no verdicts."""
    if update and live:
        raise UsageError("--update accepts what the saved pages give; to save the live ones, run `scrapefit snapshot`.")
    loaded = load_job(job)
    report = JobReport(str(loaded.path or loaded.name))
    for part in parts_of(loaded):
        own, alone = JobReport(report.job), with_own_fixtures(part)
        if not (fixtures := fixtures_of(alone)):
            lack = f"{folder_of(alone)} holds no fixtures; `scrapefit snapshot {report.job}` saves some."
            if loaded.fixtures:
                report.verdicts.append(Verdict(part.folder or loaded.fixtures, ROWS, [lack]))
            else:
                report.notes.append(lack)
        elif live:
            check_live(alone, fixtures, own)
        else:
            check_offline(alone, fixtures, own, update=update)
        report.add(own, part)
    if loaded.path and report.repairs:
        report.diff = job_diff(loaded.path, report.repairs)
    return report
