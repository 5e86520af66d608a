"""The pages that one start leads through, by `submit` and `next`."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import unquote_plus

from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.templates import Values

if TYPE_CHECKING:
    from scrapefit.crawler.frontier.task import Task


@dataclass(slots=True, eq=False, kw_only=True)
class Chain:
    start: Request
    key: str  # of the start
    search_terms: tuple[str, ...] = ()  # what the start asks for, which the server may remember in place of its links
    is_stateful: bool = False  # its pages make sense only in one go, from the start
    is_live: bool = False  # it has been started again, so the archive does not answer for it
    first_task: "Task | None" = None
    first_page: Request | None = None  # the start, or the last step of `submit`
    last_page: Request | None = None  # of those that are in
    held: list[tuple["Task", ParsedPage]] = field(default_factory=list)  # while it may yet have to start again
    first_rows: ParsedPage | None = None
    requests_made: int = 0
    began_at: float = 0  # when its start was sent, by the monotonic clock
    has_read_archive: bool = False
    empty_pages: int = 0  # in a row
    last_digest: bytes = b""
    _digests: set[bytes] = field(default_factory=set)
    _asked: set[bytes] = field(default_factory=set)
    _links: Sequence[Request] = ()  # on its last new page

    def started_again(self) -> "Chain":
        return Chain(
            start=self.start,
            key=self.key,
            search_terms=self.search_terms,
            is_stateful=True,
            is_live=True,
            first_task=self.first_task,
        )

    def add_request(self, request: Request) -> None:
        self._asked |= {_identity(request), _identity(request.without_body())}

    def has_seen(self, page: ParsedPage) -> bool:
        return page.row_count > 0 and page.digest in self._digests

    def add_page(self, page: ParsedPage) -> None:
        self._digests.add(page.digest)
        self.last_digest = page.digest
        self.empty_pages = 0 if page.row_count else self.empty_pages + 1
        self._links = page.next_requests

    def take_link(self) -> Request | None:
        """The first on its last new page that has not been followed."""
        link = next((link for link in self._links if _identity(link) not in self._asked), None)
        if link:
            self._asked.add(_identity(link))
        return link

    def is_carried_by(self, link: Request) -> bool:
        """Whether the link says by itself which page it wants, as against a form or a search that the server holds."""
        if link.referrer or link.continues_a_tab:
            return False
        address = unquote_plus(link.url, encoding=link.encoding)
        return link.has_body or all(term in address for term in self.search_terms)

    def own(self, request: Request) -> Request:
        """The request under a key that no other chain has, and that no token in its body changes from run to run."""
        self.requests_made += 1
        return request._replace(variant=f"{self.key} {self.requests_made}")


def search_terms(start: Request, values: Values) -> tuple[str, ...]:
    """A number alone could stand in any address by chance, so a term is a parameter with its value."""
    pairs = [unquote_plus(pair, encoding=start.encoding) for pair in start.url.partition("?")[2].split("&")]
    varying = [pair for pair in pairs if any(str(value) in pair.partition("=")[2] for value in values.values())]
    posted = [f"{name}={value}" for name, value in start.form or ()]
    return (*varying, *posted, *([start.json] if start.json else []))


def _identity(request: Request) -> bytes:
    """A repeat is the same address and body."""
    said = request._replace(headers=(), encoding="", referrer="")
    return hashlib.blake2b(ascii(said).encode(), digest_size=12).digest()
