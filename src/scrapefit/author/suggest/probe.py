"""A reading that also says where on the page its rules read."""

from typing import Any

from scrapefit.author.suggest.spots import JsonSpot, PageSpot, Spot
from scrapefit.extract.reading import Reading
from scrapefit.job.rules import FieldRule
from scrapefit.page.element import Element
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.page.query.languages import parse_selector


class Probe(Reading):
    def places(self, rule: FieldRule) -> list[list[Spot]]:
        """For each row, where the rule reads."""
        if is_json_path(rule.css):
            return [[JsonSpot(str(value), rule.css.strip())] for value in self.values(rule)]
        attribute = parse_selector(rule.css).attribute
        take = f"::attr({attribute})" if attribute else ""
        return [[PageSpot("", element, None, take) for element in row[:1]] for row in self.found_by(rule.css)]

    def found_by(self, css: str) -> list[list[Element]]:
        """For each row, the elements that the selector matches."""
        by_row = self.row_page.select_each(self.row_nodes, parse_selector(css))
        return [[Element(self.row_page, node) for node in nodes] for nodes in by_row]

    @property
    def row_elements(self) -> list[Element | None]:
        """None stands for the page, where that is the one row."""
        return [None] if self.row_nodes is None else [Element(self.row_page, node) for node in self.row_nodes]

    @property
    def json_rows(self) -> list[Any]:
        return self.items if is_json_path(self.rules.rows) else self.documents[:1]
