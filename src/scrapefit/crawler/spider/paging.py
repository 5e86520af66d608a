"""The requests for a page's `next` page: by a link, a button, a cursor, or an address made from a value."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from scrapefit import patterns
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.forms import button_request
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.spider.link_header import linked_as
from scrapefit.crawler.spider.templates import Values, block_request, fill_address, linked
from scrapefit.extract.reading import Reading
from scrapefit.job.pages import NEXT_VALUE, Next, PageBlock
from scrapefit.page.links import absolute
from scrapefit.page.pager import is_disabled, is_script_link, script_at
from scrapefit.page.query.interface import Match
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path
from scrapefit.page.query.languages import parse_selector

_MOST_NEXT_LINKS = 30
_SCRIPT_ADVICE = "Write `next: {url, from, regex}` to make its address, or add `render` to click it"


def next_requests(
    block: PageBlock, reading: Reading, *, chain_start: Request, is_first: bool, values: Values, secrets: Secrets
) -> Iterator[Request]:
    """In the page's order. A selector may match the link back as well, so the frontier takes the first new one."""
    if (rule := block.next) is None:
        return
    follower = _Follower(block, reading, values, secrets)
    if rule.finds_links and rule.source and not is_json_path(rule.source) and not block.render:
        yield from follower.clicks(rule.source, chain_start, is_first=is_first)
        return
    for found in islice(next_values(rule, reading), _MOST_NEXT_LINKS):
        if rule.param:
            yield _with_cursor(chain_start, rule.param, found)
            continue
        if rule.url:
            found = fill_address(rule.url, {**values, NEXT_VALUE: found}, secrets, reading.link_context[1])
        elif not isinstance(found, str):
            raise FetchError(
                f"`next` gives {found!r}, which is no link; for a cursor, write `{{param: NAME, from: ...}}`"
            )
        # A browser follows a link with GET; an API that was posted to expects the same body again.
        yield follower.request(found, keeps_body=not rule.source or is_json_path(rule.source))


def next_values(rule: Next, reading: Reading) -> Iterator[Any]:
    """The links or cursors that a `next` rule finds, as the page writes them."""
    found: Iterable[Any]
    if rule.source is None:
        found = linked_as("next", reading.payload.link_header)
    elif is_json_path(rule.source):
        found = (match for document in reading.documents for match in parse_json_path(rule.source)(document))
    elif (selector := parse_selector(rule.source)).attribute or not rule.finds_links:
        (matches,) = selector.matches(reading.page, None)
        found = (_value_at(rule, reading, match) for match in matches)
    else:
        found = map(reading.page.link_at, reading.page.select(selector))
    if rule.regex:
        matched = (patterns.search(rule.regex, str(value)) for value in found if value is not None)
        found = (match[1] if match.groups() else match[0] for match in matched if match)
    return filter(None, found)


def _value_at(rule: Next, reading: Reading, match: Match) -> str | None:
    """Where the selector names no attribute, a pattern may also be found in what a click on the element runs."""
    value = match.value or reading.page.attribute(match.node, "value")
    if rule.regex and not patterns.search(rule.regex, value or "") and not parse_selector(rule.source or "").attribute:
        return script_at(match.node) or reading.page.link_at(match.node)
    return value


class _Follower(NamedTuple):
    block: PageBlock
    reading: Reading
    values: Values
    secrets: Secrets

    def request(self, link: str, *, keeps_body: bool) -> Request:
        base, encoding = self.reading.link_context
        request = block_request(self.block, absolute(link, base, encoding), self.values, self.secrets, encoding)
        return linked(request if keeps_body else request.without_body(), self.reading.payload.url)

    def clicks(self, source: str, chain_start: Request, *, is_first: bool) -> Iterator[Request]:
        """What a click on each match would ask for. One that only a script could follow comes last, as a refusal."""
        page, selector = self.reading.page, parse_selector(source)
        script = None
        for node, value in islice(selector.matches(page, None)[0], _MOST_NEXT_LINKS):
            link = value if selector.attribute else page.link_at(node)
            if link and not is_script_link(link, page.url):
                yield self.request(link, keeps_body=False)
            elif is_disabled(node):
                continue
            elif request := button_request(page, node, secrets=self.secrets, headers=chain_start.headers):
                yield request
            elif is_first or (link or "").lower().startswith("javascript:"):  # a last page often has a dead link
                script = script or script_at(node)
        if script:
            yield Request(page.url, refusal=f"`next` matches what needs a script ({script[:80]}). {_SCRIPT_ADVICE}")


def _with_cursor(first: Request, name: str, cursor: Any) -> Request:
    """The first request of a chain again, with one parameter set: in the body, unless the query has it."""
    address, _, query = first.url.partition("?")
    pairs = query.split("&") if query else []
    others = [pair for pair in pairs if pair and pair.partition("=")[0] not in (name, quote(name))]
    if not first.has_body or len(others) < len(pairs):
        query = "&".join([*others, urlencode({name: cursor}, encoding=first.encoding)])
        return first._replace(url=f"{address}?{query}")
    first = first._replace(variant=f"{first.variant} {name}={cursor}")
    if first.json is not None:
        return first._replace(json=json.dumps(_with_key(json.loads(first.json), name, cursor)))
    return first._replace(form=(*(pair for pair in first.form or () if pair[0] != name), (name, str(cursor))))


def _with_key(body: Any, name: str, value: Any) -> Any:
    """`variables.after` reaches into a nested body, as GraphQL needs."""
    if not isinstance(body, dict):
        raise FetchError("`next.param` needs the JSON body to be an object")
    outer, dot, inner = name.partition(".")
    if dot and isinstance(body.get(outer), dict):
        return {**body, outer: _with_key(body[outer], inner, value)}
    return {**body, name: value}
