"""What is known of one block's pages on one site: the good ones, the truly empty ones, and those not yet judged."""

from collections import Counter
from collections.abc import Sequence

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import FEWEST_LANDMARKS, Evidence, Watch
from scrapefit.crawler.verdict.likeness import Example, are_alike
from scrapefit.crawler.workers.batch import Outcome
from scrapefit.page.look import Look, selector_of

EXAMPLES = 4  # good pages to learn from
MOST_WAITING = 64
_MOST_KINDS = 30  # of good page, and of empty page
_QUORUM = 3  # pages with rows, among which a stand-in is the odd one out

Answered = tuple[Task, Outcome]


class Group:
    def __init__(self) -> None:
        self.examples: list[Example] = []
        self.good_task: Task | None = None
        self.good_link: Request | None = None  # the `next` of that task's page
        self.watch = Watch()
        self.waiting: list[Answered] = []
        self.opening: dict[str, bool] = {}  # for its first few requests, whether each is answered
        self.doubted = 0  # pages that were asked for again
        self.awaited: str | None = None  # the key of one without rows, whose verdict may serve for others
        self.unproven: list[Answered] = []  # let pass before there was a good page
        self.in_company: set[str] = set()  # keys, as `Case.has_company` means it
        self.probes: list[Case] | None = None  # the answers, without rows, to addresses that can have none
        self._empties: list[tuple[Look, frozenset[str]]] = []  # each with its wording
        self._keys_by_body: dict[int, set[str]] = {}  # by its hash, before any page was good

    def hold(self, task: Task, outcome: Outcome, evidence: Evidence) -> None:
        self.waiting.append((task, outcome))
        if not self.examples:
            self._keys_by_body.setdefault(hash(evidence.payload.body), set()).add(task.key)

    def ask_again(self, task: Task, evidence: Evidence) -> None:
        self.doubted += 1
        if not evidence.row_count:
            self.awaited = self.awaited or task.key

    def has_twin(self, evidence: Evidence) -> bool:
        """Whether another address gave the very same page."""
        return bool(self._keys_by_body) and len(self._keys_by_body.get(hash(evidence.payload.body), ())) > 1

    @property
    def has_quorum(self) -> bool:
        """A refusal is quicker than a page, so those that were asked for first are waited for."""
        answers = (outcome.evidence for _, outcome in self.waiting)
        with_rows = sum(1 for evidence in answers if evidence and evidence.row_count and not self.has_twin(evidence))
        return (with_rows >= _QUORUM or len(self.waiting) >= MOST_WAITING) and all(self.opening.values())

    def has_room(self, *, for_new_kind: bool) -> bool:
        return len(self.examples) < (_MOST_KINDS if for_new_kind else EXAMPLES)

    def add_empty(self, case: Case) -> None:
        if len(self._empties) < _MOST_KINDS and not self.knows_as_empty(case):
            self._empties.append((case.evidence.look, case.wording))

    def knows_as_empty(self, case: Case) -> bool:
        """One that says nothing at all must not lack the name that the good pages have."""
        if case.evidence.row_count or (not case.wording and case.lacks_the_usual_name):
            return False
        look = case.evidence.look
        return any(are_alike(look, empty) and say_the_same(case.wording, said) for empty, said in self._empties)


def say_the_same(wording: frozenset[str], other: frozenset[str]) -> bool:
    """Advertisements may differ, so half of the shorter one is enough."""
    if not wording or not other:
        return wording == other
    shared, *each = (sum(map(len, lines)) for lines in (wording & other, wording, other))
    return 2 * shared >= min(each)


def watch_of(examples: Sequence[Example], *, is_one_row: bool, passwords: bool) -> Watch:
    """What a worker can test cheaply, to know a page as one of these."""
    looks = [example.look for example in examples]
    shared = set.intersection(*(look.name.title_parts for look in looks))
    places = Counter(place for each in examples for place in (each.content if is_one_row else [each.look.row_place]))
    usual = sorted(place for place, count in places.items() if place and 2 * count > len(examples))
    landmarks = sorted(filter(None, map(selector_of, usual)), key=lambda css: css.count(":not"))
    return Watch(
        everything=False,
        passwords=passwords,
        usual_title=max(sorted(shared), key=len, default=None) if any(look.name.title for look in looks) else "",
        has_navigation=not all(look.is_dead_end for look in looks),
        landmarks=tuple(landmarks[:FEWEST_LANDMARKS]),
    )
