"""Logging in as a browser would."""

import re

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import Pairs, Request
from scrapefit.errors import CrawlError
from scrapefit.job.forms import Login
from scrapefit.page.form import Form, forms
from scrapefit.page.page import Page
from scrapefit.page.payload import Unreadable

_GOES_BACK = re.compile(r"history\.(back\(|go\(\s*-1)")


def log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    """Leaves the session's cookies with the client. robots.txt is not asked: it speaks of crawling."""
    try:
        _log_in(client, login, url, headers)
    except FetchError as error:
        raise CrawlError(client.secrets.hide(f"The login at {url} failed: {error.cause}.")) from None


def _log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    page = _page_at(client, Request(url, headers=headers), max_retries=None)
    found = forms(page) if page else []
    form = max(found, key=lambda form: (form.has_password, len(login.form.keys() & set(form.names))), default=None)
    # With no form in the page, a script would have posted to this same address.
    action, hidden = (form.action, form.hidden) if form else (url, {})
    if not client.scope.is_written(action):
        raise FetchError(f"its form posts to {action}, which the job does not name; write that site in `login.url`")
    given = [(name, client.secrets.fill(value)) for name, values in login.form.items() for value in values]
    fields = (*((name, value) for name, value in hidden.items() if name not in login.form), *given)
    encoding = page.encoding if page else "utf-8"
    posting = Request(action, form=fields, headers=(*headers, ("Referer", url)), encoding=encoding)
    # A password is never tried twice: that could lock the account.
    if (after := _page_at(client, posting, max_retries=0)) and _is_refusal(after, form):
        names = ", ".join(name for name in form.names if name not in hidden) if form else "not in the page"
        raise FetchError(f"the password form came back. Check the values, and that the names are the form's ({names})")


def _is_refusal(page: Page, form: Form | None) -> bool:
    """The form again; or, as on many Korean sites, nothing but a script that shows an alert and goes back to it."""
    asks_again = any(
        again.has_password and (form is None or again.names == form.names or again.action == form.action)
        for again in forms(page)
    )
    return asks_again or (not page.text(page.root) and bool(_GOES_BACK.search(page.source)))


def _page_at(client: Client, request: Request, *, max_retries: int | None) -> Page | None:
    try:
        return Page(client.fetch_page(request, obey_robots=False, max_retries=max_retries))
    except Unreadable:
        return None
