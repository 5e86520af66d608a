"""Selectors for given elements. They come best first: ids, `itemprop` and meaningful classes, then positions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from weakref import WeakKeyDictionary

from tinycss2 import serialize_identifier
from tinycss2.serializer import serialize_string_value

from scrapefit.page.describe.meaning import HEADINGS, is_meaningful, is_state
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_NAMING = ("itemprop", "data-testid", "data-test", "data-qa", "data-field", "data-stat", "data-label")
_DESCRIBING = ("itemtype", "rel", "name", "property", "role", "type", "summary", "aria-label", "width", "bgcolor")
_LABEL = re.compile(r"[^\W\d_][^\d]{0,39}")
_LINKED_FOLDER = re.compile(r"(?<![/:])/[a-z_-]{3,20}/(?=[^/])")  # such as /author/
_SAMPLE = 200
_LONGEST_VALUE = 60
_ANCESTORS = 6

_known_matches: WeakKeyDictionary[Page, dict[str, list[Node]]] = WeakKeyDictionary()


def unique_selector(element: Element) -> str:
    """A short selector that picks this element alone."""
    return exact_selector([element]) or element.path


def exact_selector(elements: Sequence[Element], others: Sequence[Page] = ()) -> str | None:
    """A short selector for just these elements, given in document order, that matches on the other pages too."""
    return next((css for css in exact_selectors(elements) if all(page.select(css) for page in others)), None)


def exact_selectors(elements: Sequence[Element]) -> Iterator[str]:
    nodes = [element.node for element in elements]
    yield from (css for css in group_selectors(elements) if _matches(elements[0].page, css) == nodes)
    if len(elements) == 1:
        yield from (css for css in lasting_selectors(elements[0]) if _matches(elements[0].page, css) == nodes)


def lasting_selectors(element: Element) -> Iterator[str]:
    """Selectors that match this element, and may match its like on the site's other pages. None has a page's own id."""
    tag, ancestors = tag_of(element), list(element.ancestors)[:-2]
    own = [name if "#" in name else name.removeprefix(tag) for name in names(element)]
    weak = [name for name in weak_names(element) if "#" not in name]
    yield from own[:4]
    if element.tag in (*HEADINGS, "title", "time", "address", "table"):
        yield tag
    yield from weak[:3]
    named = [(depth, name) for depth, outer in enumerate(ancestors) for name in names(outer)[:2]]
    for _, outer in named[:4]:
        yield from (f"{outer} {inner}" for inner in [*own[:1], tag])
    if ancestors and ancestors[0].tag in HEADINGS:
        yield f"{ancestors[0].tag} > {tag}"
    for depth, outer in named[:3]:
        steps = [*ancestors[:depth][::-1], element]
        yield " > ".join([outer, *map(tag_of, steps)])
        yield " > ".join([outer, *map(_placed, steps)])
    yield tag
    yield " > ".join(["body", *map(_placed, [*ancestors[::-1], element])])


def group_selectors(elements: Sequence[Element]) -> Iterator[str]:
    """Selectors that pick all of these elements, and perhaps more."""
    sample = [*elements[:_SAMPLE], elements[-1]]
    first, tag = sample[0], tag_of(sample[0])
    lines = [list(element.ancestors) for element in sample]
    above = [shared_names(level) for level in islice(zip(*lines, strict=False), _ANCESTORS)]
    own = shared_names(sample)
    plain = [*own[:2], tag]
    placed = [f"{outer} {inner}" for names in above for outer in names[:2] for inner in plain]
    children = [f"{outer} > {inner}" for names in above[:1] for outer in names[:2] for inner in plain]
    weak = shared_names(sample, weak=True)
    # A bare tag that happens to fit today is the first thing that a change to the page breaks.
    for tier in (own, [*placed, *children, tag] if len(elements) > 1 else [tag, *placed, *children], weak):
        yield from tier
        yield from (narrow for css in tier[:3] for narrow in _narrowed(css, sample))
    if len(elements) == 1:
        yield from (f"{outer} > {_placed(first)}" for names in above[:1] for outer in names[:2])
        return
    if len(weak) > 1:
        yield tag + "".join(name.removeprefix(tag) for name in weak)
    yield from (f"{css}:not(:first-of-type)" for css in [*own[:1], *placed[:1], *weak[:2]])  # less a header
    for depth, level in enumerate(zip(*lines, strict=False)):
        if len(set(level)) == 1:
            route = " > ".join([unique_selector(level[0]), *map(tag_of, lines[0][:depth][::-1])])
            for css in (f"{route} > {inner}" for inner in [*own[:1], *weak[:1], tag]):
                yield from (css, *_narrowed(css, sample), f"{css}:not(:first-of-type)")
            break


def field_selectors(element: Element, row: Element | None) -> Iterator[str]:
    """Selectors that may pick this element within its row, or in the page if there are no rows."""
    if element == row:
        yield ""
        return
    between = list(takewhile(lambda ancestor: ancestor != row, element.ancestors))
    named = [name.removeprefix(tag_of(element)) for name in names(element) if row is None or "#" not in name]
    outer = [name for ancestor in between[:_ANCESTORS] for name in names(ancestor)[:2] if not (row and "#" in name)]
    yield from named
    if label := label_of(element):
        yield f"{tag_of(label)}{saying(label)} + {tag_of(element)}"
    for label in filter(is_label, element.children[:1]):
        yield f"{tag_of(element)}:has(> {tag_of(label)}{saying(label)})"
    yield from (narrow for css in named[:2] for narrow in _narrowed(css, [element]))
    parent = between[0] if between else None
    if parent and parent.tag in HEADINGS:
        yield f"{parent.tag} > {tag_of(element)}"
    if element.tag in HEADINGS:
        yield element.tag
    yield from (f"{name} {inner}" for name in outer for inner in [*named[:1], tag_of(element)])
    yield tag_of(element)
    if parent:
        yield f"{tag_of(parent)} > {tag_of(element)}"
        yield from (f"{name} > {_placed(element)}" for name in names(parent)[:2] if name in outer)
    yield from (name for name in weak_names(element) if row is None or "#" not in name)
    yield "> " + " > ".join(map(_placed, [*between[::-1], element])) if row else element.path


def names(element: Element) -> list[str]:
    """The selectors of one step that say what the element is."""
    tag, attrs = tag_of(element), element.attrs
    ids = [f"{tag}#{serialize_identifier(attrs['id'])}"] if is_meaningful(attrs.get("id", "")) else []
    marked = [_having(tag, name, attrs[name]) for name in _NAMING if 0 < len(attrs.get(name, "")) < _LONGEST_VALUE]
    if tag == "script" and "json" in attrs.get("type", ""):
        marked.append(_having(tag, "type", attrs["type"]))
    return [*ids, *marked, *(tag + class_selector(name) for name in element.classes if is_meaningful(name))]


def weak_names(element: Element) -> list[str]:
    tag, attrs = tag_of(element), element.attrs
    described = [_having(tag, key, attrs[key]) for key in _DESCRIBING if 0 < len(attrs.get(key, "")) < _LONGEST_VALUE]
    if folder := _LINKED_FOLDER.search(attrs.get("href", "")):
        described.append(f"{tag}[href*={quoted(folder[0])}]")
    classes = [name for name in element.classes if not is_meaningful(name) and not is_state(name)][:6]
    ids = [attrs["id"]] if attrs.get("id") and not is_meaningful(attrs["id"]) else []
    return [
        *described,
        *(tag + class_selector(name) for name in classes),
        *(f"{tag}#{serialize_identifier(name)}" for name in ids),
    ]


def is_label(element: Element) -> bool:
    """It names the value beside it."""
    text = element.text
    is_classed = any(name.lower().endswith(("label", "key")) for name in element.classes)
    is_marked = element.tag in ("dt", "th", "label") or is_classed or text.endswith((":", "："))
    return is_marked and bool(_LABEL.fullmatch(text))


def label_of(element: Element) -> Element | None:
    return next(filter(is_label, islice(element.earlier_siblings, 1)), None)


def saying(label: Element) -> str:
    """The condition that an element has this label's words."""
    return f":contains({quoted(label.text.rstrip(' :：'))})"


def class_selector(name: str) -> str:
    return f".{serialize_identifier(name)}"


def quoted(text: str) -> str:
    return f'"{serialize_string_value(text)}"'


def tag_of(element: Element) -> str:
    return serialize_identifier(element.tag.rpartition(":")[2] if element.page.is_xml else element.tag)


def _having(tag: str, attribute: str, value: str) -> str:
    return f"{tag}[{attribute}={value if value.isascii() and value.isidentifier() else quoted(value)}]"


def _placed(element: Element) -> str:
    """With its position, if it has siblings of its tag."""
    position = len([sibling for sibling in element.earlier_siblings if sibling.tag == element.tag]) + 1
    is_alone = position == 1 and not any(sibling.tag == element.tag for sibling in element.later_siblings)
    return tag_of(element) if is_alone else f"{tag_of(element)}:nth-of-type({position})"


def shared_names(elements: Sequence[Element], *, weak: bool = False) -> list[str]:
    first, *others = map(weak_names if weak else names, dict.fromkeys(elements))
    return [name for name in first if all(name in other for other in others)]


def _narrowed(css: str, wanted: Sequence[Element]) -> Iterator[str]:
    """The selector, less a class that only its other matches have: `.card:not(.ad)`."""
    page, own = wanted[0].page, {name for element in wanted for name in element.classes}
    matches = _matches(page, css)[:_SAMPLE]
    others = Counter(name for node in matches for name in Element(page, node).classes if name not in own)
    foreign = [class_selector(name) for name, _ in others.most_common() if not is_state(name)]
    yield from (f"{css}:not({name})" for name in foreign[:3])
    if 1 < len(foreign) <= 3:
        yield f"{css}:not({', '.join(foreign)})"


def _matches(page: Page, css: str) -> list[Node]:
    """Naming each of a page's many tables tries the same selectors again and again."""
    known = _known_matches.setdefault(page, {})
    if css not in known:
        known[css] = page.select(css)
    return known[css]
