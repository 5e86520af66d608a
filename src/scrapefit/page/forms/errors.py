"""A form does not offer what the job asks of it."""

from collections.abc import Iterable

from scrapefit.errors import PageError
from scrapefit.phrases import first_few

_MOST_LISTED = 40


class FormError(PageError):
    def __init__(self, message: str, key: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.key = key  # of the step's setting that is at fault, such as ("fill", "county")


def listed(offers: Iterable[str]) -> str:
    return first_few(list(dict.fromkeys(offers)), _MOST_LISTED) or "none"
