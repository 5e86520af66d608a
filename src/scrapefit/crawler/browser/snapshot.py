"""A tab's page at one moment. Our own engine searches it, so a selector means here what it means in any rule.

scripts/markup.js marks where each element starts and ends, which ties a match to the live element and to its source.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from scrapefit.extract.reading import Reading
from scrapefit.job.rules import Rules
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Node

_MARK = "data-scrapefit"
_BOUNDARY = re.compile(rf'<[^\s<>]+ {_MARK}="(?P<start>[\w.]+)|<!--{_MARK} (?P<end>[\w.]+)-->')
_ANY_MARK = re.compile(rf' {_MARK}="[^"]*"|<!--{_MARK} [\w.]+-->')


class Box(NamedTuple):
    """In pixels, as if nothing had been scrolled. `x` and `y` are its middle."""

    x: int
    y: int
    width: int
    height: int


class Span(NamedTuple):
    start: int
    end: int


class Snapshot:
    def __init__(self, source: str, *, url: str, encoding: str, rules: Rules) -> None:
        self.source, self.url = source, url
        self._encoding, self._rules = encoding, rules

    @cached_property
    def reading(self) -> Reading:
        return Reading(Payload.from_text(self.source, self.url), self._rules)

    @property
    def page(self) -> Page:
        return self.reading.page

    @cached_property
    def text(self) -> str:
        return self.page.text(self.page.root)

    def ids(self, selector: str) -> list[str]:
        return list(filter(None, map(self.id_of, self.page.select(selector))))

    def id_of(self, node: Node) -> str:
        """Empty for an element that the parser implied."""
        return (node.attr(_MARK) or "").partition(" ")[0]

    def box_of(self, node: Node) -> Box | None:
        numbers = (node.attr(_MARK) or "").split()[1:]
        return Box(*map(int, numbers)) if numbers else None

    def span_of(self, node: Node) -> Span:
        return self._spans[self.id_of(node)]

    def edited(self, replacements: Iterable[tuple[Span, str]]) -> "Snapshot":
        parts: list[str] = []
        done = 0
        for span, text in sorted(replacements):
            parts += (self.source[done : span.start], text)
            done = max(done, span.end)
        source = "".join([*parts, self.source[done:]])
        return Snapshot(source, url=self.url, encoding=self._encoding, rules=self._rules)

    def payload(self) -> Payload:
        """Without marks, and if possible in the page's own encoding, which its site expects in a query."""
        html = _ANY_MARK.sub("", self.source)
        if not self._encoding.lower().startswith("utf"):
            try:
                payload = Payload(html.encode(self._encoding), self.url, f"text/html; charset={self._encoding}")
                if payload.decode(self._rules.encoding)[1] == html:
                    return payload
            except (UnicodeError, LookupError):
                pass
        return Payload.from_text(html, self.url)

    @cached_property
    def _spans(self) -> dict[str, Span]:
        starts, spans = {}, {}
        for boundary in _BOUNDARY.finditer(self.source):
            if boundary["start"]:
                starts[boundary["start"]] = boundary.start()
            elif boundary["end"] in starts:
                spans[boundary["end"]] = Span(starts[boundary["end"]], boundary.end())
        return spans


def with_frame(source: str, frame_id: str, content: str) -> str:
    """A frame's content goes after its element, in a shadow root, so that its styles stay its own."""
    end = f"<!--{_MARK} {frame_id}-->"
    return source.replace(
        end, f'<frame-content><template shadowrootmode="open">{content}</template></frame-content>{end}'
    )
