"""Text as search terms: hashes of word stems, and of pairs of them.

A pair makes `--fail-fast`, `failFast` and "fail fast" one term, and finds a quoted message.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai and CJK
_ASCII_WORD = r"[A-Z]?[a-z]+|[A-Z]{2,}s\b|[A-Z]+(?![a-z])|[0-9]+(?:[_,][0-9]{3})*"
_ANY_WORD = rf"[{_UNSPACED}]|(?:{_ASCII_WORD})(?![\xc0-\u024f])|[^\W\d_{_UNSPACED}]+"
_IDENTIFIER = r"[^\W\d]\w{2,}"
_TAG = r"(?<![\w.~-])\w++(?:(?:[.~-]|::)\w++)*+"
_TAG_VERB = r"^[A-Z]?[a-z]+_(?=[A-Z]{2})"  # as in `Codes_SRS_QUEUE_01_002`
_STOP_WORDS = frozenset(
    """a an and any are as at be been but by can do does each else for from func function given
    has have if in into is it its let may must of on or pub return self shall should so system
    than that the their them then there these they this to use used user using var via was when
    where which while will with const def fn mut nil none not null""".split()  # noqa: SIM905
)
# How code commonly shortens what prose spells out.
_ABBREVIATIONS = dict(
    pair.split("=")
    for pair in """addr=address arg=argument attr=attribute auth=authenticate cfg=config
    cmd=command conf=config conn=connection ctx=context db=database del=delete dep=dependency
    desc=description dest=destination dir=directory doc=document dup=duplicate env=environment
    err=error ext=extension fmt=format folder=directory id=identifier idx=index init=initialize
    len=length lib=library max=maximum min=minimum msg=message num=number opt=option
    param=parameter pkg=package prev=previous ref=reference repo=repository req=request
    resp=response sec=second src=source temp=temporary tmp=temporary""".split()  # noqa: SIM905
)
_SUFFIXES = ("ation", "ment", "ing", "ion", "ed", "er", "or", "ly", "ate", "at", "e", "y", "i")
_STEM_LETTERS = 6


def words(text: str) -> list[int]:
    found = re.findall(_ASCII_WORD if text.isascii() else _ANY_WORD, text)
    return list(filter(None, map(_word, found)))


def pairs(terms: list[int]) -> list[int]:
    return [(first * 1_000_003 + second) & 0xFFFFFFFF for first, second in pairwise(terms)]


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
    name, tilde, revision = requirement_id.rpartition("~")
    return _hashed(f"#{name if tilde and revision.isdigit() else requirement_id}".casefold())


@lru_cache(maxsize=1 << 16)
def _word(written: str) -> int:
    word = written.casefold()
    if word[0].isdigit():
        return _hashed(word.replace("_", "").replace(",", ""))
    if word in _STOP_WORDS or (len(word) == 1 and word.isascii()):
        return 0
    return _hashed(_stem(word))


def _stem(word: str) -> str:
    if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    word = _ABBREVIATIONS.get(word, word)
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:_STEM_LETTERS]


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))
