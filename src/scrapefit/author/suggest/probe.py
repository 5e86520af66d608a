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
        page, selector = self.row_page, parse_selector(rule.css)
        take = f"::attr({selector.attribute})" if selector.attribute else ""
        by_row = page.select_each(self.row_nodes, selector)
        return [[PageSpot("", Element(page, node), None, take) for node in nodes[:1]] for nodes in by_row]

    @property
    def row_elements(self) -> list[Element | None]:
        """None stands for the page, where that is the one row."""
        return [None] if self.row_nodes is None else [Element(self.row_page, node) for node in self.row_nodes]

    @property
    def json_rows(self) -> list[Any]:
        return self.items if is_json_path(self.rules.rows) else self.documents[:1]
