"""Column names as a database can hold them."""

from collections.abc import Iterable
from itertools import count


def distinct_names(names: Iterable[str], *, most_bytes: int | None = None, reserved: Iterable[str] = ()) -> list[str]:
    """Most databases take `Name` and `name` for one column, so the later one gets a number. So does one cut short."""
    taken, distinct = set(reserved), []
    for name in (name.replace("\0", " ") for name in names):  # no database takes a NUL
        endings = (f"_{number}" if number > 1 else "" for number in count(1))
        candidates = (_cut(name, most_bytes and most_bytes - len(ending)) + ending for ending in endings)
        free = next(candidate for candidate in candidates if candidate.lower() not in taken)
        taken.add(free.lower())
        distinct.append(free)
    return distinct


def _cut(name: str, most_bytes: int | None) -> str:
    return name.encode()[:most_bytes].decode(errors="ignore")
