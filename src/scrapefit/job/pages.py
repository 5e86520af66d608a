"""Where to go: the page block."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from scrapefit.job.forms import FormValues, Login
from scrapefit.job.render import Render
from scrapefit.job.rules import CssOrJsonPath, Regex, Rules
from scrapefit.job.settings import Misplaced, OneOrMore, Settings, shorthand_for
from scrapefit.job.templates import is_open_range, names_in, value_count
from scrapefit.phrases import did_you_mean

MAX_START_PAGES = 10_000_000
_INHERITED = ("encoding", "locale", "engine")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Sitemap(Settings):
    url: str
    match: Regex | None = Field(None, description="Crawl only the addresses in which this pattern is found.")


class Next(Settings):
    source: CssOrJsonPath | None = Field(None, alias="from")
    param: str | None = Field(None, description="The query or body parameter that takes the value found.")
    header: Annotated[Literal["link"] | None, BeforeValidator(lambda given: given and str(given).lower())] = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.source) == bool(self.header) or (self.header and self.param):
            raise ValueError("write a selector, `{param: NAME, from: PATH}` or `{header: link}`.")
        return self


def _switch(given: Any) -> Any:
    return {"true": {}, "yes": {}, "on": {}, "false": None, "no": None, "off": None}.get(str(given).lower(), given)


class PageBlock(Rules):
    url: OneOrMore[str] = Field((), description="Addresses, or paths and globs of saved pages.")
    each: dict[str, OneOrMore[str]] = Field(default_factory=dict, description="Values or ranges for `{name}`.")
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

    @property
    def addresses(self) -> tuple[str, ...]:
        return (self.sitemap.url,) if self.sitemap else self.url

    @property
    def open_range(self) -> str | None:
        return next((name for name, entries in self.each.items() if is_open_range(entries)), None)

    @property
    def holes(self) -> list[str]:
        """Every `{name}` in this block's requests."""
        return names_in([self.addresses, self.form, self.json_body, self.headers])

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
        if bool(self.url) == bool(self.sitemap):
            raise Misplaced("url", "give either `url` or `sitemap`, to say where the pages are.")
        if self.match and not self.sitemap:
            raise Misplaced("match", "only a `sitemap` takes a pattern.")
        if self.form is not None and self.json_body is not None:
            raise Misplaced("json", "a request has one body; keep `form` or `json`.")
        for name in self.headers:
            if not _HEADER_NAME.fullmatch(name):
                raise Misplaced(("headers", name), "a header's name has no spaces, colons or accents.")
        if not self.render and any(names_in(url.partition("#")[2]) for url in self.url):
            raise Misplaced("url", "what follows # never reaches the site; only a script reads it, so add `render`.")
        self._check_each()
        return self

    def _check_each(self) -> None:
        used = [name for level in self.levels for name in level.holes]
        for name, entries in self.each.items():
            if not entries:
                raise Misplaced(("each", name), "list at least one value.")
            if name not in used:
                unknown = [hole for hole in self.holes if hole not in self.each]
                hint = f" {did_you_mean(name, unknown)}" if unknown else ""
                raise Misplaced(("each", name), f"nothing uses it; write {{{name}}} in the url or the form.{hint}")
            if is_open_range(entries) and (name != self.open_range or len(entries) > 1 or self.sitemap):
                raise Misplaced(("each", name), "a block takes one open range, by itself, and none with `sitemap`.")
        if math.prod(map(value_count, self.each.values())) > MAX_START_PAGES:
            raise Misplaced("each", f"these values make more than {MAX_START_PAGES:,} pages, the limit.")
