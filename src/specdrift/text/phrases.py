"""The phrases that messages share."""

from collections.abc import Iterable, Sequence


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], limit: int = 10) -> str:
    """Such as "a, b and 3 more"."""
    more = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {more:,} more" if more > 0 else "")


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or nothing if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(typed, list(known), n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else ""
