"""What to take from a page."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, model_validator
from pydantic.json_schema import SkipJsonSchema

from scrapefit import patterns
from scrapefit.errors import UsageError
from scrapefit.job.settings import Misplaced, Settings, shorthand_for
from scrapefit.page.payload import known_encoding
from scrapefit.page.query.function import RowFunction
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.page.query.languages import parse_query, parse_selector
from scrapefit.values.column_type import Kind

EVERY_COLUMN = "*"


def _checked_by(check: Callable[[str], object]) -> AfterValidator:
    def validate(source: str) -> str:
        try:
            check(source)
        except UsageError as error:
            raise ValueError(str(error)) from None
        return source

    return AfterValidator(validate)


def _date_format(pattern: str) -> str:
    directives = re.findall("%-?(.?)", pattern.replace("%%", ""))
    if not directives or len(set(directives)) < len(directives) or not set(directives) <= set("aAbBdfHIjmMpSyYzZ"):
        raise ValueError(f"{pattern!r} is no date format; write one such as %d.%m.%Y %H:%M, with each part once.")
    return pattern


def _locale(name: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        raise ValueError(f"unknown locale {name!r}; write a language or region such as de, ko or en-GB.") from None
    return name


Css = Annotated[str, _checked_by(parse_selector)]
CssOrJsonPath = Annotated[str, _checked_by(parse_query)]
Regex = Annotated[str, _checked_by(patterns.compiled)]


class TypeRule(Settings):
    type: Kind | None = None
    decimal: Literal[".", ","] | None = None
    format: Annotated[str, AfterValidator(_date_format)] | None = Field(
        None, description="A strptime format, such as %d/%m/%Y."
    )

    @property
    def kind(self) -> Kind | None:
        return self.type or ("date" if self.format else "number" if self.decimal else None)


class FieldRule(TypeRule):
    css: CssOrJsonPath
    function: SkipJsonSchema[InstanceOf[RowFunction] | None] = None  # asked in place of `css`
    regex: Regex | None = Field(None, description="Keep the first group, or the whole match if there is none.")
    all: bool = Field(False, description="Take every match, as a list.")
    default: str | None = None
    required: bool | None = Field(None, description="true: no row may lack it. false: every row may.")


class TableRule(Settings):
    css: Css
    header: int | None = Field(None, ge=0, description="The number of header rows.")


def _for_every_column(given: Any) -> Any:
    return {EVERY_COLUMN: given} if given == "text" else given


def _with_function(name: str, field: Any, takes_json: bool) -> Any:
    """A field that is a function, or has one, selects its whole row."""
    keys = {"function": field} if callable(field) else field
    if not isinstance(keys, dict) or keys.get("function") is None:
        return field
    if not callable(keys["function"]) or "css" in keys:
        raise Misplaced(("fields", name, "function"), "it takes a Python function in place of `css`, in a dict job.")
    function = RowFunction(name, keys["function"], takes_json=takes_json)
    return keys | {"css": "$" if takes_json else "::text", "function": function}


class Rules(Settings):
    table: Annotated[TableRule | None, shorthand_for("css")] = None
    rows: CssOrJsonPath | None = Field(None, description="One row for each match.")
    fields: dict[str, Annotated[FieldRule, shorthand_for("css")]] = Field(default_factory=dict)
    pairs: Css | None = Field(None, description="A key/value table or dl, read as one row.")
    json_in: Css | None = Field(None, description="The element that holds the JSON for `$` paths.")
    types: Annotated[dict[str, Annotated[TypeRule, shorthand_for("type")]], BeforeValidator(_for_every_column)] = Field(
        default_factory=dict
    )
    encoding: Annotated[str, _checked_by(known_encoding)] | None = None
    locale: Annotated[str, AfterValidator(_locale)] | None = None
    engine: Literal["auto", "soup"] = "auto"

    @property
    def has_many_rows(self) -> bool:
        return bool(self.table or self.rows) or self.takes_a_data_file

    @property
    def takes_a_data_file(self) -> bool:
        return not (self.table or self.rows or self.fields or self.pairs)

    @property
    def type_rules(self) -> dict[str, TypeRule]:
        return {**{name: field for name, field in self.fields.items() if field.kind}, **self.types}

    @model_validator(mode="before")
    @classmethod
    def _take_functions(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("fields"), dict):
            return given
        takes_json = is_json_path(str(given.get("rows")))
        fields = {name: _with_function(name, field, takes_json) for name, field in given["fields"].items()}
        return given | {"fields": fields}

    @model_validator(mode="after")
    def _rules_fit_together(self) -> Self:
        if self.table and (self.rows or self.pairs):
            raise Misplaced("rows" if self.rows else "pairs", "cannot stand beside `table`; keep one of them.")
        if self.json_in and not any(map(is_json_path, [self.rows, *(field.css for field in self.fields.values())])):
            raise Misplaced("json_in", "no rule reads this JSON; give `rows` or a field a path that starts with $.")
        for name, field in self.fields.items():
            if is_json_path(self.rows) and not is_json_path(field.css):
                raise Misplaced(("fields", name), f"the rows are JSON, so write a JSONPath such as $.{name}.")
            if is_json_path(field.css) and self.has_many_rows and not (is_json_path(self.rows) or self.json_in):
                raise Misplaced(("fields", name), "the rows are elements, so write CSS, or add `json_in`.")
        return self
