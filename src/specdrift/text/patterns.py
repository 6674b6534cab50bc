"""Patterns that are compiled when first used. Each takes up to 2 ms, and a file needs few."""

import re
from collections.abc import Iterable
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Reached once for each method, which is then an attribute and costs nothing extra."""
        method = getattr(re.compile(*self._arguments), name)
        setattr(self, name, method)
        return method


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(pattern, flags))


def has_any(text: str, pieces: Iterable[str]) -> bool:
    """Many times quicker than a pattern, so it goes before one that most text does not match."""
    for piece in pieces:  # noqa: SIM110, as `any` takes twice as long
        if piece in text:
            return True
    return False


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """A comma or a line ends each. An underscore is a space that must not be stripped."""
    pieces = map(str.strip, text.replace("\n", ",").split(","))
    return tuple(piece.replace("_", " ") for piece in pieces if piece)
