"""A branch's first requests: its addresses, times its `each` values, or the entries of its sitemap."""

import glob
import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple, Protocol

from scrapefit import patterns
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.scope import Scope
from scrapefit.crawler.request import Request
from scrapefit.crawler.spider.offers import Offers
from scrapefit.crawler.spider.plan import Branch, Plan, Referrer
from scrapefit.crawler.spider.sitemap import sitemap_entries
from scrapefit.crawler.spider.templates import Values, block_request, fill, linked
from scrapefit.crawler.urls import file_path, origin_of
from scrapefit.errors import CrawlError, JobError, PageError
from scrapefit.job.ranges import each_value
from scrapefit.job.templates import strings_in
from scrapefit.page.payload import Payload


class FetchPage(Protocol):
    def __call__(self, request: Request, *, max_retries: int | None = None) -> Payload: ...


class Start(NamedTuple):
    request: Request
    values: Values


class Starts:
    def __init__(self, plan: Plan, scope: Scope, fetch: FetchPage, *, today: date) -> None:
        """`fetch` gets the pages that are not rows themselves, such as sitemaps."""
        self._plan, self._scope, self._fetch = plan, scope, fetch
        self._today = today
        self._encodings: dict[str, str] = {}

    def of(self, branch: Branch) -> Iterator[Iterator[Start]]:
        """Each item is a series: one start, or the endless steps of an open range."""
        block, inherited = self._plan.blocks[branch.level], dict(branch.values)
        if branch.requests:
            yield from (iter([Start(request, inherited)]) for request in branch.requests)
            return
        for template in block.addresses:
            for values in self._combinations(branch, template, inherited):
                if block.open_range:
                    yield self._steps(branch, template, values, block.open_range)
                    continue
                for request in self._requests(branch, template, values):
                    listed = self._listed(branch.level, request, values) if block.sitemap else [request]
                    yield from (iter([Start(each, values)]) for each in listed)

    def _combinations(self, branch: Branch, template: str, inherited: Values) -> Iterable[Values]:
        """The product of the closed `each` lists, in the job's order."""
        block = self._plan.blocks[branch.level]
        closed = {name: each for name, each in block.each.items() if name != block.open_range}
        written = {name: list(each_value(each.values, self._today)) for name, each in closed.items() if each.values}
        combinations = (
            {**inherited, **dict(zip(written, chosen, strict=True))} for chosen in product(*written.values())
        )
        if len(written) == len(closed):
            return combinations
        offers = Offers(self._plan, branch.level, self._fetch, partial(self._first_request, branch))
        return offers.combined(template, combinations, written)

    def _first_request(self, branch: Branch, template: str, values: Values) -> Request:
        return self._requests(branch, template, values)[0]

    def _steps(self, branch: Branch, template: str, values: Values, name: str) -> Iterator[Start]:
        for step in each_value(self._plan.blocks[branch.level].each[name].values):
            stepped = {**values, name: step}
            yield Start(self._requests(branch, template, stepped)[0], stepped)

    def _requests(self, branch: Branch, template: str, values: Values) -> list[Request]:
        if branch.referrer:
            return [self._plan.request(branch.level, template, values, branch.referrer)]
        written = fill(template, values, self._plan.secrets).strip()
        if not origin_of(written):
            return [Request(path.resolve().as_uri()) for path in self._files(written)]
        request = self._plan.request(0, template, values, Referrer())
        self._scope.add_written(request.url)
        if (written.partition("?")[2] + "".join(strings_in(request.form))).isascii():
            return [request]
        return [self._plan.request(0, template, values, Referrer(encoding=self._encoding_at(request)))]

    def _files(self, written: str) -> list[Path]:
        if written.startswith("file:"):
            return [file_path(written)]
        folder = file_path(self._plan.folder)
        path = folder / Path(written).expanduser()
        if path.exists() or (self._plan.blocks[0].each and not glob.has_magic(written)):
            return [path]
        matches = glob.glob(str(Path(written).expanduser()), root_dir=folder, recursive=True)  # noqa: PTH207
        if paths := [folder / match for match in sorted(matches, key=_naturally) if (folder / match).is_file()]:
            return paths
        shown = self._plan.secrets.hide(written)
        raise JobError(f"url: no file matches {shown!r} in {folder}. A web address starts with https:// or http://.")

    def _encoding_at(self, request: Request) -> str:
        """A browser sends a search in the encoding of the page that has the form, so that page is looked at."""
        origin = origin_of(request.url)
        if stated := self._plan.blocks[0].encoding:
            return stated
        if origin in self._encodings:
            return self._encodings[origin]
        for url in (request.url.partition("?")[0], f"{origin}/"):
            try:
                payload = self._fetch(Request(url, headers=request.headers), max_retries=0)
                encoding, text = payload.decode()
            except (FetchError, PageError):
                continue
            if not text.isascii() or "charset" in (payload.content_type + text[:2000]).lower():
                self._encodings[origin] = "utf-8" if encoding.startswith("utf") else encoding
                break
        return self._encodings.setdefault(origin, "utf-8")

    def _listed(self, level: int, sitemap: Request, values: Values) -> Iterator[Request]:
        block = self._plan.blocks[level]
        pattern = (block.sitemap and block.sitemap.match) or block.match
        reading = [sitemap.url]

        def fetch(url: str, listed_by: str | None) -> Payload:
            reading.append(url)
            request = Request(url, headers=sitemap.headers)
            if listed_by and (linked(request, listed_by).refusal or (origin_of(url) and not self._scope.allows(url))):
                raise FetchError("it is outside the job's hosts; add it to `http.hosts`")
            return self._fetch(request)

        try:
            for url, listed_by in sitemap_entries(sitemap.url, fetch):
                if not pattern or patterns.search(pattern, url):
                    yield linked(block_request(block, url, values, self._plan.secrets, "utf-8"), listed_by)
        except (FetchError, PageError) as error:
            raise CrawlError(
                self._plan.secrets.hide(f"The sitemap {reading[-1]} could not be read: {error}.")
            ) from None


def _naturally(name: str) -> list[str | int]:
    """page2 before page10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", name))]
