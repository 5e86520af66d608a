"""Logging in as a browser would."""

import re

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.forms import request_for
from scrapefit.crawler.request import Pairs, Request
from scrapefit.errors import CrawlError
from scrapefit.job.forms import FormValues, Login
from scrapefit.page.forms.encoding import URLENCODED
from scrapefit.page.forms.entries import overwritten
from scrapefit.page.forms.errors import FormError
from scrapefit.page.forms.filling import offered_fields
from scrapefit.page.forms.form import Form, forms_of
from scrapefit.page.forms.submission import Submission, submit, submit_one_of
from scrapefit.page.links import absolute
from scrapefit.page.page import Page
from scrapefit.page.payload import Unreadable

_GOES_BACK = re.compile(r"history\.(back\(|go\(\s*-1)")


def log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    """Leaves the session's cookies with the client. robots.txt is not asked: it speaks of crawling."""
    try:
        _log_in(client, login, url, headers)
    except (FetchError, FormError) as error:
        raise CrawlError(client.secrets.hide(f"The login at {url} failed: {error}.")) from None


def _log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    page = _page_at(client, Request(url, headers=headers), max_retries=None)
    written = login.fill or login.form or {}
    values = {name: tuple(map(client.secrets.fill, listed)) for name, listed in written.items()}
    form = _login_form(page, values) if page else None
    if page and form:
        submission = _submission(page, form, login, values)
    elif login.fill:
        raise FormError("the page has no form. If a script posts the values, give them as `login.form`")
    else:  # a script would have posted them to this same address
        encoding = page.encoding if page else "utf-8"
        submission = Submission(
            url, is_post=True, enctype=URLENCODED, encoding=encoding, fields=overwritten([], values)
        )
    if not client.scope.is_written(submission.action):
        raise FetchError(
            f"its form posts to {submission.action}, which the job does not name; write that site in `login.url`"
        )
    # A login form without a method is one that a script posts. A password has no place in an address.
    submission = submission._replace(is_post=True)
    posting = request_for(submission, page.url if page else url, secrets=client.secrets, headers=headers)
    # A password is never tried twice: that could lock the account.
    if (after := _page_at(client, posting, max_retries=0)) and _is_refusal(after, form, submission.action):
        names = offered_fields([form]) if form else "not in the page"
        raise FetchError(f"the password form came back. Check the values, and that the names are the form's ({names})")


def _login_form(page: Page, values: FormValues) -> Form | None:
    def fit(form: Form) -> tuple[bool, int]:
        return form.has_password, sum(1 for name in values if form.called(name))

    return max(forms_of(page), key=fit, default=None)


def _submission(page: Page, form: Form, login: Login, values: FormValues) -> Submission:
    fill = values if login.fill else {}
    if login.within:
        submission = submit(page, within=login.within, fill=fill, click=login.click)
    else:
        submission = submit_one_of(page, [form], fill=fill, click=login.click)
    return submission if login.fill else submission._replace(fields=overwritten(submission.fields, values))


def _is_refusal(page: Page, form: Form | None, action: str) -> bool:
    """The form again; or, as on many Korean sites, nothing but a script that shows an alert and goes back to it."""
    for again in forms_of(page):
        posts_to = absolute(again.node.attr("action") or page.url, page.base_url, page.encoding)
        if again.has_password and (form is None or again.names == form.names or posts_to == action):
            return True
    return not page.text(page.root) and bool(_GOES_BACK.search(page.source))


def _page_at(client: Client, request: Request, *, max_retries: int | None) -> Page | None:
    try:
        return Page(client.fetch_page(request, obey_robots=False, max_retries=max_retries))
    except Unreadable:
        return None
