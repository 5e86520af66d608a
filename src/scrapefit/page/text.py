"""The text that a reader sees in an element."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import turbohtml

from scrapefit.page.query.engine import Node
from scrapefit.values.hinted import Hinted

_BLOCK_NAMES = """address article aside blockquote br button caption center dd details div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td th tr ul"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_SET_APART = frozenset({"sup", "del", "s", "strike"})
_TABLE_PARTS = frozenset({"tr", "tbody", "thead", "tfoot", "table"})
_NEVER_SHOWN = frozenset({"script", "style", "template", "head", "title", "desc", "datalist", "rp", "iframe"})
_HIDING = '[hidden], [style*="none" i], [style*="hidden" i], [style*="collapse" i], .sortkey'
# A quick first sieve for the elements whose text is not simply that of their text nodes.
_SUSPECTS = f":not(td, tr, th, a, span):is({', '.join(sorted(_BLOCKS | _NEVER_SHOWN | _SET_APART))})"

_NO_BOX = re.compile(r"(?:^|;)\s*display\s*:\s*none", re.IGNORECASE)
_EMPTY_BOX = re.compile(r"(?:^|;)\s*visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\s*(\[[^\]]*\][\s,]*)+")
_INLINE_EDGE, _BLOCK_EDGE = "\0", " \0"
_EDGES = dict.fromkeys(_BLOCKS, _BLOCK_EDGE) | dict.fromkeys(_SET_APART, _INLINE_EDGE)
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\s*\0[\s\0]*(?=\d)")
_ZERO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else _ZERO_WIDTH.sub("", text)).split())


def tidy_all(texts: Iterable[str]) -> list[str]:
    """A parsed page holds no NUL, so one or more texts can be tidied as one string, which is much quicker."""
    return tidy("\0".join(texts)).replace(" \0", "\0").replace("\0 ", "\0").split("\0")


def restore_hints(tidied: list[str], raw: Sequence[str], start: int = 0) -> None:
    """Put the hinted texts of `raw`, which are tidy already, back among those from `tidy_all`."""
    for at, text in enumerate(raw, start):
        if type(text) is Hinted:
            tidied[at] = text


def own_text(node: Node) -> str:
    return tidy(" ".join(child.text for child in node.children if isinstance(child, turbohtml.Text)))


def takes_no_room(node: Node) -> bool:
    return node.attr("hidden") is not None or bool(_NO_BOX.search(node.attr("style") or ""))


def _is_footnote(sup: Node) -> bool:
    is_classed = any(word in (sup.attr("class") or "") for word in ("reference", "footnote"))
    return bool(_FOOTNOTE.fullmatch(sup.text)) or (is_classed and sup.text.strip().isalnum())


class TextReader:
    """Reads one page's elements. Most need no walk, so those that do are found once, up front."""

    def __init__(self, tree: turbohtml.Document, *, styled: bool) -> None:
        self._tree = tree
        self._styled = styled

    @cached_property
    def hidden(self) -> set[Node]:
        return {
            node
            for node in self._tree.select(_HIDING)
            if takes_no_room(node) or node.has_class("sortkey") or _EMPTY_BOX.search(node.attr("style") or "")
        }

    @cached_property
    def _intricate(self) -> set[turbohtml.Node]:
        """The elements that hold a block, or anything unseen."""
        holders: set[turbohtml.Node] = set()
        for node in [*self._tree.select(_SUSPECTS), *self.hidden] if self._styled else ():
            parent = node.parent
            while parent is not None and parent not in holders:
                holders.add(parent)
                parent = parent.parent
        return holders

    def text(self, node: Node) -> str:
        raw = node.text if node.select_one("*") is None else self._raw_text(node)
        return raw if isinstance(raw, Hinted) else tidy(raw)

    def texts(self, nodes: Sequence[Node]) -> list[str]:
        raw = [node.text if node.select_one("*") is None else self._raw_text(node) for node in nodes]
        texts = tidy_all(raw) if raw else []
        restore_hints(texts, raw)
        return texts

    def _raw_text(self, node: Node) -> str:
        is_table_part = self._styled and node.tag in _TABLE_PARTS
        return self._walk(node) if is_table_part or node in self._intricate else node.text

    def cell_texts(self, nodes: Iterable[Node]) -> list[str]:
        """The visible text of table cells, yet to be tidied."""
        intricate = self._intricate
        return [self._walk(node) if node in intricate else node.text for node in nodes]

    def needing_a_walk(self, rows: Sequence[Node]) -> Iterable[int]:
        """The positions of the table rows whose cells say more than their text nodes do."""
        return compress(range(len(rows)), map(self._intricate.__contains__, rows))

    def _walk(self, top: Node) -> str:
        parts = []
        hidden = self.hidden
        pending: list[turbohtml.Node | str] = list(top.children[::-1])
        while pending:
            node = pending.pop()
            if isinstance(node, turbohtml.Text):
                parts.append(node.text)
            elif isinstance(node, str):
                parts.append(node)
            elif isinstance(node, turbohtml.Element) and (tag := node.tag) not in _NEVER_SHOWN and node not in hidden:
                if tag == "sup" and _is_footnote(node):
                    continue
                if edge := _EDGES.get(tag):
                    parts.append(edge)
                    pending.append(edge)
                pending += node.children[::-1]
        return _without_edges("".join(parts))


def _without_edges(marked: str) -> str:
    """Figures that a reader sees as two, such as a struck-out price beside the new one, must not run into one."""
    runs = [run.replace(_INLINE_EDGE, "") for run in _BETWEEN_DIGITS.split(marked)]
    if len(runs) == 1:
        return runs[0]
    runs = list(map(tidy, runs))
    return Hinted(" ".join(runs), "\n".join(runs))  # with a space, "120 100" is one number in French
