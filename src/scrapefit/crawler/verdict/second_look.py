"""Evidence that the judge asks for besides a task's own answer. It is rare, so the crawl waits for it."""

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.session import Session
from scrapefit.crawler.spider.parse import parse
from scrapefit.crawler.verdict.evidence import Evidence, Watch, examine
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.page.payload import Payload


class SecondLook:
    def __init__(self, session: Session, cache: PageCache) -> None:
        self._session, self._cache = session, cache

    def now(self, task: Task, level: int, request: Request) -> Evidence | None:
        """Another page, from the site, read by the task's rules."""
        try:
            return self._examined(task, self._session.fetch(level, request, task.values))
        except (FetchError, PageError):
            return None

    def earlier(self, task: Task) -> Evidence | None:
        """The task's page, from an earlier run."""
        try:
            record = self._cache.earlier_page(task.key)
            return record and self._examined(task, record.payload(self._session.plan.secrets))
        except (FetchError, PageError):
            return None

    def _examined(self, task: Task, payload: Payload) -> Evidence | None:
        plan = self._session.plan
        reading = Reading(payload, plan.blocks[task.level])
        page = parse(plan, reading, task.place, fetched_at=0)
        return examine(reading, None, Watch(), row_count=page.row_count, filled=page.filled)
