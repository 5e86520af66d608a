"""What one selector finds on one page, or why it finds nothing."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scrapefit.errors import UsageError
from scrapefit.extract.json_data import embedded_json, flattened, parse_json
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.describe.no_match import json_holders, why_no_match
from scrapefit.page.describe.outline import outlined
from scrapefit.page.element import Element, selected
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import EngineName
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path
from scrapefit.page.query.languages import parse_selector
from scrapefit.phrases import counted


class Match(NamedTuple):
    text: str
    path: str
    line: int | None


@dataclass(frozen=True)
class Selection:
    selector: str
    matches: list[Match]
    reasons: list[str]  # why there is no match
    page: Page | None = field(default=None, repr=False)

    def outlined(self) -> str:
        """A copy of the page without its scripts, in which the matches are outlined."""
        if self.page is None or self.page.is_xml:
            raise UsageError("Matches can be outlined only for CSS or XPath on an HTML page.")
        caption = f"{self.selector}: {counted(len(self.matches), 'match')}"
        (matches,) = parse_selector(self.selector).matches(self.page, None)
        return outlined(self.page, list(dict.fromkeys(node for node, value in matches if value is not None)), caption)


def selection(
    payload: Payload,
    selector: str,
    *,
    json_in: str | None = None,
    encoding: str | None = None,
    engine: EngineName = "auto",
) -> Selection:
    if is_json_path(selector):
        return _json_selection(selector, json_documents(payload, encoding, json_in))
    parsed = parse_selector(selector)
    page = Page(payload, encoding=encoding, engine=engine)
    found = ((Element(page, node), value) for node, value in parsed.matches(page, None)[0])
    matches = [Match(text, element.path, element.line) for element, text in found if text is not None]
    if matches:
        return Selection(selector, matches, [], page)
    reasons = ["This is JSON; write a JSONPath, such as `$.*`."] if is_json(page.source) else why_no_match(page, parsed)
    return Selection(selector, [], reasons, page)


def is_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def json_documents(payload: Payload, encoding: str | None, json_in: str | None) -> list[tuple[Element | None, Any]]:
    """The response's JSON, or else each piece that the page embeds, with the element that holds it."""
    text = payload.decode(encoding)[1]
    if is_json(text):
        return [(None, parse_json(text))]
    page = Page(payload, encoding=encoding)
    if json_in is None:
        texts = [(holder, page.raw_text(holder.node)) for holder in json_holders(page)]
    else:
        parsed = parse_selector(json_in)
        holders = selected(page, parsed)
        texts = [(holder, holder.text if parsed.attribute else page.raw_text(holder.node)) for holder in holders]
    return [(holder, document) for holder, script in texts for document in embedded_json(script)]


def _json_selection(path: str, documents: list[tuple[Element | None, Any]]) -> Selection:
    matches = []
    for holder, document in documents:
        if values := parse_json_path(path)(document):
            place, line = (f"json_in: {unique_selector(holder)}", holder.line) if holder else (path, None)
            matches += [Match(_as_text(value), place, line) for value in values]
    return Selection(path, matches, [] if matches else [_why_no_value(path, [document for _, document in documents])])


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _why_no_value(path: str, documents: list[Any]) -> str:
    if not documents:
        return "The page is not JSON, and no JSON was found in it. --json-in names the element that holds it."
    part = path
    while True:
        part = part[: max(part.rfind("."), part.rfind("["), 1)].rstrip(".")
        try:
            values = [value for document in documents for value in parse_json_path(part)(document)]
        except UsageError:
            continue  # the cut fell inside a filter
        if values:
            break
    if isinstance(values[0], list):
        return f"`{part}` is an array of {counted(len(values[0]), 'item')}; `{part}[*]` gives each."
    if isinstance(values[0], dict):
        return f"`{part}` matches, and has: {', '.join(list(flattened(values[0]))[:20]) or 'no keys'}."
    return f"`{part}` matches a plain value, with nothing inside it."
