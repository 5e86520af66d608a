"""Making sure of a doubtful page, by what the site answers for others: the next, a good one, and one that is empty."""

import re
from collections.abc import Iterator
from dataclasses import replace

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.plan import Plan, Referrer
from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.crawler.verdict.group import Group, say_the_same
from scrapefit.crawler.verdict.likeness import are_alike
from scrapefit.crawler.verdict.second_look import SecondLook
from scrapefit.crawler.verdict.verdict import GENUINE, Finding, Verdict
from scrapefit.crawler.verdict.words import speak_of_nothing_found

_NUMBER = re.compile(r"(?<=[=/_-])(\d{1,9})(?![\w%])")
_FAR = 9000  # pages on
_NO_WORD = "zqxj"
_MOST_PROBES = 3


class Proof:
    def __init__(self, plan: Plan, second_look: SecondLook, task: Task, case: Case, control: Task | None) -> None:
        """`control` is a page of the site that was good."""
        self._plan, self._second_look = plan, second_look
        self._task, self._case, self._control = task, case, control

    def settle(self, verdict: Verdict, group: Group) -> Verdict:
        """A chain that the server keeps in its session is not disturbed with other requests."""
        task, case = self._task, self._case
        refuted = verdict._replace(finding=Finding.BLOCK)
        if task.is_stateful:
            if case.is_promised and not case.evidence.row_count and not self._explains_its_end():
                return refuted
        elif not self._fits_the_next_page() or self._stands_in_for_the_control():
            return refuted
        if verdict.finding is Finding.UNSURE:
            return GENUINE
        if case.evidence.row_count:
            return GENUINE if case.is_named and speak_of_nothing_found(case.likeness.remark) else verdict
        if group.probes is None and not case.values_wanted and not task.is_stateful:
            probes = list(self._probes(group))
            if probes and self._stands_in_for_the_control():  # the site may have begun to refuse meanwhile
                return refuted
            group.probes = probes
            for probe in probes:
                group.add_empty(probe)
        is_contradicted = any(probe.is_a_listing for probe in group.probes or ())
        is_empty = group.knows_as_empty(case) or self._explains_itself(is_contradicted=is_contradicted)
        return GENUINE if is_empty else verdict

    def _fits_the_next_page(self) -> bool:
        """Past the end of a list all pages are alike, and say the same."""
        task, case = self._task, self._case
        is_an_end = case.went_to_front_page or not case.evidence.row_count
        if not is_an_end or not (case.would_end_a_list or (task.series and case.block)):
            return True
        request = task.series.peek().request if task.series else _guess_after(task)
        beyond = self._second_look.now(task, task.level, request) if request else None
        if not case.would_end_a_list:  # the list's first page
            return not (beyond and beyond.row_count)
        if not request or not beyond:
            return self._explains_its_end()
        said = replace(case, evidence=beyond, asked_url=request.url).wording
        return _is_the_same_page(beyond, case.evidence) and (not case.wording or say_the_same(case.wording, said))

    def _stands_in_for_the_control(self) -> bool:
        control, evidence = self._control, self._case.evidence
        answer = self._second_look.now(self._task, control.level, control.original) if control else None
        if not control or not answer:
            return False
        has_lost_its_rows = control.level == self._task.level and not answer.row_count
        return has_lost_its_rows or (answer.look.name == evidence.look.name and _is_the_same_page(answer, evidence))

    def _probes(self, group: Group) -> Iterator[Case]:
        """How the site shows a list that is truly empty."""
        if not group.good_task or group.good_task.is_stateful:
            return
        requests = _bound_to_be_empty(self._plan, group.good_task, group.good_link)
        for request in [each for each in requests if not each.has_body and not each.continues_a_tab][:_MOST_PROBES]:
            answer = self._second_look.now(self._task, self._task.level, request)
            if answer and not answer.row_count:
                values = [f"{value}{_NO_WORD}" for value in group.good_task.values.values()]
                yield replace(self._case, evidence=answer, asked_url=request.url, asked_values=values)

    def _explains_its_end(self) -> bool:
        """Where there is no later page to compare it with."""
        case, likeness = self._case, self._case.likeness
        if likeness.is_foreign or likeness.new_statuses:
            return case.may_be_past_the_end and speak_of_nothing_found([*likeness.new_lines, *likeness.new_statuses])
        return not case.went_to_front_page and (not likeness.message or speak_of_nothing_found(likeness.new_lines))

    def _explains_itself(self, *, is_contradicted: bool) -> bool:
        """Where it is like no page that is known to be empty. It `is_contradicted` if those say something else."""
        case, likeness = self._case, self._case.likeness
        if speak_of_nothing_found(likeness.new_lines):
            return case.is_a_listing or not is_contradicted
        return case.is_a_listing and not is_contradicted and not case.values_wanted


def _bound_to_be_empty(plan: Plan, good: Task, link: Request | None) -> Iterator[Request]:
    """A good list far past its last page, and then each value that leads to it made into one that does not exist."""
    if link and (far := _counted_on(link, after=good.original, steps=_FAR)):
        yield far
    block = plan.blocks[good.level]
    if good.level > 0 or block.sitemap:
        return
    for name in reversed(block.each):
        value = str(good.values[name])
        other = str(int(value) + _FAR) if value.isdecimal() else value + _NO_WORD
        template = next((address for address in block.addresses if f"{{{name}" in address), None)
        if template:
            yield plan.request(0, template, {**good.values, name: other}, Referrer())


def _guess_after(task: Task) -> Request | None:
    if task.chain is None or task.chain.last_page is None or task.original.has_body:
        return None
    return _counted_on(task.original, after=task.chain.last_page, steps=1)


def _counted_on(request: Request, *, after: Request, steps: int) -> Request | None:
    """A later page of a chain, if its addresses have a number that counts the pages or the rows."""
    parts, earlier = _NUMBER.split(request.url), _NUMBER.split(after.url)
    numbers = range(1, len(parts), 2)
    if parts[::2] == earlier[::2]:
        strides = {at: int(parts[at]) - int(earlier[at]) for at in numbers if parts[at] != earlier[at]}
    else:  # the first page's address has no such number
        new = (at for at in numbers if parts[at] not in earlier[1::2])
        strides = {at: 1 if int(parts[at]) <= 2 else int(parts[at]) for at in new}
    if len(strides) != 1:
        return None
    ((at, stride),) = strides.items()
    parts[at] = str(int(parts[at]) + steps * stride)
    return request._replace(url="".join(parts))


def _is_the_same_page(one: Evidence, other: Evidence) -> bool:
    name, other_name = one.look.name, other.look.name
    has_same_title = name.has_title_of(other_name) and other_name.has_title_of(name)
    has_same_yield = (one.row_count > 0, one.filled) == (other.row_count > 0, other.filled)
    return has_same_title and has_same_yield and are_alike(one.look, other.look)
