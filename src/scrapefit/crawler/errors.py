"""Why a page could not be had."""

from scrapefit.errors import CrawlError

LOGGED_OUT = 401  # also the status of a login form that came in place of a page


class FetchError(CrawlError):
    def __init__(
        self, cause: str, *, retryable: bool = False, status: int = 0, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.retryable = retryable
        self.status = status
        self.excerpt = ""  # of the body that came with the status 400
        self.retry_after = retry_after  # the seconds for which the host asks to be left alone

    @property
    def is_not_found(self) -> bool:
        return self.status in (404, 410)


class NoResponse(FetchError):
    """The host gave no answer, or only part of one."""


class Disallowed(FetchError):
    """We chose not to ask: robots.txt forbids it, or the address is out of bounds."""


class StepError(FetchError):
    """The page does not offer what a step of the job asks of it."""

    key: tuple[str | int, ...] = ()  # of the setting, in its block
    depends_on_values: bool = False  # so that other pages of the block may fare better
