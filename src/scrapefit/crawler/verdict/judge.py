"""Judging each page of a crawl by the good ones before it. A page waits here until there is one to compare it with."""

from collections import defaultdict
from collections.abc import Iterator

from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.session import Session
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import Evidence, Watch
from scrapefit.crawler.verdict.group import EXAMPLES, MOST_WAITING, Answered, Group, watch_of
from scrapefit.crawler.verdict.likeness import Example, Likeness, are_alike, similarity, with_content
from scrapefit.crawler.verdict.proof import Proof
from scrapefit.crawler.verdict.second_look import SecondLook
from scrapefit.crawler.verdict.subject import ParentRows, wording
from scrapefit.crawler.verdict.verdict import GENUINE, Finding, Verdict, verdict_on
from scrapefit.crawler.verdict.words import speak_of_refusal
from scrapefit.crawler.workers.batch import Outcome
from scrapefit.page.look import marks_in


class Judge:
    def __init__(self, session: Session, cache: PageCache) -> None:
        self._plan, self._logs_in, self._empty_texts = session.plan, session.logs_in, session.job.expect.empty
        self._second_look = SecondLook(session, cache)
        self._parent_rows = ParentRows()
        self._sites: dict[str, dict[int, Group]] = defaultdict(lambda: defaultdict(Group))
        self._groups_with_waiting: list[Group] = []
        self._levels_with_rows: set[int] = set()

    @property
    def has_waiting(self) -> bool:
        return bool(self._groups_with_waiting)

    def watch_for(self, task: Task) -> Watch | None:
        """None for a saved file, which is what its owner meant it to be."""
        if not origin_of(task.original.url):
            return None
        group = self._group(task)
        if len(group.opening) < EXAMPLES:
            group.opening.setdefault(task.key, False)
        return Watch() if task.redirects else group.watch

    def must_wait(self, task: Task, outcome: Outcome) -> bool:
        """Every outcome is shown here. A doubtful one is kept until its block has a good page; see `released`."""
        evidence, group, page = outcome.evidence, self._group(task), outcome.page
        if task.key in group.opening:
            group.opening[task.key] = True
        if page:
            self._parent_rows.add(page)
        if group.awaited == task.key:
            group.awaited = None
        if evidence is None or task.position.is_continuation:
            return False
        if page and page.row_count:
            others_wait_on_it = page.next_requests or page.branches or task.series
            is_thin = evidence.look.is_dead_end or evidence.look.has_password or page.row_count == 1
            if group.examples or others_wait_on_it or not is_thin:
                return False
        elif group.examples and not group.awaited:
            return False
        if not group.waiting:
            self._groups_with_waiting.append(group)
        group.hold(task, outcome, evidence)
        return True

    def released(self, *, is_idle: bool) -> Iterator[Answered]:
        """The pages that can be judged now, or have nothing left to wait for. The most typical come first."""
        for group in list(self._groups_with_waiting):
            if is_idle or (not group.awaited and (group.examples or group.has_quorum)):
                self._groups_with_waiting.remove(group)
                waiting, group.waiting, group.awaited = group.waiting, [], None
                yield from waiting if group.examples else self._most_typical_first(group, waiting)

    def verdict(self, task: Task, outcome: Outcome, evidence: Evidence) -> Verdict:
        """It learns from a genuine page. For a doubtful one it may fetch a few others, and the crawl waits.

        UNSURE means: ask for it once more. A front page that ends a range is genuine, and loses its rows here.
        """
        group, case = self._group(task), self._case(task, outcome)
        verdict = verdict_on(case)
        is_new_kind = verdict.is_open
        if verdict.is_open:
            if outcome.page is None:
                return GENUINE  # it fails anyway, and its own error says more
            if self._needs_proof(task, case):
                if not task.is_doubted and not case.would_end_a_list:
                    group.ask_again(task, evidence)
                    return verdict._replace(finding=Finding.UNSURE)
                if (verdict := self._proof(task, case).settle(verdict, group)) is not GENUINE:
                    return verdict
            if case.went_to_front_page:
                outcome.page.row_count = 0
                return GENUINE
        elif verdict is not GENUINE:
            return verdict
        if outcome.page and not group.examples and _is_worth_keeping(group, evidence):
            group.unproven.append((task, outcome))
        self._learn(task, outcome, case, is_new_kind=is_new_kind)
        return GENUINE

    def overturned(self) -> Iterator[tuple[Task, Evidence, Verdict]]:
        """At the end: the pages that were let pass, and that the good pages since show to be stand-ins."""
        for group in (group for site in self._sites.values() for group in site.values()):
            for task, outcome in group.unproven:
                case = self._case(task, outcome)
                verdict = verdict_on(case)
                if verdict.finding is Finding.NOTICE and case.block and self._needs_proof(task, case):
                    if (verdict := self._proof(task, case).settle(verdict, group)) is not GENUINE:
                        yield task, case.evidence, verdict
                    else:
                        group.add_empty(case)
                elif verdict is not GENUINE and not verdict.is_open:
                    yield task, case.evidence, verdict

    def _group(self, task: Task) -> Group:
        return self._site(task)[task.level]

    def _site(self, task: Task) -> dict[int, Group]:
        return self._sites[origin_of(task.original.url)]

    def _most_typical_first(self, group: Group, waiting: list[Answered]) -> list[Answered]:
        cases = {task.key: self._case(task, outcome) for task, outcome in waiting}
        group.in_company |= _in_company(cases)
        peers = list(cases.values())[: 2 * EXAMPLES]
        return sorted(waiting, key=lambda answered: _typicality(cases[answered[0].key], peers), reverse=True)

    def _needs_proof(self, task: Task, case: Case) -> bool:
        """Where many pages give no rows and none gives any, the rules are wrong, and more requests will not help."""
        group = self._group(task)
        is_hopeless = not case.block and not case.evidence.row_count and group.doubted >= EXAMPLES
        return not task.is_local and not is_hopeless and not group.knows_as_empty(case)

    def _proof(self, task: Task, case: Case) -> Proof:
        good_tasks = (group.good_task for group in (self._group(task), *self._site(task).values()))
        control = next((good for good in good_tasks if good and good.key != task.key), None)
        return Proof(self._plan, self._second_look, task, case, control)

    def _case(self, task: Task, outcome: Outcome) -> Case:
        evidence, group, rules = outcome.evidence, self._group(task), self._plan.blocks[task.level]
        assert evidence
        block = [example for example in group.examples if example.evidence is not evidence]
        others = self._other_examples(task)
        if not block and not task.is_local:
            block = self._earlier_example(task, evidence, others)
        fields_wanted = sum(1 for rule in rules.fields.values() if rule.required is not False) + bool(rules.pairs)
        return Case(
            evidence=evidence,
            asked_url=task.original.url,
            asked_values=[*map(str, task.values.values()), *self._parent_rows.cells_behind(task)],
            block=block,
            site=block + others,
            previous=task.previous,
            empty_texts=self._empty_texts,
            values_wanted=0 if rules.has_many_rows else max(fields_wanted, 1),
            wanted_marks=marks_in(rule.css for rule in rules.fields.values()),
            is_promised=task.position.page > 0,
            may_be_past_the_end=task.series is not None and task.position.step > 0,
            is_first=task.level == 0 and not any(task.position),
            is_listed=task.level == 0 and not task.previous and (len(rules.addresses) > 1 or bool(rules.sitemap)),
            has_next=bool(outcome.page and outcome.page.next_requests),
            has_twin=group.has_twin(evidence),
            has_company=task.key in group.in_company,
            others_have_rows=task.level in self._levels_with_rows,
        )

    def _other_examples(self, task: Task) -> list[Example]:
        return [each for level, group in self._site(task).items() if level != task.level for each in group.examples]

    def _earlier_example(self, task: Task, evidence: Evidence, others: list[Example]) -> list[Example]:
        """The page's copy from the last run, for one that is thin now. A good page may change in any other way."""
        look = evidence.look
        earlier = self._second_look.earlier(task) if look.is_dead_end or evidence.row_count <= 1 else None
        if not earlier or not earlier.row_count or (evidence.row_count and earlier.look.is_dead_end):
            return []
        return with_content([Example(earlier)], others)

    def _learn(self, task: Task, outcome: Outcome, case: Case, *, is_new_kind: bool) -> None:
        evidence, group = case.evidence, self._group(task)
        if not evidence.row_count:
            if is_new_kind and group.examples:
                group.add_empty(case)
            return
        may_yet_be_a_stand_in = case.has_twin and evidence.look.is_dead_end
        if may_yet_be_a_stand_in or case.is_declared_empty or not group.has_room(for_new_kind=is_new_kind):
            return
        example = Example(evidence, was_moved=case.was_moved, is_titled=case.is_titled)
        group.examples = with_content([*group.examples, example], self._other_examples(task))
        self._levels_with_rows.add(task.level)
        link = next(iter(outcome.page.next_requests), None) if outcome.page else None
        if not task.is_stateful and (not group.good_task or (link and not group.good_link)):
            group.good_task, group.good_link = task, link
        if len(group.examples) >= EXAMPLES:
            group.watch = watch_of(group.examples, is_one_row=case.values_wanted > 0, passwords=self._logs_in)


def _is_worth_keeping(group: Group, evidence: Evidence) -> bool:
    """To judge again. Of very many pages, only those that add no more to the first than a notice would."""
    if len(group.unproven) < MOST_WAITING:
        return True
    _, first = group.unproven[0]
    assert first.evidence
    examples = [Example(first.evidence)]
    likeness = Likeness(evidence.look, examples, examples, None)
    return bool(likeness.message) and likeness.is_brief


def _in_company(cases: dict[str, Case]) -> set[str]:
    """The keys of pages that vouch for each other. A site's notice is one text, but its pages differ."""
    nameless = {key: case for key, case in cases.items() if not case.is_named and case.evidence.row_count}
    said = {key: (c.evidence.look.name, wording(c.likeness.message, leaving_out=())) for key, c in nameless.items()}
    return {
        key
        for key, case in nameless.items()
        if any(
            said[key] != said[other] and are_alike(case.evidence.look, nameless[other].evidence.look) for other in said
        )
    }


def _typicality(case: Case, others: list[Case]) -> tuple[object, ...]:
    evidence, look = case.evidence, case.evidence.look
    looks = [other.evidence.look for other in others] + [example.look for example in case.site[:EXAMPLES]]
    company = sum(similarity(look, other) for other in looks if other.lines != look.lines)
    is_plain = not look.has_password and not speak_of_refusal(look.name)
    return evidence.row_count > 0, is_plain, case.is_named, evidence.filled, company
