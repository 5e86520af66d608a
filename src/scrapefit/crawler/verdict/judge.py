"""The crawl's memory of good pages, and the pages that wait until there is something to compare them with."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.verdict.evidence import Evidence, Watch
from scrapefit.crawler.verdict.likeness import Example, similarity
from scrapefit.crawler.verdict.proof import holds_up
from scrapefit.crawler.verdict.second_look import SecondLook
from scrapefit.crawler.verdict.verdict import GENUINE, Case, Finding, Verdict, verdict_on
from scrapefit.crawler.verdict.words import speak_of_refusal
from scrapefit.crawler.workers.batch import Outcome

_EXAMPLES = 4  # good pages to learn from, for each block on each site
_MOST_EXAMPLES = 30  # with those that turned out to be good pages of another kind
_QUORUM = 3  # pages with rows, among which a stand-in is the odd one out
_MOST_WAITING = 64

Answered = tuple[Task, Outcome]


@dataclass
class _Group:
    """The pages of one block on one site."""

    examples: list[Example] = field(default_factory=list)
    empties: dict[frozenset[str], set[str]] = field(default_factory=dict)  # proved so; each shape, with its messages
    waiting: list[Answered] = field(default_factory=list)
    unproven: list[Answered] = field(default_factory=list)  # let pass before there was a good page
    keys_by_body: dict[int, set[str]] = field(default_factory=dict)  # by its hash, before any page was good
    opening: dict[str, bool] = field(default_factory=dict)  # for its first few requests, whether each is answered
    good_task: Task | None = None
    watch: Watch = field(default_factory=Watch)

    def knows_as_empty(self, case: Case) -> bool:
        messages = self.empties.get(case.evidence.look.shape)
        if messages is None or case.evidence.row_count:
            return False
        return not case.likeness.message or not messages.isdisjoint(case.likeness.message)

    def has_twin(self, evidence: Evidence) -> bool:
        """Whether another address gave the very same page."""
        return len(self.keys_by_body.get(hash(evidence.payload.body), ())) > 1

    @property
    def has_quorum(self) -> bool:
        """A refusal is quicker than a page, so those that were asked for first are waited for."""
        answers = (outcome.evidence for _, outcome in self.waiting)
        with_rows = sum(1 for evidence in answers if evidence and evidence.row_count and not self.has_twin(evidence))
        return (with_rows >= _QUORUM or len(self.waiting) >= _MOST_WAITING) and all(self.opening.values())


class Judge:
    def __init__(self, plan: Plan, second_look: SecondLook, *, logs_in: bool) -> None:
        self._blocks, self._second_look, self._logs_in = plan.blocks, second_look, logs_in
        self._sites: dict[str, dict[int, _Group]] = defaultdict(lambda: defaultdict(_Group))
        self._groups_with_waiting: list[_Group] = []
        self._levels_with_rows: set[int] = set()

    @property
    def has_waiting(self) -> bool:
        return bool(self._groups_with_waiting)

    def watch_for(self, task: Task) -> Watch | None:
        """None for a saved file, which is what its owner meant it to be."""
        if not origin_of(task.original.url):
            return None
        group = self._group(task)
        if len(group.opening) < _EXAMPLES:
            group.opening.setdefault(task.key, False)
        return Watch() if task.redirects else group.watch

    def must_wait(self, task: Task, outcome: Outcome) -> bool:
        """A doubtful page is kept here while its block has no good page yet. `released` gives it back."""
        evidence, group, page = outcome.evidence, self._group(task), outcome.page
        if task.key in group.opening:
            group.opening[task.key] = True
        if evidence is None or group.examples or task.position.is_continuation:
            return False
        if page and page.row_count:
            others_wait_on_it = page.next_requests or page.branches or task.series
            is_thin = evidence.look.is_dead_end or evidence.look.has_password or page.row_count == 1
            if others_wait_on_it or not is_thin:
                return False
        if not group.waiting:
            self._groups_with_waiting.append(group)
        group.waiting.append((task, outcome))
        group.keys_by_body.setdefault(hash(evidence.payload.body), set()).add(task.key)
        return True

    def released(self, *, is_idle: bool) -> Iterator[Answered]:
        """The pages that can be judged now, or have nothing left to wait for. The most typical come first."""
        for group in list(self._groups_with_waiting):
            if is_idle or group.examples or group.has_quorum:
                self._groups_with_waiting.remove(group)
                waiting, group.waiting = group.waiting, []
                yield from self._most_typical_first(waiting)

    def verdict(self, task: Task, outcome: Outcome, evidence: Evidence) -> Verdict:
        """It learns from a genuine page. For a doubtful one it may fetch a page or two, and the crawl waits.

        UNSURE means: ask for it once more. A front page that ends a range is genuine, and loses its rows here.
        """
        group, case = self._group(task), self._case(task, outcome, evidence)
        verdict = verdict_on(case)
        if verdict.finding is Finding.UNSURE:
            if outcome.page is None:
                return GENUINE  # it fails anyway, and its own error says more
            if not task.is_local and not group.knows_as_empty(case):
                if not task.is_doubted and not case.would_end_a_list:
                    return verdict
                if not holds_up(self._second_look, task, case, control=self._good_task(task)):
                    return Verdict(Finding.BLOCK, verdict.reason)
            if case.went_to_front_page:
                outcome.page.row_count = 0
                return GENUINE
        elif verdict is not GENUINE:
            return verdict
        self._learn(task, case, is_new_kind=verdict is not GENUINE)
        if outcome.page and not group.examples and len(group.unproven) < _MOST_WAITING:
            group.unproven.append((task, outcome))
        return GENUINE

    def overturned(self) -> Iterator[tuple[Task, Evidence, Verdict]]:
        """At the end: the pages that were let pass, and that the good pages since show to be stand-ins."""
        for group in (group for site in self._sites.values() for group in site.values()):
            for task, outcome in group.unproven:
                assert outcome.evidence
                verdict = verdict_on(self._case(task, outcome, outcome.evidence))
                if verdict.finding not in (Finding.GENUINE, Finding.UNSURE):
                    yield task, outcome.evidence, verdict

    def _group(self, task: Task) -> _Group:
        return self._sites[origin_of(task.original.url)][task.level]

    def _site_examples(self, task: Task) -> list[Example]:
        return [example for group in self._sites[origin_of(task.original.url)].values() for example in group.examples]

    def _case(self, task: Task, outcome: Outcome, evidence: Evidence) -> Case:
        block, site = self._group(task).examples, self._site_examples(task)
        if not block and evidence.look.is_dead_end and not task.is_local:
            earlier = self._second_look.earlier(task)
            if earlier and earlier.row_count and not (evidence.row_count and earlier.look.is_dead_end):
                block = [Example(earlier.look, earlier.filled)]
                site += block
        rules = self._blocks[task.level]
        return Case(
            is_listed=task.level == 0 and not task.previous and (len(rules.addresses) > 1 or bool(rules.sitemap)),
            is_one_row=not rules.has_many_rows,
            evidence=evidence,
            asked_url=task.original.url,
            block=block,
            site=site,
            previous=task.previous,
            is_promised=task.position.page > 0,
            may_be_past_the_end=task.series is not None and task.position.step > 0,
            is_first=task.level == 0 and not any(task.position),
            has_next=bool(outcome.page and outcome.page.next_requests),
            has_twin=self._group(task).has_twin(evidence),
            others_have_rows=task.level in self._levels_with_rows,
        )

    def _good_task(self, task: Task) -> Task | None:
        groups = [self._group(task), *self._sites[origin_of(task.original.url)].values()]
        return next((group.good_task for group in groups if group.good_task), None)

    def _learn(self, task: Task, case: Case, *, is_new_kind: bool) -> None:
        evidence, group = case.evidence, self._group(task)
        if not evidence.row_count:
            if is_new_kind and group.examples:
                group.empties.setdefault(evidence.look.shape, set()).update(case.likeness.message)
            return
        if case.has_twin and evidence.look.is_dead_end:
            return  # it may yet prove to be a stand-in
        if len(group.examples) >= (_MOST_EXAMPLES if is_new_kind else _EXAMPLES):
            return
        group.examples.append(Example(evidence.look, evidence.filled, case.was_moved, evidence.has_end_tag))
        self._levels_with_rows.add(task.level)
        if not task.is_stateful:
            group.good_task = group.good_task or task
        if len(group.examples) >= _EXAMPLES:
            group.watch = _watch(group.examples, passwords=self._logs_in)

    def _most_typical_first(self, waiting: list[Answered]) -> list[Answered]:
        looks = [outcome.evidence.look for _, outcome in waiting if outcome.evidence]
        known = [example.look for example in self._site_examples(waiting[0][0])]

        def rank(answered: Answered) -> tuple[object, ...]:
            evidence = answered[1].evidence
            assert evidence
            look = evidence.look
            company = sum(similarity(look, other) for other in looks + known if other.lines != look.lines)
            is_plain = not look.has_password and not speak_of_refusal(look.name)
            return evidence.row_count > 0, is_plain, evidence.filled, company

        return sorted(waiting, key=rank, reverse=True)


def _watch(examples: list[Example], *, passwords: bool) -> Watch:
    looks = [example.look for example in examples]
    shared = set.intersection(*(look.name.title_parts for look in looks))
    return Watch(
        everything=False,
        passwords=passwords,
        usual_title=max(sorted(shared), key=len, default=None) if any(look.name.title for look in looks) else "",
        has_navigation=not all(look.is_dead_end for look in looks),
    )
