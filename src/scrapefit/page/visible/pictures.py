"""What pictures, icons and form controls say."""

import re
from functools import lru_cache
from typing import Literal

from scrapefit.page.query.engine import Node
from scrapefit.page.text import tidy

# "less" is what encyclopedias set beside a level that fell, as well as beside the fall itself.
Direction = Literal["up", "down", "less"]

PICTURE_TAGS = frozenset({"img", "svg", "input", "meter", "progress"})

_BUTTONS = ("submit", "button", "reset")
_WITHOUT_TEXT = frozenset({"hidden", "password", "file", "image", "checkbox", "radio", *_BUTTONS})
_WORDS: dict[Direction, str] = {
    "up": "up|rise|rising|gain|increased?|plus|positive|[+▲△↑⬆]"
    "|상승|상한가?|증가|上昇|上涨|上漲|hausse|steigend|gestiegen|sube",
    "down": "down|downward|fall|falling|fell|drop|loss|minus|negative|[-−▼▽↓⬇]"
    "|하락|하한가?|감소|下落|下降|値下がり|下跌|baisse|fallend|gefallen|runter|baja|bajada|queda|ribasso|daling|spadek",
    "less": "decreased?|declined?",
}
_SHAPES = "arrow|arr|caret|triangle|trend|trending|chevron"
_FILLERS = re.compile(rf"\b(?:{_SHAPES}|icon|ico|pointing|price|change|by|red|green|blue)\b|[_:]|(?<=\w)-")
# In a class or a file's name: `fa-arrow-down`, `ico_up.gif`, `down.png`; but not `thumbs-down` or `dropdown`.
_DRAWN = re.compile(
    rf"(?:^|[\s/]|(?:{_SHAPES}|ico|icon)[-_]{{0,2}}(?:long-|drop[-_])?)(up|down)(?:ward)?\d*(?![a-z])", re.IGNORECASE
)
_CONTROLS = "button, summary, [role=button], [aria-haspopup], [aria-expanded]"


def control_value(node: Node) -> str | None:
    """The text in an input's box, or a list's chosen options. None for any other element."""
    if node.tag == "input":
        return None if _input_type(node) in _WITHOUT_TEXT else node.attr("value") or ""
    if node.tag != "select":
        return None
    chosen = node.select("option[selected]")
    if node.attr("multiple") is None:
        chosen = chosen[-1:] or node.select("option:not([disabled])")[:1]
    return ", ".join(tidy(option.attr("label") or option.text) for option in chosen)


def picture_name(node: Node) -> str:
    """What stands for an element that shows no text."""
    if node.tag == "input":
        return _input_name(node)
    if node.tag in ("meter", "progress"):
        return node.attr("value") or ""
    if node.tag == "img" and node.attr("alt") == "":
        return ""  # it says that it is only decoration
    if name := node.attr("alt") or node.attr("aria-label") or node.attr("title"):
        return tidy(name)
    if node.tag == "svg":
        title = node.select_one("title")
        return "" if title is None else tidy(title.text)
    return tidy(node.text)  # the word that an icon font draws


def picture_direction(node: Node) -> Direction | None:
    """Which way it points, by its name or else by its class or file. The arrow of a button or a menu is no sign."""
    direction = named_direction(picture_name(node)) or drawn_direction(node.attr("class") or "")
    if direction is None and node.tag == "img":
        direction = drawn_direction((node.attr("src") or "")[-60:].rpartition("/")[2])
    if direction is None or node.closest(_CONTROLS) is not None:
        return None
    link = node.closest("a")
    return direction if link is None or link.text.strip() else None


@lru_cache(maxsize=4096)
def named_direction(name: str) -> Direction | None:
    word = _FILLERS.sub(" ", name.lower().replace("_", " ")).strip()
    return next((direction for direction, words in _WORDS.items() if re.fullmatch(words, word)), None)


def drawn_direction(names: str) -> Direction | None:
    found = _DRAWN.search(names)
    if found is None:
        return None
    return "up" if found[1].lower() == "up" else "down"


def _input_type(node: Node) -> str:
    return (node.attr("type") or "").lower()


def _input_name(node: Node) -> str:
    kind = _input_type(node)
    if kind in ("checkbox", "radio"):
        return "✓" if node.checked else ""
    if kind == "image":
        return node.attr("alt") or ""
    return node.attr("value") or "" if kind in _BUTTONS else ""
