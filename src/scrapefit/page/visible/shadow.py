"""Declarative shadow roots, opened into the page's tree."""

from collections import defaultdict

import turbohtml

from scrapefit.page.query.engine import Node

_HOST_TAGS = "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span"


class ShadowTrees:
    """A shadow root's content joins its host's children, so that selectors reach both. Other templates are emptied."""

    def __init__(self) -> None:
        self.host_of: dict[Node, Node] = {}  # for each element of a shadow tree
        self.shown_in: dict[Node, list[turbohtml.Node]] = {}  # what a host or a filled slot shows, for its children

    def open_all(self, tree: turbohtml.Document) -> None:
        for template in tree.select("template"):
            host = template.parent
            is_a_root = (template.attr("shadowrootmode") or "").lower() in ("open", "closed")
            if is_a_root and isinstance(host, Node) and _can_host(host) and host not in self.shown_in:
                self._open(template, host)
            else:
                template.clear()  # browsers keep a template's content out of the tree

    def _open(self, template: Node, host: Node) -> None:
        """Outer roots come first, so an inner one takes its own elements over."""
        self.host_of.update(dict.fromkeys(template.select("*"), host))
        slotted: dict[str, list[turbohtml.Node]] = defaultdict(list)
        for child in host.children:
            if isinstance(child, turbohtml.Text):
                slotted[""].append(child)
            elif isinstance(child, Node) and child != template:
                slotted[child.attr("slot") or ""].append(child)
        for slot in template.select("slot"):
            if slot.closest("template") == template and (filling := slotted.pop(slot.attr("name") or "", None)):
                self.shown_in[slot] = filling
        self.shown_in[host] = [node for fragment in template.children for node in fragment.children]
        template.replace_with(*self.shown_in[host])


def _can_host(node: Node) -> bool:
    return "-" in node.tag or node.tag in _HOST_TAGS.split()
