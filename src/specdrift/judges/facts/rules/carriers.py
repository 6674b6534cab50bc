"""Finding the places in the code that hold a stated fact."""

import re
from collections.abc import Iterable, Iterator

from specdrift.judges.facts.code.declarations import is_local
from specdrift.judges.facts.code.pages import Page
from specdrift.judges.facts.code.shelves import Shelf
from specdrift.judges.facts.code.sites import Site
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import squash

_PAGES_FOR_A_NUMBER = 16


def carriers(case: Case, fact: Fact, shelf: Shelf, beside: str = "") -> Iterator[Site]:
    """Sites with the stated value, in the files most likely to have them."""
    if fact.kind == "number":
        words = [*fact.near, *case.reading.passages[fact.passage].words, f"{fact.number:g}"]
        pages = shelf.likeliest(words, beside, _PAGES_FOR_A_NUMBER)
    else:
        pages = shelf.likeliest([fact.text, *_anchors(fact)], beside)
    return carriers_on(fact, pages)


def carriers_on(fact: Fact, pages: Iterable[Page]) -> Iterator[Site]:
    anchors = r"\b\d" if fact.kind == "number" else "|".join(map(re.escape, _anchors(fact)))
    for page in pages:
        for site in page.sites_at(found.start() for found in page.occurrences(f"(?i){anchors}")):
            numbers = site.embedded() if fact.kind == "number" else ()
            yield from (s for s in (site, *numbers) if match(fact, s) > Match.MENTION)


def identifiers(fact: Fact, shelf: Shelf, beside: str = "") -> Iterator[Site]:
    """The name in any style, outside strings and other than as a local variable."""
    name = squash(fact.text)
    pattern = rf"(?i)(?<!\w)_*{'[-_]?'.join(map(re.escape, name))}(?!\w)"
    for page in shelf.likeliest([name], beside):
        for found in page.occurrences(pattern):
            line = page.line_at(found.start())
            is_quoted = any(site.quotes(found.start()) for site in page.sites(line, line))
            if not is_quoted and not is_local(site := page.name_at(found.start(), found[0])):
                yield site


def echoes(site: Site, original: Site) -> bool:
    """A config file that has a name or a value does not show that the source still does."""
    return site.page.is_config and not original.page.is_config


def _anchors(fact: Fact) -> list[str]:
    """Text of which a string that holds the fact has at least one."""
    words = sorted(re.findall(r"[^\W\d_]+", fact.text), key=len, reverse=True)
    return words[: 4 if fact.kind in ("message", "path") else 1] or [fact.text]
