"""Where a requirement's facts sit in the code, with an edit that would break each."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.judge import read_all
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.scores import BLOCKS
from specdrift.judges.facts.occurrences import identifiers, occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.specs import Requirement

_MAX_SITES = 60  # a value in more places than this is no one requirement's
_SWITCHED = {"true": "false", "false": "true", "True": "False", "False": "True"}
_PLAIN_NUMBER = r"(?<![\w.])[1-9][\d_]*|\b0\b|\b0[xo][\da-fA-F]+"


class Place(NamedTuple):
    """The places of one name are a single edit. Any other place is an edit by itself."""

    kind: Literal["value", "name"]
    fact: str
    path: str
    start: int  # in the file's `Source.text`
    end: int
    line: int
    replacement: str


def find_places(requirement: Requirement, code: Codebase, paths: Sequence[str]) -> list[Place]:
    """The places that are clearly linked to the requirement, the best first."""
    claim = ParsedClaim(requirement, read_all([requirement], code.store)[0], mapped=True)
    parsed = code.once((ParsedFiles,), lambda: ParsedFiles(code))
    file_set = code.once((FileSet, code.path_set(paths)), lambda: FileSet(parsed, paths))
    ranked: list[tuple[float, Place]] = []
    for fact in claim.facts:
        sites = list(islice(occurrences(claim, fact, file_set), _MAX_SITES))
        if not sites and fact.kind in ("name", "flag") and not fact.prose:
            named = list(islice(identifiers(fact, file_set), _MAX_SITES))
            sites = named if fact.distinct or any(map(declares, named)) else []
        if len(sites) == _MAX_SITES and fact.kind != "number":
            continue
        best = max(sites, key=lambda site: score_if_replaced(claim, fact, site), default=None)
        if best and (link := score_if_replaced(claim, fact, best)) >= BLOCKS:
            is_name = fact.kind != "number" and (fact.distinct or best.is_name)
            edits = (_broken(fact, site, is_name) for site in (sites if is_name else [best]))
            ranked += [(link, place) for places in edits for place in places]
    return list(dict.fromkeys(place for _, place in sorted(ranked, key=lambda pair: -pair[0])))


def _broken(fact: Fact, site: Site, is_name: bool) -> Iterator[Place]:
    written = site.written
    if fact.kind == "number":
        stated = rf"(?<!\d){fact.number:.0f}(?!\d)"
        found = re.search(stated, written) or re.search(_PLAIN_NUMBER, written)
        number = int(found[0], 0) if found else 0
        replacement = str(number + 1 if fact.role in ("exit", "status") else number * 2 or 1)
    else:
        words = sorted(re.findall(r"[^\W\d_]+", fact.text), key=len, reverse=True)
        pattern = re.escape(words[0]) if words else "(?!)"
        found = re.search(pattern, written, re.IGNORECASE)
        word = found[0] if found else ""
        replacement = _SWITCHED.get(word) or _other_word(word)
    if found:
        start, end = site.start + found.start(), site.start + found.end()
        kind: Literal["value", "name"] = "name" if is_name else "value"
        yield Place(kind, fact.written, site.file.path, start, end, site.line, replacement)


def _other_word(word: str) -> str:
    other = "another" if word.lower() == "other" else "other"
    return other.upper() if word.isupper() else other.title() if word[:1].isupper() else other
