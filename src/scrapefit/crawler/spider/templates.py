"""From a page block's templates, and the values for their holes, to a request."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import Browsing, Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import file_path, origin_of
from scrapefit.job.forms import FormStep
from scrapefit.job.pages import PageBlock
from scrapefit.job.ranges import Counted
from scrapefit.job.templates import HOLE, hole_text

Values = Mapping[str, Any]


def fill(template: str, values: Values, secrets: Secrets | None) -> str:
    """In one pass, so that a scraped value is never itself read as a template."""

    def filling(hole: re.Match[str]) -> str:
        if hole["secret"]:
            return hole[0] if secrets is None else secrets.value(hole["secret"])
        text = _text_for(hole, values)
        return hole[0] if text is None else text

    return HOLE.sub(filling, template)


def fill_address(template: str, values: Values, secrets: Secrets, encoding: str) -> str:
    """Values are escaped, but for one that begins the address, which is an address itself."""

    def filling(hole: re.Match[str]) -> str:
        in_query = "?" in template[: hole.start()]
        if hole["secret"]:
            in_login = re.match("[^/]*@", template[hole.end() :])
            return (secrets.in_address if in_query or in_login else secrets.value)(hole["secret"])
        if (value := _text_for(hole, values)) is None:
            raise FetchError(f"the rows have no column {hole['name']!r} for the address to follow")
        if hole.start() == 0:
            return value
        return quote(value, safe="", encoding=encoding if in_query else "utf-8", errors="xmlcharrefreplace")

    return HOLE.sub(filling, template)


def fill_step(step: FormStep, values: Values, secrets: Secrets | None) -> FormStep:
    filled = {name: tuple(fill(text, values, secrets) for text in texts) for name, texts in step.fill.items()}
    return step.model_copy(update={"fill": filled, "click": step.click and fill(step.click, values, secrets)})


def _text_for(hole: re.Match[str], values: Values) -> str | None:
    try:
        return hole_text(hole, values)
    except ValueError as error:
        raise FetchError(str(error)) from None


def block_request(block: PageBlock, url: str, values: Values, secrets: Secrets, encoding: str) -> Request:
    """`block.headers` must already hold those that it inherits."""
    if not block.render:  # to a script, though, a fragment may name another page
        url = url.partition("#")[0]
    if not (block.headers or block.render or block.submit or block.form is not None or block.json_body is not None):
        return Request(url, encoding=encoding)
    form, body, headers = _filled([block.form, block.json_body, block.headers], values, secrets)
    request = Request(
        url,
        form=None if form is None else tuple((name, str(value)) for name, listed in form.items() for value in listed),
        json=None if body is None else json.dumps(body),
        headers=tuple((name, str(value)) for name, value in headers.items()),
        encoding=encoding,
        variant=_variant(block, values),
    )
    if not block.render:
        return request
    render = block.render.filled(partial(fill, values=values, secrets=secrets)).model_dump_json(exclude_defaults=True)
    return request._replace(browsing=Browsing(start=request.key(secrets), render=render))


def _variant(block: PageBlock, values: Values) -> str:
    """What tells this request from others to its address. Archives are keyed by it, so its spelling must not change."""
    varying_headers = {
        name: template
        for name, template in block.headers.items()
        if any(hole["name"] in values for hole in HOLE.finditer(template))
    }
    parts = _filled([block.form, block.json_body, varying_headers], values, secrets=None)
    parts += [fill_step(step, values, secrets=None).model_dump() for step in block.submit]
    if not any(parts) and not block.render:
        return ""
    render = block.render and block.render.filled(partial(fill, values=values, secrets=None)).model_dump()
    return repr([*parts, render])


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
