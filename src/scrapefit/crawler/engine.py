"""The crawl loop.

The frontier says which pages are wanted. The scheduler holds each until it may be asked for. The downloader has it
fetched and parsed, on a thread or a worker. The outcome comes back here, and goes to the archive and the frontier.
Only the engine's thread touches those parts, so they need no locks.
"""

from contextlib import ExitStack, closing

from scrapefit.crawler.archive import Archive, Record
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.frontier import Frontier
from scrapefit.crawler.frontier.scheduler import Scheduler
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.exchange import NOT_MODIFIED, Exchange
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.result import CrawlResult, LevelResult, Sample
from scrapefit.crawler.session import Session
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.starts import Starts
from scrapefit.crawler.transports.local import FileTransport
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.workers.batch import Outcome
from scrapefit.crawler.workers.cluster import ClusterExecutor
from scrapefit.crawler.workers.downloader import Downloader
from scrapefit.job.job import Job
from scrapefit.page.payload import Payload

_LONGEST_WAIT = 0.5  # seconds, so that progress is shown and a cluster's new workers are noticed


def crawl_pages(job: Job, options: CrawlOptions, archive: Archive | None = None) -> CrawlResult:
    with ExitStack() as stack:
        session = stack.enter_context(closing(Session(job, offline=options.offline)))
        cluster = None
        if options.scheduler is not None:
            cluster = stack.enter_context(closing(ClusterExecutor(options.scheduler)))
        if not options.offline:
            session.open()
        cache = PageCache(archive, job, options, session.plan.secrets)
        downloader = Downloader(session, cache, cluster=cluster, processes=options.workers)
        stack.callback(downloader.close)
        return _Engine(session, cache, downloader, options).run()


class _Engine:
    def __init__(self, session: Session, cache: PageCache, downloader: Downloader, options: CrawlOptions) -> None:
        plan, client = session.plan, session.client
        self._session, self._client, self._cache, self._downloader = session, client, cache, downloader
        self._progress = options.progress
        self._result = CrawlResult(
            levels=[LevelResult() for _ in plan.blocks], started=cache.started, is_resumed=cache.is_resumed
        )
        starts = Starts(plan, client.scope, fetch=self._fetch_for_addresses)
        self._frontier = Frontier(plan, starts, self._result, limit=options.limit, sample=options.sample)
        self._scheduler = Scheduler(
            plan,
            client,
            cache,
            local_concurrency=downloader.local_concurrency,
            in_background=downloader.in_background,
            on_failure=self._fail,
        )

    def run(self) -> CrawlResult:
        frontier, scheduler = self._frontier, self._scheduler
        while not (frontier.is_empty and scheduler.is_empty):
            for task in frontier.new_tasks():
                scheduler.add(task, urgent=task.position.is_continuation)
            timeout = self._start_batches()
            for task, outcome in self._downloader.finished(timeout):
                self._handle(task, outcome)
            self._cache.commit()
            if self._progress:
                self._progress(frontier.finished, frontier.known)
        return self._result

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
            self._client.observe(task, outcome.exchange)
        if outcome.record:
            self._cache.put(task.key, outcome.record)
        if outcome.page:
            self._accept(task, outcome, outcome.page)
        else:
            self._try_again(task, outcome.exchange)

    def _accept(self, task: Task, outcome: Outcome, page: ParsedPage) -> None:
        if task.is_local:
            self._result.counts["read"] += 1
        elif outcome.exchange.status == NOT_MODIFIED:
            self._result.counts["unchanged"] += 1
        else:
            self._result.counts["fetched"] += 1
        if outcome.sample:
            sample = Sample(branch=task.branch, position=task.position, request=task.original, payload=outcome.sample)
            self._result.levels[task.level].samples.append(sample)
        self._frontier.add_page(task, page)

    def _try_again(self, task: Task, exchange: Exchange) -> None:
        """Follow the redirect or retry after the error, if the client will."""
        try:
            delay = self._client.advance(task, exchange)
            if task.redirects:
                self._check_redirect(task)
        except FetchError as error:
            self._fail(task, error)
        else:
            self._scheduler.add(task, urgent=True, delay=delay)

    def _check_redirect(self, task: Task) -> None:
        """Some redirects say that the page is not to be had."""
        if self._frontier.leads_back_to_listing(task):
            raise FetchError("redirected back to the listing", status=410)
        if self._session.is_login_page(task.request.url):
            raise FetchError("sent back to the login page, so the session has ended")

    def _fail(self, task: Task, error: FetchError) -> None:
        self._client.log.failure(task.original.url, error)
        if origin_of(task.original.url):
            self._cache.put_failure(task.key, error)
        self._frontier.add_failure(task, error)

    def _fetch_for_addresses(self, request: Request, *, max_retries: int | None = None) -> Payload:
        """A page that gives addresses and no rows, such as a sitemap. It is archived, so that they come again."""
        client, max_size = self._client, self._client.http.max_size
        if not origin_of(request.url):
            client.log.read(request.url)
            return FileTransport(max_size).send(PreparedRequest.local(request)).payload(max_size)
        key = request._replace(variant="aside").key(client.secrets)  # the word is part of the archive's format
        if self._cache.replays(key) and (record := self._cache.get(key)):
            client.log.read(request.url)
            return record.payload(client.secrets)
        payload = client.fetch_page(request, max_retries=max_retries)
        if self._cache.keeps_pages:
            self._cache.put(key, Record.of(payload, client.secrets, validators={}))
        return payload
