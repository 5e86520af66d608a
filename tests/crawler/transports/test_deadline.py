"""The undocumented names that the deadline leans on. If one moved, setting it would do nothing, in silence."""

import http.client
import io
import socket

import pytest
import urllib3

from scrapefit.crawler.transports.deadline import enforce_deadlines, start_deadline


def test_the_libraries_still_have_the_names():
    assert http.client.HTTPConnection.response_class is http.client.HTTPResponse
    assert urllib3.HTTPConnectionPool.ConnectionCls is urllib3.connection.HTTPConnection
    assert urllib3.HTTPSConnectionPool.ConnectionCls is urllib3.connection.HTTPSConnection
    assert set(urllib3.PoolManager().pool_classes_by_scheme) == {"http", "https"}
    with socket.socket() as sock, http.client.HTTPResponse(sock) as response:
        assert isinstance(response.fp, io.BufferedReader)
        assert callable(response._read_status)


def test_urllib3_still_goes_by_them(site):
    site.pages["/"] = "<p>quick"
    with urllib3.PoolManager(retries=False) as manager:
        enforce_deadlines(manager)
        start_deadline(30)
        assert manager.request("GET", site.url).data == b"<p>quick"
        start_deadline(0)
        with pytest.raises(urllib3.exceptions.ReadTimeoutError):
            manager.request("GET", site.url)
