"""The `Link` header, by RFC 8288. requests' parser splits inside addresses and quotes, so it loses links."""

import re
from collections.abc import Iterator

_QUOTED = r'"(?:\\.|[^"\\])*+"'
_LINK = re.compile(rf"<(?P<target>[^<>]*+)>(?P<parameters>(?:{_QUOTED}|[^,<])*+)")
_PARAMETER = re.compile(rf";\s*+(?P<name>[^\s=;]++)\s*+(?:=\s*+(?P<value>{_QUOTED}|[^;]*+))?")


def linked_as(relation: str, header: str) -> Iterator[str]:
    """The addresses that have this relation to the page, as they are written."""
    for link in _LINK.finditer(header):
        given = (found for found in _PARAMETER.finditer(link["parameters"]) if found["name"].lower() == "rel")
        relations = next((found["value"] or "" for found in given), "")  # only the first `rel` counts
        if relation in relations.strip("\"' ").lower().split():
            yield link["target"].strip()
