"""A link as written, to the address that a browser would go to."""

import re
from functools import lru_cache
from urllib.parse import quote, urljoin

from w3lib.url import safe_url_string

# Most links need no escaping and have no `..`, so joining strings is enough, and twenty times as quick.
_PLAIN = re.compile(
    r"(?P<site>https?://[a-z0-9.-]+(?::[0-9]{4,5})?/|/)?[\w~-]+(?:[./][\w~-]+)*/?(?:\?[\w=&~.-]+)?", re.ASCII
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def absolute(link: str, base: str, encoding: str = "utf-8") -> str:
    """Queries are escaped in the page's encoding. What is no address at all comes back as written."""
    link = link.strip()
    try:
        if plain := _PLAIN.fullmatch(link):
            if plain["site"] not in (None, "/"):
                return link
            root, folder = _root_and_folder(base)
            return (root if plain["site"] else folder) + link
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
def _root_and_folder(base: str) -> tuple[str, str]:
    return (absolute("/", base).removesuffix("/"), absolute("./", base)) if "://" in base else ("", "")
