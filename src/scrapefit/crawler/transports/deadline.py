"""A deadline for a whole response. A socket's own timeout starts again with every byte, so a drip would never end.

Neither library documents a way to set one. This is the only file that leans on their undocumented names:
`response_class`, `fp` and `_read_status` of http.client, and `ConnectionCls` and `pool_classes_by_scheme` of
urllib3. A test fails if one of them moves.
"""

import http.client
import io
import socket
import threading
import time
from typing import Any

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

_BUFFER_BYTES = 1 << 16

_this_thread = threading.local()


def start_deadline(seconds: float) -> None:
    """For the request that this thread is about to send."""
    _this_thread.deadline = time.monotonic() + seconds


def enforce_deadlines(manager: PoolManager) -> None:
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}


class _TimedStream(io.RawIOBase):
    def __init__(self, sock: socket.socket, stream: Any) -> None:
        self._socket, self._stream = sock, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = _this_thread.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        self._socket.settimeout(left)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_TimedStream(sock, self.fp.detach()), _BUFFER_BYTES)

    def _read_status(self) -> tuple[str, int, str]:
        """http.client passes over `100 Continue`, but would take `103 Early Hints` for the response itself."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, http.client.CONTINUE if 102 <= status < 200 else status, reason


class _Connection(HTTPConnection):
    response_class = _Response


class _SecureConnection(HTTPSConnection):
    response_class = _Response


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection
