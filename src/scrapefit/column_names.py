"""What a column's name says about its role."""

# `_NAME_text` and its like keep another form of the column NAME.
_COMPANIONS = ("_text", "_raw", "_local")

TOTAL = "_total"  # true in a row that sums up others
ERROR = "_error"  # why a row's followed page gave nothing

# What `dataset.track` adds. A tracked row is excluded while it is still on the site, but `where` removes it.
FIRST_SEEN, LAST_SEEN, STATUS, EXCLUDED = "_first_seen", "_last_seen", "_status", "_excluded"


def companions(name: str) -> list[str]:
    return [f"_{name}{ending}" for ending in _COMPANIONS]


def is_about_the_row(name: str) -> bool:
    """Whether it is bookkeeping, as `_url` and `_id` are. A nested JSON key such as `_source.area` is data."""
    return name.startswith("_") and ("." not in name or name.endswith(_COMPANIONS))
