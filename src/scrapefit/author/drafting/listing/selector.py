"""The selector for a listing's records, which leaves out the look-alikes among them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from scrapefit.author.drafting.listing.records import spread
from scrapefit.page.describe.naming import group_selectors, names, quoted, tag_of, weak_names
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_BASES = 3  # selectors that are tried with a condition added
_WORD = re.compile(r"[^\W\d_]{2,}[.:]?|[/$€£%#:,-]")


def rows_selector(wanted: Sequence[Element], others: Sequence[Page] = ()) -> str:
    """The best that picks just these, and finds rows on the other pages too; failing that, with the fewest more."""
    page, nodes = wanted[0].page, {element.node for element in wanted}
    best, fewest = None, None
    for css in row_selectors(wanted):
        matches = page.select(css)
        if not nodes.issubset(matches):
            continue
        faults = (len([other for other in others if not other.select(css)]), len(matches) - len(nodes))
        if fewest is None or faults < fewest:
            best, fewest = css, faults
        if not any(faults):
            break
    return best or ", ".join(sorted({tag_of(element) for element in wanted}))


def row_selectors(wanted: Sequence[Element]) -> Iterator[str]:
    """Names first, then names with a condition, and positions last."""
    plain = list(dict.fromkeys(group_selectors(wanted)))
    named = [css for css in plain if "-of-type" not in css]
    yield from named
    yield from _by_turns(wanted)
    yield from _with_conditions(named, wanted)
    placed = [css for css in plain if css not in named]
    yield from placed
    yield from _with_conditions(placed, wanted)


def _with_conditions(selectors: Sequence[str], wanted: Sequence[Element]) -> Iterator[str]:
    page, nodes = wanted[0].page, {element.node for element in wanted}
    matches = {css: page.select(css) for css in selectors}
    wide_enough = [css for css in selectors if nodes.issubset(matches[css])]
    fewest = min((len(matches[css]) for css in wide_enough), default=0)
    for css in [css for css in wide_enough if len(matches[css]) <= 1.1 * fewest + 1][:_BASES]:
        extras = [Element(page, node) for node in matches[css] if node not in nodes]
        yield from (css + condition for condition in _conditions(wanted, extras))


def _by_turns(wanted: Sequence[Element]) -> Iterator[str]:
    """`li.light, li.dark`, where two or three classes take turns."""
    firsts = [next(iter([*names(element), *weak_names(element)]), "") for element in wanted]
    if all(firsts) and 1 < len(set(firsts)) <= min(3, len(wanted) / 2):
        yield ", ".join(dict.fromkeys(firsts))


def _conditions(wanted: Sequence[Element], extras: Sequence[Element]) -> Iterator[str]:
    """What all the wanted elements have and the extras lack, or the other way round. The most telling come first."""
    own = [_features(element) for element in (*spread(wanted), wanted[-1])]
    foreign = [_features(element) for element in spread(extras)]
    anywhere = {feature for features in own for feature in features}
    shut_out: dict[str, set[int]] = {}
    for feature in own[0]:
        if all(feature in features for features in own):
            shut_out[feature] = {at for at, features in enumerate(foreign) if feature not in features}
    for at, features in enumerate(foreign):
        for feature in (feature for feature in features if feature not in anywhere):
            shut_out.setdefault(f":not({feature})", set()).add(at)

    def rank(condition: str) -> tuple[bool, int]:
        # A header's own words shut out nothing else, and a record's own words may be chance.
        return "contains" in condition or "-child" in condition, -len(shut_out[condition])

    useful = sorted((condition for condition in shut_out if shut_out[condition]), key=rank)
    complete = [condition for condition in useful if len(shut_out[condition]) == len(foreign)]
    yield from complete[:8]
    if not complete:
        yield from _combined(useful, shut_out)


def _combined(conditions: list[str], shut_out: dict[str, set[int]]) -> Iterator[str]:
    """One condition after another, each the one that shuts out most of what is left."""
    joined, gone = "", set[int]()
    for _ in range(4):
        best = max(conditions, key=lambda condition: len(shut_out[condition] - gone), default=None)
        if best is None or shut_out[best] <= gone:
            return
        joined, gone = joined + best, gone | shut_out[best]
        yield joined


def _features(element: Element) -> dict[str, None]:
    """Conditions that the element meets, best first."""
    tag, children = tag_of(element), element.children
    inside = element.subtree[1:40]
    features = [name.removeprefix(tag) for name in (*names(element), *weak_names(element)) if "#" not in name]
    features += [f"[{name}]" for name in element.attrs if re.fullmatch(r"data-[a-z-]+|id|class|onclick", name)]
    features += [f":has({name})" for inner in inside for name in names(inner)[:2] if "#" not in name]
    if tag == "tr":
        features += [f":has(> td:nth-child({count}))" for count in range(2, min(len(children), 8) + 1)]
        features += [":has(> [colspan])" for cell in children if cell.attrs.get("colspan", "1") != "1"]
    features += [":has(a[href])" for inner in inside if inner.tag == "a" and "href" in inner.attrs]
    features += [f":has({tag_of(inner)})" for inner in inside]
    features += [
        f":has(> {tag_of(child)}:nth-child({at}) a)" for at, child in enumerate(children[:8], 1) if _links(child)
    ]
    if next(element.earlier_siblings, None) is None:
        features.append(":first-child")
    if next(element.later_siblings, None) is None:
        features.append(":last-child")
    words = Counter(_WORD.findall(element.text[:300]))
    features += [f":contains({quoted(word)})" for word in islice(words, 25)]
    return dict.fromkeys(features)


def _links(element: Element) -> bool:
    return element.node.select_one("a") is not None
