"""One page that the crawl wants, and the run of pages that it belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scrapefit.crawler.http.client import Fetch
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.starts import Start
from scrapefit.crawler.spider.templates import Values
from scrapefit.extract.page_rows import Position


@dataclass(slots=True)
class Series:
    """An open range, such as `1..`. It goes on while pages bring new rows."""

    steps: Iterator[Start]
    row_digests: set[bytes] = field(default_factory=set)


@dataclass(slots=True)
class Chain:
    """The pages that `next` leads through, from one start."""

    start: Request
    request_keys: set[str] = field(default_factory=set)
    page_digests: set[bytes] = field(default_factory=set)
    last_digest: bytes = b""
    empty_pages: int = 0  # in a row


@dataclass(slots=True, kw_only=True)
class Task(Fetch):
    level: int  # 0 for the job's own block, 1 for its `follow`, and so on
    branch: int
    position: Position
    key: str  # of the original request
    values: Values
    series: Series | None
    chain: Chain | None
    is_sample: bool  # its page is kept whole in the result
    is_local: bool = False  # it is read from the archive or a file
