"""What fails a crawl: pages that were lost, and rules that found nothing. Each check yields its complaints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from scrapefit.crawler.result import CrawlResult, LevelResult, Problem
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.job.job import Expect, Job
from scrapefit.job.pages import PageBlock
from scrapefit.phrases import counted

_EXAMPLES = 3


def page_faults(result: CrawlResult, expect: Expect) -> Iterator[str]:
    total = result.counts.total() + len(result.problems)
    failures = result.failures
    if len(failures) > (expect.failed or 0) * total:
        yield f"{len(failures):,} of {total:,} pages failed.{_by_cause(failures)}"
    elif cut := [problem for problem in failures if problem.cuts_chain]:
        yield f"A chain of pages was cut short, so an unknown number of rows is missing.{_by_cause(cut)}"
    skipped = [problem for problem in result.problems if problem.tolerated]
    is_level_lost = any(not result.levels[problem.level].pages for problem in skipped)
    if len(skipped) > max(expect.failed or 0, 0.5) * total or (is_level_lost and expect.failed is None):
        yield f"{len(skipped):,} of {total:,} pages were absent or out of bounds.{_by_cause(skipped)}"


def rule_faults(job: Job, result: CrawlResult, fills: Sequence[tuple[int, Mapping[str, int]]]) -> Iterator[str]:
    """Rules that found nothing, on pages that were had.

    `fills` gives, for each level, its number of rows and how many of them have each field.
    """
    for depth, (block, level, (count, filled)) in enumerate(zip(job.levels, result.levels, fills, strict=True)):
        where = "follow." * depth
        if not count:
            if level.pages and job.expect.rows:
                yield f"{'The followed pages' if depth else 'The pages'} gave no rows. {_explained(block, level, None)}"
            continue
        for name, rule in block.fields.items():
            if rule.required and filled[name] < count:
                yield f"{where}fields.{name} is required, but missing in {count - filled[name]:,} of {count:,} rows."
            elif not filled[name] and rule.required is None:
                yield f"{where}fields.{name} is empty in every row. {_explained(block, level, name)}"


def remarks(job: Job, result: CrawlResult) -> Iterator[str]:
    """What does not fail a run, but might mean that rows are missing."""
    yield from sorted(result.notes)
    if result.is_resumed:
        yield f"The last run was resumed, with {counted(result.counts['read'], 'page')} from it; --fresh starts anew."
    for block, level in zip(job.levels, result.levels, strict=True):
        empty = sorted(page.url for page in level.pages if not page.row_count)
        if 0 < len(empty) < len(level.pages):
            yield f"{len(empty):,} of {len(level.pages):,} pages gave no rows: {_some(empty)}."
        if block.next and level.pages and not level.found_next:
            yield "`next` found no link, so only first pages were read."


def _by_cause(problems: Sequence[Problem]) -> str:
    causes = Counter(problem.cause for problem in sorted(problems)).most_common(8)
    return "".join(
        f"\n  {cause}: {_some(sorted(problem.url for problem in problems if problem.cause == cause))}"
        for cause, _ in causes
    )


def _some(urls: Sequence[str]) -> str:
    more = len(urls) - _EXAMPLES
    return ", ".join(urls[:_EXAMPLES]) + (f" and {more:,} more" if more > 0 else "")


def _explained(block: PageBlock, level: LevelResult, field: str | None) -> str:
    try:
        return Reading(level.samples[0].payload, block).why_empty(field) if level.samples else ""
    except PageError as error:
        return str(error)
