"""What to take from a page."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, model_validator
from pydantic.json_schema import SkipJsonSchema

from scrapefit import patterns
from scrapefit.errors import UsageError
from scrapefit.job.settings import Misplaced, OneOrMore, Settings, shorthand_for
from scrapefit.page.payload import known_encoding
from scrapefit.page.query.function import RowFunction
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.page.query.languages import parse_query, parse_selector
from scrapefit.values.cleaning import Cleaning, as_written, column_groups, map_key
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


def _unit(name: str) -> str:
    from scrapefit.values.numbers.units import measures

    if not measures(name):
        raise ValueError(
            f"nothing converts to {name!r}. Name a unit of length, area, mass, volume, time, power or data size, "
            "such as km, m2, 평, kg, L, min, kW or GB. Currencies are never converted."
        )
    return name


def _distinct_cells(pairs: dict[str, str | None]) -> dict[str, str | None]:
    first_spelling: dict[str, str] = {}
    for cell, value in pairs.items():
        other = first_spelling.setdefault(map_key(cell), cell)
        if pairs[other] != value:
            raise ValueError(f"case is ignored, so {other!r} and {cell!r} are one cell with two values; keep one.")
    return pairs


def _scalar_as_text(given: Any) -> Any:
    return str(as_written(given)) if isinstance(given, bool | int | float) else given


Css = Annotated[str, _checked_by(parse_selector)]
CssOrJsonPath = Annotated[str, _checked_by(parse_query)]
Regex = Annotated[str, _checked_by(patterns.compiled)]
Scalar = Annotated[str, BeforeValidator(_scalar_as_text)]

_TYPE_KEYS = {"type", "decimal", "format", "unit"}


class TypeRule(Settings):
    regex: Regex | None = Field(
        None, description="Keep the first group, or the whole match. Two or more named groups each give a column."
    )
    split: str | None = Field(None, min_length=1, description="A separator; the cell becomes a list.")
    map: Annotated[dict[Scalar, Scalar | None], AfterValidator(_distinct_cells)] = Field(
        default_factory=dict, description="Whole cell to value, ignoring case; null makes it missing."
    )
    unit: Annotated[str, AfterValidator(_unit)] | None = Field(None, description="Convert to this unit, such as kg.")
    type: Kind | None = None
    decimal: Literal[".", ","] | None = None
    format: Annotated[str, AfterValidator(_date_format)] | None = Field(
        None, description="A strptime format, such as %d/%m/%Y."
    )

    @property
    def kind(self) -> Kind | None:
        if self.type or self.format:
            return self.type or "date"
        return "number" if self.decimal or self.unit else None

    @property
    def cleaning(self) -> Cleaning:
        return Cleaning(regex=self.regex, split=self.split, map=tuple(self.map.items()))

    @property
    def done(self) -> tuple[Cleaning, ...]:
        """What the cells have been through before this rule sees them."""
        return ()

    @model_validator(mode="after")
    def _unit_is_of_numbers(self) -> Self:
        if self.unit and self.kind not in ("number", "integer"):
            raise Misplaced("unit", f"{self.unit!r} makes numbers, but this is a {self.kind}; remove one of the keys.")
        return self


class _FieldColumnRule(TypeRule):
    """For a field's column. A field cleans its cells as it extracts them, so that `follow` can use them."""

    field_cleaning: Cleaning

    @property
    def done(self) -> tuple[Cleaning, ...]:
        return (self.field_cleaning,) if self.field_cleaning.does_something else ()


class FieldRule(TypeRule):
    css: CssOrJsonPath
    function: SkipJsonSchema[InstanceOf[RowFunction] | None] = None  # asked in place of `css`
    exists: bool = Field(False, description="A boolean: whether the selector matches.")
    all: bool = Field(False, description="Take every match, as a list.")
    default: str | None = None
    download: bool = Field(False, description="Save the file at this address under `files/`.")
    required: bool | None = Field(None, description="true: no row may lack it. false: every row may.")

    @model_validator(mode="after")
    def _exists_stands_alone(self) -> Self:
        for key in ("function", "regex", "split", "unit", "all", "default", "download") if self.exists else ():
            if getattr(self, key):
                advice = "remove one of them. To ask for some text, put :contains() in the selector"
                raise Misplaced(key, f"cannot stand beside `exists`, which gives true or false; {advice}.")
        return self


class GroupRule(FieldRule):
    """One named group of a field's regex, as a field of its own."""

    group: str
    field: str  # its name in the job

    @property
    def cleaning(self) -> Cleaning:
        return super().cleaning._replace(group=self.group, source=self.field)


def _with_groups_as_fields(fields: dict[str, FieldRule]) -> dict[str, FieldRule]:
    expanded: dict[str, FieldRule] = {}
    for name, rule in fields.items():
        groups = [] if isinstance(rule, GroupRule) else column_groups(rule.regex)
        if not groups:
            expanded[name] = rule
        elif rule.download:
            raise Misplaced((name, "download"), "takes one address, but the regex gives several columns.")
        for group in groups:
            other = fields.get(group, expanded.get(group))
            if other is not None and any(getattr(other, key) != value for key, value in rule):
                raise Misplaced((name, "regex"), f"there is already a column {group!r}; rename that group.")
            expanded[group] = GroupRule.model_construct(rule.model_fields_set, **dict(rule), group=group, field=name)
    return expanded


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
    fields: Annotated[dict[str, Annotated[FieldRule, shorthand_for("css")]], AfterValidator(_with_groups_as_fields)] = (
        Field(default_factory=dict)
    )
    pairs: Css | None = Field(None, description="A key/value table or dl, read as one row.")
    json_in: Css | None = Field(None, description="The element that holds the JSON for `$` paths.")
    sheet: OneOrMore[str] = Field((), description="In a workbook, the sheets to read, by name or glob.")
    file: OneOrMore[str] = Field((), description="In a ZIP file, the members to read, by name or glob.")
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
    def container_key(self) -> str | None:
        """The key whose selector finds what holds the values."""
        return next((key for key in ("table", "rows", "pairs") if getattr(self, key)), None)

    @property
    def takes_a_data_file(self) -> bool:
        return not (self.table or self.rows or self.fields or self.pairs)

    @property
    def type_rules(self) -> dict[str, TypeRule]:
        """What is left to do to each column once its cells are extracted. A type under `types` overrules a field's."""
        rules = dict(self.types)
        for name, field in self.fields.items():
            if field.kind or field.cleaning.does_something:
                keys = dict(self.types.get(name, TypeRule()))
                if not any(keys[key] for key in _TYPE_KEYS):
                    keys |= {key: getattr(field, key) for key in _TYPE_KEYS}
                if EVERY_COLUMN in self.types and not field.kind and name not in self.types:
                    keys["type"] = "text"
                rules[name] = _FieldColumnRule.model_construct(**keys, field_cleaning=field.cleaning)
        return rules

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
        for key in ("sheet", "file"):
            if getattr(self, key) and not self.takes_a_data_file:
                raise Misplaced(key, "picks a part of a data file, so it cannot stand beside a rule for what to take.")
        if self.json_in and not any(map(is_json_path, [self.rows, *(field.css for field in self.fields.values())])):
            raise Misplaced("json_in", "no rule reads this JSON; give `rows` or a field a path that starts with $.")
        for name, field in self.fields.items():
            if is_json_path(self.rows) and not is_json_path(field.css):
                raise Misplaced(("fields", name), f"the rows are JSON, so write a JSONPath such as $.{name}.")
            if is_json_path(field.css) and self.has_many_rows and not (is_json_path(self.rows) or self.json_in):
                raise Misplaced(("fields", name), "the rows are elements, so write CSS, or add `json_in`.")
        return self
