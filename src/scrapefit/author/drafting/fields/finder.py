"""The fields of repeated records: where each value is, and a selector that finds it in every record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any

from scrapefit.author.drafting.draft import Draft
from scrapefit.author.drafting.examples import Example, Fit, best_spots
from scrapefit.author.drafting.fields.anchors import patterns_for
from scrapefit.author.drafting.fields.content import ADDRESS_IN_A_SCRIPT, content_of, scripted_link
from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.fields.names import field_name
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.records import boilerplate
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.naming import field_selectors, is_label, names, tag_of
from scrapefit.page.describe.pieces import text_after, text_before
from scrapefit.page.element import Element
from scrapefit.page.query.engine import Node
from scrapefit.page.query.interface import Match
from scrapefit.page.query.languages import parse_selector
from scrapefit.page.text import tidy

_MOST_FIELDS = 24
_MOST_TRIES = 120
_LEAST_SHARE = 0.2  # of the records that a field is found in


@dataclass(frozen=True)
class Found:
    field: Field
    spot: PageSpot
    nodes: set[Node]
    values: list[Any]  # one for each sampled record

    @property
    def filled(self) -> int:
        return len([value for value in self.values if value])

    def adds_nothing_to(self, other: "Found") -> bool:
        return all(not mine or mine == theirs for mine, theirs in zip(self.values, other.values, strict=True))


class FieldFinder:
    """`readings` are of the records' page and then of the other pages, each under the rule for the rows."""

    def __init__(self, listing: Listing, readings: Sequence[Reading]) -> None:
        self._page, self._readings = listing.records[0].element.page, readings
        self._listing, self._sample = listing, list(listing.sample)
        self._boilerplate = boilerplate(self._sample)
        self._matches = cache(self._select)
        self._named: dict[str, Found] = {}
        self._found: list[Found] = []

    @property
    def fields(self) -> Draft:
        found = dict(self._named)
        for each in self._found:
            found[free_name(field_name(each.spot, self._boilerplate), found)] = each
        return Draft({name: each.field.entry(each.spot.value) for name, each in found.items()})

    def add_examples(self, examples: Sequence[Example]) -> bool:
        """False if they are no columns: one is in no record, two are values of one field, or few records have any."""
        for example in examples:
            found = next(self._example_fields(example), None)
            if found is None or any(found.field == other.field for other in self._named.values()):
                return False
            self._named[example.name] = found
        fills = [found.filled for found in self._named.values()]
        return not fills or max(fills) > max(1, len(self._sample) / 2)

    def add_all(self) -> None:
        """Every piece of content in the records. The fullest go first, as they set the order."""
        by_record = [[spot for part in r.elements for spot in content_of(part, r.element)] for r in self._sample]
        for spots in sorted(by_record, key=len, reverse=True):
            for spot in spots[:_MOST_TRIES]:
                if len(self._found) < _MOST_FIELDS and not self._is_taken(spot) and not self._is_decoration(spot):
                    self._keep(self.locate(spot))
        for found in self._leftovers():
            self._keep(found)

    def locate(self, spot: PageSpot) -> Found | None:
        """The best rule that reads this spot: one value in each record, or a list; else the first of several."""
        at = self._position(spot.element)
        fallback = None
        for css in self.selectors(spot):
            by_row = self._matches(css)
            if spot.element.node not in (match.node for match in by_row[at]):
                continue
            is_single = all(len({match.value for match in matches}) <= 1 for matches in by_row)
            is_list = not is_single and self._is_list(by_row)
            field = Field(css, is_list=is_list)
            if not field.holds_on(self._readings[1:]):
                continue
            if is_single or is_list:
                return self._reading(field, spot)
            if fallback is None and by_row[at][0].node == spot.element.node:
                fallback = self._reading(field, spot)
        return fallback

    def selectors(self, spot: PageSpot) -> Iterator[str]:
        """From the record's first element, through its siblings if need be."""
        record = self._sample[self._position(spot.element)]
        part = next(outer for outer in spot.element.lineage if outer in record.elements)
        if part == record.element:
            yield from PageSpot(spot.value, spot.element, part, spot.take).selectors()
            return
        steps = [*takewhile(lambda sibling: sibling != part, record.element.later_siblings), part]
        # A record that lacks its rest must not read the next record in its place.
        guard = f":not({self._readings[0].rules.rows})"
        is_guarded = any(len(other.rest) < len(record.rest) for other in self._sample)
        route = " ".join(f"+ {tag_of(s)}{guard if is_guarded and s.tag == record.element.tag else ''}" for s in steps)
        yield from (f"{route} {css}".rstrip() + spot.take for css in field_selectors(spot.element, part))

    def _position(self, element: Element) -> int:
        """Of the element's record in the sample, which it joins if need be."""
        record = self._listing.record_of(element)
        assert record is not None
        if record not in self._sample:
            self._sample.append(record)
            self._matches.cache_clear()
            self._named = {name: self._reading(each.field, each.spot) for name, each in self._named.items()}
        return self._sample.index(record)

    def _example_fields(self, example: Example) -> Iterator[Found]:
        for spot in best_spots(example, self._page, within=self._listing.record_of):
            if found := self.locate(spot):
                if example.fit(spot.value) == Fit.WITHIN:
                    yield from self._cut_down(found, example)
                yield found

    def _cut_down(self, found: Found, example: Example) -> Iterator[Found]:
        """With a regex that takes the example out of the text around it, and does as much in most records."""
        whole = [value for value in found.field.values(self._readings[0]) if value]
        for pattern in patterns_for(example, found.spot.value):
            field = Field(found.field.css, regex=pattern)
            parts = [value for value in field.values(self._readings[0]) if value]
            if len(parts) >= 0.8 * len(whole) and field.holds_on(self._readings[1:]):
                yield self._reading(field, found.spot)

    def _leftovers(self) -> Iterator[Found]:
        """What no element of its own holds, and the whole text where the records' markup is too uneven to divide."""
        for record in self._sample[:3]:
            for inner in record.element.subtree:
                if name := scripted_link(inner):
                    spot = PageSpot(inner.attrs[name], inner, record.element, f"::attr({name})")
                    if found := self.locate(spot):
                        yield self._reading(Field(found.field.css, regex=ADDRESS_IN_A_SCRIPT), spot)
        first = self._sample[0].element
        if any(piece.place == "beside" for piece in self._sample[0].texts):
            yield from self._beside_a_link(first)
        linked = [at for at, record in enumerate(self._sample) if "link" in record.traits]
        links = [found for found in self._all if found.spot.take == "::attr(href)"]
        if links and not any(all(found.values[at] for at in linked) for found in links):
            yield self._reading(Field("a[href]::attr(href)"), links[0].spot)
        if len([at for at in range(len(self._sample)) if self._has_unread_text(at)]) > len(self._sample) / 10:
            yield self._reading(Field("::text"), PageSpot(first.text, first, first))

    def _beside_a_link(self, link: Element) -> list[Found]:
        """The bare text before and after. Where only one text parts two links, it is that of the link on its line."""
        before, after = (
            self._reading(Field(f"./{side}-sibling::text()[normalize-space()][1]"), PageSpot(text, link, link))
            for side, text in (("preceding", text_before(link)), ("following", text_after(link)))
        )
        rows = self._readings[0]
        if before.field.values(rows)[1:] != after.field.values(rows)[:-1]:
            return [before, after]
        return [before if before.spot.value and not after.spot.value else after]

    def _has_unread_text(self, at: int) -> bool:
        texts_read = [found for found in self._all if found.spot.take in ("", "::own-text", "::attr(title)")]
        read = " ".join(self._page.raw_text(m.node) for found in texts_read for m in self._matches(found.field.css)[at])
        read = tidy(read + " ".join(str(found.values[at]) for found in self._all))
        texts = [piece.value for piece in self._sample[at].texts if piece.value not in self._boilerplate]
        return sum(len(text) for text in texts if text not in read) > 0.3 * sum(map(len, texts))

    @property
    def _all(self) -> list[Found]:
        return [*self._named.values(), *self._found]

    def _is_taken(self, spot: PageSpot) -> bool:
        return any(spot.element.node in found.nodes and spot.take == found.spot.take for found in self._all)

    def _is_decoration(self, spot: PageSpot) -> bool:
        """An icon, a button or a label, the same in most records. A date or a status may be so too, and is a value."""
        written = spot.element.attrs.get(spot.attribute, spot.value)
        if written not in self._boilerplate or len(self._sample) < 3:
            return False
        if spot.attribute or spot.element.tag == "a":
            return True
        is_in_all = all(any(piece.value == written for piece in record.texts) for record in self._sample)
        is_before_a_value = next(spot.element.later_siblings, None) is not None and spot.element.tag == "span"
        return is_in_all and not any(map(str.isdigit, written)) and (is_before_a_value or not names(spot.element))

    def _keep(self, found: Found | None) -> None:
        """Unless it is rare, or says what another field says. It takes the place of one that says less."""
        if found is None or found.filled < _LEAST_SHARE * len(self._sample):
            return
        if any(map(found.adds_nothing_to, self._all)) or not found.field.holds_on(self._readings[1:]):
            return
        lesser = [other for other in self._found if other.adds_nothing_to(found) and other.filled > found.filled / 2]
        if lesser:
            self._found[self._found.index(lesser[0])] = found
        else:
            self._found.append(found)

    def _select(self, css: str) -> list[list[Match]]:
        return parse_selector(css).matches(self._page, [record.element.node for record in self._sample])

    def _reading(self, field: Field, spot: PageSpot) -> Found:
        by_row = self._matches(field.css)
        values: list[Any] = [[match.value for match in matches] or None for matches in by_row]
        if not field.is_list:
            values = [row and row[0] for row in values]
        return Found(field, spot, nodes={match.node for matches in by_row for match in matches}, values=values)

    def _is_list(self, by_row: list[list[Match]]) -> bool:
        """Like elements, side by side, of which records have different numbers: tags, say."""
        rows = [[Element(self._page, match.node) for match in matches] for matches in by_row if matches]
        looks = {(element.tag, *names(element)) for row in rows for element in row}
        is_flat = all(len({element.parent for element in row}) == 1 for row in rows)
        is_labelled = any(is_label(sibling) for row in rows for sibling in row[-1].earlier_siblings)
        return len(looks) == 1 and is_flat and not is_labelled and len(set(map(len, rows))) > 1
