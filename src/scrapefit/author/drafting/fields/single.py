"""The field for an example on a page about one thing. Of all that read it here, which will on the site's next page?"""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from scrapefit.author.drafting.examples import Example, Fit
from scrapefit.author.drafting.fields.anchors import anchored_selectors, patterns_for
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.structured import entities
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.extract.reading import Reading
from scrapefit.page.describe.furniture import furniture_around, words_for
from scrapefit.page.describe.naming import is_label, lasting_selectors, names, tag_of
from scrapefit.page.element import Element

logger = logging.getLogger(__name__)

# The evidence, in points. Only their differences matter.
_FIT = {Fit.EXACT: 0.0, Fit.ALIKE: -1.0, Fit.WITHIN: -12.0}
_CUT_BY_A_REGEX = -1.5
_CALLED_SO = 4  # the page's word for it is the user's
_IN_JSON_LD = 2.5
_PROSE_IN_JSON_LD = -2  # it often comes with entities and tags left in
_BY_ITEMPROP = 3
_BY_A_LABEL = 3
_BY_WORDS_BESIDE_IT = -1  # they may be a label, or another value
_BY_WORDS_BESIDE_A_FIGURE = 1.5
_BY_A_NAME = 2
_BY_THE_HEADING_TAG = 5
_IS_THE_HEADING = 5
_NEAR_THE_HEADING = 1
_AROUND_THE_VALUE = -1  # on another page, a wrapper may hold more
_IN_THE_HEAD = -3
_IN_AN_ATTRIBUTE = -5
_IN_BREADCRUMBS = -2
_IN_FURNITURE = -7
_EACH_POSITION = -1.5
_EACH_FURTHER_STEP = -0.3
_ONE_OF_SEVERAL = -2
_WITHOUT_ITS_UNIT = -3  # on another page, there may be hours beside the minutes
_NAMED_FOR_ITS_VALUE = -8  # as `.category-dessert` is
_DIFFERS_BY_PAGE = 6

_SHORTEST_PROSE = 60
_MOST_SPOTS = 25
_MOST_SELECTORS = 30


class Candidate(NamedTuple):
    field: Field
    points: float


def best_field(example: Example, spots: Sequence[PageSpot], readings: Sequence[Reading], *, json: bool) -> Field | None:
    """The first reading is of the example's page; the field must find a value on the others too."""
    ranked = sorted(spots, key=lambda spot: -_place_points(spot) - example.fit(spot.value))[:_MOST_SPOTS]
    candidates = [candidate for spot in ranked for candidate in _on_the_page(example, spot)]
    if json:
        candidates += _in_json_ld(example, readings[0])
    best, most = None, -float("inf")
    for field, points in sorted(candidates, key=lambda candidate: -candidate.points):
        if points + (_DIFFERS_BY_PAGE if len(readings) > 1 else 0) <= most:
            break
        if (earned := _trial_points(example, field, readings)) is not None and points + earned > most:
            best, most = field, points + earned
    logger.info("example %s: %s, with %.1f points", example.name, best, most)
    return best


def _trial_points(example: Example, field: Field, readings: Sequence[Reading]) -> float | None:
    """None if it does not give the example here, or gives nothing on another page."""
    own, *others = (field.values(reading)[0] for reading in readings)
    text = ", ".join(map(str, own)) if isinstance(own, list) else str(own or "")
    fit = example.fit(text)
    if not fit or not all(others):
        return None
    if fit == Fit.WITHIN and len(example.value) > 0.7 * len(text) > 10:
        fit = Fit.ALIKE  # a heading, less a word
    points = _FIT[fit] + (_DIFFERS_BY_PAGE if any(other != own for other in others) else 0)
    if any(map(str.isalpha, example.value)) and not any(map(str.isalpha, text)):
        points += _WITHOUT_ITS_UNIT
    every = Field(field.css, field.regex, is_list=True).values(readings[0])[0] or ()
    if not field.is_list and len(set(map(str, every))) > 1:
        points += _ONE_OF_SEVERAL
    return points


def _in_json_ld(example: Example, reading: Reading) -> Iterator[Candidate]:
    for entity in entities(reading.page):
        for field, value in entity.fields():
            if example.fit(value) < Fit.ALIKE:
                continue
            key = field.css.removeprefix(entity.path)
            points = (
                _IN_JSON_LD + _EACH_FURTHER_STEP * key.count(".") + _EACH_POSITION * len(re.findall(r"\[[1-9]", key))
            )
            if example.is_called(key.split(".")[1] if "." in key else key) or example.is_called(key, wholly=True):
                points += _CALLED_SO
            elif example.is_figure:  # the page shows no such thing, so an equal figure is likely to be chance
                points -= _CALLED_SO
            if len(value) > _SHORTEST_PROSE:
                points += _PROSE_IN_JSON_LD
            if not entity.is_a_subject:
                points += _IN_THE_HEAD
            yield Candidate(field, points)


def _on_the_page(example: Example, spot: PageSpot) -> Iterator[Candidate]:
    element, place = spot.element, _place_points(spot)
    close = [outer for outer in (element, *islice(element.ancestors, 3)) if len(outer.text) < len(element.text) + 30]
    marks = " ".join(f"{words_for(outer)} {outer.attrs.get('itemprop', '')}" for outer in close)
    if example.is_called(marks):
        place += _CALLED_SO / 2
    if any(child.text == spot.value for child in element.children) and element.tag != "h1":
        place += _AROUND_THE_VALUE
    selectors = {css: _selector_points(css) for css in islice(lasting_selectors(element), _MOST_SELECTORS)}
    for css, label in anchored_selectors(element) if not spot.take else ():
        if is_label(label) or example.is_called(label.text):
            selectors[css] = _BY_A_LABEL
        else:
            selectors[css] = _BY_WORDS_BESIDE_A_FIGURE if example.is_figure else _BY_WORDS_BESIDE_IT
    for css, points in selectors.items():
        yield Candidate(Field(css + spot.take), place + points + _word_points(example, css))
    if not spot.attribute:
        yield from _cut_out(example, spot, place)


def _cut_out(example: Example, spot: PageSpot, place: float) -> Iterator[Candidate]:
    """By a regex, where the value has no element of its own, or shares its parent with a label in bare text."""
    for holder in (spot.element, *islice(spot.element.ancestors, 1)):
        for pattern in patterns_for(example, holder.text) if holder.text != example.value else ():
            if holder != spot.element and pattern.startswith("^"):
                continue
            words = re.sub(r"\\.|\[.*?\]|\(\?:.*\$\)", " ", pattern)  # those that it is anchored by
            is_labelled = ":" in pattern.partition("(")[0] or example.is_called(words)
            points = place + _CUT_BY_A_REGEX + (_BY_A_LABEL if is_labelled else 0)
            for css in islice(lasting_selectors(holder), _MOST_SELECTORS):
                if any(map(str.isalpha, words)) or css != tag_of(holder):
                    total = points + _selector_points(css) / 2 + _word_points(example, f"{css} {words}")
                    yield Candidate(Field(css, regex=pattern), total)


def _word_points(example: Example, css: str) -> float:
    if example.is_spelt_in(css):
        return _NAMED_FOR_ITS_VALUE
    return _CALLED_SO / 2 if example.is_called(css) else 0


def _selector_points(css: str) -> float:
    steps = re.sub(r'"[^"]*"|[>+~]', "", css).split()
    points = _EACH_POSITION * len(re.findall(":nth-|:last-|:first-", css)) + _EACH_FURTHER_STEP * (len(steps) - 1)
    if "itemprop" in css:
        return points + _BY_ITEMPROP
    if css == "h1":
        return _BY_THE_HEADING_TAG  # a page has one, whatever its classes come to be
    if re.search(r"[.#\[]", steps[-1]):
        return points + _BY_A_NAME
    return points + (_BY_A_NAME / 2 if re.search(r"[.#\[]", css) else 0)


def _place_points(spot: PageSpot) -> float:
    element = spot.element
    line = element.lineage
    if any(outer.tag == "head" for outer in line):
        return _IN_THE_HEAD
    points: float = _IN_AN_ATTRIBUTE if spot.attribute and "itemprop" not in element.attrs else 0
    if any(outer.tag == "h1" and outer.text == spot.value for outer in line[:3]):
        return points + _IS_THE_HEADING
    if any("breadcrumb" in f"{words_for(outer)} {names(outer)}".lower() for outer in line[:-2][:6]):
        return points + _IN_BREADCRUMBS
    if furniture_around(element):
        return points + _IN_FURNITURE
    return points + (_NEAR_THE_HEADING if any(map(_holds_the_heading, line[:-2][:4])) else 0)


def _holds_the_heading(element: Element) -> bool:
    return element.node.select_one("h1") is not None
