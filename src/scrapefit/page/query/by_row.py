"""One CSS selector, matched for each of many rows, in time that grows with the page and not with its square."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import turbohtml

from scrapefit.page.query.css_syntax import Step, joined
from scrapefit.page.query.engine import Engine, Node

if TYPE_CHECKING:
    from scrapefit.page.query.css import CssSelector

Move = Callable[[Node], Iterable[Node]]


def matches_by_row(engine: Engine, rows: Sequence[Node], selector: "CssSelector", *, every: bool) -> list[list[Node]]:
    """For each row, its matches in document order. Without `every`, only the first is sure to be there."""
    if not selector.is_relative:
        return _shared_out(engine.select(selector.css), rows)
    limit = None if every else 1
    by_arm = [_arm_matches(engine, rows, steps, limit) for steps in selector.arms]
    is_in_order = not every or not any(step.combinator in ("+", "~") for step in selector.arms[0])
    if len(by_arm) == 1 and is_in_order:
        return by_arm[0]
    position = {node: at for at, node in enumerate(engine.select("*"))}
    return [sorted(set().union(*found), key=position.__getitem__) for found in zip(*by_arm, strict=True)]


def first_by_row(engine: Engine, rows: Sequence[Node], selector: "CssSelector") -> list[Node | None]:
    if not selector.can_be_asked_row_by_row:
        return [found[0] if found else None for found in matches_by_row(engine, rows, selector, every=False)]
    return engine.first_in_each(selector.css, rows)


def _shared_out(matches: list[Node], rows: Sequence[Node]) -> list[list[Node]]:
    """Give each of the document's matches to the rows that hold it."""
    found: dict[turbohtml.Node, list[Node]] = {row: [] for row in rows}
    for match in matches:
        for ancestor in match.ancestors:
            if ancestor in found:
                found[ancestor].append(match)
    return [found[row] for row in rows]


def _arm_matches(engine: Engine, rows: Sequence[Node], steps: Sequence[Step], limit: int | None) -> list[list[Node]]:
    if ":scope" not in joined(steps):
        return _shared_out(engine.select(joined(steps)), rows)
    moves = list(_moves(engine, steps))
    return [list(islice(_reached(row, moves), limit)) for row in rows]


def _reached(node: Node, moves: Sequence[Move]) -> Iterator[Node]:
    if not moves:
        yield node
        return
    for following in moves[0](node):
        yield from _reached(following, moves[1:])


def _moves(engine: Engine, steps: Sequence[Step]) -> Iterator[Move]:
    """Engines only look below a row, so the row itself and its siblings are reached by walking."""
    first, *rest = steps
    if not first.compound.startswith(":scope"):
        yield lambda node: engine.select(joined(steps), node)
        return
    if condition := first.compound.removeprefix(":scope"):
        passing = set(engine.select(condition))
        yield lambda node: passing.intersection([node])
    while rest and rest[0].combinator in "+~":
        step = rest.pop(0)
        wanted = set(engine.select(step.compound))
        yield _adjacent(wanted) if step.combinator == "+" else siblings_among(wanted)
    if rest:
        yield lambda node: engine.select(f":scope{joined(rest)}", node)


def _elements(nodes: Iterable[turbohtml.Node]) -> Iterator[Node]:
    return (node for node in nodes if isinstance(node, turbohtml.Element))


def _adjacent(wanted: set[Node]) -> Move:
    return lambda node: wanted.intersection(islice(_elements(node.next_siblings), 1))


def siblings_among(wanted: set[Node], *, backwards: bool = False) -> Move:
    """From a node to those of `wanted` that follow it, or that precede it, nearest first."""

    @cache
    def nearest_wanted_among(parent: turbohtml.Node) -> dict[Node, Node | None]:
        links: dict[Node, Node | None] = {}
        nearest = None
        for child in _elements(parent.children if backwards else parent.children[::-1]):
            links[child] = nearest
            if child in wanted:
                nearest = child
        return links

    def move(node: Node) -> Iterator[Node]:
        links = nearest_wanted_among(node.parent)
        while (sibling := links[node]) is not None:
            yield sibling
            node = sibling

    return move
