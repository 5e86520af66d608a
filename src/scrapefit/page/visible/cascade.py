"""Which elements a page's own styles hide, strike out or raise. Linked stylesheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, cast

import turbohtml

from scrapefit.page.query.engine import Node
from scrapefit.page.visible.shadow import ShadowTrees
from scrapefit.page.visible.stylesheet import Declaration, Effect, Rule, Stylesheet, declarations, parse_stylesheet

# Classes that mean the same on every site, so their stylesheet need not be at hand.
_CONVENTIONS = {
    Effect.INVISIBLE: re.compile("sortkey"),
    Effect.OFF_SCREEN: re.compile(
        r"(?:[a-z]+-)?(?:sr[-_]?only|visually[-_]?hidden|screen[-_]?reader(?:[-_]?(?:text|only))?|off-?screen)"
        r"|show-for-sr|blind"
    ),
    Effect.STRUCK: re.compile(r"(?:[a-z]+-)*(?:line-through|strike-?through)|a-text-strike"),
    Effect.RAISED: re.compile(r"(?:[\w-]*[-_]|price)?(?:cents?|pence|fraction|decimals?)"),
    Effect.DRAWN: re.compile(r"material-(?:icons|symbols)(?:-[a-z-]+)?"),
}
_HIDDEN_ATTRIBUTE = Declaration("display", Effect.NO_BOX, important=False)


class _Priority(NamedTuple):
    """Of two declarations, the greater wins."""

    important: bool = False
    inline: bool = False
    layer: float = float("-inf")
    specificity: tuple[int, int, int] = (0, 0, 0)
    order: int = 0


_INLINE, _INLINE_IMPORTANT = _Priority(inline=True), _Priority(important=True, inline=True)


class _Placed(NamedTuple):
    rule: Rule
    priority: _Priority
    host: Node | None  # of the shadow tree that its sheet is for


class Styles:
    def __init__(self, tree: turbohtml.Document, shadows: ShadowTrees) -> None:
        self._tree, self._shadows = tree, shadows
        self._winners: dict[str, dict[Node, tuple[_Priority, Effect | None]]] = defaultdict(dict)
        self._having: dict[Effect | None, set[Node]] = defaultdict(set)
        class_lists = cast("list[str]", tree.xpath("//@class"))
        self._classes = set(" ".join(set(class_lists)).split())
        self._apply_attributes()
        self._apply_sheets()
        for winners in self._winners.values():
            for node, (_, effect) in winners.items():
                # A page that hides its whole body waits for a script to show it.
                if effect and node.tag not in ("html", "body"):
                    self._having[effect].add(node)
        self._apply_conventions()

    def having(self, effect: Effect) -> set[Node]:
        return self._having[effect]

    def _offer(self, node: Node, declaration: Declaration, priority: _Priority) -> None:
        winners = self._winners[declaration.name]
        if node not in winners or priority >= winners[node][0]:
            winners[node] = priority, declaration.effect

    def _apply_attributes(self) -> None:
        for node in self._tree.select("[hidden]"):
            self._offer(node, _HIDDEN_ATTRIBUTE, _Priority())
        for node in self._tree.select("[style]"):
            for declaration in declarations(node.attr("style") or ""):
                self._offer(node, declaration, _INLINE_IMPORTANT if declaration.important else _INLINE)

    def _apply_sheets(self) -> None:
        """Most rules have no effect of their own, so they are matched only if there is one to undo."""
        rules = list(self._rules())
        for placed in rules:
            if placed.rule.declaration.effect:
                self._apply(placed)
        affected = {
            name: {node for node, (_, effect) in winners.items() if effect} for name, winners in self._winners.items()
        }
        for placed in rules:
            if not placed.rule.declaration.effect and (nodes := affected.get(placed.rule.declaration.name)):
                self._apply(placed, among=nodes)

    def _apply(self, placed: _Placed, among: set[Node] | None = None) -> None:
        try:
            matches = (self._tree if placed.host is None else placed.host).select(placed.rule.selector)
        except ValueError:
            return
        for node in matches if among is None else among.intersection(matches):
            if self._shadows.host_of.get(node) == placed.host:
                self._offer(node, placed.rule.declaration, placed.priority)

    def _rules(self) -> Iterator[_Placed]:
        sheets = list(self._sheets())
        named = dict.fromkeys(layer for _, sheet in sheets for layer in sheet.layers)
        layers = {name: at for at, name in enumerate([*named, ""])}
        classes = {name.lower() for name in self._classes} if sheets else set()
        rules = ((host, rule) for host, sheet in sheets for rule in sheet.rules if rule.classes <= classes)
        for order, (host, rule) in enumerate(rules):
            important = rule.declaration.important
            layer = -layers[rule.layer] if important else layers[rule.layer]
            yield _Placed(rule, _Priority(important, layer=layer, specificity=rule.specificity, order=order), host)

    def _sheets(self) -> Iterator[tuple[Node | None, Stylesheet]]:
        for style in self._tree.select("style"):
            if style.closest("noscript") is None and (style.attr("type") or "").lower() in ("", "text/css"):
                yield self._shadows.host_of.get(style), parse_stylesheet(style.text, style.attr("media") or "")

    def _apply_conventions(self) -> None:
        for name in self._classes:
            if effect := _by_convention(name):
                self._having[effect].update(self._tree.select(f'[class~="{name}"]:not([class*="not-sr-only"])'))


@lru_cache(maxsize=1 << 14)
def _by_convention(class_name: str) -> Effect | None:
    if len(class_name) > 60:
        return None
    return next((effect for effect, names in _CONVENTIONS.items() if names.fullmatch(class_name.lower())), None)


def hides_itself(node: Node) -> bool:
    """By its own attributes, whatever the stylesheets say."""
    effects = {declaration.effect for declaration in declarations(node.attr("style") or "")}
    return node.attr("hidden") is not None or not effects.isdisjoint((Effect.NO_BOX, Effect.INVISIBLE))
