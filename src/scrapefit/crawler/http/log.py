"""The log of requests. Only the engine's process writes it, so it is whole with workers too."""

import logging
import re

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import origin_of

logger = logging.getLogger(__name__)

_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")


class RequestLog:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def request(self, url: str, exchange: Exchange) -> None:
        if exchange.status is None and exchange.error:
            self._write("%s %s failed: %s", exchange.method, url, exchange.error.cause)
        else:
            self._write("%s %s %s", exchange.method, url, exchange.status)

    def clicked(self, url: str) -> None:
        self._write("Read the next page of %s from the browser", url)

    def read(self, url: str) -> None:
        self._write("Read %s from %s", url, "the archive" if origin_of(url) else "disk")

    def redirect(self, url: str, target: str) -> None:
        self._write("Redirected from %s to %s", url, target)

    def retry(self, url: str, error: FetchError, *, number: int, most: int, delay: float) -> None:
        self._write("Retry %d of %d for %s in %.1f s: %s", number, most, url, delay, error.cause)

    def pause(self, url: str, seconds: float) -> None:
        self._write("Pausing %s for %.1f s, as it asks", origin_of(url), seconds)

    def failure(self, url: str, error: FetchError) -> None:
        self._write("%s %s: %s", "Skipped" if isinstance(error, Disallowed) else "Gave up on", url, error.cause)

    def _write(self, message: str, *arguments: object) -> None:
        if logger.isEnabledFor(logging.INFO):
            logger.info(message, *(self._masked(each) if isinstance(each, str) else each for each in arguments))

    def _masked(self, text: str) -> str:
        return _CREDENTIALS.sub("***@", self._secrets.hide(text))
