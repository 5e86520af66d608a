"""Time zones, by their letters or by a page's region, from the tz database."""

import datetime
import zoneinfo
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from scrapefit.values.locales import region_of, world_facts

# In minutes east. The first two are also Manila's and Havana's, which a page's region overrules.
_USUAL = {"PST": -480, "CDT": -300, "MEZ": 60, "MESZ": 120, "SGT": 480}
# Countries with several zones, of which one is for nearly everyone.
_MAIN_ZONES = {
    "CN": "Asia/Shanghai",
    "ES": "Europe/Madrid",
    "PT": "Europe/Lisbon",
    "NZ": "Pacific/Auckland",
    "UA": "Europe/Kyiv",
}
_WINTER_AND_SUMMER = (datetime.datetime(2024, 1, 15), datetime.datetime(2024, 7, 15))


@cache
def zone_offset(letters: str, language: str | None) -> int | None:
    """In minutes east of UTC. CST and IST stand for several zones, so they need the page's region."""
    if letters in ("Z", "UTC", "GMT"):
        return 0
    local = _offsets(_zones_of(language)).get(letters, set())
    if len(local) == 1:
        return min(local)
    if letters in _USUAL:
        return _USUAL[letters]
    anywhere = _offsets(tuple(sorted(zoneinfo.available_timezones()))).get(letters, set())
    return min(anywhere) if len(anywhere) == 1 else None


@cache
def home_zone(language: str | None) -> str:
    """The zone of the page's region, if all of it keeps one time; else UTC."""
    if main := _MAIN_ZONES.get(region_of(language) or ""):
        return main
    zones = list(_loaded(_zones_of(language)))
    clocks = {tuple(map(zone.utcoffset, _WINTER_AND_SUMMER)) for zone in zones}
    return zones[0].key if len(clocks) == 1 else "UTC"


def _zones_of(language: str | None) -> tuple[str, ...]:
    return tuple(world_facts("territory_zones").get(region_of(language) or "", ()))


@cache
def _offsets(names: tuple[str, ...]) -> dict[str, set[int]]:
    offsets: dict[str, set[int]] = {}
    for zone in _loaded(names):
        for day in _WINTER_AND_SUMMER:
            offset = zone.utcoffset(day) or datetime.timedelta()
            offsets.setdefault(zone.tzname(day) or "", set()).add(offset // datetime.timedelta(minutes=1))
    return offsets


def _loaded(names: Iterable[str]) -> Iterable[zoneinfo.ZoneInfo]:
    for name in names:
        with suppress(zoneinfo.ZoneInfoNotFoundError):  # CLDR and the tz database are released apart
            yield zoneinfo.ZoneInfo(name)
