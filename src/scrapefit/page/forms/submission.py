"""From a page, and what to fill in and click there, to what a browser would send."""

from typing import NamedTuple

from scrapefit.page.forms.buttons import Button, button_at, buttons_called, default_button
from scrapefit.page.forms.encoding import MULTIPART, PLAIN_TEXT, URLENCODED, form_encoding
from scrapefit.page.forms.entries import Entry, entries, overwritten
from scrapefit.page.forms.errors import FormError, listed
from scrapefit.page.forms.filling import Fill, Filled, filled_in, offered_fields
from scrapefit.page.forms.form import Form, forms_of
from scrapefit.page.links import absolute
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node


class Submission(NamedTuple):
    action: str
    is_post: bool
    enctype: str
    encoding: str
    fields: list[Entry]


def submit(page: Page, *, within: str | None = None, fill: Fill, click: str | None = None) -> Submission:
    forms = forms_of(page)
    if not forms:
        raise FormError("the page has no form. If a script builds it, use `render` with `steps`")
    return submit_one_of(page, forms if within is None else _within(page, forms, within), fill=fill, click=click)


def submit_one_of(page: Page, forms: list[Form], *, fill: Fill, click: str | None = None) -> Submission:
    """Sends the first of the forms that has the controls and the button."""
    if click is None:
        form = _holding(forms, fill)
        filled = filled_in(form, fill)
        return _submission(page, default_button(form, filled), filled)
    buttons = buttons_called(page, forms, click)
    form = _holding([button.form for button in buttons], fill)
    enabled = [button for button in buttons if button.form is form and not button.is_disabled]
    if not enabled:
        raise FormError(f"cannot click {click!r}: it is disabled", ("click",))
    return _submission(page, enabled[0], filled_in(form, fill))


def submit_by(page: Page, node: Node) -> Submission | None:
    """The form around a button or postback link, as it stands. None if the node is neither, or is disabled."""
    button = button_at(node, forms_of(page))
    return None if button is None or button.is_disabled else _submission(page, button, {})


def _within(page: Page, forms: list[Form], selector: str) -> list[Form]:
    """The selector may match the form, a part of it, or something around it."""
    nodes = {near for node in page.select(selector) for near in (node.closest("form"), *node.select("form"))}
    if found := [form for form in forms if form.node in nodes]:
        return found
    offers = listed(map(_selector_for, forms))
    raise FormError(f"`within: {selector}` matches no form. The page has: {offers}", ("within",))


def _selector_for(form: Form) -> str:
    for attribute in ("id", "name", "action"):
        if value := form.node.attr(attribute):
            return f'form[{attribute}="{value}"]'
    return form.node.css_path()


def _holding(forms: list[Form], fill: Fill) -> Form:
    """If none holds all the controls, the nearest is chosen, so that filling it names the one that is missing."""
    for name in fill:
        if not any(form.called(name) for form in forms):
            message = f"cannot fill {name!r}: there is no such control. The form has: {offered_fields(forms)}"
            raise FormError(message, ("fill", name))
    return max(forms, key=lambda form: sum(1 for name in fill if form.called(name)))


def _submission(page: Page, button: Button, filled: Filled) -> Submission:
    encoding = form_encoding(button.form.node.attr("accept-charset") or "", page.encoding)
    fields = entries(button.form, filled, button.submitter, encoding)
    action = _setting(button, "action")
    if button.postback:
        fields = overwritten(fields, {name: [value] for name, value in button.postback.fields.items()})
        action = button.postback.action or action
    method, enctype = _setting(button, "method").lower(), _setting(button, "enctype").lower()
    if method == "dialog" or action.lower().startswith(("javascript:", "mailto:")):
        raise FormError("the form is not sent to a web address. If a script sends it, use `render` with `steps`")
    return Submission(
        action=(absolute(action, page.base_url, page.encoding) if action else page.url).partition("#")[0],
        is_post=method == "post",
        enctype=enctype if enctype in (MULTIPART, PLAIN_TEXT) else URLENCODED,
        encoding=encoding,
        fields=fields,
    )


def _setting(button: Button, name: str) -> str:
    """A submit button's `formaction`, say, outranks its form's `action`."""
    own = button.submitter.node.attr(f"form{name}") if button.submitter else None
    return ((button.form.node.attr(name) or "") if own is None else own).strip()
