"""The crawl loop.

The frontier says which pages are wanted. The scheduler holds each until it may be asked for. The downloader has it
fetched and parsed, on a thread or a worker. The outcome comes back here. The judge says whether it is the page
that was asked for. If so, it goes to the archive and the frontier; if not, to recovery, which tries again or gives up.
A doubtful page waits in the judge until its block has a good one, and an unsure one is asked for again. Pages that
were let through early are judged again at the end.
Only the engine's thread touches those parts, so they need no locks.
"""

from contextlib import ExitStack, closing
from datetime import date
from functools import partial

from scrapefit.crawler.archive import Archive
from scrapefit.crawler.downloads.stage import download_files, require_folder
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.frontier import Frontier
from scrapefit.crawler.frontier.quota import Quota
from scrapefit.crawler.frontier.scheduler import Scheduler
from scrapefit.crawler.frontier.side_pages import fetch_side_page
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.exchange import NOT_MODIFIED
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.recovery.failures import Failures
from scrapefit.crawler.recovery.recovery import Recovery
from scrapefit.crawler.result import CrawlResult, LevelResult, Sample
from scrapefit.crawler.session import Session
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.starts import Starts
from scrapefit.crawler.verdict.judge import Judge
from scrapefit.crawler.verdict.verdict import GENUINE
from scrapefit.crawler.workers.batch import Outcome
from scrapefit.crawler.workers.cluster import ClusterExecutor
from scrapefit.crawler.workers.downloader import Downloader
from scrapefit.job.job import Job

_LONGEST_WAIT = 0.5  # seconds, so that progress is shown and a cluster's new workers are noticed


def crawl_pages(job: Job, options: CrawlOptions, archive: Archive | None = None) -> CrawlResult:
    require_folder(job, options, archive)
    with ExitStack() as stack:
        session = Session(job, offline=options.offline, borrowed=options.session, throttles=options.throttles)
        stack.callback(session.close)
        cluster = None
        if options.scheduler is not None:
            cluster = stack.enter_context(closing(ClusterExecutor(options.scheduler)))
        if not options.offline:
            session.open()
        cache = PageCache(archive, job, options, session.plan.secrets)
        judge = Judge(session, cache)
        downloader = Downloader(session, cache, options, watch_for=judge.watch_for, cluster=cluster)
        stack.callback(downloader.close)
        result = _Engine(session, cache, downloader, judge, options).run()
        download_files(session, cache, result, options)
        return result


class _Engine:
    def __init__(
        self, session: Session, cache: PageCache, downloader: Downloader, judge: Judge, options: CrawlOptions
    ) -> None:
        plan, client = session.plan, session.client
        self._client, self._cache, self._downloader, self._judge = client, cache, downloader, judge
        self._progress = options.progress
        self._result = CrawlResult(
            levels=[LevelResult.spilling_to(options.spill) for _ in plan.blocks],
            started=cache.started,
            is_resumed=cache.is_resumed,
        )
        fetch = partial(fetch_side_page, session, cache)
        starts = Starts(plan, client.scope, fetch, today=date.fromtimestamp(cache.started))
        quota = Quota(plan, limit=options.limit, sample=options.sample)
        self._frontier = Frontier(plan, starts, quota, cache, self._result, has_cookies=session.has_cookies)
        self._failures = Failures(session, cache, self._frontier, self._result)
        self._scheduler = Scheduler(
            plan,
            client,
            cache,
            local_concurrency=downloader.local_concurrency,
            in_background=downloader.in_background,
            on_failure=self._failures.add,
        )
        self._recovery = Recovery(session, self._frontier, self._scheduler, self._failures, offline=options.offline)

    def run(self) -> CrawlResult:
        frontier, scheduler = self._frontier, self._scheduler
        while self._has_work():
            if scheduler.is_empty and not self._judge.has_waiting:
                frontier.release_level()
            for task in frontier.new_tasks():
                scheduler.add(task, urgent=task.is_urgent)
            for task, outcome in self._judge.released(is_idle=scheduler.is_empty):
                self._settle(task, outcome)
            seconds_to_wait = self._start_batches()
            for task, outcome in self._downloader.finished(seconds_to_wait):
                self._handle(task, outcome)
            self._cache.commit()
            if self._progress:
                self._progress(frontier.finished, frontier.known)
        self._failures.add_overturned(self._judge)
        self._cache.commit()
        self._result.faults += frontier.faults()
        return self._result

    def _has_work(self) -> bool:
        """A page is yet to be listed, is waiting or in flight, or is held by the judge."""
        return not self._frontier.is_empty or not self._scheduler.is_empty or self._judge.has_waiting

    def _start_batches(self) -> float:
        """Returns the seconds after which there may be more to start, even if nothing finishes."""
        waits = [self._downloader.start_batches(slot) for slot in self._scheduler.ready_slots()]
        if self._scheduler.is_empty:
            return 0
        return min(_LONGEST_WAIT, self._scheduler.seconds_until_due, *waits)

    def _handle(self, task: Task, outcome: Outcome) -> None:
        """Every outcome passes here, from whichever transport and executor."""
        if task.is_local:
            self._client.log.read(task.request.url)
        else:
            self._recovery.drop_stale_cookies(task, outcome.exchange)
            self._client.observe(task, outcome.exchange)
            if cookies := outcome.exchange.set_cookies:  # only that fact is archived, never a cookie
                self._cache.note_that_it_sets_cookies(
                    task.key, task.request.url, cookies, starts_a_list=task.starts_a_list
                )
        if self._judge.must_wait(task, outcome):
            self._recovery.note_held(task, outcome.evidence)
        else:
            self._settle(task, outcome)

    def _settle(self, task: Task, outcome: Outcome) -> None:
        """Judge it, then keep it or hand it to recovery."""
        if self._recovery.restart_if_logged_out(task):
            return
        if outcome.evidence:
            verdict = self._judge.verdict(task, outcome, outcome.evidence)  # may fetch a page or two, to make sure
            if verdict is not GENUINE:
                self._recovery.after_stand_in(task, outcome.evidence, verdict)
                return
        if outcome.record:  # even if the rules failed on it, so that --offline can retry them
            self._cache.put(task.key, outcome.record)
        if outcome.page:
            self._accept(task, outcome, outcome.page)
        else:
            self._recovery.after_redirect_or_error(task, outcome.exchange)

    def _accept(self, task: Task, outcome: Outcome, page: ParsedPage) -> None:
        if task.is_local:
            self._result.counts["read"] += 1
        elif outcome.exchange.status == NOT_MODIFIED:
            self._result.counts["unchanged"] += 1
        else:
            self._result.counts["fetched"] += 1
        if outcome.sample and not page.submission:  # a form on the way has no rows
            request = task.request_to_repeat
            sample = Sample(branch=task.branch, position=task.position, request=request, payload=outcome.sample)
            self._result.levels[task.level].samples.append(sample)
        self._recovery.note_success(task)
        self._frontier.add_page(task, page)
