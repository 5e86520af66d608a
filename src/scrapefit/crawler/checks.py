"""What fails a crawl: pages that were lost, and rules that found nothing. Each check yields its complaints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from scrapefit.crawler.result import CrawlResult, LevelResult, Problem
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.job.job import Expect, Job
from scrapefit.job.pages import PageBlock
from scrapefit.page.look import Name
from scrapefit.phrases import counted, first_few

_EXAMPLES = 3
_MOST_CAUSES = 8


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
    yield from sorted(set(result.faults))[:_MOST_CAUSES]
    for depth, level in enumerate(result.levels, 1):
        rows = sum(page.row_count for page in level.pages)
        if level.script_links > max(expect.failed or 0, 0.5) * rows:
            yield (
                f"{'follow.' * depth}url: {level.script_links:,} of {rows:,} links lead nowhere without a script. "
                "Take the value that the script uses into a field, and write the address around it."
            )


def rule_faults(job: Job, result: CrawlResult, fills: Sequence[tuple[int, Mapping[str, int]]]) -> Iterator[str]:
    """Rules that found nothing, on pages that were had.

    `fills` gives, for each level, its number of rows and how many of them have each field.
    """
    for depth, (block, level, (count, filled)) in enumerate(zip(job.levels, result.levels, fills, strict=True)):
        where = "follow." * depth
        if not count:
            if level.pages and job.expect.rows:
                yield f"{'The followed pages' if depth else 'The pages'} gave no rows. {_explained(block, level, None)}"
                if level.copy:
                    yield f"{_titled(block, level)} is saved as {level.copy}"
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
            yield f"{len(empty):,} of {len(level.pages):,} pages gave no rows: {first_few(empty, _EXAMPLES)}."
        if block.next and level.pages and not level.found_next:
            yield "`next` found no link, so only first pages were read."


def _by_cause(problems: Sequence[Problem]) -> str:
    lines = []
    for cause, _ in Counter(problem.cause for problem in sorted(problems)).most_common(_MOST_CAUSES):
        alike = sorted(problem for problem in problems if problem.cause == cause)
        lines.append(f"\n  {cause}: {first_few([problem.url for problem in alike], _EXAMPLES)}")
        if alike[0].copy:
            lines.append(f"\n    A copy is saved as {alike[0].copy}")
    return "".join(lines)


def _titled(block: PageBlock, level: LevelResult) -> str:
    try:
        title = Name.of(Reading(level.samples[0].payload, block).page).title
    except PageError:
        title = ""
    return f"The first page, titled {title!r}," if title else "The first page"


def _explained(block: PageBlock, level: LevelResult, field: str | None) -> str:
    try:
        return Reading(level.samples[0].payload, block).why_empty(field) if level.samples else ""
    except PageError as error:
        return str(error)
