"""Typing, ticking and choosing: from the job's `fill` to the values of a form's controls."""

from collections.abc import Mapping, Sequence

from scrapefit.page.forms.controls import Control, Option, collapsed
from scrapefit.page.forms.errors import FormError, listed
from scrapefit.page.forms.form import Form
from scrapefit.switches import SWITCHES

Fill = Mapping[str, Sequence[str]]
Filled = dict[Control, list[str]]


def filled_in(form: Form, fill: Fill) -> Filled:
    """The controls that `fill` sets, in its order, each with the values that it then sends."""
    filled: Filled = {}
    for name, values in fill.items():
        try:
            filled |= _set(_usable(form, name), values)
        except FormError as error:
            raise FormError(f"cannot fill {name!r}: {error}", ("fill", name)) from None
    return filled


def offered_fields(forms: Sequence[Form]) -> str:
    """Hidden ones come last, and without ASP.NET's own."""
    fields = [control for form in forms for control in form.fields if not control.name.startswith("__")]
    return listed(map(str, sorted(fields, key=lambda control: control.kind == "hidden")))


def _usable(form: Form, name: str) -> list[Control]:
    if not (called := form.called(name)):
        raise FormError(f"the form has no such control. It has: {offered_fields([form])}")
    if not (enabled := [control for control in called if not control.is_disabled]):
        raise FormError("it is disabled. If another control enables it, fill that one in an earlier step")
    if len({control.name for control in enabled}) > 1:
        raise FormError(f"several controls have that label; use the name of one: {listed(c.name for c in enabled)}")
    # Many frameworks put a hidden "off" beside a checkbox of the same name.
    return [control for control in enabled if control.kind != "hidden"] or enabled


def _set(controls: list[Control], values: Sequence[str]) -> Filled:
    first = controls[0]
    if first.kind == "file":
        raise FormError("it takes a file, and none can be uploaded")
    if (
        first.kind == "checkbox"
        and list(values) == ["true"]
        and all(box.options[0].value != "true" for box in controls)
    ):
        return {box: [box.options[0].value] for box in controls}  # as a "select all" box does
    if first.is_checkable:
        return _tick(controls, values)
    if first.kind == "select" and first.takes_many:
        chosen = {choose_option(first.options, value) for value in values}
        return {first: [option.value for option in first.options if option in chosen]}
    if len(values) > len(controls):
        raise FormError(f"it cannot hold {len(values)} values")
    return {
        control: [choose_option(control.options, value).value if control.kind == "select" else value]
        for control, value in zip(controls, values or [""], strict=False)
    }


def _tick(boxes: list[Control], values: Sequence[str]) -> Filled:
    options = [option for box in boxes for option in box.options]
    if len(boxes) == len(values) == 1 and (is_on := SWITCHES.get(values[0].lower())) is not None:
        return {boxes[0]: [options[0].value] if is_on else []}
    if len(values) > 1 and not boxes[0].takes_many:
        raise FormError(f"it cannot hold {len(values)} values")
    chosen = {choose_option(options, value) for value in values}
    return {box: [option.value for option in box.options if option in chosen] for box in boxes}


def choose_option(options: list[Option], wanted: str) -> Option:
    text = collapsed(wanted)
    found = (
        [option for option in options if option.value == wanted]
        or [option for option in options if option.text == text]
        or [
            option for option in options if text.casefold() in (option.text.casefold(), option.value.strip().casefold())
        ]
    )
    if not found:
        raise FormError(f"it has no option {wanted!r}. It has: {listed(map(str, options))}")
    if len({option.value for option in found}) > 1:
        raise FormError(f"several options read {wanted!r}; use the value of one: {listed(map(str, found))}")
    return found[0]
