"""One page that the crawl wants."""

from dataclasses import dataclass

from scrapefit.crawler.frontier.paging.chain import Chain
from scrapefit.crawler.frontier.paging.series import Series
from scrapefit.crawler.http.client import Fetch
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.parse import Place
from scrapefit.crawler.spider.templates import Values
from scrapefit.extract.page_rows import Position
from scrapefit.page.look import Name


@dataclass(slots=True, kw_only=True)
class Task(Fetch):
    level: int  # 0 for the job's own block, 1 for its `follow`, and so on
    branch: int
    position: Position
    key: str  # of the original request
    values: Values
    series: Series | None = None
    chain: Chain | None = None
    forms_sent: int = 0  # of its block's `submit`
    previous: Name | None = None  # of the page before it, in its chain or its range
    is_sample: bool = False  # its page is kept whole in the result
    is_local: bool = False  # it is read from the archive or a file
    is_kept: bool = False  # its row has not changed, so an earlier run's page will do
    sent_at: float = 0  # by the monotonic clock
    is_doubted: bool = False  # an answer to it was neither plainly good nor plainly a stand-in
    logins: int = 0  # that it has caused

    @property
    def place(self) -> Place:
        chain_start = self.original
        if self.chain and self.position.page > 0:
            chain_start = self.chain.first_page or chain_start
        return Place(self.level, self.position, self.values, self.original, chain_start, self.forms_sent)

    @property
    def is_urgent(self) -> bool:
        """It carries on a chain or a range, whose later pages wait on it."""
        return self.position.is_continuation or self.forms_sent > 0

    @property
    def request_to_repeat(self) -> Request:
        """What to ask for to get this page again. For the answer to `submit`, that is the page with the form."""
        return self.chain.start if self.chain and self.position.page == 0 else self.original

    @property
    def starts_a_list(self) -> bool:
        """It is the first of several pages, each of which a resumed run may take from the archive or from the site."""
        return bool(self.chain or self.series) and not self.position.is_continuation and not self.is_stateful

    @property
    def is_stateful(self) -> bool:
        return self.chain is not None and self.chain.is_stateful
