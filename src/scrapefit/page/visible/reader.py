"""The text that a reader sees in an element."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, islice

import turbohtml

from scrapefit.page.query.engine import Node
from scrapefit.page.text import tidy, tidy_all
from scrapefit.page.visible.cascade import Styles
from scrapefit.page.visible.passage import BLOCK_EDGE, INLINE_EDGE, Passage, Role, Span
from scrapefit.page.visible.pictures import PICTURE_TAGS, control_value
from scrapefit.page.visible.shadow import ShadowTrees
from scrapefit.page.visible.stylesheet import Effect
from scrapefit.values.hinted import Hinted

_BLOCK_NAMES = """address article aside blockquote br button caption center dd details div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td th tr ul
textarea"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_CONTROLS = frozenset({"input", "select"})
_PLAIN_TAGS = frozenset({"a", "span", "b", "i", "strong", "em", "small", *_BLOCKS})
_TABLE_PARTS = frozenset({"tr", "tbody", "thead", "tfoot", "table"})
_NEVER_SHOWN = frozenset({"script", "style", "template", "head", "title", "desc", "datalist", "rp", "rt", "iframe"})
_TAG_ROLES = {"sup": Role.RAISED, "del": Role.STRUCK, "s": Role.STRUCK, "strike": Role.STRUCK}
_EFFECT_ROLES = {Effect.RAISED: Role.RAISED, Effect.STRUCK: Role.STRUCK, Effect.OFF_SCREEN: Role.SPOKEN}
# Their text is not simply that of their text nodes. The engine has an index of tags, so one query each is quickest.
_SUSPECT_TAGS = sorted({*_BLOCKS, *_NEVER_SHOWN, *_CONTROLS, *_TAG_ROLES} - {"td", "th", "tr"})
_MAYBE_PICTURES = ":not(td, tr, th, br):is(:empty, [aria-label], svg, meter, progress)"

_CELLS_AT_A_TIME = 1000  # so that they stay in the processor's cache
_BLANK_OR_A_FIGURE = re.compile(r"(?:\D{0,5}\d.{0,30})?")
_FOOTNOTE = re.compile(r"\s*(\[[^\]]*\][\s,]*)+")

_Pending = list[turbohtml.Node | str | Span]  # the last is next: a node, an element's closing edge, or its span


class TextReader:
    """Reads one page's elements. Most need no walk, so those that do are found once, up front."""

    def __init__(self, tree: turbohtml.Document, shadows: ShadowTrees, *, styled: bool) -> None:
        self._tree = tree
        self._shadows = shadows
        self._styled = styled

    @cached_property
    def boxless(self) -> set[Node]:
        """The hidden elements that take no room."""
        return self._styles.having(Effect.NO_BOX)

    @cached_property
    def hidden(self) -> set[Node]:
        """The elements that are hidden in their own right, and not just by an ancestor."""
        return self.boxless | self._styles.having(Effect.INVISIBLE)

    def text(self, node: Node) -> str:
        text = node.text
        is_plain = text.strip() and node.select_one("*") is None and not self._shadows.shown_in
        return self._read(node) if not is_plain and self._needs_a_walk(node, text) else tidy(text)

    def texts(self, nodes: Sequence[Node]) -> list[str]:
        if self._shadows.shown_in:
            return [self._text_of_any(node) for node in nodes]
        # Nearly every field is a leaf with text, and is done at once.
        leaves = tidy_all([node.text if node.select_one("*") is None else "" for node in nodes])
        if all(leaves):
            return leaves
        return [text or self._text_of_any(node) for text, node in zip(leaves, nodes, strict=True)]

    def cell_texts(self, cells: Iterable[Node]) -> list[str]:
        """The visible text of table cells."""
        texts, unread = [], iter(cells)
        while batch := list(islice(unread, _CELLS_AT_A_TIME)):
            plain = tidy_all([cell.text for cell in batch])
            for at in compress(range(len(batch)), map(self._intricate_in_tables.__contains__, batch)):
                plain[at] = self._read(batch[at])
            texts += plain
        return texts

    @cached_property
    def hides_table_parts(self) -> bool:
        return any(node.tag in _TABLE_PARTS or node.tag in ("td", "th", "col") for node in self.hidden)

    @cached_property
    def _styles(self) -> Styles:
        return Styles(self._tree, self._shadows)

    @cached_property
    def _roles(self) -> dict[Node, Role]:
        """Of the elements whose role their tag does not give."""
        return {node: role for effect, role in _EFFECT_ROLES.items() for node in self._styles.having(effect)}

    @cached_property
    def _icons(self) -> set[Node]:
        return self._styles.having(Effect.DRAWN)

    @cached_property
    def _special(self) -> set[Node]:
        """The elements that are not read as they are written, whatever their tag."""
        return self.hidden.union(self._roles, self._icons, self._shadows.shown_in)

    @cached_property
    def _intricate(self) -> set[turbohtml.Node]:
        """The elements that hold a block, or anything else but a picture that is not read as it is written."""
        suspects = chain.from_iterable(map(self._tree.select, _SUSPECT_TAGS))
        return _holders(chain(suspects, self._special)).union(self._shadows.shown_in)

    @cached_property
    def _intricate_in_tables(self) -> set[turbohtml.Node]:
        """Also those that hold a picture which may be all that its cell says, or a figure's sign."""
        if not self._styled:
            return set()
        pictures = self._tree.select(_MAYBE_PICTURES)
        cells = {picture.closest("td, th, [role$=cell], [role$=header]") for picture in pictures}
        telling = [cell for cell in cells if cell is not None and _may_rest_on_a_picture(cell.text)]
        return self._intricate.union(telling, _holders(telling))

    @cached_property
    def _showing_through(self) -> dict[Node, list[Node]]:
        """For an invisible element, those inside it that are made visible again."""
        visible, invisible = self._styles.having(Effect.VISIBLE), self._styles.having(Effect.INVISIBLE)
        found: dict[Node, list[Node]] = {}
        for node in filter(visible.__contains__, self._tree.select("*")) if visible and invisible else ():
            for outer in node.ancestors:
                if outer in visible or outer in self.boxless or not isinstance(outer, Node):
                    break
                if outer in invisible:
                    found.setdefault(outer, []).append(node)
        return found

    def _text_of_any(self, node: Node) -> str:
        text = tidy(node.text)
        return self._read(node) if self._needs_a_walk(node, text) else text

    def _needs_a_walk(self, node: Node, text: str) -> bool:
        if not self._styled:
            return False
        if not text or text.isspace():
            return True
        if node in self._intricate or node.tag in _TABLE_PARTS:
            return True
        return node.select_one(_MAYBE_PICTURES) is not None and _may_rest_on_a_picture(text)

    def _read(self, node: Node) -> str:
        text = self._walk(node)
        return text if isinstance(text, Hinted) else tidy(text)

    def _children(self, node: Node) -> Sequence[turbohtml.Node]:
        shown = self._shadows.shown_in.get(node)
        return node.children if shown is None else shown

    def _walk(self, top: Node) -> str:
        passage = Passage()
        if top.tag not in ("td", "th", "tr"):
            if (value := control_value(top)) is not None:
                return value
            if top.tag == "input" and (top.attr("type") or "").lower() == "hidden":
                return top.attr("value") or ""
            if top.tag in PICTURE_TAGS or not top.children or _is_named_drawing(top):
                passage.pictures.append(top)
        pending: _Pending = [*reversed(self._children(top))]
        while pending:
            node = pending.pop()
            if isinstance(node, turbohtml.Text):
                passage.parts.append(node.text)
            elif isinstance(node, Node):
                self._enter(node, passage, pending)
            elif isinstance(node, str):
                passage.parts.append(node)
            elif isinstance(node, Span):
                node.end = len(passage.parts)
        return passage.text()

    def _enter(self, node: Node, passage: Passage, pending: _Pending) -> None:
        """Put down what an element begins with, and leave its content and its end pending."""
        tag = node.tag
        if tag in _PLAIN_TAGS and node not in self._special and node.select_one("*") is None:  # as most elements are
            if (text := node.text) and tag not in _BLOCKS:
                passage.parts.append(text)
                return
            if (text or tag == "br") and not node.attr("aria-label"):
                passage.parts += (BLOCK_EDGE, text, BLOCK_EDGE)
                return
        if tag in _NEVER_SHOWN or (tag == "sup" and _is_footnote(node)):
            return
        if node in self.hidden:
            pending += self._showing_through.get(node, ())[::-1]
            return
        if tag in _CONTROLS and (value := control_value(node)) is not None:
            passage.parts += (BLOCK_EDGE, value, BLOCK_EDGE)
            return
        children = self._children(node)
        is_icon = node in self._icons
        if is_icon or tag in PICTURE_TAGS or not (children or tag == "br") or _is_named_drawing(node):
            passage.pictures.append(node)
            if is_icon:
                return
        role = self._roles.get(node) or _TAG_ROLES.get(tag)
        if role:
            pending.append(passage.open(role, node))
        if role or tag in _BLOCKS:
            edge = BLOCK_EDGE if tag in _BLOCKS else INLINE_EDGE
            passage.parts.append(edge)
            pending.append(edge)
        pending += children[::-1]


def _holders(nodes: Iterable[Node]) -> set[turbohtml.Node]:
    holders: set[turbohtml.Node] = set()
    for node in nodes:
        parent = node.parent
        while parent is not None and parent not in holders:
            holders.add(parent)
            parent = parent.parent
    return holders


def _may_rest_on_a_picture(text: str) -> bool:
    return bool(_BLANK_OR_A_FIGURE.fullmatch(tidy(text)))


def _is_named_drawing(node: Node) -> bool:
    """Such as a rating, whose stars are elements of their own."""
    return bool(node.attr("aria-label")) and not node.text.strip()


def _is_footnote(sup: Node) -> bool:
    if _FOOTNOTE.fullmatch(text := sup.text):
        return True
    classes = sup.attr("class") or ""
    return ("reference" in classes or "footnote" in classes) and text.strip().isalnum()
