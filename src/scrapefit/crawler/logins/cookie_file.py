"""A `cookies.txt` file from a browser. It may hold all of a person's logins, so only the job's hosts get theirs."""

import threading
import time
from collections import defaultdict
from pathlib import Path

from scrapefit.crawler.http.cookies import Cookies, set_cookie_line
from scrapefit.crawler.http.scope import Scope, domains_of
from scrapefit.errors import JobError

_COLUMNS = 7


class CookieFile:
    """The library's reader refuses files that browsers' extensions write, and quotes their lines in its errors."""

    def __init__(self, path: Path, scope: Scope) -> None:
        self._scope = scope
        self._waiting = _set_cookie_lines(path)
        self._lock = threading.Lock()
        if not any(map(scope.overlaps, self._waiting)):
            raise JobError(
                f"http.cookies: {path} has no cookie for the job's hosts, or they have expired. "
                "Log in with your browser, and export the file again."
            )

    def hand_over(self, url: str, cookies: Cookies) -> None:
        """Once for each host, before its first request. Some of a job's hosts are known only by then."""
        if self._scope.names_host_of(url):
            with self._lock:
                for domain in domains_of(url):
                    cookies.store(f"https://{domain}/", self._waiting.pop(domain, ()))


def _set_cookie_lines(path: Path) -> dict[str, list[str]]:
    """For each domain, its live cookies as it would have set them."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise JobError(f"http.cookies: cannot read {path}: {cause}.") from None
    by_domain = defaultdict(list)
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        try:
            domain, set_cookie = _cookie(line)
        except (ValueError, OverflowError):
            raise JobError(
                f"http.cookies: line {number} of {path} is not in the Netscape format, which has {_COLUMNS} fields "
                "with tabs between them. Export the cookies as cookies.txt, not as JSON."
            ) from None
        if set_cookie:
            by_domain[domain].append(set_cookie)
    return by_domain


def _cookie(line: str) -> tuple[str, str | None]:
    fields = line.split("\t")
    if len(fields) == _COLUMNS - 1:  # an editor has trimmed the tab before an empty value
        fields.append("")
    written_domain, for_subdomains, path, is_secure, expires, name, value = fields
    domain = written_domain.strip().lstrip(".").lower()
    shared_domain = domain if for_subdomains.upper() == "TRUE" else None
    line = set_cookie_line(name, value, {"Path": path, "Domain": shared_domain, "Secure": is_secure.upper() == "TRUE"})
    is_expired = 0 < int(float(expires or 0)) < time.time()  # 0 marks a cookie that lasts for the session
    return domain, None if is_expired else line
