"""A page's forms, and which controls belong to each."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from scrapefit.page.forms.controls import Control, is_same_text
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_CONTROLS = ":is(input, select, textarea, button):not(datalist *)"
_LINE_END = re.compile(r"\r\n?|\n")
_END_TAG = re.compile(r"</form[\s>]", re.IGNORECASE)


@dataclass(eq=False)
class Form:
    node: Node
    controls: list[Control] = field(default_factory=list)

    @property
    def fields(self) -> list[Control]:
        """The controls that hold a value to send."""
        return [control for control in self.controls if control.name and not control.is_button]

    @property
    def names(self) -> list[str]:
        return [control.name for control in self.controls if control.name]

    @property
    def has_password(self) -> bool:
        return any(control.kind == "password" for control in self.controls)

    def control_at(self, node: Node) -> Control | None:
        return next((control for control in self.controls if control.node == node), None)

    def called(self, wanted: str) -> list[Control]:
        """The fields with this name; else with this id; else with this label."""
        fields = self.fields
        return (
            [control for control in fields if control.name == wanted]
            or [control for control in fields if control.node.attr("id") == wanted.removeprefix("#")]
            or [control for control in fields if any(is_same_text(label, wanted) for label in control.labels)]
        )


def forms_of(page: Page) -> list[Form]:
    forms = {node: Form(node) for node in page.root.select("form")}
    if forms:
        owners, labels = _Owners(page, list(forms)), _labels(page)
        for node in page.root.select(_CONTROLS):
            if (owner := owners.of(node)) is not None:
                forms[owner].controls.append(Control(node, labels[node]))
    return list(forms.values())


def _labels(page: Page) -> dict[Node, list[Node]]:
    by_id = {node.attr("id"): node for node in reversed(page.root.select(_CONTROLS))}
    labels = defaultdict(list)
    for label in page.root.select("label"):
        target = label.attr("for")
        control = by_id.get(target) if target else label.select_one(f"{_CONTROLS}:not([type=hidden i])")
        if control is not None:
            labels[control].append(label)
    return labels


class _Owners:
    def __init__(self, page: Page, forms: list[Node]) -> None:
        self._source, self._forms = page.source, forms

    def of(self, control: Node) -> Node | None:
        if (named := control.attr("form")) is not None:
            return next((form for form in self._forms if form.attr("id") == named), None)
        around = control.closest("form")
        return self._open_at(self._offset(control)) if around is None else around

    def _open_at(self, offset: int) -> Node | None:
        """A form that starts inside a table ends up empty in the tree, but owns all up to its end tag in the source."""
        started = [form for form in self._forms if self._offset(form) < offset]
        if not started:
            return None
        form = max(started, key=self._offset)
        return form if bisect(self._ends, self._offset(form)) == bisect(self._ends, offset) else None

    def _offset(self, node: Node) -> int:
        return self._line_starts[(node.source_line or 1) - 1] + (node.source_col or 0)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self._source))]

    @cached_property
    def _ends(self) -> list[int]:
        return [tag.start() for tag in _END_TAG.finditer(self._source)]
