"""A form's fields as bytes, in each of the three ways that browsers have."""

import hashlib
import re
from collections.abc import Sequence
from urllib.parse import quote_plus

from w3lib.encoding import resolve_encoding

URLENCODED = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLAIN_TEXT = "text/plain"

Fields = Sequence[tuple[str, str]]

_WEB_NAMES = {"cp949": "EUC-KR", "cp932": "Shift_JIS", "gb18030": "GBK", "big5hkscs": "Big5"}
_IN_QUOTES = str.maketrans({"\r": "%0D", "\n": "%0A", '"': "%22"})


class NoFile(str):
    """The value of a file input. It is empty, but a multipart body still marks it as a file."""


def form_encoding(accept_charset: str, page_encoding: str) -> str:
    labels = accept_charset.replace(",", " ").split()
    encoding = next(filter(None, map(resolve_encoding, labels)), page_encoding)
    return "utf-8" if encoding.startswith("utf") else encoding


def web_name(encoding: str) -> str:
    """What a browser calls one of Python's encodings."""
    if encoding in _WEB_NAMES:
        return _WEB_NAMES[encoding]
    return re.sub("^CP", "windows-", encoding.upper().replace("_", "-").replace("ISO8859", "ISO-8859"))


def urlencoded(fields: Fields, encoding: str) -> str:
    def escaped(text: str) -> str:
        return quote_plus(_bytes(text, encoding), safe="*").replace("~", "%7E")

    return "&".join(f"{escaped(name)}={escaped(value)}" for name, value in fields)


def form_body(fields: Fields, enctype: str, encoding: str) -> tuple[bytes, str]:
    """The bytes to post, and their content type."""
    if enctype == MULTIPART:
        return _multipart(fields, encoding)
    if enctype == PLAIN_TEXT:
        return _bytes("".join(f"{name}={value}\r\n" for name, value in fields), encoding), PLAIN_TEXT
    return urlencoded(fields, encoding).encode(), URLENCODED


def _multipart(fields: Fields, encoding: str) -> tuple[bytes, str]:
    # No value can hold its own digest, so none can end its part early.
    boundary = "----FormBoundary" + hashlib.blake2b(ascii(fields).encode(), digest_size=12).hexdigest()
    parts = []
    for name, value in fields:
        head = f'Content-Disposition: form-data; name="{name.translate(_IN_QUOTES)}"'
        if isinstance(value, NoFile):
            head += '; filename=""\r\nContent-Type: application/octet-stream'
        parts.append(f"--{boundary}\r\n{head}\r\n\r\n{value}\r\n")
    return _bytes(f"{''.join(parts)}--{boundary}--\r\n", encoding), f"{MULTIPART}; boundary={boundary}"


def _bytes(text: str, encoding: str) -> bytes:
    return text.encode(encoding, "xmlcharrefreplace")
