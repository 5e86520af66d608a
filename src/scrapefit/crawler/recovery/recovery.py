"""What is done when a request does not bring its page: follow the redirect, log in again, slow down, or retry."""

from scrapefit.crawler.errors import LOGGED_OUT, FetchError
from scrapefit.crawler.frontier.frontier import Frontier
from scrapefit.crawler.frontier.scheduler import Scheduler
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.http.retries import backoff
from scrapefit.crawler.recovery.failures import Failures
from scrapefit.crawler.recovery.relogin import Relogin
from scrapefit.crawler.recovery.stand_in import StandIn
from scrapefit.crawler.session import Session
from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.crawler.verdict.verdict import Finding, Verdict
from scrapefit.crawler.verdict.words import speak_of_no_such_page


class Recovery:
    def __init__(
        self, session: Session, frontier: Frontier, scheduler: Scheduler, failures: Failures, *, offline: bool
    ) -> None:
        self._session, self._client = session, session.client
        self._frontier, self._scheduler, self._failures = frontier, scheduler, failures
        self._offline = offline
        self._relogin = Relogin(session)

    def note_success(self, task: Task) -> None:
        if not task.is_local:
            self._scheduler.slot_of(task).speed_up()
            self._relogin.note_success(task)

    def note_held(self, task: Task, evidence: Evidence | None) -> None:
        """Before its verdict, a page with rows and no password field already shows that the login worked."""
        if evidence and evidence.row_count and not evidence.look.has_password:
            self._relogin.note_success(task)

    def drop_stale_cookies(self, task: Task, exchange: Exchange) -> None:
        """A late answer to an ended session often deletes its cookie, which by then is the new session's."""
        if self._relogin.predates_login(task):
            exchange.set_cookies = []

    def restart_if_logged_out(self, task: Task) -> bool:
        """Start the task's chain again if the session that it began in is gone, and say whether that was so."""
        is_cut_off = self._relogin.has_cut_off(task)
        if is_cut_off:
            self._frontier.start_again(task)
        return is_cut_off

    def after_stand_in(self, task: Task, evidence: Evidence, verdict: Verdict) -> None:
        error = StandIn(verdict, evidence, self._client.secrets)
        task.is_doubted = True
        if self._offline:
            self._failures.add(task, error)
        elif verdict.finding is Finding.UNSURE:
            self._client.log.retry(task.original.url, error, number=1, most=1, delay=backoff(0))
            self._send_anew(task, delay=backoff(0))
        else:
            if error.is_refusal:
                self._scheduler.slot_of(task).slow_down(error, sent_at=task.sent_at)
            self.after_redirect_or_error(task, Exchange(method="GET", error=error))

    def after_redirect_or_error(self, task: Task, exchange: Exchange) -> None:
        if exchange.redirect and (refusal := self._refusal(task, exchange.redirect.url)):
            exchange = Exchange(method=exchange.method, error=refusal)
        if exchange.error and exchange.error.status == 400 and speak_of_no_such_page(exchange.error.excerpt):
            exchange.error.status = 404  # as WordPress means it, past its last page
        try:
            if exchange.error and self._relogin.mends(task, exchange.error):
                self._send_anew(task)
            else:
                self._scheduler.add(task, urgent=True, delay=self._client.advance(task, exchange))
        except FetchError as error:
            self._failures.add(task, error)

    def _send_anew(self, task: Task, *, delay: float = 0) -> None:
        if not self.restart_if_logged_out(task):
            task.request, task.redirects = task.original, 0
            self._scheduler.add(task, urgent=True, delay=delay)

    def _refusal(self, task: Task, target: str) -> FetchError | None:
        """Some redirects say that the page is not to be had."""
        if self._frontier.leads_back_to_listing(task, target):
            return FetchError("redirected back to the listing", status=410)
        if self._session.is_login_page(target):
            return FetchError("sent back to the login page, so the session has ended", status=LOGGED_OUT)
        return None
