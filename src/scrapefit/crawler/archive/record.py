"""One page as the archive holds it."""

import json
import time
from typing import Any, NamedTuple

from scrapefit.compression import pack, unpack
from scrapefit.crawler.secrets import Secrets
from scrapefit.page.payload import Payload


class Record(NamedTuple):
    """A page without its secrets. One that was absent or barred has its cause, and no body."""

    status: int
    facts: str
    body: bytes

    @classmethod
    def of(cls, payload: Payload, secrets: Secrets, validators: dict[str, str], **more_facts: Any) -> "Record":
        body, echoes = secrets.redact(payload.body)
        facts = {
            "url": secrets.hide(payload.url),
            "link": secrets.hide(payload.link_header),
            "content_type": secrets.hide(payload.content_type),
            "echoes": echoes,
            "fetched_at": time.time(),
            "validators": {name: secrets.hide(value) for name, value in validators.items()},
        }
        return cls(200, json.dumps(facts | more_facts), pack(body))

    @classmethod
    def without_page(cls, status: int, cause: str) -> "Record":
        return cls(status, json.dumps({"cause": cause}), b"")

    @property
    def fetched_at(self) -> float:
        return self.fact("fetched_at")

    def fact(self, name: str) -> Any:
        return json.loads(self.facts).get(name)

    def with_facts(self, **changes: Any) -> "Record":
        return self._replace(facts=json.dumps(json.loads(self.facts) | changes))

    def payload(self, secrets: Secrets) -> Payload:
        facts = json.loads(self.facts)
        body = secrets.restore(unpack(self.body), facts["echoes"])
        return Payload(body, secrets.reveal(facts["url"]), facts["content_type"], secrets.reveal(facts["link"]))
