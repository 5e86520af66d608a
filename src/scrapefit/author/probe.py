"""A reading on which other rules can be tried, without parsing the page again."""

from typing import Any

from scrapefit.author.spots import JsonSpot, PageSpot, Spot
from scrapefit.extract.reading import Reading
from scrapefit.extract.table import Table
from scrapefit.job.rules import FieldRule
from scrapefit.page.element import Element
from scrapefit.page.jsonpath import is_json_path
from scrapefit.page.selector import parse_selector


class Probe(Reading):
    def trying(self, **rules: Any) -> "Probe":
        probe = Probe(self.payload, self.rules.model_copy(update=rules))
        probe._page = self._page
        return probe

    def values(self, rule: FieldRule) -> list[Any]:
        """One for each row."""
        return self._field(rule)

    def places(self, rule: FieldRule) -> list[list[Spot]]:
        """For each row, where the rule reads."""
        if is_json_path(rule.css):
            return [[JsonSpot(str(value), rule.css.strip())] for value in self.values(rule)]
        page, selector = self._row_page, parse_selector(rule.css)
        take = f"::attr({selector.attribute})" if selector.take == "attr" else ""
        by_row = page.select_each(self._nodes, selector)
        return [[PageSpot("", Element(page, node), None, take) for node in nodes[:1]] for nodes in by_row]

    @property
    def tables(self) -> list[Table]:
        return self._tables

    @property
    def row_elements(self) -> list[Element | None]:
        """None stands for the page, where that is the one row."""
        return [None] if self._nodes is None else [Element(self._row_page, node) for node in self._nodes]

    @property
    def json_rows(self) -> list[Any]:
        return self._items if is_json_path(self.rules.rows) else self.documents[:1]
