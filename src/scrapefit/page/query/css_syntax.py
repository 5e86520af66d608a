"""CSS text, checked and taken apart, with everything that the engines lack taken out of it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple, cast

import tinycss2
import turbohtml

from scrapefit.errors import SelectorError
from scrapefit.phrases import did_you_mean

Token = Any
Take = Literal["text", "own-text", "html", "attr"]

MAX_LENGTH = 2000
MAX_NESTING = 30
# Selectors pasted from a document or a chat come with no-break spaces.
_AS_TYPED = str.maketrans({"\u00a0": " ", "\u3000": " "})
# The engine looks names up in lower case, which misses SVG's, such as `viewBox`. So it is asked for a copy.
_CAMEL_CASE_ATTRIBUTE = re.compile(r"\[\s*([a-z]+[A-Z][a-zA-Z]*)\s*(?:[~|^$*]?=|\])")
_TAKES = ("text", "own-text", "html", "attr")
_TEXT_TESTS = {"contains": "contains", "-soup-contains": "contains", "-soup-contains-own": "contains-own"}


class Mark(NamedTuple):
    """A test that we run ourselves. Elements that pass carry `attribute` while the engine matches."""

    attribute: str
    candidates: str
    test: str
    needles: tuple[str, ...]


class Step(NamedTuple):
    combinator: str
    compound: str


Arms = tuple[tuple[Step, ...], ...]  # one for each entry of a comma list


class Syntax(NamedTuple):
    arms: Arms
    marks: tuple[Mark, ...]
    take: Take
    attribute: str


def read_css(source: str) -> Syntax:
    try:
        return _parse(source)
    except ValueError as error:
        reason = re.sub(r'^invalid CSS selector ".*": | at position \d+$', "", str(error))
        raise SelectorError(f"{source[:200]!r} is not a valid selector: {reason.rstrip('.')}.") from None


def joined(steps: Sequence[Step]) -> str:
    return "".join(f" {step.combinator} {step.compound}" if step.combinator else step.compound for step in steps)


def _parse(source: str) -> Syntax:
    if not source.strip():
        raise ValueError("it is empty")
    if len(source) > MAX_LENGTH or source.count("(") - source.count(")") > MAX_NESTING:
        raise ValueError(f"it is longer than {MAX_LENGTH} characters, or nested too deeply")
    marks: list[Mark] = []
    arms, takes = [], set()
    for tokens in _split_list(tinycss2.parse_component_value_list(source.translate(_AS_TYPED), skip_comments=True)):
        tokens, take = _without_pseudo_element(tokens)
        if not tokens and not take:
            raise ValueError("a comma has nothing beside it")
        takes.add(take)
        arms.append(_steps(tokens, marks))
    if len(takes - {None}) > 1:
        raise ValueError("every entry of a list must end in the same pseudo-element")
    css = ", ".join(map(joined, arms))
    for checked in (css, *(mark.candidates for mark in marks)):
        _blank_page().select(checked)
    kind, attribute = next(filter(None, takes), ("text", ""))
    return Syntax(arms=tuple(arms), marks=tuple(marks), take=cast(Take, kind), attribute=attribute)


@cache
def _blank_page() -> turbohtml.Document:
    return turbohtml.parse("")


def _split_list(tokens: list[Token]) -> Iterator[list[Token]]:
    commas = [-1, *(at for at, token in enumerate(tokens) if token == ","), len(tokens)]
    for comma, end in pairwise(commas):
        solid = [at for at in range(comma + 1, end) if tokens[at].type != "whitespace"]
        yield tokens[solid[0] : solid[-1] + 1] if solid else []


def _without_pseudo_element(tokens: list[Token]) -> tuple[list[Token], tuple[str, str] | None]:
    if tokens[-3:-1] != [":", ":"]:
        return tokens, None
    last = tokens[-1]
    name = getattr(last, "lower_name", None) or getattr(last, "lower_value", "")
    if name not in _TAKES:
        raise ValueError(f"unknown pseudo-element ::{name}. {did_you_mean(name, _TAKES)}")
    attribute = "".join(_words(last.arguments)) if last.type == "function" else ""
    if bool(attribute) != (name == "attr"):
        raise ValueError("write ::attr(name), ::text, ::own-text or ::html")
    return tokens[:-3], (name, attribute)


def _words(tokens: list[Token]) -> list[str]:
    """A function's comma-separated arguments, quoted or not."""
    return ["".join(map(_unquoted, argument)).strip("“”") for argument in _split_list(tokens)]


def _unquoted(token: Token) -> str:
    return token.value if token.type in ("string", "ident") else token.serialize()


def _steps(tokens: list[Token], marks: list[Mark]) -> tuple[Step, ...]:
    steps: list[Step] = []
    combinator = ""
    for is_combinator, run in _runs(tokens):
        if is_combinator:
            combinator = "".join(token.serialize() for token in run).strip() or " "
        else:
            steps.append(Step(combinator, _serialized(run, marks, 0)))
            combinator = ""
    if combinator.strip():
        raise ValueError(f"nothing follows {combinator!r}")
    if not steps or steps[0].combinator:
        steps.insert(0, Step("", ":scope"))
    return tuple(steps)


def _is_combinator(token: Token) -> bool:
    return token.type == "whitespace" or token in (">", "+", "~")


def _runs(tokens: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    return ((is_combinator, list(run)) for is_combinator, run in groupby(tokens, _is_combinator))


def _serialized(tokens: list[Token], marks: list[Mark], depth: int) -> str:
    """The tokens as CSS again, with an attribute test in place of each test that we run ourselves."""
    if depth > MAX_NESTING:
        raise ValueError("it is nested too deeply")
    parts: list[str] = []
    compound_start = 0
    for token in tokens:
        if token.type == "error":
            raise ValueError("a quote or bracket is not matched")
        if parts[-1:] == [":"] and (test := _own_test(token)):
            parts.pop()
            before = "".join(parts[compound_start:])
            narrow = before and ":scope" not in before
            marks.append(Mark(f"data-scrapefit-{len(marks)}", before if narrow else "*", *test))
            parts.append(f"[{marks[-1].attribute}]")
        elif token.type == "[] block" and (name := _CAMEL_CASE_ATTRIBUTE.match(token.serialize())):
            marks.append(Mark(f"data-scrapefit-{len(marks)}", f"[{name[1]}], svg, svg *, math *", "copy", (name[1],)))
            parts.append(token.serialize().replace(name[1], marks[-1].attribute, 1))
        elif token.type == "function":
            parts.append(f"{token.name}({_serialized(token.arguments, marks, depth + 1)})")
        else:
            parts.append(token.serialize())
            if _is_combinator(token) or token == ",":
                compound_start = len(parts)
    return "".join(parts)


def _own_test(token: Token) -> tuple[str, tuple[str, ...]] | None:
    if token.type == "ident" and token.lower_value == "empty":
        return "empty", ()
    if token.type == "function" and token.lower_name in _TEXT_TESTS:
        if not token.arguments or any(part.type == "error" for part in token.arguments):
            raise ValueError('write :contains("some text")')
        return _TEXT_TESTS[token.lower_name], tuple(_words(token.arguments))
    return None
