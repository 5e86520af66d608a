"""What a downloaded file is called. Of a server's words, only some letters and digits go into the name."""

import mimetypes
import re
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from scrapefit.crawler.response import Response

_SUFFIX = re.compile(r"(?:\.tar)?\.[a-z0-9]{1,8}$")
_NOT_IN_A_NAME = re.compile(r"[\W_]+")
_SCRIPT_SUFFIXES = {".action", ".ashx", ".asp", ".aspx", ".cfm", ".cgi", ".do", ".jsp", ".php", ".pl"}
_PAGE_SUFFIXES = {".htm", ".html", ".shtml", ".xhtml"}
_LONGEST_STEM = 40  # characters, of up to four bytes each


def file_name(url: str, response: Response, *, digest: str) -> str:
    """The digest comes first, so that no name means anything to a system or a tool, as `.bashrc` or `CON` would."""
    last = _last_segment(url)
    stem = _NOT_IN_A_NAME.sub("-", last[: len(last) - len(_suffix(last))])[:_LONGEST_STEM].strip("-")
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip()
    suffix = _own_suffix(url) or _suffix(_offered_name(response)) or mimetypes.guess_extension(media_type) or ""
    return f"{digest}-{stem}{suffix}" if stem else f"{digest}{suffix}"


def promises_a_file(url: str) -> bool:
    """Whether the address says that it is something other than a web page, as `report.pdf` does."""
    return bool(_own_suffix(url)) and not promises_a_page(url)


def promises_a_page(url: str) -> bool:
    return _own_suffix(url) in _PAGE_SUFFIXES


def _own_suffix(url: str) -> str:
    suffix = _suffix(_last_segment(url))
    return "" if suffix in _SCRIPT_SUFFIXES or suffix[1:].isdigit() else suffix


def _last_segment(url: str) -> str:
    return unquote(PurePosixPath(urlsplit(url).path).name.partition(";")[0])


def _suffix(name: str) -> str:
    found = _SUFFIX.search(name.lower())
    return found[0] if found else ""


def _offered_name(response: Response) -> str:
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return headers.get_filename() or ""
