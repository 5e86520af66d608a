"""Whether an address gives a value away, as `/sellers/anna-mueller` does `Müller, Anna`."""

import re
import unicodedata
from urllib.parse import unquote_plus

# A shorter value or word is in most addresses by chance.
SHORTEST_GIVEAWAY = 3
_SITE = re.compile(r"^https?://[^/?#]*", re.IGNORECASE)
_PLAIN_LETTERS = str.maketrans({"æ": "a", "œ": "o", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


def gives_away(address: str, value: str) -> bool:
    """It holds the whole value, however that is parted, or its path holds half of the value's words."""
    whole = "".join(_words(value))
    if len(whole) >= SHORTEST_GIVEAWAY and whole in "".join(_words(address)):
        return True
    words = {word for word in _words(_SITE.sub("", value)) if len(word) >= SHORTEST_GIVEAWAY}
    path = "".join(_words(_SITE.sub("", address)))
    return bool(words) and sum(word in path for word in words) >= len(words) / 2


def _words(text: str) -> list[str]:
    """As a slug might spell them: `Müller`, `mueller` and `muller` are one."""
    letters = unicodedata.normalize("NFKD", unquote_plus(text)).casefold().translate(_PLAIN_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[aou])e|(?<=a)a", "", plain))
