"""The addresses in a sitemap, or in the sitemaps that an index lists."""

from collections.abc import Callable, Iterator

from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload, Unreadable

MAX_NESTING = 5

Fetch = Callable[[str, str | None], Payload]  # given an address, and the sitemap that listed it


def sitemap_entries(url: str, fetch: Fetch) -> Iterator[tuple[str, str]]:
    """Each page's address, with the sitemap that gave it."""
    seen = {url}

    def entries(address: str, listed_by: str | None, depth: int) -> Iterator[tuple[str, str]]:
        payload = fetch(address, listed_by)
        is_index, links = _links(payload)
        if is_index and depth >= MAX_NESTING:
            raise Unreadable(f"sitemap indexes are nested more than {MAX_NESTING} deep")
        for link in links:
            if not is_index:
                yield link, payload.url
            elif link not in seen:
                seen.add(link)
                yield from entries(link, payload.url, depth + 1)

    return entries(url, None, 0)


def _links(payload: Payload) -> tuple[bool, list[str]]:
    _, text = payload.decode()
    if text.lstrip().startswith("http"):  # the plain-text form: one address to a line
        return False, [absolute(line, payload.url) for line in text.split()]
    from scrapefit.page.xml import xml_root  # most crawls need no lxml

    root = xml_root(text)
    kind = root.tag.rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex"):
        raise Unreadable(f"this is no sitemap: its root is <{kind}>")
    return kind == "sitemapindex", [absolute(loc.text, payload.url) for loc in root.findall("*/{*}loc") if loc.text]
