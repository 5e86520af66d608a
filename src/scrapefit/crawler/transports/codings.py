"""Undoing a body's `Content-Encoding`. We ask only for gzip, but some servers send what they like."""

import gzip
import zlib
from collections.abc import Callable
from typing import Any

import brotli

Read = Callable[[int], bytes]


def decoding_reader(raw: Any) -> Read:
    """urllib3 decodes them all, but only in Zstandard does it notice a stream that is cut short."""
    coding = raw.headers.get("Content-Encoding", "").lower()
    if coding in ("gzip", "x-gzip"):
        return gzip.GzipFile(fileobj=raw).read
    if coding == "br":
        return _BrotliReader(raw).read
    if coding == "deflate":
        return _DeflateReader(raw).read
    return lambda size: raw.read(size, decode_content=True)


class _DeflateReader:
    def __init__(self, raw: Any) -> None:
        self._raw, self._start = raw, raw.read(2, decode_content=False)
        has_zlib_header = int.from_bytes(self._start) % 31 == 0  # some servers leave it out
        self._decoder = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)

    def read(self, size: int) -> bytes:
        while not self._decoder.eof:
            packed = self._start or self._decoder.unconsumed_tail or self._raw.read(size, decode_content=False)
            self._start = b""
            if content := self._decoder.decompress(packed, size):
                return content
            if not packed and not self._decoder.eof:
                raise EOFError
        return b""


class _BrotliReader:
    def __init__(self, raw: Any) -> None:
        self._raw, self._decoder = raw, brotli.Decompressor()

    def read(self, size: int) -> bytes:
        while not self._decoder.is_finished():
            packed = self._raw.read(size, decode_content=False) if self._decoder.can_accept_more_data() else b""
            if content := self._decoder.process(packed, output_buffer_limit=size):
                return content
            if not packed and not self._decoder.is_finished():
                raise EOFError
        return b""
