"""XML, parsed strictly: skipping what is malformed would lose rows in silence."""

from typing import Any

from lxml import etree

from scrapefit.page.payload import Unreadable


def xml_root(text: str) -> Any:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal")
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the XML is malformed: {error.msg}") from error
