"""Asking whether an archived page has changed, by RFC 9111."""

import hashlib
from typing import Any

from scrapefit.crawler.archive import Record
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.crawler.secrets import Secrets
from scrapefit.page.payload import Payload


def record_of(request: PreparedRequest, response: Response, payload: Payload, secrets: Secrets) -> Record:
    """The page for the archive, with what a later run needs to ask about it."""
    return Record.of(payload, secrets, **revalidation_facts(request, response, secrets))


def confirmed(record: Record, request: PreparedRequest, response: Response, secrets: Secrets) -> Record:
    """After a 304: the headers that came with it replace the stored ones, and the others stay."""
    changes = {"validators": record.fact("validators") | _validators(response, secrets)}
    if "Vary" in response.headers:
        changes |= _vary_facts(request, response, secrets)
    if "Link" in response.headers:
        changes["link"] = secrets.hide(response.headers["Link"])
    return record.with_facts(**changes)


def conditional(request: PreparedRequest, record: Record | None, secrets: Secrets) -> PreparedRequest:
    """The request with the record's validators, if the record answers this very request; else as it is."""
    if record is None or request.method != "GET" or not (validators := record.fact("validators")):
        return request
    if record.fact("url") != secrets.hide(request.url):  # it was found after a redirect
        return request
    varied = record.fact("vary") or {}
    if any(_digest(request.headers.get(name, "")) != digest for name, digest in varied.items()):
        return request
    return request.with_validators(validators)


def revalidation_facts(request: PreparedRequest, response: Response, secrets: Secrets) -> dict[str, Any]:
    if request.method != "GET" or not (validators := _validators(response, secrets)):
        return {"validators": {}}
    return {"validators": validators} | _vary_facts(request, response, secrets)


def _validators(response: Response, secrets: Secrets) -> dict[str, str]:
    return {name: secrets.hide(value) for name, value in response.validators.items()}


def _vary_facts(request: PreparedRequest, response: Response, secrets: Secrets) -> dict[str, Any]:
    names = [name.title() for name in response.headers.get("Vary", "").replace(",", " ").split()]
    sent = {name: request.headers.get(name, "") for name in names}
    # Even a password's digest must not be stored, so a page that depends on one is always fetched whole.
    if "*" in sent or sent.get("Authorization") or any(map(secrets.occur_in, sent.values())):
        return {"validators": {}}
    return {"vary": {name: _digest(value) for name, value in sent.items()}}


def _digest(value: str) -> str:
    return hashlib.blake2b(value.encode(), digest_size=8).hexdigest()
