"""Why a selector matches nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from tinycss2 import serialize_identifier

from scrapefit.errors import SelectorError
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.describe.no_xpath_match import where_xpath_stops
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.query.css import CssSelector, parse_css
from scrapefit.page.query.css_syntax import Step, joined
from scrapefit.page.query.interface import RowNodes, Selector
from scrapefit.page.query.xpath import XPath
from scrapefit.phrases import counted

_CLASS_OR_ID = re.compile(r"([.#])((?:[\w-]|\\.)+)")
_CONDITION = re.compile(r"(?<![\\:])[.#\[:]")
_EMBEDDED_JSON = 'script[type*="json"]'
_ASSIGNS_JSON = re.compile(r'\s*[\w$. \[\]"]{1,80}=\s*(\[\s*)?\{\s*"')
_SHELL_CHARACTERS = 200


def why_no_match(page: Page, selector: Selector, rows: RowNodes = None) -> list[str]:
    """Sentences that say where the selector stops matching and what might work. `rows` makes it a field."""
    reasons: list[str] = []
    if count := _count(page, selector, rows):
        wanted = f"the attribute {selector.attribute!r}" if selector.attribute else "any text"
        reasons.append(f"It matches {counted(count, 'element')}, but none has {wanted}.")
    elif isinstance(selector, CssSelector):
        reasons += _where_css_stops(page, selector, rows)
    elif isinstance(selector, XPath):
        reasons += where_xpath_stops(page, selector, rows)
    return list(dict.fromkeys([*reasons, *_elsewhere(page, selector)])) or ["Nothing on the page is like it."]


def _where_css_stops(page: Page, selector: CssSelector, rows: RowNodes) -> Iterator[str]:
    if rows is not None and not selector.is_relative and (matches := page.select(selector)):
        if set(matches) & set(rows):
            yield "It matches the row itself; fields look inside it. Write `::text` or `::attr(name)` alone."
            return
        yield f"It matches {counted(len(matches), 'element')} on the page, but none inside a row."
    for steps in selector.arms:
        yield from _where_steps_stop(page, selector, steps, rows)


def _count(page: Page, selector: Selector, rows: RowNodes) -> int:
    return sum(map(len, page.select_each(rows, selector)))


def _where_steps_stop(page: Page, selector: CssSelector, steps: Sequence[Step], rows: RowNodes) -> Iterator[str]:
    def count(part: Sequence[Step]) -> int:
        return _count(page, replace(selector, arms=(tuple(part),)), rows)

    def shown(part: Sequence[Step]) -> str:
        css = " ".join(joined(part).removeprefix(":scope ").split())
        for mark in selector.marks:
            if mark.test == "copy":
                css = css.replace(mark.attribute, mark.needles[0])
            needles = ", ".join(f'"{needle}"' for needle in mark.needles)
            css = css.replace(f"[{mark.attribute}]", f":contains({needles})" if needles else ":empty")
        return css

    good = next(length for length in range(len(steps)) if not count(steps[: length + 1]))
    failing = steps[good]
    parts = ([*steps[:good], Step(failing.combinator, start)] for start in _beginnings(failing.compound))
    if part := next(filter(count, parts), None):
        rest = shown([Step("", failing.compound.removeprefix(part[-1].compound))])
        yield f"`{shown(part)}` matches {counted(count(part), 'element')}, but none with `{rest}`."
    elif good and joined(steps[:good]) != ":scope":
        found = counted(count(steps[:good]), "element")
        yield f"`{shown(steps[:good])}` matches {found}; `{shown([failing])}` then finds none."
    if failing.combinator == ">" and count(mended := [*steps[:good], Step(">", "tbody"), *steps[good:]]):
        yield f"Browsers put a tbody between a table and its rows: write `{shown(mended)}`."
    elif failing.combinator == ">" and count(
        mended := [*steps[:good], Step(" ", failing.compound), *steps[good + 1 :]]
    ):
        yield f"It lies deeper than a child: write `{shown(mended)}`."
    elif failing.compound.startswith("thead") and count([*steps[:good], Step(failing.combinator, "tbody")]):
        yield "The table has no thead: its header is the first row of its tbody."
    if failing.compound.isidentifier() and not page.select(failing.compound):
        for meant in filter(page.select, (f".{failing.compound}", f"#{failing.compound}")):
            yield f"`{failing.compound}` asks for a tag; did you mean `{meant}`?"
    for sign, name in _CLASS_OR_ID.findall(re.sub(r"\[.*?\]", "", failing.compound)):
        yield from _nearest_name(page, sign, name.replace("\\", ""))


def _beginnings(compound: str) -> Iterator[str]:
    """`li.card` and then `li`, for `li.card[data-id]`."""
    for cut in reversed([found.start() for found in _CONDITION.finditer(compound)]):
        start = compound[:cut]
        if start not in ("", ":scope") and sum(map(start.count, "([")) == sum(map(start.count, ")]")):
            with suppress(SelectorError):
                parse_css(start)
                yield start


def _nearest_name(page: Page, sign: str, name: str) -> Iterator[str]:
    kind = "class" if sign == "." else "id"
    known = {word for node in page.select(f"[{kind}]") for word in (page.attribute(node, kind) or "").split()}
    swapped = f"{'#' if sign == '.' else '.'}{serialize_identifier(name)}"
    if name not in known and page.select(swapped):
        yield f"No element has the {kind} {name!r}; did you mean `{swapped}`?"
    elif name not in known:
        containing = sorted(
            (word for word in known if name.lower() in word.lower()), key=lambda word: (len(word), word)
        )
        nearest = get_close_matches(name, known, n=1, cutoff=0.8) or containing or get_close_matches(name, known, n=1)
        offer = f"; the nearest is `{sign}{serialize_identifier(nearest[0])}`." if nearest else "."
        yield f"No element has the {kind} {name!r}{offer}"


def _elsewhere(page: Page, selector: Selector) -> Iterator[str]:
    if page.is_xml:
        return
    opened = page.uncommented()
    if opened and len(opened.select(selector)) > len(page.select(selector)):
        yield "It matches markup inside an HTML comment. A `table` rule reads tables there; other rules do not."
    words = {word.lower() for word in re.findall(r"[^\W\d_]{4,}", selector.source)}
    is_shell = is_empty_shell(page)
    for script in json_holders(page):
        if is_shell or any(f'"{word}' in page.raw_text(script.node).lower() for word in words):
            holder = unique_selector(script).replace("'", "''")
            yield f"The page has embedded JSON that may hold it: try `json_in: '{holder}'`."
            break
    if is_shell:
        yield "The page is an empty shell that scripts fill in: try `render: true`, or --render."


def is_empty_shell(page: Page) -> bool:
    return len(page.text(page.root)) < _SHELL_CHARACTERS and bool(page.select(f"script:not({_EMBEDDED_JSON})"))


def json_holders(page: Page) -> list[Element]:
    """The scripts that are JSON, or that begin by giving JSON to a variable."""
    declared = page.select(_EMBEDDED_JSON)
    assigning = [node for node in page.select(f"script:not({_EMBEDDED_JSON})") if _ASSIGNS_JSON.match(node.text)]
    return [Element(page, node) for node in declared + assigning]
