"""What a worker notes of a page that might stand in for another. A page that is plainly good costs a few tests."""

import re
from typing import NamedTuple

from urllib3 import HTTPHeaderDict

from scrapefit.crawler.http.redirects import redirect_of
from scrapefit.crawler.request import Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.spider.parse import reads_markup
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import PageError
from scrapefit.extract.json_data import parse_json
from scrapefit.extract.reading import Reading
from scrapefit.job.rules import Rules
from scrapefit.page.links import absolute
from scrapefit.page.look import Look, has_password, is_dead_end, look_of_json, look_of_page, meta_refresh, title_of
from scrapefit.page.payload import Payload
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path

MOST_CHANCE_ROWS = 12  # that a selector such as `li` finds in a block page
MOST_CHANCE_VALUES = 2  # that selectors such as `h1` and `p` find in a notice
FEWEST_LANDMARKS = 3  # that no notice has by chance
_LARGEST_STAND_IN = 500_000  # bytes
_LONGEST_REFRESH = 10  # seconds; a later one is a timer, such as a session's, and no redirect
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "x-dd-b")
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*(?:[;,]\s*(?:url\s*=\s*)?["']?(.*?)["']?\s*)?""", re.IGNORECASE)
_OPEN_TAG_AT_END = re.compile(rb"<[a-zA-Z/][^<>]*\Z")
_FIRST_CHARACTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*([<{]|\[\s*[\]\[{\"\d])")


class Watch(NamedTuple):
    """Which pages the judge wants to see, besides those that are odd in themselves."""

    everything: bool = True
    passwords: bool = False  # the job logs in, so a password field matters among any number of rows
    usual_title: str | None = None  # a part of every good page's title; "" if they have none
    has_navigation: bool = True  # as a stand-in seldom has
    landmarks: tuple[str, ...] = ()  # selectors for the good pages' content, as against their site's layout


class Evidence(NamedTuple):
    payload: Payload
    look: Look
    row_count: int
    filled: int  # the values of a page that is one row
    challenge: str | None  # the header by which a vendor says so
    refresh: str | None  # where it sends the browser at once; "" to load it again
    has_empty_list: bool  # the JSON has the place for the rows
    is_unframed: bool  # nothing but the closing of the connection marked its end

    @property
    def has_start_tag(self) -> bool:
        return b"<html" in self.payload.body[:2000].lower()

    @property
    def has_end_tag(self) -> bool:
        return b"</html" in self.payload.body[-2000:].lower()

    @property
    def ends_inside_a_tag(self) -> bool:
        return bool(_OPEN_TAG_AT_END.search(self.payload.body[-2000:]))


def examine(reading: Reading, live: Response | None, watch: Watch, *, row_count: int, filled: int) -> Evidence | None:
    """None for a page that is beyond doubt, or that is neither markup nor JSON. An archived page has no response."""
    payload, headers = reading.payload, live.headers if live else HTTPHeaderDict()
    challenge = next((name for name in _CHALLENGE_HEADERS if name in headers), None)
    if row_count and reading.rules.takes_a_data_file and not challenge:
        return None
    start = _FIRST_CHARACTER.match(payload.body)
    is_markup = reads_markup(reading.rules) if start is None else start[1] == b"<"
    is_framed = not live or "Content-Length" in headers or "Transfer-Encoding" in headers
    is_unframed = is_markup and not is_framed and b"</html" not in payload.body[-2000:].lower()
    try:
        is_odd = challenge or is_unframed or "Refresh" in headers or not row_count
        if not (watch.everything or is_odd or _is_thin(reading, watch, row_count, filled, is_markup)):
            return None
        look = _look(reading, is_markup=is_markup, has_rows=row_count > 0)
        refresh = headers.get("Refresh") or (meta_refresh(reading.page) if is_markup else None)
        return Evidence(
            payload=payload,
            look=look,
            row_count=row_count,
            filled=filled,
            challenge=challenge,
            refresh=_refresh_target(refresh),
            has_empty_list=not row_count and _has_row_list(reading),
            is_unframed=is_unframed,
        )
    except PageError:
        return None


def examine_alone(payload: Payload, response: Response) -> Evidence | None:
    """For a page that is read with no rules. It counts as one row. A large one is no stand-in, and is not parsed."""
    start = _FIRST_CHARACTER.match(payload.body)
    is_markup = "Refresh" in response.headers if start is None else start[1] == b"<"
    if not is_markup or len(payload.body) > _LARGEST_STAND_IN:
        return None
    return examine(Reading(payload, Rules(rows="body")), response, Watch(everything=False), row_count=1, filled=0)


def refresh_of(request: Request, evidence: Evidence) -> Request | None:
    """The request to make next, if the page is only there to send a browser on."""
    is_signpost = not evidence.row_count or (evidence.row_count == 1 and evidence.look.is_dead_end)
    if not evidence.refresh or not is_signpost or evidence.challenge:
        return None
    url = absolute(evidence.refresh, evidence.payload.url)
    if url.partition("#")[0] == evidence.payload.url or not origin_of(url):
        return None
    return redirect_of(request, Response(request.url, 303, HTTPHeaderDict({"Location": url}), b""))


def _is_thin(reading: Reading, watch: Watch, row_count: int, filled: int, is_markup: bool) -> bool:
    """Whether its rows might be what the rules happen to find in some other page."""
    if not is_markup:
        return row_count == 1
    page, rules = reading.page, reading.rules
    if row_count > MOST_CHANCE_ROWS:
        return watch.passwords and has_password(page)
    if has_password(page) or any(page.root.select_one(css) is None for css in watch.landmarks):
        return True
    if not rules.has_many_rows:
        has_landmarks = len(watch.landmarks) >= FEWEST_LANDMARKS
        if 2 * filled <= len(rules.fields) or (filled <= MOST_CHANCE_VALUES and not has_landmarks):
            return True
        if has_landmarks:
            return False
    if watch.usual_title is None:
        return is_dead_end(page)
    title = title_of(page)
    has_usual_title = watch.usual_title in title if watch.usual_title else not title
    return not has_usual_title or (watch.has_navigation and is_dead_end(page))


def _look(reading: Reading, *, is_markup: bool, has_rows: bool) -> Look:
    rules = reading.rules
    if is_markup:
        return look_of_page(reading.page, reading.row_nodes if has_rows else None)
    if reads_markup(rules) or not has_rows:
        return look_of_json(parse_json(reading.payload.decode(rules.encoding)[1]))
    return look_of_json(reading.documents[0])


def _has_row_list(reading: Reading) -> bool:
    if not is_json_path(path := reading.rules.rows or ""):
        return False
    find = parse_json_path(path.partition("[*]")[0].partition("[?")[0])
    try:
        return any(match is not None for document in reading.documents for match in find(document))
    except PageError:
        return False


def _refresh_target(content: str | None) -> str | None:
    found = _REFRESH.fullmatch(content or "")
    if not found or int(found[1]) > _LONGEST_REFRESH:
        return None
    return found[2] or ""
