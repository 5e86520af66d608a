"""`${NAME}` values: read from the environment, and kept out of everything that is stored or shown."""

import html
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from html.entities import codepoint2name
from typing import Any
from urllib.parse import quote, unquote

from scrapefit.errors import JobError
from scrapefit.job.job import Job
from scrapefit.job.templates import HOLE, names_in

MIN_SEARCHED = 8  # a shorter value could stand in a page by chance
_SHORTEST_KEY = 20  # a user with no password and a name this long is an API key

Echo = tuple[int, str, str]  # where `${NAME}` stands in a redacted body, the name, and how the page spelled its value

_IN_ADDRESS = re.compile(r"([/?&][^/?&{}]*|[^/?&{}]*)\$\{(\w+)\}")
_LOGIN = re.compile(r"^(?P<scheme>\s*\w+://)(?P<user>[^/?#:]*):?(?P<password>[^/?#]*)@")
_PAGE_ENCODINGS = ("utf-8", "cp949", "cp1252")
_ESCAPED = re.compile(r"(?=.*%)(?:[\w.~-]|%[0-9A-Fa-f]{2})+", re.ASCII)
_ESCAPED_MASK = re.compile(r"\$%7B(\w+)%7D")


class Secrets:
    def __init__(self, values: Mapping[str, str | None], addresses: Sequence[str] = ()) -> None:
        self.unset = [name for name, value in values.items() if value is None]
        self._values = {name: value for name, value in values.items() if value is not None}
        # A job may list thousands of addresses, so they are looked through once, and do not travel to workers.
        with_secrets = [address for address in addresses if "${" in address]
        self._names_in_addresses = names_in(with_secrets, "secret")
        self._lead_ins = list(dict.fromkeys(pair for address in with_secrets for pair in _IN_ADDRESS.findall(address)))

    @classmethod
    def of(cls, job: Job) -> "Secrets":
        logins = [level.login for level in job.blocks if level.login]
        addresses = [url for level in job.blocks for url in level.addresses] + [login.url for login in logins]
        for level in job.blocks:
            addresses += filter(
                None, [level.next.url if level.next else None, *(each.url for each in level.each.values())]
            )
        written = [
            *(level.later_templates for level in job.blocks),
            *([login.form, login.fill] for login in logins),
            *(level.render.templates for level in job.blocks if level.render),
            *(addresses, job.http.proxy, job.http.user_agent),
        ]
        values = {name: os.environ.get(name) or None for name in names_in(written, "secret")}
        return cls.in_addresses([*addresses, job.http.proxy or ""], values)

    @classmethod
    def in_addresses(cls, addresses: Sequence[str], values: Mapping[str, str | None] = {}) -> "Secrets":
        """A password in an address counts as if `${URL_PASSWORD}` stood there. So does a key given as the user."""
        names: dict[str, str] = {}

        def masked(login: re.Match[str]) -> str:
            part = "password" if login["password"] or len(login["user"]) < _SHORTEST_KEY else "user"
            if not login[part] or "{" in login[part]:  # there is none, or it is a `${NAME}` already
                return login[0]
            name = names.setdefault(login[part], f"URL_PASSWORD_{len(names) + 1}" if names else "URL_PASSWORD")
            return login[0][: login.start(part)] + _mask(name) + login[0][login.end(part) :]

        addresses = [_LOGIN.sub(masked, address) for address in addresses]
        return cls({**values, **{name: password for password, name in names.items()}}, addresses)

    def __bool__(self) -> bool:
        return bool(self._values or self.unset)

    def require_all(self) -> None:
        if self.unset:
            raise JobError(f"The job reads ${{{self.unset[0]}}}, but that environment variable is not set.")

    def value(self, name: str) -> str:
        return self._values.get(name, _mask(name))

    def fill(self, template: str) -> str:
        """Put in each `${NAME}`, and leave any `{name}` as it is."""
        return HOLE.sub(lambda hole: self.value(hole["secret"]) if hole["secret"] else hole[0], template)

    def in_address(self, name: str) -> str:
        """The value, escaped for a query. A key that is issued already escaped stays as it is."""
        value = self.value(name)
        return value if _ESCAPED.fullmatch(value) else quote(value, safe="$")

    def hide(self, text: str) -> str:
        if not self:
            return text
        for name, pattern in self._patterns.items():
            text = pattern.sub(_mask(name), text)
        for pattern, name in self._short_in_addresses if "/" in text else ():
            text = pattern.sub(rf"\g<1>{_mask(name)}", text)
        return _ESCAPED_MASK.sub(r"${\1}", text) if "$%7B" in text else text

    def occur_in(self, text: str) -> bool:
        return any(value in text for value in self._values.values())

    def hide_field(self, value: str) -> str:
        """`hide` for a form's field. There even a short secret is known, since it is the whole value."""
        name = next((name for name, secret in self._values.items() if secret == value), None)
        return self.hide(value) if name is None else _mask(name)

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
        for name in self._names_in_addresses:
            path, query = path.replace(_mask(name), self.value(name)), query.replace(_mask(name), self.in_address(name))
        return path + mark + query

    def redact(self, body: bytes) -> tuple[bytes, list[Echo]]:
        """The body with each echo masked, and what `restore` needs to undo that."""
        found = sorted(
            (match.start(), -match.end(), name, _style_of(match[0], self._values[name]))
            for name in self._patterns
            for match in _byte_pattern(self._values[name]).finditer(body)
        )
        redacted, echoes, done = bytearray(), [], 0
        for start, end, name, style in found:
            if start >= done:
                redacted += body[done:start]
                echoes.append((len(redacted), name, style))
                redacted += _masked(name, style)
            done = max(done, -end)
        return (bytes(redacted) + body[done:] if found else body), echoes

    def restore(self, body: bytes, echoes: Sequence[Echo]) -> bytes:
        """An archived page may hold a link that needs the secret. Only masks that `redact` made are undone."""
        parts: list[bytes] = []
        done = 0
        for at, name, style in echoes:
            if name in self._values:
                parts += (body[done:at], _SPELLERS[style](self._values[name]))
                done = at + len(_masked(name, style))
        return b"".join([*parts, body[done:]])

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        longest_first = sorted(self._values.items(), key=lambda item: len(item[1]), reverse=True)
        return {name: re.compile(_any_spelling(value)) for name, value in longest_first if len(value) >= MIN_SEARCHED}

    @cached_property
    def _short_in_addresses(self) -> list[tuple[re.Pattern[str], str]]:
        """A short value is known by what the job wrote in front of it, such as `&key=`."""
        patterns = []
        for before, name in self._lead_ins:
            if 0 < len(value := self._values.get(name, "")) < MIN_SEARCHED:
                lead = re.sub(r"^\\[?&]", "[?&]", re.escape(before))
                spelled = "|".join(map(re.escape, {value, quote(value, safe="")}))
                patterns.append((re.compile(rf"({lead})(?:{spelled})(?!\w)"), name))
        return patterns


def _mask(name: str) -> str:
    return f"${{{name}}}"


def _masked(name: str, style: str) -> bytes:
    return _mask(name).encode("utf-16-le" if style == "utf-16" else "utf-8")


def _plain(value: str) -> str:
    return unquote(value) if _ESCAPED.fullmatch(value) else value


def _any_spelling(value: str, *, as_bytes: bool = False) -> str:
    """A pattern for the value, in which each character may be escaped in the way of a URL, HTML or JSON."""

    def spellings(character: str) -> str:
        if character.isascii() and character.isalnum():
            return character
        code, encoded = ord(character), {character.encode(name, "ignore") for name in _PAGE_ENCODINGS} - {b""}
        written = [each.decode("latin-1") for each in encoded] if as_bytes else [character]
        ways = [
            *("".join(f"%(?:25)?{byte:02x}" for byte in each) for each in encoded),
            *(f"&#0*{code};", f"&#x0*{code:x};", f"&{codepoint2name.get(code, 'apos')};"),
            *(rf"\\u{code:04x}", rf"\\x{code:02x}"),
        ]
        if character == " ":
            ways.append(r"\+")
        return rf"(?:(?i:{'|'.join(ways)})|\\?(?:{'|'.join(map(re.escape, written))}))"

    return "".join(map(spellings, _plain(value)))


@cache
def _byte_pattern(value: str) -> re.Pattern[bytes]:
    return re.compile(
        _any_spelling(value, as_bytes=True).encode("latin-1") + b"|" + re.escape(_SPELLERS["utf-16"](value))
    )


def _style_of(echo: bytes, value: str) -> str:
    exact = (style for style, speller in _SPELLERS.items() if speller(value) == echo)
    return next(exact, "url" if b"%" in echo else "json" if b"\\" in echo else "html")


_SPELLERS: dict[str, Callable[[str], bytes]] = {
    "plain": str.encode,
    "url": lambda value: quote(_plain(value), safe="").encode(),
    "html": lambda value: html.escape(_plain(value)).encode("ascii", "xmlcharrefreplace"),
    "json": lambda value: json.dumps(_plain(value))[1:-1].encode(),
    "utf-16": lambda value: value.encode("utf-16-le"),
}
