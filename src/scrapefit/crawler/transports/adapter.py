"""Our adapter for requests, by the hooks that it offers to subclasses.

It works out once for each origin what requests would work out for each request, and it enforces our deadlines.
"""

from typing import Any

from requests import Response
from requests.adapters import HTTPAdapter

from scrapefit.crawler.transports.deadline import enforce_deadlines
from scrapefit.crawler.urls import origin_of

_MOST_HOSTS = 100  # whose connections are kept open


def is_mocked() -> bool:
    """A mock such as `responses` holds only in this process; workers would go round it to the network."""
    return getattr(HTTPAdapter.send, "__module__", None) != HTTPAdapter.__module__


class Adapter(HTTPAdapter):
    def __init__(self, connections: int) -> None:
        super().__init__(pool_connections=_MOST_HOSTS, pool_maxsize=connections)
        self._pools: dict[str, Any] = {}

    def get_connection_with_tls_context(self, request: Any, verify: Any, proxies: Any = None, cert: Any = None) -> Any:
        origin = origin_of(request.url)
        if (pool := self._pools.get(origin)) is None:
            if len(self._pools) >= _MOST_HOSTS:
                self._pools.clear()
            pool = super().get_connection_with_tls_context(request, verify, proxies, cert)
            super().cert_verify(pool, request.url, verify, cert)
            self._pools[origin] = pool
        return pool

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """Done above, once for each pool."""

    def request_url(self, request: Any, proxies: Any) -> str:
        target = super().request_url(request, proxies) if proxies else request.path_url
        # requests drops an empty query, which browsers send.
        return f"{target}?" if request.url.endswith("?") and "?" not in target else target

    def build_response(self, req: Any, resp: Any) -> Any:
        """We read only `raw`, so cookies and encodings need not be worked out."""
        response = Response()
        response.raw, response.status_code, response.request = resp, resp.status, req
        return response

    def close(self) -> None:
        self._pools.clear()
        super().close()

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        enforce_deadlines(self.poolmanager)

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        if not proxy.lower().startswith("socks"):
            enforce_deadlines(manager)
        return manager
