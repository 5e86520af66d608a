"""The templates. They escape every value, so scraped text stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from scrapefit.phrases import counted
from scrapefit.version import VERSION

_DATE = r"\d{4}-\d\d-\d\d"
_SPACED_NUMBER = r"[+−-]?\d[\d.,]{0,20}(?:[조억만]? (?:\d[\d.,]{2,9}|[€$£₽])){1,4}[조억만]?"
_FIGURE = re.compile(rf"(?<![\w.,#])(?:{_DATE}|{_SPACED_NUMBER})")


def render(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


@cache
def _templates() -> Environment:
    loader = PackageLoader("scrapefit.report")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals |= {"counted": counted, "version": VERSION}
    templates.filters["unbroken"] = _unbroken
    return templates


def _unbroken(text: str) -> Markup:
    """Keeps each figure on one line. Broken in two, `13억 2,700만` would read as two figures."""
    return Markup(_FIGURE.sub(r'<span class="figure">\g<0></span>', str(escape(text))))
