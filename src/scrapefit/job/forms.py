"""The forms that a job sends."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from scrapefit.job.rules import Css
from scrapefit.job.settings import Misplaced, OneOrMore, Settings


def _as_text(given: Any) -> Any:
    if isinstance(given, bool):
        return str(given).lower()
    return "" if given is None else given


FormValues = dict[str, OneOrMore[Annotated[str, BeforeValidator(_as_text)]]]


class FormStep(Settings):
    """One form, filled in and sent."""

    within: Css | None = Field(None, description="The form; by default the one that holds the named controls.")
    fill: FormValues = Field(default_factory=dict, description="Controls by name, id or label, and their values.")
    click: str | None = Field(None, description="The button or postback link: a selector, or its name or text.")

    @property
    def templates(self) -> list[Any]:
        """The texts that may have holes."""
        return [self.fill, self.click]


class Login(FormStep):
    url: str
    form: FormValues | None = Field(None, description="Fields to post as they are, whether or not the form has them.")

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if (self.form is None) == (not self.fill):
            raise Misplaced("fill", "give either `fill` or `form`, with the user's name and password.")
        return self
