"""What a page says of itself in JSON-LD."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.suggest.spots import json_spots, json_step
from scrapefit.extract.json_data import embedded_json
from scrapefit.page.page import Page

JSON_LD = 'script[type="application/ld+json"]'

_AROUND_THE_SUBJECT = ("List", "Page", "WebSite", "Organization", "Person", "ImageObject", "Action", "Element", "Blog")
_ARTICLES = ("Article", "BlogPosting")
# A site may state these on all its pages, whatever they list.
_OF_THE_SITE = ("Business", "Store", "Corporation", "Agent", "Dealer", "Service", "Office", "Application", "Brand")


class Entity(NamedTuple):
    path: str  # by its type, since its position differs from page to page
    type: str
    facts: dict[str, Any]

    @property
    def is_a_subject(self) -> bool:
        return not self.type.endswith((*_AROUND_THE_SUBJECT, *_OF_THE_SITE))

    @property
    def is_an_article(self) -> bool:
        return self.type.endswith(_ARTICLES)

    def fields(self) -> Iterator[tuple[Field, str]]:
        """Each with its value. A list of words is taken whole, since on the next page it may be longer."""
        for key, value in self.facts.items():
            path = json_step(self.path, key)
            if key.startswith("@"):
                continue
            if isinstance(value, list) and all(isinstance(item, str) and not item[:1].isdigit() for item in value):
                yield Field(path, is_list=True), ", ".join(value)
            else:
                spots = (
                    spot for spot in json_spots(value, path) if not spot.is_list and "['@" not in spot.path[len(path) :]
                )
                yield from ((Field(spot.path), spot.value) for spot in spots)


def entities(page: Page) -> list[Entity]:
    scripts = [] if page.is_xml else page.select(JSON_LD)
    return [
        entity for node in scripts for value in embedded_json(page.raw_text(node)) for entity in _within(value, "$")
    ]


def _within(value: Any, path: str) -> Iterator[Entity]:
    if isinstance(value, list):
        for item in value:
            if kind := _type_of(item):
                test = f"@['@type'] == '{kind}'" if item["@type"] == kind else f"'{kind}' in @['@type']"
                yield from _within(item, f"{path}[?{test}]")
    elif isinstance(value, dict):
        if kind := _type_of(value):
            yield Entity(path, kind, value)
        for key in ("@graph", "mainEntity"):
            yield from _within(value.get(key), json_step(path, key))


def _type_of(value: Any) -> str | None:
    kind = value.get("@type") if isinstance(value, dict) else None
    kind = kind[0] if isinstance(kind, list) and kind else kind
    return kind if isinstance(kind, str) and kind.isalnum() else None
