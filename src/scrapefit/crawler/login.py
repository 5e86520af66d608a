"""Logging in as a browser would."""

from scrapefit.crawler.client import Client
from scrapefit.crawler.faults import Fault
from scrapefit.crawler.request import Pairs, Request, fill
from scrapefit.errors import CrawlError
from scrapefit.job.pages import Login
from scrapefit.page.form import Form, forms
from scrapefit.page.page import Page
from scrapefit.page.payload import Unreadable


def log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    """Leaves the session's cookies with the client. robots.txt is not asked: it speaks of crawling."""
    try:
        _log_in(client, login, url, headers)
    except Fault as fault:
        raise CrawlError(client.secrets.hide(f"The login at {url} failed: {fault.cause}.")) from None


def _log_in(client: Client, login: Login, url: str, headers: Pairs) -> None:
    found, encoding = _forms_at(client, Request(url, headers=headers), retries=None)
    form = max(found, key=lambda form: (form.has_password, len(login.form.keys() & set(form.names))), default=None)
    # With no form in the page, a script would have posted to this same address.
    action, hidden = (form.action, form.hidden) if form else (url, {})
    if not client.scope.is_written(action):
        raise Fault(f"its form posts to {action}, which the job does not name; write that site in `login.url`")
    given = [(name, fill(value, {}, client.secrets)) for name, values in login.form.items() for value in values]
    fields = (*((name, value) for name, value in hidden.items() if name not in login.form), *given)
    # A password is never tried twice: that could lock the account.
    after, _ = _forms_at(client, Request(action, fields, None, (*headers, ("Referer", url)), encoding), retries=0)
    if any(again.has_password and (form is None or set(again.names) & login.form.keys()) for again in after) or (
        form and form in after
    ):
        names = ", ".join(name for name in (form or after[0]).names if name not in hidden)
        raise Fault(f"the password form came back. Check the values, and that the names are the form's ({names})")


def _forms_at(client: Client, request: Request, retries: int | None) -> tuple[list[Form], str]:
    try:
        page = Page(client.visit(request, ask_robots=False, retries=retries).payload(client.http.max_size))
    except Unreadable:
        return [], "utf-8"
    return forms(page), page.encoding
