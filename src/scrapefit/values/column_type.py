"""How one column is typed. It is decided once, stored with the dataset and the model, and replayed on new rows."""

from typing import Literal, NamedTuple

Kind = Literal["text", "number", "integer", "date", "boolean", "category"]


class ColumnType(NamedTuple):
    kind: Kind = "text"
    declared: bool = False  # by the user, not inferred
    language: str | None = None
    decimal: str = "."
    currency: str = ""
    unit: str = ""
    scale_letters: bool = False  # m and b stand for million and billion
    bare_power: int = 0  # 4 where bare figures count in 만, as beside `3억 5,000`
    order: str | None = None  # of the parts of a numeric date: dmy, mdy, ymd or ym
    format: str | None = None
    had_hints: bool = False  # its markup had a say in its type
    # Only for values that arrived as numbers, whose written form is unknown: the powers of ten that bound them.
    magnitudes: tuple[int, int] | None = None

    @property
    def family(self) -> Kind:
        return "number" if self.kind == "integer" else self.kind

    @property
    def says_only_its_kind(self) -> bool:
        return self._replace(magnitudes=None) == ColumnType(self.kind)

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
