"""The pages that give addresses and no rows, such as a sitemap. They are archived, so that the addresses come again."""

from scrapefit.crawler.archive import Record
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.session import Session
from scrapefit.crawler.transports.local import FileTransport
from scrapefit.crawler.urls import origin_of
from scrapefit.page.payload import Payload


def fetch_side_page(session: Session, cache: PageCache, request: Request, *, max_retries: int | None = None) -> Payload:
    client, max_size = session.client, session.client.http.max_size
    if not origin_of(request.url):
        client.log.read(request.url)
        return FileTransport(max_size).send(PreparedRequest.local(request)).payload(max_size)
    key = request._replace(variant=f"aside{request.variant}").key(client.secrets)  # part of the archive's format
    if cache.replays(key) and (record := cache.get(key)):
        client.log.read(request.url)
        return record.payload(client.secrets)
    session.check_form(request)
    had_cookies = session.has_cookies(request)
    payload = client.fetch_page(request, max_retries=max_retries)
    if not had_cookies and session.has_cookies(request):
        cache.never_resume(key, "it sets a cookie")
    if cache.keeps_pages:
        cache.put(key, Record.of(payload, client.secrets, validators={}))
    return payload
