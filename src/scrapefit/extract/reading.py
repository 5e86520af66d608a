"""One page, read by one set of rules."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from scrapefit.extract.fields import field_values
from scrapefit.extract.json_data import embedded_json, flattened, parse_json
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import FieldRule, Rules
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Node
from scrapefit.page.query.interface import RowNodes
from scrapefit.page.query.jsonpath import is_json_path, parse_json_path
from scrapefit.page.query.languages import parse_selector

if TYPE_CHECKING:
    from scrapefit.extract.tables.table import Table

_WHOLE_TEXT = {"text": FieldRule(css="::text")}


class Reading:
    """The page is parsed once, as HTML, XML or JSON, when a rule first asks for it.

    The readers of tables, pairs and files are imported late, so that a worker loads only what its job uses.
    """

    def __init__(self, payload: Payload, rules: Rules) -> None:
        self.payload = payload
        self.rules = rules
        self._page: Page | None = None

    @property
    def page(self) -> Page:
        if self._page is None:
            self._page = Page(self.payload, encoding=self.rules.encoding, engine=self.rules.engine)
        return self._page

    @property
    def link_context(self) -> tuple[str, str]:
        """The address that this page's links are relative to, and the encoding of their queries."""
        return (self._page.base_url, self._page.encoding) if self._page else (self.payload.url, "utf-8")

    @cached_property
    def documents(self) -> list[Any]:
        """The JSON that `$` stands for outside a row. A page may embed several."""
        if self.rules.json_in:
            return self._embedded(None)[0]
        return [parse_json(self.payload.decode(self.rules.encoding)[1])]

    def trying(self, **rules: Any) -> Self:
        """The same page under other rules, without parsing it again."""
        other = type(self)(self.payload, self.rules.model_copy(update=rules))
        other._page = self._page
        return other

    def rows(self) -> Rows:
        rules = self.rules
        if rules.takes_a_data_file:
            from scrapefit.extract.files.data_file import read_data_file

            return read_data_file(self.payload, rules.encoding, sheets=rules.sheet, members=rules.file)
        rows = self._json_rows() if is_json_path(rules.rows) else self._element_rows()
        rows.lang = self._page.lang if self._page else None
        return rows

    def why_empty(self, field: str | None = None) -> str:
        """Why this page gives no rows, or no value for a field."""
        rules = self.rules
        if field is None and (source := rules.table.css if rules.table else rules.rows or rules.pairs):
            if not is_json_path(source) and self.page.select(source):
                return f"`{source}` matches, but holds no {'table rows' if rules.table else 'pairs'}."
            return self._why_unmatched(source, None)
        if not rules.fields:
            return "The file has no rows."
        rule = rules.fields[field or next(iter(rules.fields))]
        if rule.function:
            return "Its function gives no value."
        if rule.map and any(self.values(rule.model_copy(update={"map": {}}))):
            return f"`{rule.css}` matches, but `map` makes every value missing."
        if rule.regex and any(self.values(rule.model_copy(update={"regex": None, "map": {}}))):
            return f"`{rule.css}` matches, but the regex {rule.regex!r} finds nothing in its text."
        return self._why_unmatched(rule.css, self.row_nodes)

    def _why_unmatched(self, source: str, rows: Sequence[Node] | None) -> str:
        from scrapefit.page.describe.no_match import why_no_match

        if not is_json_path(source):
            return " ".join([f"`{source}` finds nothing.", *why_no_match(self.row_page, parse_selector(source), rows)])
        if self.rules.json_in and not self.documents:
            return f"`{self.rules.json_in}` matches no element that holds JSON."
        values = self.items if is_json_path(self.rules.rows) and source != self.rules.rows else self.documents
        keys = list(flattened(values[0])) if values else []
        return f"`{source}` finds nothing in the JSON" + (f", which has: {', '.join(keys[:15])}." if keys else ".")

    @cached_property
    def tables(self) -> "list[Table]":
        if not (table := self.rules.table):
            return []
        from scrapefit.extract.tables.table import find_tables

        return list(find_tables(self.page, table.css, table.header))

    @property
    def row_page(self) -> Page:
        """The page that holds the rows: for a table in a comment, a copy with the comment opened."""
        return self.tables[0].element.page if self.tables else self.page

    @cached_property
    def row_nodes(self) -> Sequence[Node] | None:
        """The row elements; None if the rows are JSON, or the page is the one row."""
        if self.rules.table:
            return [node for table in self.tables for node in table.row_nodes]
        return self.page.select(self.rules.rows) if self.rules.rows and not is_json_path(self.rules.rows) else None

    @cached_property
    def items(self) -> list[Any]:
        """The JSON rows. A matched array gives its items, unless `[*]` has already asked for the items."""
        path = self.rules.rows or "$"
        matches = [match for document in self.documents for match in parse_json_path(path)(document)]
        if not path.rstrip().endswith("[*]"):
            matches = [item for match in matches for item in (match if isinstance(match, list) else [match])]
        return [match for match in matches if match not in (None, "", {})]  # how APIs say that there are none

    def _json_rows(self) -> Rows:
        items = self.items
        if not self.rules.fields:
            return Rows.from_records([flattened(item) for item in items])
        return Rows({name: self.values(rule) for name, rule in self.rules.fields.items()}, len(items))

    def _element_rows(self) -> Rows:
        rules, nodes = self.rules, self.row_nodes
        if rules.table:
            from scrapefit.extract.tables.table import stacked

            rows = stacked(self.tables, rules.table.css)
        else:
            rows = Rows({}, 1 if nodes is None else len(nodes))
        fields = rules.fields or ({} if rules.table or rules.pairs else _WHOLE_TEXT)
        rows.add({name: self.values(rule) for name, rule in fields.items()})
        if rules.pairs:
            from scrapefit.extract.pairs import read_pairs

            holders = self.page.select_each(nodes, rules.pairs)
            rows.add(Rows.from_records([read_pairs(self.page, found) for found in holders]).columns)
        return rows

    @cached_property
    def row_json(self) -> list[list[Any]]:
        """For each row, the JSON values that `$` stands for."""
        if is_json_path(self.rules.rows):
            return [[item] for item in self.items]
        return [self.documents] if self.row_nodes is None else self._embedded(self.row_nodes)

    def values(self, rule: FieldRule) -> list[Any]:
        """The field's value in each row."""
        return field_values(rule, self)

    def _embedded(self, rows: RowNodes) -> list[list[Any]]:
        page, selector = self.row_page, parse_selector(self.rules.json_in or "")
        if selector.attribute:
            scripts = [[match.value or "" for match in matches] for matches in selector.matches(page, rows)]
        else:
            scripts = [[page.raw_text(node) for node in nodes] for nodes in selector.elements(page, rows)]
        return [[value for script in row for value in embedded_json(script)] for row in scripts]
