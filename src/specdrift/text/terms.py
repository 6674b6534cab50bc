"""Text as search terms: hashes of word stems, and of pairs of them.

A pair makes `--fail-fast`, `failFast` and "fail fast" one term, and finds a quoted message.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from specdrift.text.words import STOP_WORDS, split, squash, stem

_IDENTIFIER = r"[^\W\d]\w{2,}"
_COMPOUND = r"(?a)\b[A-Za-z_][A-Z]*+[a-z\d]*+(?:[A-Z]|[_-]++[A-Za-z\d])[\w-]*+"
_TAG = r"(?<![\w.~-])\w++(?:(?:[.~-]|::)\w++)*+"
_TAG_VERB = r"^[A-Z]?[a-z]+_(?=[A-Z]{2})"  # as in `Codes_SRS_QUEUE_01_002`
# Nearly every story has a user, and nearly every function tests for null.
_STOP_WORDS = STOP_WORDS | {"user", "nil", "null"}
_MIXER = 1_000_003  # a prime, so that the order of a pair counts


def words(text: str) -> list[int]:
    return list(filter(None, map(_term, split(text))))


def pairs(terms: list[int]) -> list[int]:
    return [(first * _MIXER + second) & 0xFFFFFFFF for first, second in pairwise(terms)]


def counted(text: str) -> Counter[int]:
    """Its words, their pairs, and each compound name whole, so that an exact name weighs most."""
    found = words(text)
    return Counter([*found, *pairs(found), *map(_whole, re.findall(_COMPOUND, text))])


def path_words(path: str, folders: int = 2) -> str:
    """A file's name and nearest folders, which say what it is about."""
    return " ".join(path.rpartition(".")[0].split("/")[-folders - 1 :]) or path


def identifiers(text: str) -> set[int]:
    """The names in code, exactly as they are written."""
    return {crc32(name.encode()) for name in set(re.findall(_IDENTIFIER, text))}


def tags(comment: str) -> Iterator[int]:
    """What may be a requirement's ID: `r[impl a.b]`, `[impl->dsn~a~1]`, `REQ-7`, `Req 3.2`."""
    bracketed, cites = "[" in comment, "req" in comment.lower()
    for found in re.findall(_TAG, comment):
        if found[0].isdigit():
            is_id = cites and "." in found
        else:
            is_id = not found.isalpha() and (bracketed or not found.replace("-", "").isalpha())
        if is_id:
            yield tag(re.sub(_TAG_VERB, "", found) if "_" in found else found)


def tag(requirement_id: str) -> int:
    """Without its revision, so that a comment which cites `a~1` is found for `a~2`."""
    name, tilde, revision = requirement_id.rpartition("~")
    return _hashed(f"#{name if tilde and revision.isdigit() else requirement_id}".casefold())


@lru_cache(maxsize=1 << 15)
def _term(written: str) -> int:
    """0 for a word that is not searched for."""
    word = written.casefold()
    if word[0].isdigit():
        return _hashed(word.replace("_", "").replace(",", ""))
    if word in _STOP_WORDS or (len(word) == 1 and word.isascii()):
        return 0
    return _hashed(stem(word))


@lru_cache(maxsize=1 << 14)
def _whole(name: str) -> int:
    return _hashed(f"={squash(name)}")


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))
