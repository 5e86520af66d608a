"""Filling in a live page's controls. Options are named as they are in `submit`: by value or by text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scrapefit.crawler.browser.tab import Navigated, Tab
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.element import Element
from scrapefit.page.forms.controls import Option, collapsed
from scrapefit.page.forms.errors import FormError, listed
from scrapefit.page.forms.filling import choose_option
from scrapefit.page.page import Page
from scrapefit.switches import SWITCHES

BUTTONS = "button, input[type=submit], input[type=button], input[type=image], [role=button], [role=tab], [onclick], a"
FIELDS = "select, textarea, input:not([type=hidden], [type=submit], [type=button], [type=image])"
_MOST_OFFERED = 15


async def fill_control(tab: Tab, selector: str, texts: Sequence[str]) -> bool:
    """Returns whether there is such a control. Several matches count only as a group of boxes to tick."""
    controls = {}
    for element in (await tab.snapshot()).ids(selector):
        with suppress(Navigated):
            if control := await tab.ask(element, "describeControl", element):
                controls[element] = control
    if not controls:
        return False
    element, control = next(iter(controls.items()))
    if len(texts) > 1 and not control["takes_many"]:
        raise FormError(f"it cannot hold {len(texts)} values")
    tab.data.begin_action()
    with suppress(Navigated):  # a change may send its form
        if control["kind"] == "text":
            await _enter(tab, element, "".join(texts))
        elif control["kind"] == "select":
            options = _options(control)
            positions = [options.index(choose_option(options, text)) for text in texts]
            await tab.ask(element, "choose", {"id": element, "positions": positions})
        else:
            boxes = {each: _options(box)[0] for each, box in controls.items() if box["kind"] == control["kind"]}
            await _tick(tab, boxes, texts)
    return True


def offered(page: Page, selector: str) -> str:
    """The matches, each with a selector that a job could use. Those that only a script can serve come first."""
    elements = [Element(page, node) for node in page.select(selector)]
    elements.sort(key=lambda element: element.attrs.get("href", "#").startswith(("/", "http")))
    names = []
    for element in elements[:_MOST_OFFERED]:
        text = "" if element.tag == "select" else collapsed(element.text)[:30]
        names.append(f"`{unique_selector(element)}` ({text})" if text else f"`{unique_selector(element)}`")
    return listed(names)


async def _enter(tab: Tab, element: str, text: str) -> None:
    client = tab.client
    has_secret = client.secrets.hide_field(text) != text
    if has_secret and not client.scope.is_written(url := tab.url_of(element)):
        raise FormError(f"a secret is typed only into a site that the job writes, and this is {url}")
    if not await tab.ask(element, "enter", {"id": element, "text": text}):
        raise FormError(f"it does not take {client.secrets.hide_field(text)!r}; write a date as 2024-01-31")


async def _tick(tab: Tab, boxes: dict[str, Option], texts: Sequence[str]) -> None:
    if len(boxes) == len(texts) == 1 and (is_on := SWITCHES.get(texts[0].lower())) is not None:
        chosen = list(boxes.values()) if is_on else []
    else:
        chosen = [choose_option(list(boxes.values()), text) for text in texts]
    for element, option in boxes.items():
        await tab.ask(element, "check", {"id": element, "isChecked": option in chosen})


def _options(control: Any) -> list[Option]:
    return [Option(value=each["value"], text=collapsed(each["text"])) for each in control["options"]]
