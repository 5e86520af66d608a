"""A copy of a page, safe to open, with some of its elements outlined or all of them numbered."""

import html
import mimetypes
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import turbohtml

from scrapefit.page.links import absolute
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Node

_MARK = "data-scrapefit-match"
_NUMBER = "data-scrapefit"
_MOST_EMBEDDED_BYTES = 20_000_000
_ACTIVE = "script, iframe, frame, frameset, object, embed, applet, base, template, noembed, noframes, xmp, plaintext"
_REPLACED = "meta[http-equiv], meta[charset], meta[name=referrer i], link:not([rel~=stylesheet i]), set, animate"
# The policy is a second lock: whatever the cleaning missed, the browser will not run it.
_HEAD = """<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'">
<meta name="referrer" content="no-referrer"><base href="{base}">"""
_STYLE = f"""<style>
[{_MARK}] {{ outline: 2px solid #d6336c !important; outline-offset: -1px; background-color: #fff3bf !important }}
#scrapefit-caption {{ all: initial; position: fixed; z-index: 2147483647; right: 0; bottom: 0; padding: 8px 14px;
  font: 14px ui-monospace, monospace; color: #fff; background: #a61e4d }}
</style>"""


def outlined(page: Page, nodes: Sequence[Node], caption: str) -> str:
    """The page's own styles and pictures still load; its scripts, frames and event handlers are gone."""
    order = {node: number for number, node in enumerate(nodes, 1)}
    copy = _harmless_copy(page, {node: {_MARK: "", "title": f"match {number}"} for node, number in order.items()})
    for head in copy.select("head"):
        head.insert_adjacent_html("beforeend", _STYLE)
    for body in copy.select("body"):
        body.insert_adjacent_html("beforeend", f'<div id="scrapefit-caption">{html.escape(caption)}</div>')
    return _document(copy)


def numbered(page: Page) -> str:
    """As harmless, with each element's place in document order on it, and with a saved page's own files inside it."""
    copy = _harmless_copy(page, {node: {_NUMBER: str(number)} for number, node in enumerate(page.root.select("*"))})
    for image in copy.select("img[data-src], img[data-original]"):  # no script will load them
        image.attrs["src"] = image.attr("data-src") or image.attr("data-original") or ""
    if page.url.startswith("file:"):
        _embed_files(copy, page)
    return _document(copy)


def _harmless_copy(page: Page, attributes: Mapping[Node, Mapping[str, str]]) -> Node:
    copy = Page(Payload.from_text(page.source)).root
    for original, copied in zip(page.root.select("*"), copy.select("*"), strict=True):
        for name, value in attributes.get(original, {}).items():
            copied.attrs[name] = value
    _disarm(copy)
    for head in copy.select("head"):
        head.insert_adjacent_html("afterbegin", _HEAD.format(base=html.escape(page.base_url)))
    return copy


def _document(root: Node) -> str:
    doctypes = [node.html for node in root.previous_siblings if isinstance(node, turbohtml.Doctype)]
    return "".join(doctypes) + root.html


def _embed_files(root: Node, page: Page) -> None:
    """A browser loads no file for a page that came from a server. Only styles and pictures in its folder are taken."""
    folder, room = _path(page.url).parent, _MOST_EMBEDDED_BYTES
    for node in root.select("link[href], img[src]"):
        name = "href" if node.tag == "link" else "src"
        address = absolute(node.attr(name) or "", page.base_url)
        with suppress(OSError, ValueError):
            path = _path(address)
            media_type = "text/css" if path.suffix == ".css" else mimetypes.guess_type(path.name)[0] or ""
            is_its_own = address.startswith("file:") and path.is_relative_to(folder) and path.is_file()
            if is_its_own and media_type.startswith(("text/css", "image/")) and path.stat().st_size <= room:
                room -= path.stat().st_size
                node.attrs[name] = f"data:{media_type};base64,{b64encode(path.read_bytes()).decode()}"


def _path(address: str) -> Path:
    from urllib.request import url2pathname  # slow to import, and `select` has no need of it

    return Path(url2pathname(urlsplit(address).path)).resolve()


def _disarm(root: Node) -> None:
    for node in [*root.select(f"{_ACTIVE}, {_REPLACED}"), *root.xpath_iter("//comment()")]:
        if isinstance(node, turbohtml.Node):
            node.extract()
    for node in [root, *root.select("*")]:
        for name in list(node.attrs):
            value = "".join((node.attr(name) or "").split()).lower()
            if name.startswith("on") or name in ("srcdoc", "autofocus", "referrerpolicy") or "javascript:" in value:
                del node.attrs[name]
