"""The parts of an address that the crawler goes by."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_ORIGIN = re.compile(r"(https?)://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_LOGIN = re.compile(r"^(https?://)[^/?#]*@", re.IGNORECASE)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def origin_of(url: str) -> str:
    """`https://host[:port]`, or "" for what is not a web address."""
    path = url.find("/", len("https://"))
    return _origin_at(url if path < 0 else url[:path])


@lru_cache(maxsize=1024)
def _origin_at(start: str) -> str:
    if not (found := _ORIGIN.match(start)):
        return ""
    scheme, place = found[1].lower(), found[2].lower()
    return f"{scheme}://{place.removesuffix(_DEFAULT_PORTS[scheme])}"


def is_same_site(source: str, target: str) -> bool:
    """The same origin, or its upgrade to HTTPS."""
    return origin_of(target) in (origin_of(source), origin_of(source).replace("http:", "https:", 1))


def without_login(url: str) -> str:
    """Without the `user:password@` that it may have."""
    return _LOGIN.sub(r"\1", url) if "@" in url else url


def file_path(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))
