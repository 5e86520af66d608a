"""A response as a plain value, whichever transport gave it."""

from typing import NamedTuple

from urllib3 import HTTPHeaderDict

from scrapefit.extract.files.zipped import require_unpacks_within
from scrapefit.page.payload import Payload, unzipped

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Response(NamedTuple):
    url: str
    status: int
    headers: HTTPHeaderDict
    body: bytes

    @classmethod
    def of(cls, payload: Payload) -> "Response":
        """For a page that did not come straight from the network."""
        headers = HTTPHeaderDict({"Content-Type": payload.content_type, "Link": payload.link_header})
        return cls(payload.url, status=200, headers=headers, body=payload.body)

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def set_cookies(self) -> list[str]:
        return self.headers.getlist("Set-Cookie")

    @property
    def validators(self) -> dict[str, str]:
        """The headers with which a later request asks whether this page has changed."""
        return {asked: self.headers[given] for given, asked in _VALIDATORS.items() if given in self.headers}

    def payload(self, max_size: int) -> Payload:
        """The page. A `.gz` file is unpacked, which voids its content type. A ZIP file is only measured."""
        body = unzipped(self.body, max_size)
        require_unpacks_within(body, max_size)
        content_type = self.headers.get("Content-Type", "") if body is self.body else ""
        return Payload(body, self.url, content_type, self.headers.get("Link", ""))
