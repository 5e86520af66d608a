"""Where links may lead, and who may receive the job's headers."""

import ipaddress
import socket
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.urls import is_same_site, origin_of


class Scope:
    def __init__(self, hosts: Iterable[str] = ()) -> None:
        self._hosts: set[str] = set()
        self._origins: set[str] = set()
        for host in hosts:
            self.add_host(host)

    def add_host(self, host: str) -> None:
        name = _host_of(origin_of(host) or f"//{host.removeprefix('*.').lstrip('.')}")
        self._hosts.add(name.removeprefix("www."))

    def add_written(self, url: str) -> None:
        """Take in an address that the job itself gives."""
        if (origin := origin_of(url)) and origin not in self._origins:
            self._origins |= {origin, origin.replace("http:", "https:", 1)}
            self.add_host(origin)

    def is_written(self, url: str) -> bool:
        return origin_of(url) in self._origins

    def allows(self, url: str) -> bool:
        return origin_of(url) in self._origins or "*" in self._hosts or self.names_host_of(url)

    def names_host_of(self, url: str) -> bool:
        return not self._hosts.isdisjoint(domains_of(url))

    def overlaps(self, domain: str) -> bool:
        """Whether the domain lies within one of the named hosts, or holds one."""
        return any(f".{host}".endswith(f".{domain}") or domain.endswith(f".{host}") for host in self._hosts)


def domains_of(url: str) -> list[str]:
    """Its host, and each domain that holds it."""
    labels = _host_of(origin_of(url)).split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def refuse_inward(source: str, target: str) -> None:
    """A public page must not steer us to an address that only this machine's network can reach."""
    if not is_same_site(source, target) and _is_private(target) and not _is_private(source):
        raise FetchError("it leads from a public address to a private one")


@lru_cache(maxsize=1024)
def _host_of(origin: str) -> str:
    try:
        return (urlsplit(origin).hostname or "").rstrip(".").encode("idna").decode()
    except ValueError:
        return ""


def _is_private(url: str) -> bool:
    try:
        found = socket.getaddrinfo(_host_of(origin_of(url)), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False  # only a proxy could reach it, and the proxy has its own rules
    addresses = [ipaddress.ip_address(entry[4][0]) for entry in found]
    return any(not (getattr(address, "ipv4_mapped", None) or address).is_global for address in addresses)
