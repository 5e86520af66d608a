"""The forms that a job sends."""

from typing import Annotated

from pydantic import BeforeValidator

from scrapefit.job.settings import OneOrMore, Settings

FormValues = dict[str, OneOrMore[Annotated[str, BeforeValidator(lambda given: "" if given is None else given)]]]


class Login(Settings):
    url: str
    form: FormValues
