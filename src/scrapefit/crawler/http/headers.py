"""From a request as the job means it to the one that is sent. An origin that the job did not write gets no secret."""

from scrapefit.crawler.http.cookies import Cookies
from scrapefit.crawler.http.scope import Scope
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import JobError
from scrapefit.page.links import escaped


def prepare(request: Request, *, user_agent: str, scope: Scope, cookies: Cookies, secrets: Secrets) -> PreparedRequest:
    headers = {"User-Agent": user_agent, "Accept": "*/*"}
    if scope.is_written(request.url):
        headers |= {name.title(): header_value(name, value) for name, value in request.headers}
    elif secrets and origin_of(hidden := secrets.hide(request.url)):
        request = request._replace(url=escaped(hidden))
    if stored := cookies.header_for(request.url):
        written = headers.get("Cookie")
        headers["Cookie"] = f"{written}; {stored}" if written else stored
    if not request.has_body:
        return PreparedRequest(request, method="GET", headers=headers)
    body, content_type = request.body()
    headers.setdefault("Content-Type", content_type)
    return PreparedRequest(request, method="POST", headers=headers, body=body)


def header_value(name: str, value: str) -> str:
    """As UTF-8 on the wire. The error does not quote the value, which may be a secret."""
    value = value.strip()
    if not value.replace("\t", " ").isprintable():
        raise JobError(f"The header {name} has a line break or a control character in its value.")
    return value.encode().decode("latin-1")
