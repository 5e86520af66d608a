"""How one column is typed. It is decided once, stored with the dataset and the model, and replayed on new rows."""

import operator
from itertools import compress
from typing import Any, Literal, NamedTuple

from scrapefit.values.cleaning import Cleaning

Kind = Literal["text", "number", "integer", "date", "boolean", "category"]


class Style(NamedTuple):
    """How figures are written, beyond what it takes to read them."""

    prefix: str = ""
    suffix: str = ""
    group: str = ""  # the mark between thousands
    in_lakhs: bool = False  # 12,34,567
    places: int = 0
    myriads: str = ""  # those of 만, 억, 万 and the like that it uses


class ColumnType(NamedTuple):
    kind: Kind = "text"
    declared: bool = False  # by the user, not inferred
    language: str | None = None
    had_hints: bool = False  # its markup had a say in its type
    cleaning: tuple[Cleaning, ...] = ()  # what is done to a raw cell before it is typed

    decimal: str = "."
    currency: str = ""
    unit: str = ""
    needs_units: bool = False  # it mixes units, so a bare number could be in any of them
    scale_letters: bool = False  # m and b stand for million and billion
    bare_power: int = 0  # 4 where bare figures count in 만, as beside `3억 5,000`
    clock_parts: int = 0  # 3 where `59:30` stands beside `1:02:03`, and so ends in seconds
    rises: str = "▲"  # the triangles that mean plus
    falls: str = ""  # and minus
    style: Style = Style()
    # The powers of ten that bound its values. They settle doubts in new rows where its written form cannot.
    magnitudes: tuple[int, int] | None = None

    order: str | None = None  # of the parts of a numeric date: one of `dates.stamps.Order`
    format: str | None = None
    last_year: int = 2068  # that two digits can stand for
    is_relative: bool = False  # some cells said "3 days ago", so their values move with the time of the fetch

    @property
    def family(self) -> Kind:
        return "number" if self.kind == "integer" else self.kind

    @property
    def came_as_numbers(self) -> bool:
        """So how it was once written is unknown."""
        return self.magnitudes is not None and not self.cleaning

    def is_plausible(self, value: Any) -> Any:
        """Whether a number, or each in an array, is of the size of the column's own."""
        if self.magnitudes is None:
            return False
        low, high = self.magnitudes
        return (abs(value) >= 10.0**low) & (abs(value) <= 10.0**high)

    @property
    def source(self) -> str | None:
        """For a regex's group, the raw column that it is taken from."""
        return next((step.source for step in self.cleaning if step.source), None)

    @property
    def says_only_its_kind(self) -> bool:
        return self._replace(magnitudes=None, style=Style()) == ColumnType(self.kind)

    @property
    def shown_unit(self) -> str:
        return " ".join(filter(None, (self.currency, self.unit)))

    def __str__(self) -> str:
        details = [f"in {self.shown_unit}"] if self.shown_unit else []
        if self.family == "number":
            details.append(f"with {self.decimal!r} for its decimal mark")
        if self.format or self.order:
            details.append(f"written as {self.format or self.order}")
        return ", ".join([self.kind, *details, "as declared" if self.declared else "by its values"])

    def to_dict(self) -> dict[str, Any]:
        stored = _without_defaults(self)
        if "style" in stored:
            stored["style"] = _without_defaults(self.style)
        if self.cleaning:
            stored["cleaning"] = [_without_defaults(step) for step in self.cleaning]
        return stored

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "ColumnType":
        magnitudes = stored.get("magnitudes")
        return cls(**stored)._replace(
            cleaning=tuple(Cleaning.from_dict(step) for step in stored.get("cleaning", ())),
            style=Style(**stored.get("style", {})),
            magnitudes=magnitudes and tuple(magnitudes),
        )


def _without_defaults(record: ColumnType | Style | Cleaning) -> dict[str, Any]:
    differences = map(operator.ne, record, record._field_defaults.values())
    return dict(compress(zip(record._fields, record, strict=True), differences))
