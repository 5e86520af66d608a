"""Whatever a caller gives as a page, as a payload."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from scrapefit.errors import PageError, UsageError
from scrapefit.page.payload import MAX_PAGE_BYTES, Payload, TooLarge, read_file, unzipped
from scrapefit.page.query.engine import EngineName

Source = Any  # a URL, a path, bytes, an HTML string, an open file, a requests.Response or a BeautifulSoup object


def load_source(source: Source, *, render: bool = False, limit: int = MAX_PAGE_BYTES, session: Any = None) -> Payload:
    if _is_url(source):
        return _visited(source, render=render, limit=limit, session=session)
    if render:
        raise UsageError("Only a web address can be rendered.")
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        return read_file(Path(source).expanduser(), limit)
    payload = _in_memory(source, limit)
    if len(payload.body) > limit:
        raise TooLarge(limit)
    return payload


def engine_for(source: Source, engine: EngineName) -> EngineName:
    return "soup" if _is_instance(source, "bs4", "Tag") else engine


def describe(source: Source) -> str:
    """A few words for the start of an error message."""
    if _is_url(source):
        from scrapefit.crawler.urls import without_login

        return without_login(source)
    is_named = isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source))
    return str(source) if is_named else "the source"


def _is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def _visited(url: str, *, render: bool, limit: int, session: Any) -> Payload:
    """A password in the address must reach neither a message nor the page's links."""
    from scrapefit.crawler.urls import without_login
    from scrapefit.crawler.visit import visit

    try:
        payload = visit(url, render=render, limit=limit, borrowed=session)
    except PageError as error:
        raise PageError(str(error).replace(url, without_login(url))) from None
    return replace(payload, url=without_login(payload.url))


def _is_path(text: str) -> bool:
    return bool(text.strip()) and "<" not in text and "\n" not in text and not text.lstrip().startswith(("{", "["))


def _in_memory(source: Source, limit: int) -> Payload:
    if isinstance(source, str):
        return Payload.from_text(source)
    if isinstance(source, bytes | bytearray | memoryview):
        return Payload(unzipped(bytes(source), limit))
    if _is_instance(source, "requests", "Response"):
        if not source.ok:
            raise PageError(f"The response from {source.url} has the status {source.status_code}.")
        return Payload(source.content, source.url or "", source.headers.get("Content-Type", ""))
    if _is_instance(source, "bs4", "Tag"):
        # A table's parts mean nothing to a parser outside a table.
        wrapper = "<table>{}</table>" if source.name in ("thead", "tbody", "tr", "td", "th") else "{}"
        is_xml = any(tag.known_xml for tag in (source, *source.parents))
        return Payload.from_text(wrapper.format(source), media_type="text/xml" if is_xml else "text/html")
    if hasattr(source, "read"):
        try:
            return _in_memory(source.read(limit + 1), limit)
        except (OSError, ValueError) as error:
            raise PageError(f"cannot read the file ({error}); give its path, or open it with 'rb'") from None
    raise UsageError(f"Cannot read a {type(source).__name__}; give a URL, a path, HTML, bytes or an open file.")


def _is_instance(source: Source, module: str, name: str) -> bool:
    """Without importing the module: if nobody has, the source cannot come from it."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))
