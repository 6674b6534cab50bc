"""English words for a spec in another language, whose code is still named in English."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# What a requirement in a language with Latin letters can hardly do without.
_FOREIGN = r"(?i)\b(?:de|que|el|la|le|les|der|das|und|il|che|deve|debe|doit|muss|soll)\b"
_UNSPACED = "\u3040"  # from here on, a word may start anywhere
_SHORTEST_START = 4
_LONGEST = 14


def is_foreign(text: str) -> bool:
    beyond_ascii = not text.isascii() and re.search(r"[^\W\x00-\x7f]", text)
    return bool(beyond_ascii or re.search(_FOREIGN, text))


def in_english(text: str) -> str:
    """Word for word, and only the common words of software."""
    return " ".join(
        english for word in re.findall(r"\w+", _folded(text)) for english in _find(word)
    )


def _find(word: str) -> Iterator[str]:
    vocabulary = _vocabulary()
    if max(word) < _UNSPACED:
        shortest = min(len(word), _SHORTEST_START if word.isascii() else _SHORTEST_START - 1)
        if known := _longest(word, 0, shortest):
            yield vocabulary[known]
        return
    start = 0
    while start < len(word):
        if (known := _longest(word, start, 1)) and not known.isascii():
            yield vocabulary[known]
        start += len(known) or 1


def _longest(word: str, start: int, shortest: int) -> str:
    starts = (word[start : start + length] for length in range(_LONGEST, shortest - 1, -1))
    return next(filter(_vocabulary().__contains__, starts), "")


def _folded(text: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", unaccented)


@cache
def _vocabulary() -> dict[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "vocabulary.txt"), encoding="utf-8") as file:
        rows = [line.split(":") for line in file if not line.startswith("#")]
    return {word: english for english, words in rows for word in _folded(words).split()}
