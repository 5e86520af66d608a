"""CSS text, cut down to the rules that bear on what a reader sees."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from turbohtml.convert import css_specificity
from turbohtml.cssom import StyleDeclaration

from scrapefit.page.visible.media import media_applies


class Effect(Enum):
    NO_BOX = auto()
    INVISIBLE = auto()  # but it keeps its room
    VISIBLE = auto()  # even inside an invisible element
    OFF_SCREEN = auto()  # left for screen readers
    STRUCK = auto()
    RAISED = auto()
    DRAWN = auto()  # an icon font draws its text, such as `arrow_downward`, as a picture


_FAR_LEFT = r"-(?:\d{4,}|999)|-\d{3}r?em"
# For each property, the values that have an effect. Any other value undoes it.
_EFFECTS = {
    "display": {"none$": Effect.NO_BOX},
    "visibility": {"hidden|collapse": Effect.INVISIBLE, "visible": Effect.VISIBLE},
    "clip": {r"rect\((?:[\s,]*[01](?:px)?){4}\s*\)": Effect.OFF_SCREEN},
    "clip-path": {r"inset\((?:50|100)%\)": Effect.OFF_SCREEN},
    "left": {_FAR_LEFT: Effect.OFF_SCREEN},
    "text-indent": {_FAR_LEFT: Effect.OFF_SCREEN},
    "text-decoration": {".*line-through": Effect.STRUCK},
    "vertical-align": {"super": Effect.RAISED},
}
_ALIASES = {"text-decoration-line": "text-decoration"}
_HAS_A_PROPERTY = re.compile(rf"(?<![\w-])(?:{'|'.join([*_EFFECTS, *_ALIASES])})\s*:", re.IGNORECASE)

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"({_STRING})|/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_A_BRACE = re.compile(rf"""((?:[^{{}}"'\\]++|\\.?|{_STRING}|["'])*+)([{{}}]|\Z)""", re.DOTALL)
_AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.DOTALL)
_LAYER_LIST = re.compile(r"@layer\s+([^;{}]+);")
_SELECTOR_TOKEN = re.compile(rf"\\.|{_STRING}|[][(),]", re.DOTALL)
_CLASS = re.compile(r"\.((?:[\w-]|\\[^0-9a-fA-F])++)(?!\\)")
_PSEUDO_ELEMENT = re.compile(r"(?:::(?!-m)[\w-]+|:before|:after)$")
_MAX_SELECTOR_LENGTH = 10_000  # nesting can double a selector at each level


class Declaration(NamedTuple):
    name: str
    effect: Effect | None
    important: bool


class Rule(NamedTuple):
    selector: str
    classes: frozenset[str]  # that a page must have for the selector to match, in lower case
    specificity: tuple[int, int, int]
    layer: str
    declaration: Declaration


class Stylesheet(NamedTuple):
    rules: list[Rule]
    layers: list[str]  # in the order first named


class _Block(NamedTuple):
    """What holds between a pair of braces."""

    applies: bool | None  # None: perhaps
    selectors: str = ""
    layer: str = ""


@lru_cache(maxsize=4096)
def declarations(text: str) -> tuple[Declaration, ...]:
    """Those of a `style` attribute, or of a rule's body."""
    if not _HAS_A_PROPERTY.search(text):
        return ()
    style = StyleDeclaration.parse(text.lower())
    found = []
    for written in style:
        name = _ALIASES.get(written, written)
        if name in _EFFECTS:
            effects = (effect for values, effect in _EFFECTS[name].items() if re.match(values, style[written]))
            found.append(Declaration(name, next(effects, None), style.important(written)))
    return tuple(found)


@lru_cache(maxsize=64)  # a site repeats its sheets on every page
def parse_stylesheet(css: str, media: str = "") -> Stylesheet:
    """The engine's own reader skips `@media`, and tinycss2 takes far longer over a sheet than we do over its page."""
    sheet = Stylesheet([], [])
    blocks = [_Block(media_applies(media))]
    for text, brace in _UP_TO_A_BRACE.findall(_COMMENT.sub(r"\1", css)):
        body, prelude = text, ""
        if brace == "{":
            body, semicolon, prelude = text.rpartition(";")
            body += semicolon
        if blocks[-1].selectors:
            sheet.rules.extend(_rules(blocks[-1], body))
        else:
            sheet.layers.extend(name.strip() for names in _LAYER_LIST.findall(body) for name in names.split(","))
        if brace == "{":
            blocks.append(_opened(blocks[-1], prelude.strip()))
            if blocks[-1].layer != blocks[-2].layer:
                sheet.layers.append(blocks[-1].layer)
        elif len(blocks) > 1:
            blocks.pop()
    return sheet


def _opened(outer: _Block, prelude: str) -> _Block:
    at_rule = _AT_RULE.match(prelude)
    if at_rule is None:
        return outer._replace(selectors=_nested(prelude, outer.selectors) if outer.selectors else prelude)
    name, condition = at_rule[1].lower(), at_rule[2]
    if name == "layer":
        return outer._replace(layer=outer.layer or condition or "unnamed")
    applies: bool | None = False  # as in @keyframes and @font-face
    if name == "media":
        applies = media_applies(condition)
    elif name == "supports":
        applies = None if re.search(r"\bnot\b|-(?:ms|moz)-", condition) else True
    elif name in ("container", "scope"):
        applies = None
    if applies is True or outer.applies is False:
        return outer
    return outer._replace(applies=applies)


def _nested(selectors: str, outer: str) -> str:
    relative = ", ".join(arm if "&" in arm else f"& {arm}" for arm, _ in _arms(selectors))
    if len(outer) * relative.count("&") > _MAX_SELECTOR_LENGTH:
        return ":not(*)"
    return relative.replace("&", f":is({outer})")


def _rules(block: _Block, body: str) -> Iterator[Rule]:
    if block.applies is False or not declarations(body):
        return
    # Nothing is hidden on a guess, nor just until a script has defined its element.
    is_certain = block.applies and ":defined" not in block.selectors
    arms = []
    for selector, unbracketed in _arms(block.selectors):
        try:
            arms.append((selector, unbracketed, css_specificity(selector)[0]))
        except ValueError:  # unless it is for a pseudo-element, a browser may drop the whole rule
            is_certain = is_certain and bool(_PSEUDO_ELEMENT.search(selector))
    usable = [found for found in declarations(body) if is_certain or found.effect in (None, Effect.VISIBLE)]
    for selector, unbracketed, specificity in arms:
        classes = frozenset(name.replace("\\", "") for name in _CLASS.findall(unbracketed.lower()))
        yield from (Rule(selector, classes, specificity, block.layer, declaration) for declaration in usable)


def _arms(selectors: str) -> Iterator[tuple[str, str]]:
    """Each selector of a list, and the part of it before any bracket."""
    start, depth, bracket = 0, 0, None
    for token in _SELECTOR_TOKEN.finditer(f"{selectors},"):
        if token[0] in ("(", "["):
            depth += 1
            bracket = token.start() if bracket is None else bracket
        elif token[0] in (")", "]"):
            depth -= 1
        elif token[0] == "," and not depth:
            yield selectors[start : token.start()].strip(), selectors[start : bracket or token.start()]
            start, bracket = token.end(), None
