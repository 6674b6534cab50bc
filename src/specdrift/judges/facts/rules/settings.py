"""Finding the constant, default or key that a sentence names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from specdrift.judges.facts.code.pages import Page
from specdrift.judges.facts.code.shelves import Shelf
from specdrift.judges.facts.code.sites import Site
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.ties import names_key
from specdrift.judges.facts.stated.facts import Fact, Passage
from specdrift.judges.facts.units import dimension_implied_by, unit_in
from specdrift.text.words import QUALIFIERS, is_compound, squash, stems

_SETTING = (
    r"(?i)max|min|limit|cap|default|timeout|ttl|expir|interval|delay|duration|life|age|size|len"
    r"|bytes|retr|attempts|sec|_ms|hours|days"
)
_LIMITING = frozenset(stems("max min timeout interval delay retry default"))
_TIMING = frozenset(stems("timeout interval delay"))
_MAX_FILES = 8  # a name in more is looked for in the first of them


class Settings:
    """The names on a shelf that may be limits, durations or defaults."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def named_by(self, case: Case, fact: Fact) -> list[Site]:
        """The definitions of the names that the fact's own words spell out."""
        passage = case.reading.passages[fact.passage]
        if not _is_rule(fact, passage):
            return []
        names = [] if fact.kind != "number" or fact.key else self._described(fact, passage)
        if fact.key:
            key = squash(fact.key.rpartition(".")[2])
            spellings = (key, f"default{key}", f"{key}default")
            names += [
                name for spelled in spellings for name in self.shelf.spellings.get(spelled, ())
            ]
        sites = [site for name in dict.fromkeys(names) for site in self._definitions(name, fact)]
        return list({(site.page, site.start): site for site in sites}.values())

    def _described(self, fact: Fact, passage: Passage) -> list[str]:
        said_here = {*passage.words, *fact.near}
        return [
            name
            for stem in fact.near
            for name, words in self._by_subject.get(stem, ())
            if words - QUALIFIERS <= said_here and _qualifies(name, words, fact, said_here)
        ]

    def _definitions(self, name: str, fact: Fact) -> Iterator[Site]:
        for page in self.shelf.pages(self.shelf.words[name][:_MAX_FILES]):
            for site in page.sites_at(_with_wrapped_values(page, page.whole_words(name))):
                value = site.amount if fact.kind == "number" else site.text
                if value and _defines(site, name, fact):
                    yield site

    @cached_property
    def _by_subject(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        found = defaultdict(list)
        for name in filter(re.compile(_SETTING).search, self.shelf.words):
            words = frozenset(stems(name))
            for stem in words - QUALIFIERS if words & QUALIFIERS else ():
                found[stem].append((name, words))
        return found


def _with_wrapped_values(page: Page, offsets: Iterable[int]) -> Iterator[int]:
    """A formatter may put a value on the line below its name."""
    for offset in offsets:
        yield offset
        line = page.line_at(offset)
        if line < len(page.lines) and page.lines[line - 1].rstrip(" (").endswith("="):
            yield page.starts[line]


def _is_rule(fact: Fact, passage: Passage) -> bool:
    """As against an example, a sample in a scenario or a goal for speed."""
    if fact.example or fact.prose or fact.kind not in ("number", "name", "path"):
        return False
    if fact.role == "default":
        return (fact.kind == "number" or bool(fact.key)) and not passage.supposes
    if fact.kind != "number" or fact.role or (passage.supposes and not fact.bound):
        return False
    if fact.key:
        return fact.key.isupper() and is_compound(fact.key)
    is_limit = (passage.demands and fact.bound) or not _LIMITING.isdisjoint(passage.words)
    return bool(is_limit and (fact.bound or fact.unit.dimension))


def _qualifies(name: str, words: frozenset[str], fact: Fact, said_here: set[str]) -> bool:
    unit = unit_in(name)
    dimension = unit.dimension if unit else dimension_implied_by(name)
    if dimension != fact.unit.dimension and (dimension, fact.unit.dimension) != ("length", ""):
        return False
    if (words & _TIMING) - said_here or ("default" in words) != (fact.role == "default"):
        return False
    if fact.bound or (fact.role != "default" and dimension != "time"):
        return bool(words & {"max", "min"} & set(fact.near))
    return "min" not in words and ("max" not in words or "timeout" in words)


def _defines(site: Site, name: str, fact: Fact) -> bool:
    use = site.use
    if use.whole and re.split(r"[.:$@ ]", use.label)[-1] == name:
        return site.page.reader.standing(site.start) != "inside"
    # As in `add_argument("--port", default=80)` and `get("port") or 80`.
    is_default = use.role == "fallback" or (use.whole and "default" in use.label.lower())
    return fact.role == "default" and is_default and names_key(fact, site)
