"""Finding the places in the code that hold a stated fact."""

import re
from collections.abc import Iterable, Iterator

from specdrift.code.parsed.declarations import is_local
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import Match, match, number_key, number_keys, unit_key
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import squash

_FILES_FOR_A_NUMBER = 16


def occurrences(
    claim: ParsedClaim, fact: Fact, file_set: FileSet, beside: str = ""
) -> Iterator[Site]:
    """Sites with the stated value, in the files most likely to have them."""
    if fact.kind == "number":
        words = [*fact.near, *claim.stated.statements[fact.statement].words, f"{fact.number:g}"]
        files = file_set.likeliest(words, beside, _FILES_FOR_A_NUMBER)
    else:
        files = file_set.likeliest([fact.text, *anchors(fact)], beside)
    return occurrences_in(fact, files)


def occurrences_in(fact: Fact, files: Iterable[ParsedFile]) -> Iterator[Site]:
    for file in files:
        if fact.kind == "number":
            sites = _possible_numbers(fact, file)
        else:
            pattern = "|".join(map(re.escape, anchors(fact)))
            sites = file.sites_at(found.start() for found in file.matches(f"(?i){pattern}"))
        yield from (site for site in sites if match(fact, site) > Match.MENTION)


def _possible_numbers(fact: Fact, file: ParsedFile) -> list[Site]:
    if _index_numbers not in file.derived:
        file.derived[_index_numbers] = _index_numbers(file)
    found = [
        site
        for sample, by_value in file.derived[_index_numbers].values()
        for key in number_keys(fact, sample)
        for site in by_value.get(key, ())
    ]
    return sorted(found, key=lambda site: site.start)


def _index_numbers(file: ParsedFile) -> dict[object, tuple[Site, dict[str, list[Site]]]]:
    """For each unit: a site that has it, and the sites by their number."""
    index: dict[object, tuple[Site, dict[str, list[Site]]]] = {}
    for whole in file.sites_at(found.start() for found in file.matches(r"\b\d")):
        for site in (whole, *whole.embedded()):
            if site.amount:
                _, by_value = index.setdefault(unit_key(site), (site, {}))
                by_value.setdefault(number_key(site), []).append(site)
    return index


def identifiers(fact: Fact, file_set: FileSet, beside: str = "") -> Iterator[Site]:
    """The name in any style, outside strings and other than as a local variable."""
    name = squash(fact.text)
    pattern = rf"(?i)(?<!\w)_*{'[-_]?'.join(map(re.escape, name))}(?!\w)"
    for file in file_set.likeliest([name], beside):
        for found in file.matches(pattern):
            line = file.line_at(found.start())
            is_quoted = any(site.quotes(found.start()) for site in file.sites(line, line))
            if not is_quoted and not is_local(site := file.name_at(found.start(), found[0])):
                yield site


def echoes(site: Site, original: Site) -> bool:
    """A config file that has a name or a value does not show that the source still does."""
    return site.file.is_config and not original.file.is_config


def anchors(fact: Fact) -> list[str]:
    """Text of which a string that holds the fact has at least one."""
    words = sorted(re.findall(r"[^\W\d_]+", fact.text), key=len, reverse=True)
    return words[: 4 if fact.kind in ("message", "path") else 1] or [fact.text]
