"""A page's elements sorted into kinds: those that a template stamped out from the same place."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import turbohtml

from scrapefit.page.describe.meaning import is_meaningful, is_state
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

NO_CONTENT = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "select", "button", "textarea", "iframe", "br"}
)
_ITEMS = ("li", "tr", "article")
_PLAINLY_A_TABLE = 2000  # rows


@dataclass(eq=False)
class Kind:
    page: Page
    nodes: list[Node]
    repeats: bool  # some of them stand side by side
    inner: list["Kind"] = field(default_factory=list)

    @property
    def elements(self) -> list[Element]:
        return [Element(self.page, node) for node in self.nodes]


def repeated_kinds(page: Page) -> list[Kind]:
    """Outer kinds come before those inside them."""
    kinds = [Kind(page, [page.root], repeats=False)]
    for kind in kinds:
        by_tag: dict[str, list[Node]] = defaultdict(list)
        for node in kind.nodes:
            for child in node.children:
                if isinstance(child, turbohtml.Element) and (page.is_xml or child.tag not in NO_CONTENT):
                    by_tag[child.tag].append(child)
        for tag, nodes in by_tag.items():
            if tag == "tr" and len(nodes) >= _PLAINLY_A_TABLE:
                continue
            for alike in _by_class(nodes):
                parents = {node.parent for node in alike}
                kind.inner.append(Kind(page, alike, repeats=len(parents) < len(alike)))
        kinds += kind.inner
    return [kind for kind in kinds if kind.repeats]


def _by_class(nodes: list[Node]) -> Iterator[list[Node]]:
    """Each node goes with its most common class; one whose classes are all its own is alone, or one of the plain."""
    classes = [[name for name in (node.attr("class") or "").split() if not is_state(name)] for node in nodes]
    counts = Counter(name for names in classes for name in names)
    most_alike = max((count for name, count in counts.items() if is_meaningful(name)), default=0)
    if nodes[0].tag in _ITEMS and most_alike < len(nodes) / 2:
        yield nodes
        return
    groups: dict[str, list[Node]] = defaultdict(list)
    for node, names in zip(nodes, classes, strict=True):
        telling = [name for name in names if counts[name] > 1 or is_meaningful(name)]
        groups[max(telling, key=lambda name: (counts[name], name), default="")].append(node)
    yield from groups.values()
