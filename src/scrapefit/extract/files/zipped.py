"""ZIP files. Members are read into memory and never written out, so their names are only ever text."""

import io
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from scrapefit.errors import PageError
from scrapefit.extract.files.parts import chosen, listed, stacked
from scrapefit.extract.rows import Rows
from scrapefit.page.payload import Payload, Unreadable

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 1_000_000_000  # of the members read, and of the workbooks among them once more

_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".json", ".jsonl")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def is_zip(body: bytes) -> bool:
    """A workbook is a ZIP file too, but does not count as one."""
    return body.startswith((b"PK\x03\x04", b"PK\x05\x06")) and _WORKBOOK_PARTS.isdisjoint(_opened(body).namelist())


def require_unpacks_within(body: bytes, limit: int) -> None:
    if is_zip(body) and (size := _unpacked_size(body)) > limit:
        raise PageError(
            f"the ZIP file unpacks to {size:,} bytes, past the limit of {limit:,} (in a job, raise `http.max_size`)"
        )


def read_zip(body: bytes, patterns: Sequence[str], encoding: str | None, read: Callable[[bytes], Rows]) -> Rows:
    """`read` gives the rows of one member."""
    package = _opened(body)
    members = _members(package, encoding)
    names = chosen(list(members), patterns, key="file") if patterns else _data_files(list(members))
    room = MAX_UNPACKED_BYTES - sum(members[name].file_size for name in names)
    parts = {}
    for name in names:
        _require(room)
        try:
            content = _content(package, members[name])
            if is_zip(content):
                raise PageError("it is a ZIP file inside a ZIP file, which is not opened")
            if content.startswith(b"PK\x03\x04"):
                room -= _unpacked_size(content)
                _require(room)
            parts[name] = read(content)
        except PageError as error:
            raise PageError(f"{name}: {error}") from None
    rows = stacked(parts, key="file")
    if not patterns and (others := [name for name in members if name not in parts]):
        rows.notes.append(f"A ZIP file also holds {listed(others)}, which `file` could choose.")
    return rows


def _opened(body: bytes) -> ZipFile:
    if body.count(b"PK\x01\x02") > MAX_MEMBERS:  # each entry of its directory begins so
        raise PageError(f"the ZIP file has more than {MAX_MEMBERS:,} members, the limit")
    try:
        return ZipFile(io.BytesIO(body))
    except _DAMAGE as error:
        raise Unreadable(f"this is not a ZIP file or a workbook that can be read: {error}") from None


def _unpacked_size(body: bytes) -> int:
    return sum(member.file_size for member in _opened(body).infolist())


def _require(room: int) -> None:
    if room < 0:
        raise PageError(f"the ZIP file unpacks to more than {MAX_UNPACKED_BYTES:,} bytes, the limit")


def _members(package: ZipFile, encoding: str | None) -> dict[str, ZipInfo]:
    """By name, without folders and what a Mac or Office leaves behind."""
    members = {}
    for name, member in zip(_names(package.infolist(), encoding), package.infolist(), strict=True):
        name = unicodedata.normalize("NFC", name.replace("\\", "/"))
        if not name.endswith("/") and not name.rpartition("/")[2].startswith(("._", ".DS_Store", "~$")):
            if name in members:
                raise PageError(f"the ZIP file has two members named {name}")
            members[name] = member
    if not members:
        raise PageError("the ZIP file is empty")
    return members


def _names(members: list[ZipInfo], encoding: str | None) -> list[str]:
    """zipfile reads an unmarked name as DOS did in the West, but Korean Windows and a Mac write their own encodings."""
    unmarked = [m.filename for m in members if not m.flag_bits & _HAS_UTF8_NAME and not m.filename.isascii()]
    raw = "\n".join(unmarked).encode("cp437")
    decoded: dict[str, str] = {}
    with suppress(Unreadable, ValueError):
        _, text = Payload(raw, content_type="text/csv").decode(encoding)
        if len(text) < len(raw):
            decoded = dict(zip(unmarked, text.split("\n"), strict=True))
    return [decoded.get(member.filename, member.filename) for member in members]


def _data_files(names: list[str]) -> list[str]:
    """A read-me or a code book often comes with the data."""
    return [name for name in names if name.lower().endswith(_DATA_SUFFIXES)] or names


def _content(package: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _IS_ENCRYPTED:
        raise PageError("it is protected by a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others without any bound
        raise PageError("it is packed by another method than Deflate; unpack it, and read the file itself")
    try:
        with package.open(member) as stream:
            return stream.read(member.file_size + 1)  # with no size, one that lies about its own is unpacked whole
    except _DAMAGE as error:
        raise PageError(f"it is damaged ({error})") from None
