"""What came of a page's requests for data: the JSON to capture, and the signs that rows are missing."""

import hashlib
from dataclasses import dataclass

from scrapefit import patterns
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.retries import status_error
from scrapefit.crawler.response import Response
from scrapefit.errors import PageError
from scrapefit.extract.json_data import parse_json
from scrapefit.job.render import EVERY_ADDRESS
from scrapefit.page.payload import Payload


@dataclass(slots=True, kw_only=True)
class DataRequest:
    url: str
    is_own: bool  # it goes to one of the job's hosts
    answer: Payload | None = None  # if it is JSON

    @property
    def endpoint(self) -> str:
        return self.url.partition("?")[0]


class DataRequests:
    """A refusal is an answer for the script, as where it asks who is logged in, unless rows hang on it."""

    def __init__(self, capture: str | None) -> None:
        self._capture = capture
        self._untaken: list[DataRequest] = []  # in the order asked, whichever is answered first
        self._digests: set[bytes] = set()
        self._has_news = False
        self._refusals: dict[str, FetchError] = {}
        self._losses: dict[str, FetchError] = {}
        self.json_endpoints: dict[str, None] = {}  # a set that keeps its order

    def add(self, request: DataRequest) -> None:
        if self._is_captured(request):
            self._untaken.append(request)

    def answered(self, request: DataRequest, response: Response) -> None:
        endpoint = request.endpoint
        payload = Payload(response.body, response.url, response.headers.get("Content-Type", ""))
        if response.is_success and _is_json(payload):
            self._keep(request, payload)
        has_given_data = endpoint in self.json_endpoints
        if response.is_success:
            if has_given_data and response.body.lstrip().startswith(b"<"):
                cause = f"the page needs {request.url}, which now gives a web page in place of JSON"
                self._note(request, FetchError(cause, retryable=True), is_loss=True)
            else:  # as after a token has been renewed
                self._refusals.pop(endpoint, None)
                self._losses.pop(endpoint, None)
        elif not (error := status_error(response.status, None)).is_not_found:
            refusal = FetchError(f"the page needs {request.url}: {error.cause}", status=error.status)
            self._note(request, refusal, is_loss=has_given_data)

    def is_needed(self, request: DataRequest) -> bool:
        """Capturing from every address does not make an advert's data a need."""
        return request.is_own or (self._capture != EVERY_ADDRESS and self._is_captured(request))

    @property
    def has_answers(self) -> bool:
        return any(request.answer for request in self._untaken)

    @property
    def has_refusals(self) -> bool:
        return bool(self._refusals)

    def has_news(self) -> bool:
        """Whether an answer unlike any before has been captured since the last call."""
        has_news, self._has_news = self._has_news, False
        return has_news

    def take_answers(self) -> list[Payload]:
        """Those that have been captured since the last call."""
        answers = [request.answer for request in self._untaken if request.answer]
        self._untaken = [request for request in self._untaken if not request.answer]
        return answers

    def begin_action(self) -> None:
        self._refusals.clear()

    def raise_loss(self) -> None:
        """If an address that has given data now gives none."""
        for error in self._losses.values():
            raise error

    def raise_refusal(self) -> None:
        """For when a load or an action has brought no rows: a refusal since then is the likely cause."""
        for error in self._refusals.values():
            raise error

    def _keep(self, request: DataRequest, answer: Payload) -> None:
        self.json_endpoints[request.endpoint] = None
        if self._is_captured(request):
            request.answer = answer
            digest = hashlib.blake2b(answer.body).digest()
            self._has_news |= digest not in self._digests
            self._digests.add(digest)

    def _note(self, request: DataRequest, error: FetchError, *, is_loss: bool) -> None:
        if self.is_needed(request):
            (self._losses if is_loss else self._refusals)[request.endpoint] = error

    def _is_captured(self, request: DataRequest) -> bool:
        return self._capture is not None and patterns.search(self._capture, request.url) is not None


def _is_json(payload: Payload) -> bool:
    """Whatever its content type says. A bare number or word is an acknowledgement, and no data."""
    try:
        return isinstance(parse_json(payload.decode()[1]), dict | list)
    except PageError:
        return False
