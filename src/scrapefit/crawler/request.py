"""A request as a plain value: first as the job means it, then as it is sent."""

import hashlib
from typing import NamedTuple

from scrapefit.crawler.secrets import Secrets
from scrapefit.page.forms.encoding import URLENCODED, form_body

Pairs = tuple[tuple[str, str], ...]


class Browsing(NamedTuple):
    """What a browser is to do with a page."""

    start: str  # the key of the request that opens the tab
    render: str  # the block's `render` as JSON, with its holes filled
    state: int = 0  # how many pages that tab has given before this one


class Request(NamedTuple):
    url: str
    form: Pairs | None = None
    json: str | None = None
    headers: Pairs = ()  # the job's own, which only its own origins receive
    encoding: str = "utf-8"
    variant: str = ""  # what besides the URL makes it another page; it holds no secret
    refusal: str | None = None  # why it may not be sent
    enctype: str = URLENCODED
    referrer: str = ""  # the page whose form this is
    browsing: Browsing | None = None

    @property
    def has_body(self) -> bool:
        return self.form is not None or self.json is not None

    @property
    def continues_a_tab(self) -> bool:
        return self.browsing is not None and self.browsing.state > 0

    def body(self) -> tuple[bytes, str]:
        """The bytes to post, and their content type."""
        if self.json is not None:
            return self.json.encode(), "application/json"
        return form_body(self.form or (), self.enctype, self.encoding)

    def without_body(self) -> "Request":
        return self._replace(form=None, json=None)

    def key(self, secrets: Secrets) -> str:
        """The same for the same page, even after a secret has been changed. The archive is indexed by it."""
        return hashlib.blake2b(f"{secrets.hide(self.url)} {self.variant}".encode(), digest_size=16).hexdigest()


class PreparedRequest(NamedTuple):
    """A request with all that goes on the wire, so that a transport has nothing left to decide."""

    request: Request
    method: str
    headers: dict[str, str]
    body: bytes | None = None
    is_conditional: bool = False  # we hold a copy of the page, so 304 is a good answer

    @classmethod
    def local(cls, request: Request) -> "PreparedRequest":
        """For the archive or a saved file, which need no headers."""
        return cls(request, method="GET", headers={})

    @property
    def url(self) -> str:
        return self.request.url

    def with_validators(self, validators: dict[str, str]) -> "PreparedRequest":
        return self._replace(headers=self.headers | validators, is_conditional=True)
