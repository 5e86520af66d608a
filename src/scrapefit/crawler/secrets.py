"""`${NAME}` values: read from the environment, and kept out of everything that is stored or shown."""

import html
import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote, quote_plus

from scrapefit.errors import JobError
from scrapefit.job.job import Job
from scrapefit.job.templates import names_in

MIN_SEARCHED = 8  # a shorter value could stand in a page by chance

Echo = tuple[int, str, int]  # where `${NAME}` stands in a redacted body, the name, and how the page spelled its value

_IN_ADDRESS = re.compile(r"([/?&][^/?&{}]*|[^/?&{}]*)\$\{(\w+)\}")
_PAGE_ENCODINGS = ("utf-8", "cp949", "cp1252", "utf-16-le")


class Secrets:
    def __init__(self, values: Mapping[str, str | None], addresses: Sequence[str] = ()) -> None:
        self.unset = [name for name, value in values.items() if value is None]
        self._values = {name: value for name, value in values.items() if value is not None}
        self._addresses = addresses

    @classmethod
    def of(cls, job: Job) -> "Secrets":
        logins = [level.login for level in job.levels if level.login]
        addresses = [url for level in job.levels for url in level.addresses] + [login.url for login in logins]
        written = [
            *([level.form, level.json_body, level.headers] for level in job.levels),
            *(login.form for login in logins),
            *(addresses, job.http.proxy, job.http.user_agent),
        ]
        return cls({name: os.environ.get(name) or None for name in names_in(written, "secret")}, addresses)

    def __bool__(self) -> bool:
        return bool(self._values or self.unset)

    def require_all(self) -> None:
        if self.unset:
            raise JobError(f"The job reads ${{{self.unset[0]}}}, but that environment variable is not set.")

    def value(self, name: str) -> str:
        return self._values.get(name, _mask(name))

    def hide(self, text: str) -> str:
        if not self:
            return text
        for spelling, name in self._searched:
            text = text.replace(spelling, _mask(name))
        for pattern, name in self._short_in_addresses if "/" in text else ():
            text = pattern.sub(rf"\g<1>{_mask(name)}", text)
        return text

    def hide_in(self, value: Any) -> Any:
        """`hide` for a cell or a list of cells."""
        if isinstance(value, list):
            return [self.hide_in(item) for item in value]
        if isinstance(value, int) and str(value) != self.hide(str(value)):
            return self.hide(str(value))
        return self.hide(value) if isinstance(value, str) else value

    def reveal(self, address: str) -> str:
        """Undo `hide` in an address. Only names that the job itself writes in addresses come back."""
        path, mark, query = address.partition("?")
        for name in names_in(self._addresses, "secret"):
            value = self.value(name)
            path, query = path.replace(_mask(name), value), query.replace(_mask(name), quote(value, safe="$"))
        return path + mark + query

    def redact(self, body: bytes) -> tuple[bytes, list[Echo]]:
        """The body with each echo masked, and what `restore` needs to undo that."""
        found = {
            spelling: (name, at)
            for name, value in self._values.items()
            for at, spelling in enumerate(_byte_spellings(value))
            if len(value) >= MIN_SEARCHED and spelling and spelling in body
        }
        if not found:
            return body, []
        pattern = re.compile(b"(%s)" % b"|".join(map(re.escape, sorted(found, key=len, reverse=True))))
        redacted, echoes = bytearray(), []
        for at, part in enumerate(pattern.split(body)):
            if at % 2:
                name, spelling = found[part]
                echoes.append((len(redacted), name, spelling))
                part = _mask(name).encode(_PAGE_ENCODINGS[spelling % len(_PAGE_ENCODINGS)])
            redacted += part
        return bytes(redacted), echoes

    def restore(self, body: bytes, echoes: Sequence[Echo]) -> bytes:
        """An archived page may hold a link that needs the secret. Only masks that `redact` made are undone."""
        parts: list[bytes] = []
        done = 0
        for at, name, spelling in echoes:
            if name in self._values:
                parts += (body[done:at], _byte_spellings(self._values[name])[spelling])
                done = at + len(_mask(name).encode(_PAGE_ENCODINGS[spelling % len(_PAGE_ENCODINGS)]))
        return b"".join([*parts, body[done:]])

    @cached_property
    def _searched(self) -> list[tuple[str, str]]:
        long = {name: value for name, value in self._values.items() if len(value) >= MIN_SEARCHED}
        pairs = {(spelling, name) for name, value in long.items() for spelling in _spellings(value)}
        pairs |= {(f"$%7B{name}%7D", name) for name in [*self._values, *self.unset]}
        return sorted(pairs, key=lambda pair: (-len(pair[0]), pair))

    @cached_property
    def _short_in_addresses(self) -> list[tuple[re.Pattern[str], str]]:
        """A short value is known by what the job wrote in front of it, such as `&key=`."""
        patterns = []
        for before, name in (pair for address in self._addresses for pair in _IN_ADDRESS.findall(address)):
            if 0 < len(value := self._values.get(name, "")) < MIN_SEARCHED:
                lead = re.sub(r"^\\[?&]", "[?&]", re.escape(before))
                spelled = "|".join(map(re.escape, {value, quote(value, safe="")}))
                patterns.append((re.compile(rf"({lead})(?:{spelled})(?!\w)"), name))
        return patterns


def _mask(name: str) -> str:
    return f"${{{name}}}"


def _spellings(value: str) -> list[str]:
    """The order is part of the archive's format: add to the end only."""
    escaped, in_json = quote(value, safe=""), json.dumps(value)[1:-1]
    in_html = html.escape(value)
    return [
        *(value, escaped, quote(value), quote_plus(value), re.sub("%..", lambda code: code[0].lower(), escaped)),
        *(in_html, in_html.replace("&#x27;", "&#39;"), html.escape(value, quote=False)),
        *(in_json, in_json.replace("/", "\\/")),
    ]


@cache
def _byte_spellings(value: str) -> list[bytes]:
    def encoded(text: str, encoding: str) -> bytes:
        try:
            return text.encode(encoding)
        except UnicodeError:
            return b""

    return [encoded(text, encoding) for text in _spellings(value) for encoding in _PAGE_ENCODINGS]
