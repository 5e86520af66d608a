"""A copy of a page, safe to open, with some of its elements outlined."""

import html
from collections.abc import Sequence

import turbohtml

from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Node

_MARK = "data-scrapefit-match"
_ACTIVE = "script, iframe, frame, frameset, object, embed, applet, base, template, noembed, noframes, xmp, plaintext"
_REPLACED = "meta[http-equiv], meta[charset], link:not([rel~=stylesheet i]), set, animate"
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
    copy = Page(Payload.from_text(page.source)).root
    order = {node: number for number, node in enumerate(nodes, 1)}
    for original, copied in zip(page.root.select("*"), copy.select("*"), strict=True):
        if original in order:
            copied.attrs[_MARK] = ""
            copied.attrs["title"] = f"match {order[original]}"
    _disarm(copy)
    for head in copy.select("head"):
        head.insert_adjacent_html("afterbegin", _HEAD.format(base=html.escape(page.base_url)))
        head.insert_adjacent_html("beforeend", _STYLE)
    for body in copy.select("body"):
        body.insert_adjacent_html("beforeend", f'<div id="scrapefit-caption">{html.escape(caption)}</div>')
    doctypes = [node.html for node in copy.previous_siblings if isinstance(node, turbohtml.Doctype)]
    return "".join(doctypes) + copy.html


def _disarm(root: Node) -> None:
    for node in [*root.select(f"{_ACTIVE}, {_REPLACED}"), *root.xpath_iter("//comment()")]:
        if isinstance(node, turbohtml.Node):
            node.extract()
    for node in [root, *root.select("*")]:
        for name in list(node.attrs):
            value = "".join((node.attr(name) or "").split()).lower()
            if name.startswith("on") or name == "srcdoc" or "javascript:" in value:
                del node.attrs[name]
