"""Login forms."""

from typing import NamedTuple

from scrapefit.page.links import absolute
from scrapefit.page.page import Page


class Form(NamedTuple):
    action: str
    hidden: dict[str, str]
    names: list[str]
    has_password: bool


def forms(page: Page) -> list[Form]:
    found = []
    for form in page.select("form"):
        # A form opened inside a table is closed at once by the parser; its inputs lie beside it.
        scope = form if form.select_one("input") is not None else page.root
        inputs = [node for node in scope.select("input, select, textarea, button") if node.attr("name")]
        hidden = {
            node.attr("name") or "": node.attr("value") or ""
            for node in inputs
            if (node.attr("type") or "").lower() == "hidden"
        }
        action = absolute(form.attr("action") or page.url, page.base_url, page.encoding)
        has_password = scope.select_one('input[type="password" i]') is not None
        found.append(Form(action, hidden, [node.attr("name") or "" for node in inputs], has_password))
    return found
