"""Where to go: the page block."""

import math
import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    WithJsonSchema,
    model_serializer,
    model_validator,
)

from scrapefit.job.forms import FormStep, FormValues, Login
from scrapefit.job.ranges import Range, each_value, is_open_range, parse_range, value_count
from scrapefit.job.render import Render
from scrapefit.job.rules import CssOrJsonPath, Regex, Rules
from scrapefit.job.settings import SCALAR_SCHEMA, Misplaced, OneOrMore, Settings, shorthand_for
from scrapefit.job.templates import hole_text, holes_in, names_in
from scrapefit.page.query.jsonpath import is_json_path
from scrapefit.page.query.languages import parse_selector
from scrapefit.phrases import did_you_mean
from scrapefit.switches import SWITCHES

MAX_START_PAGES = 10_000_000
NEXT_VALUE = "next"  # the name of the hole in `next.url`
_INHERITED = ("encoding", "locale", "engine")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Sitemap(Settings):
    url: str
    match: Regex | None = Field(None, description="Crawl only the addresses in which this pattern is found.")


class Next(Settings):
    source: CssOrJsonPath | None = Field(None, alias="from")
    param: str | None = Field(None, description="The query or body parameter that takes the value found.")
    url: str | None = Field(None, description="The next page's address, with `{next}` for the value found.")
    regex: Regex | None = Field(None, description="Keep the first group of the value found, or the whole match.")
    header: Annotated[Literal["link"] | None, BeforeValidator(lambda given: given and str(given).lower())] = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.source) == bool(self.header) or (self.header and (self.param or self.url)):
            forms = "`{param: NAME, from: PATH}`, `{url: ADDRESS, from: SELECTOR}` or `{header: link}`"
            raise ValueError(f"write a selector, {forms}.")
        if self.url and self.param:
            raise Misplaced("url", "the value goes either into `param` or into `url`; keep one.")
        if self.url and NEXT_VALUE not in names_in(self.url):
            raise Misplaced("url", f"{self.url!r} has no place for the value found; write {{next}} in it.")
        return self

    @property
    def finds_links(self) -> bool:
        """Its selector matches what a person would click, and not a value."""
        return not (self.param or self.url or self.regex)

    @property
    def button(self) -> str | None:
        """Its selector, if a browser could click what that matches."""
        if self.source and self.finds_links and not is_json_path(self.source):
            return None if parse_selector(self.source).attribute else self.source
        return None


def _value_or_range(entry: str) -> str:
    parse_range(entry)
    return entry


class Each(Settings):
    """The values for one `{name}`: written in the job, or found on a page."""

    values: OneOrMore[Annotated[str, AfterValidator(_value_or_range)]] = Field((), description="Values and ranges.")
    source: CssOrJsonPath | None = Field(None, alias="from", description="The values that a page offers.")
    url: str | None = Field(None, description="That page, if it is not the block's own.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.values) == bool(self.source) or (self.url and not self.source):
            raise ValueError("list at least one value, or write `{from: SELECTOR}`.")
        return self

    @cached_property
    def is_open(self) -> bool:
        return is_open_range(self.values)

    @model_serializer
    def _as_written(self) -> Any:
        """A job's fingerprint is made from this, and earlier runs have stored it."""
        return self.values or {"from": self.source, "url": self.url}


_FROM_A_PAGE = {
    "properties": {"from": SCALAR_SCHEMA, "url": SCALAR_SCHEMA},
    "required": ["from"],
    "additionalProperties": False,
}
_EACH_SCHEMA = {"anyOf": [SCALAR_SCHEMA, {"type": "array", "items": SCALAR_SCHEMA}, {"type": "object", **_FROM_A_PAGE}]}


def _switch(given: Any) -> Any:
    """`true` stands for a block with every key at its default."""
    is_on = SWITCHES.get(str(given).lower())
    if is_on is None:
        return given
    return {} if is_on else None


class PageBlock(Rules):
    url: OneOrMore[str] = Field((), description="Addresses, or paths and globs of saved pages.")
    each: dict[str, Annotated[Each, shorthand_for("values"), WithJsonSchema(_EACH_SCHEMA)]] = Field(
        default_factory=dict, description="Values or ranges for `{name}`."
    )
    submit: OneOrMore[FormStep] = Field((), description="Forms to fill in and send; the last answer is the page.")
    form: FormValues | None = None
    json_body: JsonValue = Field(None, alias="json")
    headers: dict[str, str] = Field(default_factory=dict)
    login: Login | None = None
    sitemap: Annotated[Sitemap | None, shorthand_for("url")] = None
    match: Regex | None = Field(None, description="Short for `sitemap: {url, match}`.")
    next: Annotated[Next | None, shorthand_for("from")] = None
    max_pages: int | None = Field(None, ge=1, description="The most pages in one `next` chain or open range.")
    render: Annotated[Render | None, BeforeValidator(_switch)] = None
    follow: "PageBlock | None" = None
    refresh: Literal["always", "changed"] = Field("always", description="In `follow`: for which rows to fetch again.")

    @property
    def addresses(self) -> tuple[str, ...]:
        return (self.sitemap.url,) if self.sitemap else self.url

    @property
    def open_range(self) -> str | None:
        return next((name for name, each in self.each.items() if each.is_open), None)

    @property
    def has_chains(self) -> bool:
        """One of its starts may take several requests."""
        return self.has_later_pages or self.fills_forms

    @property
    def has_later_pages(self) -> bool:
        return bool(self.next or (self.render and self.render.capture))

    @property
    def fills_forms(self) -> bool:
        return bool(self.submit or (self.render and self.render.steps))

    @property
    def number_ranges(self) -> dict[str, Range]:
        """The names whose values are one range of numbers, as those of pages are."""
        spans = {name: parse_range(each.values[0]) for name, each in self.each.items() if len(each.values) == 1}
        return {name: span for name, span in spans.items() if span and span.unit == "number"}

    @property
    def later_templates(self) -> list[Any]:
        """What is filled in once the address is made."""
        steps = [step.templates for step in self.submit]
        lists = [each.url for each in self.each.values()]
        steps += self.render.templates if self.render else []
        return [self.form, self.json_body, self.headers, steps, lists, self.next and self.next.url]

    @property
    def holes(self) -> list[str]:
        """Every `{name}` in this block's requests."""
        names = names_in([self.addresses, self.later_templates])
        return [name for name in names if not (name == NEXT_VALUE and self.next and self.next.url)]

    @property
    def levels(self) -> list["PageBlock"]:
        """This block, then the one it follows, and so on."""
        return [self, *(self.follow.levels if self.follow else ())]

    @model_validator(mode="before")
    @classmethod
    def _hand_down(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("follow"), dict):
            inherited = {key: given[key] for key in _INHERITED if key in given}
            if given.get("types") == "text":
                inherited["types"] = "text"
            return {**given, "follow": {**inherited, **given["follow"]}}
        return given

    @model_validator(mode="after")
    def _requests_fit_together(self) -> Self:
        self._check_address()
        if self.match and not self.sitemap:
            raise Misplaced("match", "only a `sitemap` takes a pattern.")
        if self.form is not None and self.json_body is not None:
            raise Misplaced("json", "a request has one body; keep `form` or `json`.")
        for name in self.headers:
            if not _HEADER_NAME.fullmatch(name):
                raise Misplaced(("headers", name), "a header's name has no spaces, colons or accents.")
        if not self.render and any(names_in(url.partition("#")[2]) for url in self.url):
            raise Misplaced("url", "what follows # never reaches the site; only a script reads it, so add `render`.")
        if self.submit and self.render:
            raise Misplaced("submit", "it sends forms without a browser; with `render`, write `render.steps`.")
        if self.render and self.render.capture:
            self._check_capture(self.render.capture)
        self._check_each()
        return self

    def _check_address(self) -> None:
        if bool(self.url) == bool(self.sitemap):
            raise Misplaced("url", "give either `url` or `sitemap`, to say where the pages are.")

    def _check_capture(self, pattern: str) -> None:
        if self.next and not self.next.button:
            raise Misplaced("next", "with `render.capture`, write the selector of the button that loads the next page.")
        paths = [self.rows] if self.rows else [field.css for field in self.fields.values()]
        if self.table or self.pairs or self.json_in or not all(map(is_json_path, paths)):
            advice = "write the rules as JSONPaths, such as `rows: $.data`, or leave `capture` out"
            raise Misplaced(("render", "capture"), f"{pattern!r} gives JSON, not a page; {advice}.")

    def _check_each(self) -> None:
        used = [name for level in self.levels for name in level.holes]
        for name, each in self.each.items():
            if name not in used:
                unknown = [hole for hole in self.holes if hole not in self.each]
                hint = f" {did_you_mean(name, unknown)}" if unknown else ""
                raise Misplaced(("each", name), f"nothing uses it; write {{{name}}} in the url or the form.{hint}")
            if name not in self.holes:
                raise Misplaced(("each", name), "only `follow` uses it; move it to an `each` inside `follow`.")
            if each.is_open and (name != self.open_range or len(each.values) > 1 or self.sitemap):
                raise Misplaced(("each", name), "a block takes one open range, by itself, and none with `sitemap`.")
            if each.source:
                self._check_list_page(name, each)
            else:
                self._check_date_forms(name, each)
        if math.prod(value_count(each.values) or 1 for each in self.each.values()) > MAX_START_PAGES:
            raise Misplaced("each", f"these values make more than {MAX_START_PAGES:,} pages, the limit.")

    def _check_list_page(self, name: str, each: Each) -> None:
        """The page that offers a name's values is fetched before those, and the later names', are known."""
        names = list(self.each)
        unknown = {self.open_range, *(later for later in names[names.index(name) :] if self.each[later].source)}
        paths = [address.partition("?")[0] for address in ([each.url] if each.url else self.addresses)]
        if needed := [hole for hole in names_in(paths) if hole in unknown]:
            cause = f"its page cannot be fetched before {{{needed[0]}}} is known"
            raise Misplaced(("each", name), f"{cause}; beside `from`, give the `url` of a page that lists the values.")
        if self.sitemap and not each.url:
            raise Misplaced(("each", name), "beside `from`, give the `url` of a page that lists the values.")

    def _check_date_forms(self, name: str, each: Each) -> None:
        templates = [[level.addresses, level.later_templates] for level in self.levels]
        for hole in holes_in(templates):
            if hole["name"] == name:
                try:
                    for entry in each.values:
                        hole_text(hole, {name: next(each_value([entry]))})
                except ValueError as error:
                    raise Misplaced(("each", name), f"{error}.") from None
