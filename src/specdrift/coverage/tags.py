"""The ways in which a file cites a requirement: by an ID, by a tag, or by a name."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specdrift.text.words import split

# Each pattern opens with a given character, which spares the search from trying every position.
_TRACEY = r"\[(?<=\w\[)(?P<verb>impl|verify|depends|related) (?P<id>[\w.+-]+)\]"
_BARE_TRACEY = r"(?://|#|\*|--) *\w+\[(?P<verb>)(?P<id>[a-z][\w-]*(?:\.[\w+-]+)+)\]"
_OPENFASTTRACE = r"\[\s*(?P<verb>\w+)(?:~[\w.~-]*)?\s*->\s*(?P<id>\w+~[\w.-]+~\d+)"
_NUMBERS = (
    r"[RrAa](?<!\w.)(?i:(?<=r)eq(?:uirement)?s?|(?<=a)c)\b[:*_. ]{1,5}"
    r"(?P<list>\d+(?:\.\d+)+(?:(?:, ?| and |, and | ?[-–&/] ?)\d+(?:\.\d+)+)*)"
)
_VALIDATES = r"(?i)validates:?\W{0,4}\Z"
_ID = (
    r"[A-Z](?<![A-Za-z\d-].)[A-Z\d]*(?:[-_.][A-Z][A-Za-z\d]*)*"
    r"[-_]?\d+(?:[.-]\d+)*[a-z]?(?![A-Za-z\d])"
)
_TEST_NAME = r"\b(?:def|fn|func|fun|function|void|Task)\s+(\w+)"
_PHRASE = r""""([^"\n]{8,200})"|'([^'\n]{8,200})'|`([^`\n]{8,200})`"""
_LABELLED = r"(?im)\b(?:scenario|requirement)(?: outline)?: *([^\n(]{8,200})"
_COMMENT = r"(?m)^[ \t]*(?://+|#|\*) *([^\n]{8,200})"
_LONGEST_RANGE = 30


class Tag(NamedTuple):
    start: int
    end: int
    key: str
    # A "tag" can be nothing but a citation. An "id" or a "name" is one only if it matches.
    form: Literal["tag", "id", "name"]
    verifies: bool | None = None  # None leaves it to where the tag stands


def id_key(written: str) -> str:
    """`FR-001` and `fr_001` are one ID, in any revision."""
    bare = re.sub(r"[~+]\d+$", "", written).casefold()
    return "-".join(re.findall(r"[^\W\d_]+|\d+", bare))


def name_key(written: str) -> str:
    """A scenario's name, as a sentence or as the name of a function."""
    words = [word.casefold() for word in split(written)]
    while words and words[0] in ("test", "scenario", "requirement", "it", "should"):
        words.pop(0)
    return " ".join(words)


def tags_in(text: str) -> Iterator[Tag]:
    for pattern in (_TRACEY, _BARE_TRACEY, _OPENFASTTRACE):
        for found in re.finditer(pattern, text):
            verifies = found["verb"] == "verify" or found["verb"].endswith("test")
            form: Literal["tag", "id"] = "tag" if found["verb"] else "id"
            key = id_key(found["id"])
            yield Tag(*found.span("id"), key, form, verifies if found["verb"] else None)
    for found in re.finditer(_NUMBERS, text):
        yield from _numbers(found)
    for found in re.finditer(_ID, text):
        yield Tag(*found.span(), id_key(found[0]), "id")


def names_in(text: str) -> Iterator[Tag]:
    """What may be a scenario's name, or an ID within the name of a test."""
    for pattern in (_TEST_NAME, _PHRASE, _LABELLED, _COMMENT):
        for found in re.finditer(pattern, text):
            group = found.lastindex or 0
            yield Tag(*found.span(group), name_key(found[group]), "name")
    for found in re.finditer(_TEST_NAME, text):
        words = id_key(name_key(found[1])).split("-")
        for end in (n + 1 for n, word in enumerate(words) if word.isdigit()):
            for start in range(max(0, end - 4), end - 1):
                if not words[start].isdigit():
                    yield Tag(*found.span(1), "-".join(words[start:end]), "name")


def _numbers(found: re.Match[str]) -> Iterator[Tag]:
    """Kiro's "Validates: Requirements 1.2, 3.1-3.4"."""
    before = found.string[max(0, found.start() - 20) : found.start()]
    form: Literal["tag", "id"] = "tag" if re.search(_VALIDATES, before) else "id"
    offset = found.start("list")
    for item in re.finditer(r"([\d.]+)\.(\d+)(?: ?[-–] ?\1\.(\d+))?", found["list"]):
        first = int(item[2][:9])
        last = min(int((item[3] or item[2])[:9]), first + _LONGEST_RANGE)
        for number in range(first, last + 1):
            yield Tag(
                offset + item.start(), offset + item.end(), id_key(f"{item[1]}.{number}"), form
            )
