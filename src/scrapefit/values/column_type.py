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

    @property
    def shown_unit(self) -> str:
        return " ".join(filter(None, (self.currency, self.unit)))
