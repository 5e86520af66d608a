"""Small phrases that every stage's messages share."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str = "row") -> str:
    if count == 1:
        return f"1 {noun}"
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{count:,} {plural}"


def first_few(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists the choices."""
    choices = list({str(choice).casefold(): str(choice) for choice in known}.values())
    return offer_nearest(name, choices) or f"Choose from: {', '.join(choices[:20])}{', ...' if choices[20:] else ''}."


def offer_nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name. Empty if none is near."""
    from difflib import get_close_matches

    choices = {str(choice).casefold(): str(choice) for choice in known}
    nearest = get_close_matches(str(name).casefold(), choices, n=1)
    return f"Did you mean {choices[nearest[0]]!r}?" if nearest else ""
