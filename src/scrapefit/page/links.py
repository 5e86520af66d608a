"""A link as written, to the address that a browser would go to."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url, normalize_url

# Most links need no escaping and have no `..`, so joining strings is enough, and several times as quick.
_PLAIN = re.compile(
    r"(?P<site>https?://[a-z0-9.-]+(?::[1-9][0-9]{3,4})?/|/)?[\w~-]+(?:[./][\w~-]+)*/?(?:\?[\w=&~.-]+)?", re.ASCII
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Browsers leave these bare, but they are sent escaped, and stored datasets and archives spell them so.
_UNSAFE = re.compile(r"[\[\]\\^`{|}]")


def absolute(link: str, base: str, encoding: str = "utf-8") -> str:
    """By the WHATWG URL standard. What is no address of a page or a file comes back as written."""
    link = link.strip()
    if plain := _PLAIN.fullmatch(link):
        if plain["site"] not in (None, "/"):
            return link
        root, folder = _root_and_folder(base)
        return (root if plain["site"] else folder) + link
    try:
        encoded = link if link.isascii() else _with_query_in(encoding, link)
        address = join_url(base, encoded) if "://" in base else normalize_url(encoded)
    except ValueError:
        return link
    if not address.startswith(("http:", "https:", "file:")):
        return link
    path = address.index("/", address.index("//") + 2)
    return address[:path] + _UNSAFE.sub(lambda found: quote(found[0]), address[path:].removesuffix("#"))


def _with_query_in(encoding: str, link: str) -> str:
    """A query is escaped in its page's encoding; the rest of an address always in UTF-8."""
    if encoding.startswith("utf"):
        return link
    address, hash_mark, fragment = link.partition("#")
    path, mark, query = address.partition("?")
    query = _NOT_ASCII.sub(lambda run: quote(run[0], encoding=encoding, errors="xmlcharrefreplace"), query)
    return path + mark + query + hash_mark + fragment


@lru_cache(maxsize=64)
def _root_and_folder(base: str) -> tuple[str, str]:
    root = absolute("/", base)
    return ("", "") if root == "/" else (root.removesuffix("/"), absolute("./", base))
