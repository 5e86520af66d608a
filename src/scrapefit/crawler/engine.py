"""The crawl loop. It owns the frontier, the manners and the archive; batches do the fetching and reading."""

import heapq
import itertools
import math
import time
from concurrent.futures import Future
from contextlib import closing
from typing import Any

from scrapefit.crawler.archive import Archive, Record
from scrapefit.crawler.client import MAX_REDIRECTS, too_many_redirects
from scrapefit.crawler.cluster import Cluster
from scrapefit.crawler.dispatch import Dispatcher
from scrapefit.crawler.faults import Barred, Fault, backoff
from scrapefit.crawler.frontier import Frontier, Task
from scrapefit.crawler.hosts import Host
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.pace import Pace
from scrapefit.crawler.request import Request
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.session import Session
from scrapefit.crawler.starts import Starts
from scrapefit.crawler.urls import file_path, origin_of
from scrapefit.crawler.work import Batch, Errand, Outcome
from scrapefit.crawler.workers import default_processes
from scrapefit.job.job import Job
from scrapefit.page.payload import Payload, read_file

_LONGEST_WAIT = 0.5
_AFTER_THE_CRAWL = frozenset({"dataset", "expect", "http", "types"})  # changing these does not stop a resume
_NOT_ARCHIVED = "not in the archive; run the job without --offline"


def crawl_pages(job: Job, options: CrawlOptions, archive: Archive | None = None) -> CrawlResult:
    with closing(Session(job)) as session:
        return _Coordinator(session, options, archive).run()


class _Coordinator:
    def __init__(self, session: Session, options: CrawlOptions, archive: Archive | None) -> None:
        self._session, self._client, self._options, self._archive = session, session.client, options, archive
        starts = Starts(session.plan, self._client.scope, self._fetch_aside)
        self._frontier = Frontier(session.plan, starts, limit=options.limit, sample=options.sample)
        self._local = Host(Pace(0), 1)
        self._hosts: dict[Pace, Host] = {}
        self._active: dict[int, Host] = {}
        self._awaiting_robots: dict[str, tuple[Future[Any], list[Task]]] = {}
        self._retries: list[tuple[float, int, Task]] = []
        self._tie_breaker = itertools.count()
        self._had: set[str] = set()

    def run(self) -> CrawlResult:
        options, archive, result = self._options, self._archive, self._frontier.result
        if not options.offline:
            self._session.plan.secrets.require_all()
        cluster = None if options.scheduler is None else Cluster(options.scheduler)
        blank = Batch(self._session.plan, self._client.wire, archive is not None, [])
        self._dispatcher = Dispatcher(blank, self._errand, self._session.render, cluster, options.workers)
        with closing(self._dispatcher):
            self._local.concurrency = max(options.workers or default_processes(), cluster.slots if cluster else 1)
            if not options.offline:
                self._session.open()
            if archive and options.offline:
                archive.look_back()
            elif archive and not options.is_partial:
                self._had = archive.begin(
                    self._session.job.fingerprint(leaving_out=_AFTER_THE_CRAWL), fresh=options.fresh
                )
            result.started = archive.started if archive else time.time()
            result.is_resumed = bool(self._had)
            while self._step():
                if options.progress:
                    options.progress(self._frontier.settled, self._frontier.known)
        return result

    def _step(self) -> bool:
        self._admit_due()
        waits = [self._retries[0][0] - time.monotonic() if self._retries else math.inf]
        for host in list(self._active.values()):
            while host.given_up and host.queue:
                self._frontier.fail(host.queue.pop(), host.given_up)
            waits.append(self._dispatcher.dispatch(host))
            if not host.queue:
                del self._active[id(host)]
        is_waiting = bool(self._active or self._retries or self._awaiting_robots) or not self._dispatcher.is_idle
        for host, task, outcome in self._dispatcher.landed(min(*waits, _LONGEST_WAIT) if is_waiting else 0):
            if outcome is None:
                self._enqueue(host, task, first=True)
            else:
                host.learn(outcome)
                self._settle(task, outcome)
        if self._archive:
            self._archive.commit()
        return is_waiting or not self._frontier.is_empty

    def _admit_due(self) -> None:
        for task in self._frontier.fresh_tasks():
            self._admit(task, first=any(task.order[1:]))
        while self._retries and self._retries[0][0] <= time.monotonic():
            self._admit(heapq.heappop(self._retries)[2], first=True)
        for origin in [origin for origin, (asked, _) in self._awaiting_robots.items() if asked.done()]:
            asked, tasks = self._awaiting_robots.pop(origin)
            asked.result()
            for task in tasks:
                self._admit(task, first=False)

    def _admit(self, task: Task, *, first: bool) -> None:
        """Queue the task, if it may be fetched. Every hop of a redirect comes through here again."""
        url = task.request.url
        origin = origin_of(url)
        # An address that the job wrote may redirect where it will; a link may not.
        is_written = task.hops and not task.level and not task.order[2] and not self._session.job.sitemap
        if task.request.refusal:
            self._fail(task, Barred(task.request.refusal))
        elif origin and not is_written and not self._client.scope.holds(url):
            self._fail(task, Barred("outside the job's hosts (see `http.hosts`)"))
        elif origin and self._options.offline and (missing := self._why_not_archived(task.key)):
            self._fail(task, missing)
        elif not origin or self._options.offline or task.key in self._had:
            task.is_local = True
            self._enqueue(self._local, task, first=first)
        elif (robots := self._client.known_robots(url)) is None:
            if origin not in self._awaiting_robots:
                self._awaiting_robots[origin] = self._dispatcher.aside(self._client.robots, url), []
            self._awaiting_robots[origin][1].append(task)
        elif objection := robots.objection(url):
            self._fail(task, objection)
        else:
            pace = self._client.pace(url)
            if pace not in self._hosts:
                self._hosts[pace] = Host(pace, self._client.http.concurrency)
            self._enqueue(self._hosts[pace], task, first=first)

    def _enqueue(self, host: Host, task: Task, *, first: bool) -> None:
        (host.queue.appendleft if first else host.queue.append)(task)
        self._active[id(host)] = host

    def _errand(self, task: Task) -> Errand:
        archive = self._archive
        record = archive.get(task.key) if archive and not archive.is_empty and origin_of(task.asked.url) else None
        request, headers = task.request, None
        if not task.is_local:
            request, headers = self._client.addressed(request)
            validators = record.validators_for(request.url, self._client.secrets) if record else {}
            headers, record = headers | validators, record if validators else None
        return Errand(
            task.level,
            request,
            headers,
            record,
            task.chain.first if task.chain else request,
            task.values,
            task.keep_page,
        )

    def _settle(self, task: Task, outcome: Outcome) -> None:
        self._client.keep_cookies(task.request.url, outcome.set_cookies)
        if outcome.record and self._archive:
            self._archive.put(task.key, outcome.record)
        if outcome.redirect:
            self._redirect(task, outcome.redirect)
        elif (fault := outcome.fault) is None:
            kind = "unchanged" if outcome.unchanged else "read" if task.is_local else "fetched"
            self._frontier.result.counts[kind] += 1
            self._frontier.succeed(task, outcome)
        else:
            self._retry(task, fault)

    def _redirect(self, task: Task, request: Request) -> None:
        task.request, task.hops = request, task.hops + 1
        if task.hops > MAX_REDIRECTS:
            self._retry(task, too_many_redirects())
        elif self._frontier.leads_back(task):
            self._fail(task, Fault("redirected back to the listing", status=410))
        elif self._session.is_login_page(request.url):
            self._fail(task, Fault("sent back to the login page, so the session has ended"))
        else:
            self._admit(task, first=True)

    def _retry(self, task: Task, fault: Fault) -> None:
        if not fault.transient or task.attempts >= self._client.http.retries:
            self._fail(task, fault)
            return
        heapq.heappush(self._retries, (time.monotonic() + backoff(task.attempts), next(self._tie_breaker), task))
        task.request, task.hops, task.attempts = task.asked, 0, task.attempts + 1

    def _fail(self, task: Task, fault: Fault) -> None:
        is_news = not self._options.offline and origin_of(task.asked.url)
        if self._archive and is_news and (fault.is_absence or isinstance(fault, Barred)):
            self._archive.put(task.key, Record.without_page(fault.status, self._client.secrets.hide(fault.cause)))
        self._frontier.fail(task, fault)

    def _why_not_archived(self, key: str) -> Fault | None:
        status, cause = self._archive.status(key) if self._archive else (None, None)
        if status == 200:
            return None
        return Barred(cause) if status == 0 and cause else Fault(cause or _NOT_ARCHIVED, status=status or 0)

    def _fetch_aside(self, request: Request, retries: int | None = None) -> Payload:
        """A page that gives addresses and no rows. It is archived too, so that the same addresses come again."""
        client, archive = self._client, self._archive
        if not origin_of(request.url):
            return read_file(file_path(request.url), client.http.max_size)
        key = request._replace(variant="aside").key(client.secrets)
        if self._options.offline or key in self._had:
            if archive is None or (record := archive.get(key)) is None:
                raise Fault(_NOT_ARCHIVED)
            return record.payload(client.secrets)
        payload = client.visit(request, retries=retries).payload(client.http.max_size)
        if archive:
            archive.put(key, Record.of(payload, client.secrets, {}))
        return payload
