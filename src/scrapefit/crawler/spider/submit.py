"""The request for one step of a block's `submit`."""

from scrapefit.crawler.errors import StepError
from scrapefit.crawler.http.forms import form_request
from scrapefit.crawler.request import Pairs, Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.spider.templates import Values, fill_step, linked
from scrapefit.job.pages import PageBlock
from scrapefit.job.templates import names_in
from scrapefit.page.forms.errors import FormError
from scrapefit.page.forms.form import forms_of
from scrapefit.page.page import Page


def step_request(
    page: Page, block: PageBlock, number: int, values: Values, secrets: Secrets, headers: Pairs
) -> Request:
    step = block.submit[number]
    try:
        request = form_request(page, fill_step(step, values, secrets), secrets=secrets, headers=headers)
    except FormError as cause:
        error = StepError(secrets.hide(str(cause)))
        error.key = ("submit", number, *cause.key)
        error.depends_on_values = _depends_on_values(page, block, number, cause)
        raise error from None
    return linked(request, page.url)


def _depends_on_values(page: Page, block: PageBlock, number: int, error: FormError) -> bool:
    """An option may be missing for one value, and a control on the page that one value leads to."""
    control = error.key[1] if len(error.key) > 1 else None
    if control and any(form.called(control) for form in forms_of(page)):
        number += 1
    templates = [block.addresses, *([step.fill, step.click] for step in block.submit[:number])]
    return len(block.addresses) > 1 or bool(names_in(templates))
