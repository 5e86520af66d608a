"""Undoing a body's `Content-Encoding`. We ask only for gzip, but some servers send what they like."""

import zlib
from collections.abc import Callable
from typing import Any

import brotli

Read = Callable[[int], bytes]

_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_PACKED_BYTES = 1 << 16  # read at a time


def decoding_reader(raw: Any) -> Read:
    """urllib3 decodes them all, but only in Zstandard does it notice a stream that is cut short."""
    coding = raw.headers.get("Content-Encoding", "").lower()
    if coding in ("gzip", "x-gzip"):
        return _GzipReader(raw).read
    if coding == "br":
        return _BrotliReader(raw).read
    if coding == "deflate":
        return _DeflateReader(raw).read
    if coding:
        return lambda size: raw.read(size, decode_content=True)
    return lambda size: _undecoded(raw, size)


def _undecoded(raw: Any, size: int) -> bytes:
    return b"" if raw.closed else raw.read(size, decode_content=False)  # it closes itself after its last byte


class _GzipReader:
    """`gzip.GzipFile` would ask for the body a few bytes or kilobytes at a time, and urllib3's reads are dear."""

    def __init__(self, raw: Any) -> None:
        self._raw, self._packed = raw, _undecoded(raw, _PACKED_BYTES)
        self._decoder = zlib.decompressobj(_GZIP_FORMAT) if self._packed else None

    def read(self, size: int) -> bytes:
        while self._decoder:
            packed = self._packed or _undecoded(self._raw, _PACKED_BYTES)
            content = self._decoder.decompress(packed, size)
            self._packed = self._decoder.unconsumed_tail
            if self._decoder.eof:
                self._find_next_member(self._decoder.unused_data)
            elif not packed and not content:
                raise EOFError
            if content:
                return content
        return b""

    def _find_next_member(self, rest: bytes) -> None:
        """A stream may hold several, with zeros between them."""
        self._packed = rest.lstrip(b"\0")
        while not self._packed and (rest := _undecoded(self._raw, _PACKED_BYTES)):
            self._packed = rest.lstrip(b"\0")
        self._decoder = zlib.decompressobj(_GZIP_FORMAT) if self._packed else None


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
