"""What a filled form sends: the standard's entry list."""

import re
from collections.abc import Iterator

from scrapefit.page.forms.controls import Control
from scrapefit.page.forms.encoding import NoFile, web_name
from scrapefit.page.forms.filling import Fill, Filled
from scrapefit.page.forms.form import Form

Entry = tuple[str, str]

_LINE_END = re.compile(r"\r\n?|\n")


def entries(form: Form, filled: Filled, submitter: Control | None, encoding: str) -> list[Entry]:
    filled = _with_one_radio_each(form, filled)
    found: list[Entry] = []
    for control in form.controls:
        if control is submitter:
            found += _button_entries(control)
        elif control.name and not control.is_button and not control.is_disabled:
            found += _field_entries(control, filled, encoding)
    return [(_with_crlf(name), _with_crlf(value)) for name, value in found]


def overwritten(found: list[Entry], fields: Fill) -> list[Entry]:
    """With these fields as they are given: each in the place of its namesakes, or else at the end."""
    waiting, result = dict(fields), []
    for name, value in found:
        values = waiting.pop(name, ()) if name in fields else [value]
        result += [(name, each) for each in values]
    return result + [(name, value) for name, values in waiting.items() for value in values]


def _with_one_radio_each(form: Form, filled: Filled) -> Filled:
    """Of the radio buttons with one name, the last to be ticked clears the others."""
    radios = [control for control in form.fields if control.kind == "radio"]
    by_page = [radio for radio in radios if radio.has("checked") and radio not in filled]
    by_job = [control for control, values in filled.items() if control.kind == "radio" and values]
    ticked = {radio.name: radio for radio in (*by_page, *by_job)}
    return filled | {radio: [] for radio in radios if ticked.get(radio.name) is not radio}


def _button_entries(button: Control) -> list[Entry]:
    if button.kind == "image":
        prefix = f"{button.name}." if button.name else ""
        return [(f"{prefix}x", "0"), (f"{prefix}y", "0")]
    value = button.node.attr("value")
    if value is None:
        value = "Submit" if button.node.tag == "input" else ""
    return [(button.name, value)] if button.name else []


def _field_entries(control: Control, filled: Filled, encoding: str) -> Iterator[Entry]:
    if control.kind == "file":
        yield control.name, NoFile()
    elif control.kind == "hidden" and control.name.lower() == "_charset_":
        yield control.name, web_name(encoding)
    else:
        for value in filled[control] if control in filled else control.default_values():
            yield control.name, value
    if direction_name := control.node.attr("dirname"):
        yield direction_name, "rtl" if control.node.matches(":dir(rtl)") else "ltr"


def _with_crlf(text: str) -> str:
    return _LINE_END.sub("\r\n", text) if text else text
