"""What a browser does with a page."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from scrapefit.errors import UsageError
from scrapefit.job.rules import Css, Regex, Scalar
from scrapefit.job.settings import OneOrMore, Settings
from scrapefit.job.templates import HOLE
from scrapefit.page.query.languages import parse_selector

EVERY_ADDRESS = "."  # as a pattern to capture


def _selector_with_holes(template: str) -> str:
    """A hole may stand for a name, as in `#{tab}`, or for a number, as in `:nth-child({n})`."""
    causes = []
    for filling in ("x", "1"):
        try:
            parse_selector(HOLE.sub(filling, template))
        except UsageError as error:
            causes.append(str(error))
        else:
            return template
    raise ValueError(causes[0])


_Target = Annotated[str, AfterValidator(_selector_with_holes)]


class RenderStep(Settings):
    click: _Target | None = Field(None, description="Click this, once.")
    fill: dict[_Target, OneOrMore[Scalar]] = Field(default_factory=dict, description="Controls, and their values.")
    wait_for: _Target | None = None
    scroll: int = Field(0, ge=0, description="Scroll to the end up to this many times.")

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len([action for action in (self.click, self.fill, self.wait_for, self.scroll) if action]) != 1:
            raise ValueError("a step is one of `click`, `fill`, `wait_for` and `scroll`; begin each with its own `-`.")
        return self

    def filled(self, fill: Callable[[str], str]) -> Self:
        return self.model_copy(
            update={
                "click": self.click and fill(self.click),
                "fill": {fill(control): tuple(map(fill, texts)) for control, texts in self.fill.items()},
                "wait_for": self.wait_for and fill(self.wait_for),
            }
        )


class Render(Settings):
    wait_for: Css | None = None
    scroll: int = Field(0, ge=0, description="Scroll to the end up to this many times.")
    click: Css | None = Field(None, description="Click this for as long as it is there and brings new rows.")
    steps: OneOrMore[RenderStep] = Field((), description="What to do first, in order.")
    capture: Regex | None = Field(None, description="Read the JSON that the page loads from matching addresses.")

    @property
    def templates(self) -> list[Any]:
        """The texts that may have holes."""
        return [[step.click, step.wait_for, list(step.fill), step.fill] for step in self.steps]

    def filled(self, fill: Callable[[str], str]) -> Self:
        return self.model_copy(update={"steps": tuple(step.filled(fill) for step in self.steps)})

    @model_serializer(mode="wrap")
    def _as_archives_spell_it(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The dump is part of a page's key, in which `steps` and `capture` stand only where they are used."""
        return {key: value for key, value in dump(self).items() if value or key not in ("steps", "capture")}
