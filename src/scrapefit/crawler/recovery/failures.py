"""The pages that are given up: each with its cause, the job's line if that is at fault, and a copy of a stand-in."""

from scrapefit.crawler.archive import Record
from scrapefit.crawler.errors import FetchError, StepError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.frontier import Frontier
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.recovery.stand_in import Copies, StandIn
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.session import Session
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.verdict.judge import Judge
from scrapefit.errors import JobError
from scrapefit.job.loading.yaml_file import YamlFile

_UNAVAILABLE = 503


class Failures:
    def __init__(self, session: Session, cache: PageCache, frontier: Frontier, result: CrawlResult) -> None:
        self._client, self._cache, self._frontier, self._result = session.client, cache, frontier, result
        self._job_path = session.job.path
        self._job_file: YamlFile | None = None
        self._copies = Copies(cache.folder, session.plan.secrets)

    def add(self, task: Task, error: FetchError) -> None:
        if isinstance(error, StepError):
            error = self._at_its_line(task, error)
        self._client.log.failure(task.original.url, error)
        if origin_of(task.original.url):
            self._cache.put_failure(task.key, error)
        copy = self._copies.save(error.cause, error.payload) if isinstance(error, StandIn) else ""
        self._frontier.add_failure(task, error, copy=copy)

    def add_overturned(self, judge: Judge) -> None:
        """At the end, for the pages that were let pass when there was no good page to compare them with."""
        for task, evidence, verdict in judge.overturned():
            error = StandIn(verdict, evidence, self._client.secrets)
            self._cache.never_resume(task.key, verdict.reason)
            if not task.is_local:  # it was archived as a page, which `--offline` would take it for
                self._cache.put(task.key, Record.without_page(_UNAVAILABLE, error.cause))
            self.add(task, error)
        for number, level in enumerate(self._result.levels):
            is_rowless = level.samples and not any(page.row_count for page in level.pages)
            if is_rowless and self._cache.folder and origin_of(level.samples[0].payload.url):
                level.copy = self._copies.save(f"no rows at level {number}", level.samples[0].payload)

    def _at_its_line(self, task: Task, error: StepError) -> FetchError:
        """A step that no other value could mend ends the run, unless it has worked before."""
        key = ("follow",) * task.level + error.key
        parts = [".".join(part for part in key if isinstance(part, str)), error.cause]
        if self._job_path:
            self._job_file = self._job_file or YamlFile(self._job_path)
            parts.insert(0, self._job_file.where(key))
        if task.level == 0 and not error.depends_on_values and not self._result.levels[0].pages:
            raise JobError(": ".join(parts) + ".")
        return FetchError(": ".join(parts))
