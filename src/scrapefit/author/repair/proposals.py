"""Repairs for one page block: first what holds the rows, then each field, then the next link."""

from collections.abc import Iterator, Sequence

from scrapefit.author.drafting.paging.selector import link_targets, selectors_to
from scrapefit.author.fixtures.verdict import NEXT, ROWS, Repair
from scrapefit.author.repair.alignment import Change
from scrapefit.author.repair.containers import container_rule
from scrapefit.author.repair.fields import field_selector
from scrapefit.author.repair.structure import problems
from scrapefit.errors import PageError
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import FieldRule, GroupRule
from scrapefit.page.query.jsonpath import is_json_path


def repairs(changes: Sequence[Change], block: PageBlock) -> list[Repair]:
    try:
        return list(_repairs(changes, block))
    except PageError as error:
        return [Repair((), None, str(error))]


def _repairs(changes: Sequence[Change], block: PageBlock) -> Iterator[Repair]:
    broken = _broken(changes, block)
    key = block.container_key
    if ROWS in broken and key:
        if (found := container_rule(changes, key)) is None:
            yield Repair((key,), None, "the fixture's rows are gone from the page")
            return
        css, rule = found
        yield Repair((key,), css, "it gives the known rows")
        changes = [change.trying(**{key: rule}) for change in changes]
        broken = _broken(changes, block)
    # The columns from one regex's groups are one field in the job.
    fields = {_name_in_the_job(name, field): field for name, field in reversed(block.fields.items()) if name in broken}
    for name, field in reversed(fields.items()):
        yield Repair(("fields", name), *field_selector(changes, field))
    source = block.next.source if block.next and not block.next.param else None
    if NEXT in broken and source and not is_json_path(source):
        yield _next_repair(changes, source)


def _name_in_the_job(name: str, field: FieldRule) -> str:
    return field.field if isinstance(field, GroupRule) else name


def _broken(changes: Sequence[Change], block: PageBlock) -> set[str]:
    return {subject for page in problems(changes, block) for subject, listed in page.items() if listed}


def _next_repair(changes: Sequence[Change], source: str) -> Repair:
    known = [link_targets(change.old.page, source) for change in changes]
    aims = [(change.new.page, target) for change, links in zip(changes, known, strict=True) for target in links]
    for css in selectors_to(*aims[0]) if aims else ():
        if [link_targets(change.new.page, css) for change in changes] == known:
            return Repair(("next",), css, "it leads to the same pages")
    return Repair(("next",), None, "no link to the known next page is marked as such")
