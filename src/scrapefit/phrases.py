"""Small phrases that every stage's messages share."""

from collections.abc import Iterable


def counted(count: int, noun: str = "row") -> str:
    if count == 1:
        return f"1 {noun}"
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{count:,} {plural}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists the choices."""
    from difflib import get_close_matches

    choices = {str(choice).casefold(): str(choice) for choice in known}
    if nearest := get_close_matches(str(name).casefold(), choices, n=1):
        return f"Did you mean {choices[nearest[0]]!r}?"
    shown = list(choices.values())
    return f"Choose from: {', '.join(shown[:20])}{', ...' if len(shown) > 20 else ''}."
