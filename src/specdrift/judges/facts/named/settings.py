"""Finding the constant, default or key that a sentence names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from specdrift.code.literals.units import dimension_implied_by, unit_in
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import names_key
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.text.words import QUALIFIERS, is_compound, squash, stems

_SETTING = (
    r"(?i)max|min|limit|cap|default|timeout|ttl|expir|interval|delay|duration|life|age|size|len"
    r"|bytes|retr|attempts|sec|_ms|hours|days"
)
_LIMITING = frozenset(stems("max min timeout interval delay retry default"))
_TIMING = frozenset(stems("timeout interval delay"))
_MAX_FILES = 8  # a name in more is looked for in the first of them


class Settings:
    """The names in a set of files that may be limits, durations or defaults."""

    def __init__(self, file_set: FileSet) -> None:
        self.file_set = file_set

    def named_by(self, claim: ParsedClaim, fact: Fact) -> list[Site]:
        """The definitions of the names that the fact's own words spell out."""
        statement = claim.stated.statements[fact.statement]
        if not _is_rule(fact, statement):
            return []
        names = [] if fact.kind != "number" or fact.key else self._described(fact, statement)
        if fact.key:
            key = squash(fact.key.rpartition(".")[2])
            spellings = (key, f"default{key}", f"{key}default")
            names += [
                name for spelled in spellings for name in self.file_set.spellings.get(spelled, ())
            ]
        sites = [site for name in dict.fromkeys(names) for site in self._definitions(name, fact)]
        return list({(site.file, site.start): site for site in sites}.values())

    def _described(self, fact: Fact, statement: Statement) -> list[str]:
        said_here = {*statement.words, *fact.near}
        return [
            name
            for stem in fact.near
            for name, words in self._by_subject.get(stem, ())
            if words - QUALIFIERS <= said_here and _qualifies(name, words, fact, said_here)
        ]

    def _definitions(self, name: str, fact: Fact) -> Iterator[Site]:
        for file in self.file_set.parse(self.file_set.words[name][:_MAX_FILES]):
            for site in file.sites_at(_with_wrapped_values(file, file.uses_of(name))):
                value = site.amount if fact.kind == "number" else site.text
                if value and _defines(site, name, fact):
                    yield site

    @cached_property
    def _by_subject(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        found = defaultdict(list)
        for name in filter(re.compile(_SETTING).search, self.file_set.words):
            words = frozenset(stems(name))
            for stem in words - QUALIFIERS if words & QUALIFIERS else ():
                found[stem].append((name, words))
        return found


def _with_wrapped_values(file: ParsedFile, offsets: Iterable[int]) -> Iterator[int]:
    """A formatter may put a value on the line below its name."""
    for offset in offsets:
        yield offset
        line = file.line_at(offset)
        if line < len(file.lines) and file.lines[line - 1].rstrip(" (").endswith("="):
            yield file.starts[line]


def _is_rule(fact: Fact, statement: Statement) -> bool:
    """As against an example, a sample in a scenario or a goal for speed."""
    if fact.example or fact.prose or fact.kind not in ("number", "name", "path"):
        return False
    if fact.role == "default":
        return (fact.kind == "number" or bool(fact.key)) and not statement.supposes
    if fact.kind != "number" or fact.role or (statement.supposes and not fact.bound):
        return False
    if fact.key:
        return fact.key.isupper() and is_compound(fact.key)
    is_limit = (statement.demands and fact.bound) or not _LIMITING.isdisjoint(statement.words)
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
        return site.file.reader.standing(site.start) != "inside"
    # As in `add_argument("--port", default=80)` and `get("port") or 80`.
    is_default = use.role == "fallback" or (use.whole and "default" in use.label.lower())
    return fact.role == "default" and is_default and names_key(fact, site)
