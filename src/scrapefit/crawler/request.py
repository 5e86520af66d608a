"""A request as a plain value, and the ways that one is made: from a page block, a cursor or a redirect."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from scrapefit.crawler.faults import Fault
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import file_path, is_same_site, origin_of
from scrapefit.job.pages import PageBlock
from scrapefit.job.templates import HOLE, Counted
from scrapefit.page.links import absolute

Values = Mapping[str, Any]
Pairs = tuple[tuple[str, str], ...]


class Request(NamedTuple):
    url: str
    form: Pairs | None = None
    json: str | None = None
    headers: Pairs = ()  # the job's own, which only its own origins receive
    encoding: str = "utf-8"
    variant: str = ""  # what besides the URL makes it another page; it holds no secret
    refusal: str | None = None  # why it may not be sent

    @property
    def has_body(self) -> bool:
        return self.form is not None or self.json is not None

    def body(self) -> tuple[bytes, str]:
        """The bytes to post, and their content type."""
        if self.json is not None:
            return self.json.encode(), "application/json"
        form = urlencode(self.form or (), encoding=self.encoding, errors="xmlcharrefreplace")
        return form.encode(), "application/x-www-form-urlencoded"

    def key(self, secrets: Secrets) -> str:
        """The same for the same page, even after a secret has been changed."""
        return hashlib.blake2b(f"{secrets.hide(self.url)} {self.variant}".encode(), digest_size=16).hexdigest()


def fill(template: str, values: Values, secrets: Secrets | None) -> str:
    """In one pass, so that a scraped value is never itself read as a template."""

    def filling(hole: re.Match[str]) -> str:
        if hole["secret"]:
            return hole[0] if secrets is None else secrets.value(hole["secret"])
        return str(values.get(hole["name"], hole[0]))

    return HOLE.sub(filling, template)


def fill_address(template: str, values: Values, secrets: Secrets, encoding: str) -> str:
    """Values are escaped, but for one that begins the address, which is an address itself."""

    def filling(hole: re.Match[str]) -> str:
        in_query = "?" in template[: hole.start()]
        if hole["secret"]:
            in_login = re.match("[^/]*@", template[hole.end() :])
            return (secrets.in_address if in_query or in_login else secrets.value)(hole["secret"])
        if hole["name"] not in values:
            raise Fault(f"the rows have no column {hole['name']!r} for the address to follow")
        value = str(values[hole["name"]])
        if hole.start() == 0:
            return value
        return quote(value, safe="", encoding=encoding if in_query else "utf-8", errors="xmlcharrefreplace")

    return HOLE.sub(filling, template)


def block_request(block: PageBlock, url: str, values: Values, secrets: Secrets, encoding: str) -> Request:
    """`block.headers` must already hold those that it inherits."""
    if not block.render:  # to a script, though, a fragment may name another page
        url = url.partition("#")[0]
    if not (block.headers or block.render or block.form is not None or block.json_body is not None):
        return Request(url, encoding=encoding)
    varying = {name: value for name, value in block.headers.items() if set(HOLE.findall(value)) & _named(values)}
    variant = _filled([block.form, block.json_body, varying], values, None)
    form, body, headers = _filled([block.form, block.json_body, block.headers], values, secrets)
    return Request(
        url,
        None if form is None else tuple((name, str(value)) for name, listed in form.items() for value in listed),
        None if body is None else json.dumps(body),
        tuple((name, str(value)) for name, value in headers.items()),
        encoding,
        repr([*variant, block.render and block.render.model_dump()]) if any(variant) or block.render else "",
    )


def _named(values: Values) -> set[tuple[str, str]]:
    return {("", name) for name in values}


def _filled(template: Any, values: Values, secrets: Secrets | None) -> Any:
    if isinstance(template, dict):
        return {name: _filled(item, values, secrets) for name, item in template.items()}
    if isinstance(template, list | tuple):
        return [_filled(item, values, secrets) for item in template]
    if not isinstance(template, str):
        return template
    whole = HOLE.fullmatch(template)
    value = values.get(whole["name"]) if whole else None
    if isinstance(value, Counted | int | float):  # a number stays one in JSON
        return int(value) if isinstance(value, Counted) else value
    return fill(template, values, secrets)


def linked(request: Request, source_url: str) -> Request:
    """A request that a page led to. A web page never leads to a file, nor a saved page out of its folder."""
    if origin_of(request.url):
        return request
    if not request.url.lower().startswith("file:"):
        return request._replace(refusal="not a web address")
    is_near = source_url.startswith("file:") and not urlsplit(request.url).netloc and "%00" not in request.url
    if is_near and file_path(request.url).resolve().is_relative_to(file_path(source_url).resolve().parent):
        return request
    return request._replace(refusal="a page may not lead to this file")


def with_cursor(first: Request, name: str, cursor: Any) -> Request:
    """The first request of a chain again, with one parameter set: in the body, unless the query has it."""
    address, _, query = first.url.partition("?")
    others = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in (name, quote(name))]
    if not first.has_body or len(others) < len(query.split("&")) * bool(query):
        return first._replace(
            url=f"{address}?{'&'.join([*others, urlencode({name: cursor}, encoding=first.encoding)])}"
        )
    first = first._replace(variant=f"{first.variant} {name}={cursor}")
    if first.json is not None:
        return first._replace(json=json.dumps(_with_key(json.loads(first.json), name, cursor)))
    return first._replace(form=(*(pair for pair in first.form or () if pair[0] != name), (name, str(cursor))))


def _with_key(body: Any, name: str, value: Any) -> Any:
    """`variables.after` reaches into a nested body, as GraphQL needs."""
    if not isinstance(body, dict):
        raise Fault("`next.param` needs the JSON body to be an object")
    outer, dot, inner = name.partition(".")
    if dot and isinstance(body.get(outer), dict):
        return {**body, outer: _with_key(body[outer], inner, value)}
    return {**body, name: value}


def redirected(request: Request, status: int, location: str) -> Request:
    url = absolute(location, request.url)
    if not origin_of(url):
        raise Fault("redirected to what is not a web address")
    keeps_body = status in (307, 308) and request.has_body
    if is_same_site(request.url, url):
        return request._replace(url=url) if keeps_body else request._replace(url=url, form=None, json=None)
    if keeps_body:
        raise Fault(f"a redirect would post the body to {origin_of(url)}; if that is right, write it in the job")
    return Request(url)
