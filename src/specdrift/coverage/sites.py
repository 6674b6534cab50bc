"""The places that may hold a fact. An audit has thousands, so few lines are read for each."""

import re
from collections.abc import Iterable, Iterator

from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.occurrences import identifiers, needles, occurrences, occurrences_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.text import Span
from specdrift.text.words import squash

FILES_TO_SEARCH = 6


def sites_of(claim: ParsedClaim, fact: Fact, file_set: FileSet, beside: str) -> Iterator[Site]:
    """Values first, and then identifiers. `beside` is the file that is tried first."""
    if fact.kind == "number":
        yield from occurrences(claim, fact, file_set, beside)
        return
    yield from _values(fact, file_set, beside)
    if fact.kind in ("name", "flag") and not fact.prose:
        yield from identifiers(fact, file_set, beside)


def first_match(pattern: str, needle: str, files: Iterable[ParsedFile]) -> Span | None:
    """Among the lines that have `needle`."""
    for file in files:
        for line in file.lines_with(squash(needle)):
            if re.search(pattern, file.lines[line - 1]):
                return Span(file.path, line, line)
    return None


def _values(fact: Fact, file_set: FileSet, beside: str) -> Iterator[Site]:
    # Where some file has the text whole, those that share only a word of it need no reading.
    is_whole = file_set.has(fact.text)
    wanted = [fact.text] if is_whole else needles(fact)
    if fact.kind == "flag":  # its word may be in every file, and in quotes only where it is defined
        wanted = [*wanted, f'"{fact.text}"', f"'{fact.text}'"]
    sites = occurrences_in(fact, file_set.likeliest(wanted, beside, FILES_TO_SEARCH))
    return (site for site in sites if _holds(fact, site))


def _holds(fact: Fact, site: Site) -> bool:
    """The prefix "/api" does not show that the code has `/api/refunds`."""
    found = match(fact, site)
    if found == Match.PART and fact.kind == "path":
        names = re.findall(r"(?<![:\w-])[\w-]+", fact.text)
        return bool(names) and names[-1] in (site.text or "")
    return found > Match.MENTION
