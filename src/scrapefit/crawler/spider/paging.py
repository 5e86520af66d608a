"""The requests for a page's `next` page: by a link, or by a cursor."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote, urlencode

from requests.utils import parse_header_links

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.spider.templates import Values, block_request, linked
from scrapefit.extract.reading import Reading
from scrapefit.job.pages import Next, PageBlock
from scrapefit.page.links import absolute
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path
from scrapefit.page.query.languages import parse_selector

_MOST_NEXT_LINKS = 30
_DEAD_LINK = re.compile(r"#.*|javascript:\s*(void\(0?\))?;?", re.IGNORECASE)


def next_requests(
    block: PageBlock, reading: Reading, *, chain_start: Request, values: Values, secrets: Secrets
) -> Iterator[Request]:
    """In the page's order. A selector may match the link back as well, so the frontier takes the first new one."""
    if (rule := block.next) is None:
        return
    for found in islice(next_values(rule, reading), _MOST_NEXT_LINKS):
        if rule.param:
            yield _with_cursor(chain_start, rule.param, found)
        elif not isinstance(found, str):
            raise FetchError(
                f"`next` gives {found!r}, which is no link; for a cursor, write `{{param: NAME, from: ...}}`"
            )
        elif block.render or not _DEAD_LINK.fullmatch(found.strip()):
            base, encoding = reading.link_context
            request = block_request(block, absolute(found, base, encoding), values, secrets, encoding)
            # A browser follows a link with GET; an API that was posted to expects the same body again.
            is_link = rule.source and not is_json_path(rule.source)
            yield linked(request.without_body() if is_link else request, reading.payload.url)


def next_values(rule: Next, reading: Reading) -> Iterator[Any]:
    """The links or cursors that a `next` rule finds, as the page writes them."""
    found: Iterable[Any]
    if rule.source is None:
        links = parse_header_links(reading.payload.link_header)
        found = (link["url"] for link in links if "next" in link.get("rel", "").lower().split())
    elif is_json_path(rule.source):
        found = (match for document in reading.documents for match in parse_json_path(rule.source)(document))
    elif (selector := parse_selector(rule.source)).attribute or rule.param:
        page = reading.page
        (matches,) = selector.matches(page, None)
        found = (value or page.attribute(node, "value") for node, value in matches)
    else:
        found = map(reading.page.link_at, reading.page.select(selector))
    return filter(None, found)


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
