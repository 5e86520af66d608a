"""What can be clicked to send a form: a submit button, or anything that makes a postback."""

from typing import NamedTuple

from scrapefit.errors import SelectorError
from scrapefit.page.forms.controls import Control, collapsed, is_same_text
from scrapefit.page.forms.errors import FormError, listed
from scrapefit.page.forms.filling import Filled
from scrapefit.page.forms.form import Form
from scrapefit.page.forms.postback import Postback, postback_of
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_CLICKABLE = "button, input, a[href], [onclick]"


class Button(NamedTuple):
    node: Node
    form: Form
    submitter: Control | None = None
    postback: Postback | None = None

    @property
    def is_disabled(self) -> bool:
        return self.node.matches(":disabled, [disabled], [aria-disabled=true], .aspNetDisabled")

    @property
    def text(self) -> str:
        picture = self.node.select_one("img[alt]")
        alt = (self.node if picture is None else picture).attr("alt")
        return collapsed(self.node.text) or collapsed(self.node.attr("value") or alt or "")

    def __str__(self) -> str:
        if identifier := self.node.attr("id"):
            return f"{self.text!r} (#{identifier})"
        name = self.node.attr("name")
        return f"{self.text!r} ({name})" if name else repr(self.text)


def button_at(node: Node, forms: list[Form]) -> Button | None:
    """What a click on this node would press: itself, what it lies in, or else the first thing inside it."""
    near = (node.closest(_CLICKABLE), node.select_one(_CLICKABLE))
    return next(filter(None, (_button(each, forms) for each in near if each is not None)), None)


def buttons_called(page: Page, forms: list[Form], click: str) -> list[Button]:
    """`click` is a selector; or else a button's name, id or text."""
    try:
        found = list(filter(None, (button_at(node, forms) for node in page.select(click))))
    except SelectorError:
        found = []
    if found:
        return found
    buttons = list(filter(None, (_button(node, forms) for node in page.root.select(_CLICKABLE))))
    found = [button for button in buttons if click in (button.node.attr("name"), button.node.attr("id"))]
    found = found or [button for button in buttons if is_same_text(button.text, click)]
    if not found:
        raise FormError(
            f"cannot click {click!r}: it is no submit button or postback link (one that runs a script of its own "
            f"needs `render`). The page has: {listed(map(str, buttons))}",
            ("click",),
        )
    return found


def default_button(form: Form, filled: Filled) -> Button:
    """The postback of the last filled control that has one; else the first submit button; else the form itself."""
    for control in reversed(filled):
        is_touched = bool(filled[control]) or control.has("checked") or not control.is_checkable
        if is_touched and (postback := postback_of(control.node)):
            return Button(control.node, form, postback=postback)
    first = next((control for control in form.controls if control.is_submit_button), None)
    return Button(form.node, form) if first is None else _pressed(first, form)


def _button(node: Node, forms: list[Form]) -> Button | None:
    for form in forms if node.tag in ("input", "button") else ():
        if control := form.control_at(node):
            button = _pressed(control, form)
            return button if button.submitter or button.postback else None
    if (postback := postback_of(node)) is None:
        return None
    around = node.closest("form")
    owners = [form for form in forms if form.node == around] or [form for form in forms if "__VIEWSTATE" in form.names]
    return Button(node, owners[0], postback=postback) if owners else None


def _pressed(control: Control, form: Form) -> Button:
    postback = postback_of(control.node)
    is_sent = control.is_submit_button and not (postback and postback.cancels_click)
    return Button(control.node, form, submitter=control if is_sent else None, postback=postback)
