"""A form's controls: what each is called, and what it holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import turbohtml

from scrapefit.page.query.engine import Node

_SUBMIT_KINDS = ("submit", "image")
_BUTTON_KINDS = (*_SUBMIT_KINDS, "reset", "button")
_LABEL_ATTRIBUTES = ("aria-label", "title", "placeholder")


class Option(NamedTuple):
    value: str
    text: str

    def __str__(self) -> str:
        return repr(self.value) if self.text in ("", self.value) else f"{self.text!r} ({self.value})"


@dataclass(eq=False)
class Control:
    node: Node
    label_nodes: list[Node]

    @cached_property
    def name(self) -> str:
        return self.node.attr("name") or ""

    @cached_property
    def kind(self) -> str:
        """`select`, `textarea`, or the type of an input or a button."""
        written = (self.node.attr("type") or "").lower()
        if self.node.tag == "button":
            return written if written in ("reset", "button") else "submit"
        return (written or "text") if self.node.tag == "input" else self.node.tag

    @property
    def is_button(self) -> bool:
        return self.kind in _BUTTON_KINDS

    @property
    def is_submit_button(self) -> bool:
        return self.kind in _SUBMIT_KINDS

    @property
    def is_checkable(self) -> bool:
        return self.kind in ("checkbox", "radio")

    @property
    def is_disabled(self) -> bool:
        return self.node.matches(":disabled")

    @property
    def takes_many(self) -> bool:
        return self.kind == "checkbox" or (self.kind == "select" and self.has("multiple"))

    @cached_property
    def labels(self) -> list[str]:
        texts = [*map(_label_text, self.label_nodes), *(self.node.attr(name) or "" for name in _LABEL_ATTRIBUTES)]
        return [text for text in map(collapsed, texts) if text]

    @property
    def options(self) -> list[Option]:
        """What a person can choose here."""
        if self.is_checkable:
            value = self.node.attr("value")
            return [Option("on" if value is None else value, self.labels[0] if self.labels else "")]
        return [_option(node) for node in self.node.select("option:not(:disabled)")]

    def has(self, attribute: str) -> bool:
        return self.node.attr(attribute) is not None

    def default_values(self) -> list[str]:
        """What it sends if nobody touches it."""
        if self.is_checkable:
            return [self.options[0].value] if self.has("checked") else []
        if self.kind == "hidden":
            return [self.node.attr("value") or ""]
        if self.kind == "textarea":
            return [self.node.text]
        if self.kind == "color":
            return [(self.node.attr("value") or "#000000").lower()]
        if self.kind == "select":
            return [_option(node).value for node in self._selected() if not node.matches(":disabled")]
        # The library knows how each type of input tidies its value.
        alone = turbohtml.parse(f"<form>{self.node.html}</form>").select("form")[0]
        return [value for _, value in alone.form_data()]

    def _selected(self) -> list[Node]:
        marked = self.node.select("option[selected]")
        if self.takes_many:
            return marked
        is_drop_down = (self.node.attr("size") or "").strip() in ("", "0", "1")
        if marked or not is_drop_down:
            return marked[-1:]
        return self.node.select("option:not(:disabled)")[:1]

    def __str__(self) -> str:
        name = self.name or self.node.attr("id") or ""
        return f"{name} ({self.labels[0]!r})" if self.labels and not self.is_checkable else name


def collapsed(text: str) -> str:
    return " ".join(text.split())


def is_same_text(one: str, other: str) -> bool:
    """As a person would say it: "County" names the label "county: *"."""
    return collapsed(one).strip(" :：*").casefold() == collapsed(other).strip(" :：*").casefold()


def _option(node: Node) -> Option:
    value = node.attr("value")
    if value is None:
        value = str(node.xpath_one("normalize-space()"))  # unlike `collapsed`, this keeps a no-break space
    return Option(value, collapsed(node.attr("label") or node.text))


def _label_text(label: Node) -> str:
    """A label may stand around its control, whose own text is no part of it."""
    return "".join(map(str, label.xpath_iter(".//text()[not(ancestor::select or ancestor::textarea)]")))
