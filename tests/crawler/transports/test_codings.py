import gzip
import io
import zlib

import pytest
import urllib3
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.crawler.transports import codings

contents = st.builds(lambda part, times: part * times, st.binary(max_size=30), st.integers(0, 30))
members = st.builds(lambda content, zeros: gzip.compress(content, mtime=0) + bytes(zeros), contents, st.integers(0, 9))
streams = st.lists(members, max_size=3).map(b"".join)
sizes = st.integers(1, 100)


def unpacked(stream, *, size, packed_size):
    raw = urllib3.HTTPResponse(io.BytesIO(stream), {"Content-Encoding": "gzip"}, preload_content=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(codings, "_PACKED_BYTES", packed_size)
        read = codings.decoding_reader(raw)
        chunks = list(iter(lambda: read(size), b""))
    assert all(len(chunk) <= size for chunk in chunks)
    return b"".join(chunks)


@given(streams, sizes, sizes)
def test_a_gzip_stream_gives_all_its_members(stream, size, packed_size):
    assert unpacked(stream, size=size, packed_size=packed_size) == gzip.decompress(stream)


@given(streams, contents, st.data(), sizes, sizes)
def test_a_gzip_stream_that_is_cut_inside_a_member_is_refused(whole, content, data, size, packed_size):
    last = gzip.compress(content, mtime=0)
    cut = data.draw(st.integers(1, len(last) - 1))
    with pytest.raises(EOFError):
        unpacked(whole + last[:cut], size=size, packed_size=packed_size)


@pytest.mark.parametrize(
    "stream",
    [bytes(20), gzip.compress(b"page") + b"junk", gzip.compress(b"page")[:-8] + bytes(8)],
    ids=["only zeros", "junk at its end", "a wrong checksum"],
)
def test_a_damaged_gzip_stream_is_refused(stream):
    with pytest.raises(zlib.error):
        unpacked(stream, size=100, packed_size=100)
