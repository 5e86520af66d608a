"""Logging in again when a session ends: once for each ending, and never in a loop."""

import logging
import time

from scrapefit.crawler.errors import LOGGED_OUT, FetchError
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.session import Session
from scrapefit.errors import CrawlError

logger = logging.getLogger(__name__)

_STATUSES = (LOGGED_OUT, 403, 419, 440)
_MOST_LOGINS = 2  # for one page


class Relogin:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._logged_in_at = time.monotonic()
        self._has_worked = False  # whether a page has been had since
        self._may_log_in = session.logs_in
        self._statuses = set(_STATUSES)  # that may mean an ended session

    def predates_login(self, task: Task) -> bool:
        return task.sent_at < self._logged_in_at

    def note_success(self, task: Task) -> None:
        if not task.is_local and not self.predates_login(task):
            self._has_worked = True

    def has_cut_off(self, task: Task) -> bool:
        """Whether the task's chain began in a session that is gone, and the search with it."""
        return task.is_stateful and task.chain is not None and 0 < task.chain.began_at < self._logged_in_at

    def mends(self, task: Task, error: FetchError) -> bool:
        """Whether the task is worth sending again, because there is a newer session than the one that it failed in."""
        if not self._may_log_in or task.is_local or error.status not in self._statuses:
            return False
        if self.predates_login(task):
            return True
        if not self._has_worked or task.logins >= _MOST_LOGINS:
            if task.logins and error.status != LOGGED_OUT:
                self._statuses.remove(error.status)  # on this site it is about the page, and no login helps
            return False
        logger.info("The session has ended; logging in again")
        try:
            self._session.log_in()
        except CrawlError as refusal:
            self._may_log_in = False
            raise FetchError(f"the session has ended. {str(refusal).rstrip('.')}") from None
        self._logged_in_at, self._has_worked = time.monotonic(), False
        task.logins += 1
        return True
