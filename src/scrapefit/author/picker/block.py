"""One page block of the job, with its page: what a click or an edit works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.records import Record
from scrapefit.author.picker.job_file import JobFile
from scrapefit.author.picker.pages import OpenPage
from scrapefit.author.repair.patch import Key
from scrapefit.author.suggest.probe import Probe
from scrapefit.errors import PageError
from scrapefit.extract.rows import free_name
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import GroupRule
from scrapefit.page.element import Element
from scrapefit.page.query.jsonpath import is_json_path

WHAT_TO_TAKE = ("table", "rows", "pairs", "json_in", "fields", "types")


@dataclass
class Block:
    """It sees the job as it was when this was made; after an edit, `again` gives the new view."""

    file: JobFile
    level: int
    open_page: OpenPage

    def __post_init__(self) -> None:
        self.rules: PageBlock = self.file.job.levels[self.level]
        self.reading: Probe = self.open_page.reading(self.rules)

    def again(self) -> "Block":
        self.file.check()
        return Block(self.file, self.level, self.open_page)

    def key(self, *steps: str) -> Key:
        return (*["follow"] * self.level, *steps)

    def field_key(self, name: str) -> Key:
        """The columns that come from one regex's groups are one field in the file."""
        rule = self.rules.fields[name]
        return self.key("fields", rule.field if isinstance(rule, GroupRule) else name)

    @cached_property
    def rows(self) -> list[Element]:
        """Empty where the page is the one row, or the rule for the rows finds none."""
        return [row for row in self.reading.row_elements if row]

    @cached_property
    def listing(self) -> Listing:
        """The rows, each with the siblings that belong to it where they are those of a listing that has such."""
        known = {record.element: record for found in self.open_page.listings[:5][::-1] for record in found.records}
        return Listing([known.get(row) or Record(row) for row in self.rows])

    @cached_property
    def own_columns(self) -> list[str]:
        """Those that a table or pairs give, which are no fields."""
        if not (self.rules.table or self.rules.pairs or is_json_path(self.rules.rows)):
            return []
        if is_json_path(self.rules.rows) and self.rules.fields:
            return []
        try:
            return self.reading.trying(fields={}).rows().data_names
        except PageError:
            return []

    def matches(self, name: str) -> list[list[Element]]:
        """For each row, the elements that the column is read from."""
        if name not in self.rules.fields:
            return self._cells(name)
        rule = self.rules.fields[name]
        if is_json_path(rule.css) or is_json_path(self.rules.rows):
            return []
        return [row if rule.all else row[:1] for row in self.reading.found_by(rule.css)]

    def all_matches(self, name: str) -> list[Element]:
        return [element for row in self.matches(name) for element in row]

    def is_a_plain_field(self, name: str) -> bool:
        """It stands in the file by its own name, which a regex's group or a table's column does not."""
        return name in self.rules.fields and not isinstance(self.rules.fields[name], GroupRule)

    def free_name(self, name: str) -> str:
        job = self.file.job
        fields = [field for level in job.levels for field in level.fields]
        return free_name(name, {*fields, *self.own_columns, *job.dataset.rename.values()})

    def add_field(self, name: str, field: Field) -> str:
        name = self.free_name(name)
        self.file.set(self.key("fields", name), field.setting)
        return name

    def set_field(self, name: str, field: Field) -> None:
        """Its type and the like stay."""
        self.file.set_selector(self.field_key(name), field.css)
        if field.is_list:
            self.set_field_key(name, "all", True)

    def set_field_key(self, name: str, key: str, value: Any) -> None:
        place = self.field_key(name)
        written = self.file.get(place)
        if isinstance(written, dict):
            self.file.set((*place, key), value)
        else:
            self.file.set(place, {"css": written, key: value})

    def _cells(self, name: str) -> list[list[Element]]:
        if not self.rules.table or name not in self.own_columns:
            return []
        at, width = self.own_columns.index(name), len(self.own_columns)
        return [cells[at : at + 1] if len(cells := row.children) == width else [] for row in self.rows]
