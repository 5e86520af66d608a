"""Zstandard, with one context for each thread: making one costs more than compressing a page."""

import threading

import zstandard


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def pack(content: bytes) -> bytes:
    return _contexts.compressor.compress(content)


def unpack(packed: bytes) -> bytes:
    return _contexts.decompressor.decompress(packed)
