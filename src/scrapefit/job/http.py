"""How a job's requests are made: the `http` block."""

import math
import os
from typing import Annotated, Any

from pydantic import BeforeValidator, ByteSize, Field

from scrapefit.job.settings import OneOrMore, Settings
from scrapefit.page.payload import MAX_PAGE_BYTES
from scrapefit.version import VERSION


def _rate(given: Any) -> Any:
    return math.inf if str(given).lower() == "unlimited" else given


def _seconds(given: Any) -> Any:
    return given.removesuffix("s").strip() if isinstance(given, str) else given


def _path(given: Any) -> Any:
    return os.fspath(given) if isinstance(given, os.PathLike) else given


class Http(Settings):
    rate: Annotated[float, Field(gt=0), BeforeValidator(_rate)] = Field(4, description="Requests a second, per host.")
    concurrency: int = Field(4, ge=1, description="Requests in flight, per host.")
    timeout: Annotated[float, Field(gt=0, le=86400), BeforeValidator(_seconds)] = 30
    retries: int = Field(3, ge=0)
    max_size: ByteSize = ByteSize(MAX_PAGE_BYTES)
    robots: bool = True
    hosts: OneOrMore[str] = Field((), description="More hosts to which links may lead.")
    user_agent: str = f"scrapefit/{VERSION}"
    proxy: str | None = None
    cookies: Annotated[str | None, BeforeValidator(_path)] = Field(None, description="A browser's cookies.txt file.")
