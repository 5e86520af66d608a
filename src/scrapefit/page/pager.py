"""What a page's pager says: whether a link is alive, needs a script, or shows that there are more pages."""

import re

from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_DISABLED = '[disabled], [aria-disabled="true"], [class*="disabled" i]'
_DOES_NOTHING = re.compile(r"(?:javascript:|void\s*\(?\s*0?\s*\)?|return\s*(?:false)?|alert\(.*\)|[;\s])*", re.I)
_NEXT_LINK = 'a[rel~="next"][href], a[class*="next" i][href], [class*="next" i] > a[href]'


def is_script_link(link: str, page_url: str) -> bool:
    """It leads nowhere by itself."""
    link = link.strip()
    return link.startswith(("#", f"{page_url}#")) or link.lower().startswith("javascript:")


def is_disabled(node: Node) -> bool:
    parent = node.closest("li")
    return node.matches(_DISABLED) or (parent is not None and parent.matches(_DISABLED))


def script_at(node: Node) -> str | None:
    """What a click on the node runs, or the number that it holds for a script, as far as the markup tells."""
    target = node.closest("[href], [onclick]")
    if target is None:
        target = node.select_one("[href], [onclick]")
    if target is None:
        target = node
    link = target.attr("href") or ""
    for script in (target.attr("onclick") or "", link if link.lower().startswith("javascript:") else ""):
        if not _DOES_NOTHING.fullmatch(script[:200]):
            return script
    numbers = {name: target.attr(name) or "" for name in target.attrs if name.startswith("data-") and "page" in name}
    return next((f'{name}="{value}"' for name, value in numbers.items() if value.isdigit() and int(value) > 1), None)


def shows_a_second_page(page: Page, *, by_next_link: bool) -> bool:
    if any(node.text.strip() in ("2", "[2]") for node in page.root.select("a[href]:not(td a)")):
        return True
    links = page.root.select(_NEXT_LINK) if by_next_link else []
    return any(not is_disabled(node) and not is_script_link(node.attr("href") or "", page.url) for node in links)
