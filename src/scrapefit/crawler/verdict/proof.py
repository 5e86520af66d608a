"""Making sure of a doubtful page, by what the site answers for the page after it and for a good one."""

import re
from dataclasses import replace

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.crawler.verdict.likeness import similarity
from scrapefit.crawler.verdict.second_look import SecondLook
from scrapefit.crawler.verdict.verdict import Case
from scrapefit.crawler.verdict.words import speak_of_nothing_found

_ALIKE = 0.7
_NUMBER = re.compile(r"(?<=[=/_-])(\d{1,9})(?![\w%])")


def holds_up(second_look: SecondLook, task: Task, case: Case, *, control: Task | None) -> bool:
    """A chain that the server keeps in its session is not disturbed with other requests."""
    evidence = case.evidence
    if task.is_stateful:
        return not case.is_promised or evidence.row_count > 0 or _explains_itself(case)
    is_an_end = case.would_end_a_list and (case.went_to_front_page or not evidence.row_count)
    if is_an_end and not _is_past_the_end(second_look, task, case):
        return False
    answer = second_look.now(task, control.level, control.original) if control else None
    return answer is None or answer.look.name != evidence.look.name or not _is_alike(answer, evidence)


def _is_past_the_end(second_look: SecondLook, task: Task, case: Case) -> bool:
    """There all pages are alike, and say the same."""
    request = task.series.peek().request if task.series else _guess_after(task)
    beyond = second_look.now(task, task.level, request) if request else None
    if beyond is None:
        return _explains_itself(case)
    if not _is_alike(beyond, case.evidence):
        return False
    message = case.likeness.message
    return not message or not message.isdisjoint(replace(case, evidence=beyond).likeness.message)


def _explains_itself(case: Case) -> bool:
    """Where there is no later page to compare it with."""
    likeness = case.likeness
    if likeness.is_foreign or likeness.new_statuses:
        return case.may_be_past_the_end and speak_of_nothing_found([*likeness.new_lines, *likeness.new_statuses])
    return not case.went_to_front_page and (not likeness.message or speak_of_nothing_found(likeness.new_lines))


def _guess_after(task: Task) -> Request | None:
    """The page after a chain's, if its address has a number that counts the pages or the rows."""
    request = task.original
    if task.chain is None or task.chain.last_page is None or request.has_body:
        return None
    parts, earlier = _NUMBER.split(request.url), _NUMBER.split(task.chain.last_page.url)
    if parts[::2] == earlier[::2]:
        steps = {at: int(parts[at]) - int(earlier[at]) for at in range(1, len(parts), 2) if parts[at] != earlier[at]}
    else:  # the first page's address has no such number
        new = (at for at in range(1, len(parts), 2) if parts[at] not in earlier[1::2])
        steps = {at: 1 if int(parts[at]) <= 2 else int(parts[at]) for at in new}
    if len(steps) != 1:
        return None
    ((at, step),) = steps.items()
    parts[at] = str(int(parts[at]) + step)
    return request._replace(url="".join(parts))


def _is_alike(one: Evidence, other: Evidence) -> bool:
    """Two showings of one page may differ a little, as in their advertisements."""
    name, other_name = one.look.name, other.look.name
    has_same_title = name.has_title_of(other_name) and other_name.has_title_of(name)
    has_same_yield = (one.row_count > 0, one.filled) == (other.row_count > 0, other.filled)
    return has_same_title and has_same_yield and similarity(one.look, other.look) >= _ALIKE
