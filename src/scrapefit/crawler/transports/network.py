"""The transport that speaks HTTP, through requests."""

import http.client
import os
import re
import socket
import ssl
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

import brotli
import requests
import urllib3
from requests.structures import CaseInsensitiveDict
from requests.utils import get_environ_proxies

from scrapefit.crawler.errors import FetchError, NoResponse
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.crawler.transports.adapter import Adapter
from scrapefit.crawler.transports.codings import Read, decoding_reader
from scrapefit.crawler.transports.deadline import start_deadline
from scrapefit.crawler.urls import origin_of
from scrapefit.page.payload import TooLarge, read_at_most

Consume = Callable[[Read, int], bytes]  # reads a body of at most so many bytes, and returns what to keep of it

_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_TUNNEL_REFUSAL = re.compile(r"Tunnel connection failed: (\d{3})")
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_DRAINED_BYTES = 1 << 16
_LONGEST_ERROR_CHAIN = 20
_FAILURES = (
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    http.client.HTTPException,
    OSError,
    EOFError,
    zlib.error,
    brotli.error,
)


class NetworkSettings(NamedTuple):
    """All that a worker needs to make an `HttpTransport` like the engine's."""

    crawl_id: str  # so that two crawls never share a worker's connections
    timeout: float
    max_size: int
    proxy: str | None
    connections: int


class HttpTransport:
    """Thread-safe. It uses an adapter directly, since a `Session` follows redirects, reads `.netrc` and is slower."""

    is_portable = True  # a worker can make its like from the settings

    def __init__(self, settings: NetworkSettings) -> None:
        self.settings = settings
        self._adapter = Adapter(settings.connections)
        self._verify = next(filter(None, map(os.environ.get, _CA_VARIABLES)), True)
        self._proxies: dict[str, dict[str, str]] = {}

    def send(self, request: PreparedRequest, consume: Consume = read_at_most) -> Response:
        timeout = self.settings.timeout
        start_deadline(timeout)
        try:
            raw = self._open(_for_requests(request))
            try:
                if raw.status == http.client.PROXY_AUTHENTICATION_REQUIRED:
                    raise _proxy_error(raw.status)
                return Response(request.url, status=raw.status, headers=raw.headers, body=self._body(raw, consume))
            finally:
                raw.close()  # a connection whose body was read to the end is already back in its pool
                raw.release_conn()
        except TooLarge as error:
            raise FetchError(str(error)) from None
        except (ValueError, *_FAILURES) as error:
            raise _translated(error, timeout) from None

    def close(self) -> None:
        self._adapter.close()

    def _open(self, outgoing: requests.PreparedRequest) -> Any:
        """urllib3's response, with its body unread."""
        proxies, timeout = self._proxies_for(origin_of(outgoing.url or "")), self.settings.timeout
        return self._adapter.send(outgoing, stream=True, timeout=timeout, verify=self._verify, proxies=proxies).raw

    def _proxies_for(self, origin: str) -> dict[str, str]:
        if origin not in self._proxies:
            proxy = self.settings.proxy
            self._proxies[origin] = {"all": proxy} if proxy else get_environ_proxies(origin)
        return self._proxies[origin]

    def _body(self, raw: Any, consume: Consume) -> bytes:
        if raw.status == http.client.BAD_REQUEST:  # it may say that there is no such page
            return decoding_reader(raw)(_DRAINED_BYTES)
        if not 200 <= raw.status < 300:
            # Nobody wants this body, but a short one is read so that the connection can be used again.
            is_short = raw.length_remaining is not None and raw.length_remaining <= _DRAINED_BYTES
            return raw.read(decode_content=False) if is_short else b""
        if (raw.length_remaining or 0) > self.settings.max_size:
            raise TooLarge(self.settings.max_size)
        return consume(decoding_reader(raw), self.settings.max_size)


def _for_requests(request: PreparedRequest) -> requests.PreparedRequest:
    outgoing = requests.PreparedRequest()
    outgoing.method, outgoing.body = request.method, request.body
    # One stray % would make urllib3 escape every other % a second time.
    outgoing.url = _STRAY_PERCENT.sub("%25", request.url)
    outgoing.headers = CaseInsensitiveDict({**request.headers, "Accept-Encoding": "gzip"})
    if request.body is not None:
        outgoing.headers["Content-Length"] = str(len(request.body))
    if "@" in request.url and (parts := urlsplit(request.url)).username is not None:
        login = unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")
        requests.auth.HTTPBasicAuth(*login)(outgoing)
    return outgoing


def _proxy_error(status: int) -> FetchError:
    """It has no status, since that is the proxy's and says nothing of the page."""
    if status == http.client.PROXY_AUTHENTICATION_REQUIRED:
        return NoResponse(
            "the proxy wants a password (HTTP 407); write `http.proxy` as http://USER:${PASSWORD}@HOST:PORT"
        )
    return NoResponse(f"the proxy would not connect to the site (HTTP {status})", retryable=status >= 500)


def _translated(error: BaseException, timeout: float) -> FetchError:
    """Causes are our own words: the libraries' messages quote addresses and header values."""
    chain = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and len(chain) < _LONGEST_ERROR_CHAIN:
        chain.append(inner)
    if any(isinstance(link, ssl.SSLCertVerificationError) for link in chain):
        return NoResponse("the site's certificate is not trusted")
    if refusal := next(filter(None, (_TUNNEL_REFUSAL.match(str(link)) for link in chain)), None):
        return _proxy_error(int(refusal[1]))
    causes: dict[Any, str] = {
        requests.exceptions.ProxyError: "the proxy cannot be reached",
        socket.gaierror: "the host's name is unknown",
        ConnectionRefusedError: "connection refused",
        (TimeoutError, requests.Timeout): f"no whole response within {timeout:g} s",
        (EOFError, http.client.IncompleteRead, urllib3.exceptions.InvalidChunkLength): "the body was cut short",
        (zlib.error, brotli.error, urllib3.exceptions.DecodeError): "the compressed body is damaged",
        ConnectionError: "the connection was reset",
        (http.client.BadStatusLine, http.client.UnknownProtocol): "the answer is not HTTP",
        ssl.SSLError: "the TLS handshake failed",
    }
    for kinds, cause in causes.items():
        if any(isinstance(link, kinds) for link in chain):
            return NoResponse(cause, retryable=True)
    if isinstance(error, ValueError):
        return FetchError("the address or a header is malformed")
    return NoResponse("the connection failed", retryable=True)
