"""English words for a spec in another language, whose code is still named in English."""

import os
import re
import unicodedata
from functools import cache, lru_cache

from specdrift.text.patterns import word_set
from specdrift.text.words import has_other_letters

# What a requirement in a language with Latin letters can hardly do without.
_FOREIGN = word_set("de que el la le les der das und il che deve debe doit muss soll")
_UNSPACED = "\u3040"  # from here on, a word may start anywhere
_SHORTEST_START = 4
_LONGEST = 14


def is_foreign(text: str) -> bool:
    return has_other_letters(text) or not _FOREIGN.isdisjoint(text.lower().split())


def in_english(text: str) -> str:
    """Word for word, and only the common words of software."""
    return " ".join(filter(None, map(_translated, re.findall(r"\w+", unaccented(text.casefold())))))


@lru_cache(maxsize=1 << 14)
def _translated(word: str) -> str:
    vocabulary = _vocabulary()
    if max(word) < _UNSPACED:
        shortest = min(len(word), _SHORTEST_START if word.isascii() else _SHORTEST_START - 1)
        known = _longest(word)
        return vocabulary[known] if len(known) >= shortest else ""
    found, start = [], 0
    while start < len(word):
        if (known := _longest(word[start : start + _LONGEST])) and not known.isascii():
            found.append(vocabulary[known])
        start += len(known) or 1
    return " ".join(found)


def _longest(text: str) -> str:
    """The known word that it starts with, if there is one."""
    return next(filter(text.startswith, _by_first_letter().get(text[0], ())), "")


def unaccented(text: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", plain)


@cache
def _by_first_letter() -> dict[str, list[str]]:
    """The known words, the longest first."""
    found: dict[str, list[str]] = {}
    for word in sorted(_vocabulary(), key=len, reverse=True):
        found.setdefault(word[0], []).append(word)
    return found


@cache
def _vocabulary() -> dict[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "vocabulary.txt"), encoding="utf-8") as file:
        rows = [line.split(":") for line in file if not line.startswith("#")]
    return {word: english for english, own in rows for word in unaccented(own.casefold()).split()}
