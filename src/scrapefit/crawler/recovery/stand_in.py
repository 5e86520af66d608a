"""The error for a page that stood in for another, and the copy of it that a user can open."""

import json
import tempfile
from pathlib import Path

from scrapefit.atomic import replacing
from scrapefit.crawler.errors import LOGGED_OUT, FetchError
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.crawler.verdict.verdict import Finding, Verdict
from scrapefit.page.payload import Payload

_MOST_COPIES = 8


class StandIn(FetchError):
    def __init__(self, verdict: Verdict, evidence: Evidence, secrets: Secrets) -> None:
        self.payload = evidence.payload
        self.is_refusal = verdict.finding in (Finding.BLOCK, Finding.NOTICE)  # the host may be telling us to slow down
        title = " ".join(secrets.hide(_title(evidence)).split())[:200]
        cause = f"the site answered with {verdict.reason}" + (f' ("{title}")' if title else "")
        if verdict.quote:
            quote = json.dumps(secrets.hide(verdict.quote)[:80], ensure_ascii=False)
            cause += f"; if the site truly has nothing more there, add {quote} to `expect.empty`"
        super().__init__(cause, retryable=True, status=LOGGED_OUT if verdict.finding is Finding.LOGIN else 0)


def _title(evidence: Evidence) -> str:
    look = evidence.look
    if look.kind == "json":
        return evidence.payload.body[:2000].decode(errors="replace")
    return look.name.title or look.name.heading or max(sorted(look.lines), key=len, default="")


class Copies:
    """One saved page for each cause. With no folder given, they go to a temporary one that only this user can read."""

    def __init__(self, folder: Path | None, secrets: Secrets) -> None:
        self._folder, self._secrets = folder, secrets
        self._paths: dict[str, str] = {}
        for stale in folder.glob("stand-in-[0-9].*") if folder else ():
            stale.unlink()

    def save(self, cause: str, payload: Payload) -> str:
        """Returns its path, or "" once there are enough."""
        if cause not in self._paths and len(self._paths) < _MOST_COPIES:
            self._folder = self._folder or Path(tempfile.mkdtemp(prefix="scrapefit-"))
            suffix = ".json" if payload.body.lstrip().startswith((b"{", b"[")) else ".html"
            path = self._folder / f"stand-in-{len(self._paths) + 1}{suffix}"
            with replacing(path) as draft:
                draft.write_bytes(self._secrets.redact(payload.body)[0])
            self._paths[cause] = str(path)
        return self._paths.get(cause, "")
