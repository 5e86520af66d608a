"""Which classes and ids say what an element is, and so are likely to outlive a restyling."""

import re
from functools import lru_cache

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_GENERATED = re.compile(
    r"""^(css|sc|jsx|svelte|emotion|ng|jss|ember|ctl)[-\d] | ^_[^_] | ^.$
    | (?<!\d)(?!(19|20)\d\d(?!\d))\d{3,}        # a serial number, but not a year
    | [a-zA-Z]\d+[a-zA-Z] | [-_]\d+[a-zA-Z]     # a hash
    | [a-z][A-Z][a-z][A-Z] | [a-z][A-Z]{2}[a-z]
    | ^[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{5,}$""",
    re.VERBOSE,
)
_STYLING = re.compile(
    r"""[!:/\[] | ^-?(col|row|d|[mp][trblxyse]?|[wh]|g[xy]?|z|min|max|text|bg|flex|grid|gap|border|rounded|shadow|fs|fw
    |font|items|justify|align|self|float|pull|space|leading|tracking|overflow|order|offset|inline|opacity|object
    |hidden|visible|line|cursor|fa|is|has|u)- | ^(span|col)\d
    | ^(row|col|flex|grid|block|inline|relative|absolute|clearfix|clear|container|wrapper|wrap|inner|left|right|center
    |small|large|bold|italic|border|rounded|shadow|truncate|uppercase|underline|nowrap|group|btn|fa|red|blue|gr[ae]y)$""",
    re.VERBOSE,
)
_STATE = re.compile(r"(?:.*[-_])?(?:odd|even|alt|first|last|active|selected|current|on|off)(?:-?row)?", re.IGNORECASE)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_in(text: str) -> list[str]:
    """`unitPrice`, `unit-price` and `Unit price:` all say `unit` and `price`."""
    return re.findall(r"[^\W_]+", _WORD_START.sub(" ", text).lower())


def is_state(name: str) -> bool:
    """It tells like elements apart, as `odd` and `selected` do, and says nothing of what they are."""
    return bool(_STATE.fullmatch(name))


@lru_cache(maxsize=4096)
def is_meaningful(name: str) -> bool:
    return bool(name) and not (_GENERATED.search(name) or _STYLING.search(name) or is_state(name))
