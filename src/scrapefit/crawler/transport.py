"""One request, one reply. Redirects, cookies, retries and manners are decided elsewhere."""

import gzip
import http.client
import os
import re
import socket
import ssl
import zlib
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from requests.utils import get_auth_from_url, get_environ_proxies

from scrapefit.crawler.adapter import Adapter, start_clock
from scrapefit.crawler.faults import Fault, Silence, status_fault
from scrapefit.crawler.request import Request
from scrapefit.crawler.urls import origin_of
from scrapefit.page.payload import Payload, TooLarge, read_at_most, unzipped

_REDIRECTS = (301, 302, 303, 307, 308)
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_DRAINED_BYTES = 1 << 16
_FAILURES = (
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    http.client.HTTPException,
    OSError,
    EOFError,
    zlib.error,
)


class Wire(NamedTuple):
    """The settings of a transport, as a value that can travel to a worker."""

    crawl_id: str
    timeout: float
    max_size: int
    proxy: str | None
    connections: int


class Reply(NamedTuple):
    url: str
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes

    @property
    def location(self) -> str | None:
        """Where it redirects to. Browsers read the header as UTF-8."""
        written = self.headers.get("Location") if self.status in _REDIRECTS else None
        return written and quote(written.encode("latin-1", "replace"), safe=bytes(range(32, 127)))

    def payload(self, limit: int) -> Payload:
        """The page, if this is one."""
        if not 200 <= self.status < 300:
            raise status_fault(self.status, self.headers.get("Retry-After"))
        body = unzipped(self.body, limit)
        content_type = self.headers.get("Content-Type", "") if body is self.body else ""
        return Payload(body, self.url, content_type, self.headers.get("Link", ""))


def is_mocked() -> bool:
    """A mock such as `responses` holds only in this process; workers would go round it to the network."""
    return getattr(HTTPAdapter.send, "__module__", None) != HTTPAdapter.__module__


@lru_cache(maxsize=4)
def transport_for(wire: Wire) -> "Transport":
    return Transport(wire)


class Transport:
    """Thread-safe. It uses an adapter directly, since a `Session` follows redirects, reads `.netrc` and is slower."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._adapter = Adapter(wire.connections)
        self._verify = next(filter(None, map(os.environ.get, _CA_VARIABLES)), True)
        self._proxies: dict[str, dict[str, str]] = {}

    def send(self, request: Request, headers: dict[str, str], *, method: str = "", body: bytes | None = None) -> Reply:
        prepared = _prepared(request, headers, method, body)
        timeout = self._wire.timeout
        start_clock(timeout)
        try:
            proxies = self._proxies_for(origin_of(request.url))
            raw = self._adapter.send(prepared, stream=True, timeout=timeout, verify=self._verify, proxies=proxies).raw
            try:
                return Reply(request.url, raw.status, raw.headers, self._body(raw))
            finally:
                raw.close()  # a connection whose body was read to the end is already back in its pool
                raw.release_conn()
        except TooLarge as error:
            raise Fault(str(error)) from None
        except (ValueError, *_FAILURES) as error:
            raise _fault(error, timeout) from None

    def close(self) -> None:
        self._adapter.close()

    def _proxies_for(self, origin: str) -> dict[str, str]:
        if origin not in self._proxies:
            self._proxies[origin] = {"all": self._wire.proxy} if self._wire.proxy else get_environ_proxies(origin)
        return self._proxies[origin]

    def _body(self, raw: Any) -> bytes:
        if not 200 <= raw.status < 300:
            # Nobody wants this body, but a short one is read so that the connection can be used again.
            is_short = raw.length_remaining is not None and raw.length_remaining <= _DRAINED_BYTES
            return raw.read(decode_content=False) if is_short else b""
        if (raw.length_remaining or 0) > self._wire.max_size:
            raise TooLarge(self._wire.max_size)
        if raw.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip"):
            # urllib3 takes a gzip stream that is cut short for a whole one; the gzip module does not.
            return read_at_most(gzip.GzipFile(fileobj=raw).read, self._wire.max_size)
        return read_at_most(lambda size: raw.read(size, decode_content=True), self._wire.max_size)


def _prepared(request: Request, headers: dict[str, str], method: str, body: bytes | None) -> requests.PreparedRequest:
    prepared = requests.PreparedRequest()
    prepared.method = method or ("POST" if request.has_body else "GET")
    # One stray % would make urllib3 escape every other % a second time.
    prepared.url = _STRAY_PERCENT.sub("%25", request.url)
    prepared.headers = CaseInsensitiveDict({**headers, "Accept-Encoding": "gzip"})
    prepared.body = body
    if request.has_body:
        prepared.body, content_type = request.body()
        prepared.headers.setdefault("Content-Type", content_type)
    if prepared.body is not None:
        prepared.headers["Content-Length"] = str(len(prepared.body))
    if "@" in request.url and any(login := get_auth_from_url(request.url)):
        requests.auth.HTTPBasicAuth(*login)(prepared)
    return prepared


def _fault(error: BaseException, timeout: float) -> Fault:
    """Causes are our own words: the libraries' messages quote addresses and header values."""
    chain: list[Any] = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and len(chain) < 20:
        chain.append(inner)
    causes: list[tuple[Any, str, bool]] = [
        (ssl.SSLCertVerificationError, "the site's certificate is not trusted", False),
        (requests.exceptions.ProxyError, "the proxy cannot be reached", True),
        (socket.gaierror, "the host's name is unknown", True),
        (ConnectionRefusedError, "connection refused", True),
        ((TimeoutError, requests.Timeout), f"no whole response within {timeout:g} s", True),
        ((EOFError, http.client.IncompleteRead, urllib3.exceptions.InvalidChunkLength), "the body was cut short", True),
        ((zlib.error, gzip.BadGzipFile, urllib3.exceptions.DecodeError), "the compressed body is damaged", True),
        (ConnectionError, "the connection was reset", True),
        (ssl.SSLError, "the TLS handshake failed", True),
    ]
    for kinds, cause, transient in causes:
        if any(isinstance(link, kinds) for link in chain):
            return Silence(cause, transient=transient)
    if isinstance(error, ValueError):
        return Fault("the address or a header is malformed")
    return Silence("the connection failed", transient=True)
