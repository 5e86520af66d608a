"""The form, blank or filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from scrapefit.errors import DataError
from scrapefit.model.answers import UnfitValues, type_values
from scrapefit.report.form.answer import Answer, answer
from scrapefit.report.form.fields import Field
from scrapefit.report.model_view import ModelView

# A form of more fields than the first shows only the second number, and folds the rest.
LONG_FORM, UNFOLDED = 10, 8


@dataclass(frozen=True)
class Form:
    fields: list[Field]
    answer: Answer | None = None
    error: str = ""
    """What went wrong that is no one field's fault."""

    @property
    def leading(self) -> list[Field]:
        return self.fields[:UNFOLDED] if len(self.fields) > LONG_FORM else self.fields

    @property
    def folded(self) -> list[Field]:
        return self.fields[len(self.leading) :]

    @property
    def first_fault(self) -> Field | None:
        return next((field for field in self.fields if field.error), None)


def filled_form(view: ModelView, blank: Form, sent: Mapping[str, list[str]]) -> Form:
    fields = [replace(field, value=field.meant_by(sent.get(field.name, []))) for field in blank.fields]
    try:
        typed = type_values(view.model, [{field.name: field.entered for field in fields}])
        return Form(fields, answer=answer(view, typed))
    except UnfitValues as unfit:
        return Form([replace(field, error=unfit.fields.get(field.name, "")) for field in fields])
    except DataError as error:
        return Form(fields, error=str(error))
