"""A search may live in the server's session, so a site's chains run one at a time until they prove not to need it."""

from collections import defaultdict, deque

from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.urls import origin_of


class Turns:
    def __init__(self) -> None:
        self._holders: dict[str, str] = {}  # for each origin, the key of the chain whose turn it is
        self._waiting: dict[str, deque[Task]] = defaultdict(deque)
        self._independent: set[tuple[str, int]] = set()  # origins and levels

    @property
    def is_taken(self) -> bool:
        return bool(self._holders)

    def admits(self, first: Task) -> bool:
        """Whether a chain may start now. If not, its first task is kept until `end` or `open` returns it."""
        origin = origin_of(first.original.url)
        if not origin or (origin, first.level) in self._independent:
            return True
        if origin in self._holders:
            self._waiting[origin].append(first)
            return False
        self._holders[origin] = first.key
        return True

    def end(self, task: Task) -> list[Task]:
        """This task's chain needs its turn no longer. Returns the first task of the chain whose turn it now is."""
        assert task.chain
        origin = origin_of(task.chain.start.url)
        if self._holders.get(origin) != task.chain.key:
            return []
        del self._holders[origin]
        if not self._waiting[origin]:
            return []
        first = self._waiting[origin].popleft()
        self._holders[origin] = first.key
        return [first]

    def open(self, task: Task) -> list[Task]:
        """The chains of this task's block do not disturb each other. Returns the first tasks that may now start."""
        assert task.chain
        origin = origin_of(task.chain.start.url)
        if (origin, task.level) in self._independent:
            return []
        self._independent.add((origin, task.level))
        waiting = self._waiting[origin]
        self._waiting[origin] = deque(first for first in waiting if first.level != task.level)
        return [first for first in waiting if first.level == task.level] + self.end(task)
