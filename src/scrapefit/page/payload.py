"""A page as it arrived: its bytes, and what came with them."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from w3lib.encoding import html_to_unicode, resolve_encoding

from scrapefit.errors import PageError, UsageError

MAX_PAGE_BYTES = 100_000_000

_XML_START = re.compile(r"\s*<(\?xml|rss|feed|urlset|sitemapindex)\b")
_JSON_START = re.compile(rb"""\s*(?:\)\]\}'|(?:[\w$.]+\()?(?:\{\s*["}]|\[\s*[\[{"]))""")
_DATA_TYPES = ("csv", "tab-separated-values", "javascript")
_HTML_TAG = re.compile(r"<(!doctype\s+)?html\b", re.IGNORECASE)


class Unreadable(PageError):
    """The bytes are no page of the kind wanted, whatever the rules say. Asking again may help."""


class TooLarge(PageError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"the page is larger than the limit of {limit:,} bytes (in a job, raise `http.max_size`)")


@dataclass(frozen=True, slots=True)
class Payload:
    body: bytes
    url: str = ""
    content_type: str = ""
    link_header: str = ""

    @classmethod
    def from_text(cls, text: str, url: str = "", media_type: str = "text/html") -> "Payload":
        # The byte-order mark outranks any `encoding`, which can only be about bytes that were never ours.
        return cls(text.removeprefix("\ufeff").encode("utf-8-sig", "replace"), url, f"{media_type}; charset=utf-8")

    def decode(self, encoding: str | None = None) -> tuple[str, str]:
        """The encoding that a browser would use (or the one given), and the text."""
        encoding = encoding or self._encoding_of_data()
        content_type = f"text/html; charset={known_encoding(encoding)}" if encoding else self.content_type
        encoding, text = html_to_unicode(content_type, self.body, url=self.url or None)
        if not text or text.isspace():
            raise Unreadable("the page is empty")
        if text[:1024].count("\0") > 2 or text.startswith("%PDF-"):
            raise Unreadable("this is a binary file, not a page of text")
        return encoding, text

    def _encoding_of_data(self) -> str | None:
        """JSON is UTF-8 whatever its server says, unless it cannot be; and in data, a `<meta>` is only text."""
        media_type = self.content_type.partition(";")[0].strip().lower()
        is_json = media_type.endswith("json") or bool(_JSON_START.match(self.body))
        is_undeclared_data = media_type.endswith(_DATA_TYPES) and "charset" not in self.content_type.lower()
        return "utf-8" if (is_json or is_undeclared_data) and _is_utf8(self.body) else None

    def is_xml(self, text: str) -> bool:
        declared = self.content_type.partition(";")[0].strip().endswith("xml")
        return bool(declared or _XML_START.match(text)) and not _HTML_TAG.search(text, 0, 1024)


def _is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def known_encoding(label: str) -> str:
    if name := resolve_encoding(label.lower().removesuffix("-sig")):
        return name
    raise UsageError(f"unknown encoding {label!r}; try utf-8, cp949 or windows-1252")


def read_at_most(read: Callable[[int], bytes], limit: int) -> bytes:
    chunks, size = [], 0
    while chunk := read(1 << 18):
        size += len(chunk)
        if size > limit:
            raise TooLarge(limit)
        chunks.append(chunk)
    return b"".join(chunks)


def unzipped(body: bytes, limit: int) -> bytes:
    """The content of a `.gz` file; any other body as it is."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        return read_at_most(gzip.GzipFile(fileobj=io.BytesIO(body)).read, limit)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"the gzip file is damaged: {error}") from error


def read_file(path: Path, limit: int) -> Payload:
    try:
        if path.stat().st_size > limit:
            raise TooLarge(limit)
        with path.open("rb") as file:
            body = read_at_most(file.read, limit)
    except OSError as error:
        raise PageError(f"cannot read {path}: {error.strerror}") from None
    return Payload(unzipped(body, limit), path.resolve().as_uri(), "text/xml" if path.suffix == ".xml" else "")
