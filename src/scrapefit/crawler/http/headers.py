"""From a request as the job means it to the one that is sent. An origin that the job did not write gets no secret."""

from scrapefit.crawler.http.cookies import Cookies
from scrapefit.crawler.http.scope import Scope
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.transports.borrowed import BorrowedSession
from scrapefit.crawler.urls import origin_of, without_login
from scrapefit.errors import JobError
from scrapefit.page.links import absolute


def prepare(
    request: Request,
    *,
    user_agent: str,
    scope: Scope,
    cookies: Cookies,
    secrets: Secrets,
    borrowed: BorrowedSession | None = None,
) -> PreparedRequest:
    headers = {"User-Agent": user_agent, "Accept": "*/*"}
    stored = cookies.header_for(request.url) or ""
    is_written = scope.is_written(request.url)
    if borrowed and is_written:
        headers |= {name: header_value(name, value) for name, value in borrowed.headers.items() if name != "User-Agent"}
        stored = borrowed.cookies_for(request.url, ours=stored)
    if request.referrer:
        headers |= _provenance(request)
    if is_written:
        headers |= {name.title(): header_value(name, value) for name, value in request.headers}
    elif secrets:
        request = _without_secrets(request, secrets)
    if stored:
        written = headers.get("Cookie")
        headers["Cookie"] = f"{written}; {stored}" if written else stored
    if not request.has_body:
        return PreparedRequest(request, method="GET", headers=headers)
    body, content_type = request.body()
    if request.referrer or not (is_written and any(name.lower() == "content-type" for name, _ in request.headers)):
        headers["Content-Type"] = content_type  # only the job's own body may be given another type
    return PreparedRequest(request, method="POST", headers=headers, body=body)


def _provenance(request: Request) -> dict[str, str]:
    """Where a form comes from, by the policy that browsers default to: another origin learns only the origin."""
    source, target = origin_of(request.referrer), origin_of(request.url)
    is_downgrade = source.startswith("https:") and target.startswith("http:")
    if not source or is_downgrade:
        return {"Origin": "null"} if request.has_body else {}
    page = without_login(request.referrer).partition("#")[0]
    headers = {"Referer": absolute(page, "") if source == target else f"{source}/"}
    if request.has_body:
        headers["Origin"] = source
    return headers


def _without_secrets(request: Request, secrets: Secrets) -> Request:
    if origin_of(hidden := secrets.hide(request.url)):
        request = request._replace(url=absolute(hidden, ""))
    if request.referrer and request.form:  # the page chose where its form goes
        request = request._replace(form=tuple((name, secrets.hide_field(value)) for name, value in request.form))
    return request


def header_value(name: str, value: str) -> str:
    """As UTF-8 on the wire. The error does not quote the value, which may be a secret."""
    value = value.strip()
    if not value.replace("\t", " ").isprintable():
        raise JobError(f"The header {name} has a line break or a control character in its value.")
    return value.encode().decode("latin-1")
