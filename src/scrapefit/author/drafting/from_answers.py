"""The rules for the JSON that a rendered page loads, which is better than the page: typed, whole and stable."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.from_json import json_rules
from scrapefit.author.drafting.listing.ranking import listings
from scrapefit.author.suggest.spots import json_spots
from scrapefit.errors import PageError
from scrapefit.extract.reading import Reading
from scrapefit.job.rules import Rules
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload

_SAMPLE = 30


def answer_rules(page: Page, answers: Sequence[Sequence[Payload]], examples: Sequence[Example]) -> Draft | None:
    """`answers` has those of this page, and then those of each other page. None if the page shows none of them."""
    shown = _shown_texts(page, examples)
    if not examples and not shown:
        return None
    for answer in sorted(answers[0], key=lambda each: -len(each.body)):
        pattern = _address_pattern(answer.url)
        alike = [next((each for each in others if re.search(pattern, each.url)), None) for others in answers[1:]]
        readings = [Reading(payload, Rules()) for payload in (answer, *alike) if payload]
        if len(readings) < len(answers):
            continue
        try:
            rules = json_rules(readings, examples, only=lambda items: _is_behind(items, shown))
        except PageError:
            continue
        if rules:
            rules.entries.pop("next", None)  # it is the page that is paged, and it asks for its own JSON
            render = Entry({"capture": pattern}, "the JSON that the page loads")
            return Draft({"render": render, **rules.entries}, rules.notes)
    return None


def _address_pattern(address: str) -> str:
    """Its path, with any figures in place of its own, so that the later pages' answers match too."""
    path = re.escape(urlsplit(address).path).replace("\\-", "-")
    return re.sub(r"\d+", r"\\d+", path) + r"(\?|$)"


def _shown_texts(page: Page, examples: Sequence[Example]) -> list[str]:
    """Those of the page's records. Examples say for themselves what is wanted."""
    found = [] if examples else listings(page)
    return [" ".join(part.text for part in record.elements) for record in found[0].records[:_SAMPLE]] if found else []


def _is_behind(items: Sequence[Any], shown: Sequence[str]) -> bool:
    """Most of the records show a text that only one item has. A menu's JSON, or a tracker's, does not pass."""
    texts = Counter(spot.value for item in items[: 5 * _SAMPLE] for spot in json_spots(item))
    telling = [text for text, count in texts.items() if len(text) > 2 and count == 1]
    return len([record for record in shown if any(text in record for text in telling)]) >= len(shown) / 2
