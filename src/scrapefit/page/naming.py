"""A short selector for one element."""

from collections.abc import Iterator

from tinycss2 import serialize_identifier

from scrapefit.page.element import Element


def unique_selector(element: Element) -> str:
    """The first of an id, a class, or either on an ancestor that picks this element alone; else its path."""
    own = list(_names(element))
    candidates = [*own]
    ancestor = element.parent
    while ancestor is not None and len(candidates) < 40:
        candidates += [f"{outer} {inner}" for outer in _names(ancestor) if outer != ancestor.tag for inner in own]
        ancestor = ancestor.parent
    return next((css for css in candidates if element.page.select(css) == [element.node]), element.path)


def _names(element: Element) -> Iterator[str]:
    tag, attrs = serialize_identifier(element.tag), element.attrs
    if attrs.get("id"):
        yield f"{tag}#{serialize_identifier(attrs['id'])}"
    yield from (f"{tag}.{serialize_identifier(name)}" for name in attrs.get("class", "").split()[:3])
    yield tag
