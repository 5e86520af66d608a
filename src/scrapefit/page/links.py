"""A link as written, to the address that a browser would go to."""

import re
from functools import lru_cache
from urllib.parse import quote, urljoin, urlsplit

from w3lib.url import safe_url_string

_PLAIN_PATH = re.compile(r"(?:/[\w~-]+(?:\.\w+)*)+/?(?:\?[\w=&~.-]+)?", re.ASCII)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def absolute(link: str, base: str, encoding: str = "utf-8") -> str:
    """Queries are escaped in the page's encoding. What is no address at all comes back as written."""
    link = link.strip()
    try:
        if _PLAIN_PATH.fullmatch(link):
            return _site(base) + link
        address = urljoin(base, link)
        if not address.lower().startswith(("http:", "https:")):
            return address
        return escaped(address, encoding)
    except ValueError:
        return link


def escaped(address: str, encoding: str = "utf-8") -> str:
    path, mark, query = address.partition("?")
    query = _NOT_ASCII.sub(lambda run: quote(run[0], encoding=encoding, errors="xmlcharrefreplace"), query)
    return safe_url_string(path + mark + query)


@lru_cache(maxsize=64)
def _site(base: str) -> str:
    parts = urlsplit(base)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme else ""
