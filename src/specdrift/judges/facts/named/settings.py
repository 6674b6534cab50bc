"""Finding the constant, default or key that a sentence names."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from specdrift.code.literals.units import dimension_implied_by, is_a_count, unit_in
from specdrift.code.parsed.enums import enum_members, is_mapped
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import names_key
from specdrift.judges.facts.named.values import (
    indirect_values,
    is_fallback,
    is_setting_at,
    member_name,
)
from specdrift.judges.facts.named.word_sets import ByWords
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.text.words import QUALIFIERS, is_compound, pieces, squash, stems

_SETTING = (
    r"(?i)max|min|limit|cap|default|timeout|ttl|expir|interval|delay|duration|life|age|size|len"
    r"|bytes|retr|attempts|sec|_ms|hours|days"
)
_GIVEN_A_NUMBER = r"\b(\w++)(?:: ?\w++)? ?[=:] ?\S{0,80}\d"
_LIMITING = frozenset(stems("max min timeout interval delay retry default"))
_TIMING = frozenset(stems("timeout interval delay"))
_GROUP = r"(?:[A-Z]\w*)?(?:Timeouts|Limits|Defaults|Intervals|Delays|TIMEOUTS|LIMITS|DEFAULTS)"
_CODE = {"exit": r"(?i:exit)\w*", "status": r"\w*(?i:status)\w*"}
# What a name and a sentence measure, where one of the two leaves that unsaid.
_UNSAID = (("length", ""), ("", "money"))
_MAX_NAMES = 12  # of more that one sentence spells out, those with the most words are compared
_MAX_FILES = 8  # a name in more is looked for in the first of them


class _Setting(NamedTuple):
    name: str
    words: frozenset[str]
    member: Site | None = None  # of a class of constants, whose name is the start of `name`

    @property
    def subject(self) -> frozenset[str]:
        return self.words - QUALIFIERS


class Settings:
    """The names in a set of files that may be limits, durations or defaults."""

    def __init__(self, file_set: FileSet) -> None:
        self.file_set = file_set
        self._values: dict[str, tuple[list[Site], list[Site]]] = {}

    def named_by(self, claim: ParsedClaim, fact: Fact) -> list[Site]:
        """The definitions of the names that the fact's own words spell out."""
        statement = claim.stated.statements[fact.statement]
        if not _is_rule(fact, statement):
            return []
        is_described = fact.kind == "number" and not fact.key
        found = self._described(claim, fact, statement) if is_described else []
        names = [name for name in found if isinstance(name, str)]
        if fact.key:
            spellings = [
                spelled
                for name in (fact.key, self.file_set.without_prefix(fact.key))
                for key in [squash(name.rpartition(".")[2])]
                for spelled in (key, f"default{key}", f"{key}default")
            ]
            names += [
                name for spelled in spellings for name in self.file_set.spellings.get(spelled, ())
            ]
        sites = [site for name in dict.fromkeys(names) for site in self._definitions(name, fact)]
        sites += [member for member in found if isinstance(member, Site)]
        return list({(site.file, site.start): site for site in sites}.values())

    def codes(self, role: str) -> Iterator[Site]:
        """The constants and members that are named as exit or status codes."""
        for name in filter(re.compile(_CODE[role]).fullmatch, self._code_names):
            if name[0].isupper():
                own = (site for site in self._values_of(name)[0] if site.use.label == name)
                yield from (site for site in (*own, *self._members(name)) if site.use.whole)
            for file in self._files_with(name) if name[0].isupper() or "_" in name else ():
                members = (site for key, site in enum_members(file).items() if name in key)
                yield from (site for site in members if not is_mapped(site, self.file_set))

    @cached_property
    def _code_names(self) -> list[str]:
        return list(filter(re.compile("|".join(_CODE.values())).fullmatch, self.file_set.words))

    def _described(self, claim: ParsedClaim, fact: Fact, statement: Statement) -> list[str | Site]:
        said_here = {*statement.words, *fact.near}
        numbers = _numbers(claim.requirement.text.replace(claim.requirement.id, "", 1))
        found = [
            setting
            for setting in self._by_subject.within(said_here | numbers)
            if not setting.subject.isdisjoint(fact.near)
            and _qualifies(setting.name, setting.words, fact, said_here)
        ]
        if len(found) > _MAX_NAMES:
            found = nlargest(_MAX_NAMES, found, key=lambda setting: len(setting.subject))
        return [setting.member or setting.name for setting in found]

    def _definitions(self, name: str, fact: Fact) -> Iterator[Site]:
        beside, behind = self._values_of(name)
        for site in (*(site for site in beside if _defines(site, name, fact)), *behind):
            if site.amount if fact.kind == "number" else site.text:
                # Libraries spell `Level::NotSet` as "not_set", "not-set" or "NOT_SET".
                is_member = fact.text and squash(member_name(site)) == squash(fact.text)
                yield site._replace(text=fact.text) if is_member else site

    def _values_of(self, name: str) -> tuple[list[Site], list[Site]]:
        """Those on the lines that have the name, and those that it is given indirectly."""
        if name not in self._values:
            beside, behind = self._values[name] = [], []
            for file in self._files_with(name):
                offsets = list(file.uses_of(name))
                beside += file.sites_at(_with_wrapped_values(file, offsets))
                for offset in offsets:
                    behind += indirect_values(file, offset, name, self.file_set)
        return self._values[name]

    def _files_with(self, word: str) -> list[ParsedFile]:
        return self.file_set.parse(self.file_set.words[word][:_MAX_FILES])

    def _members(self, owner: str) -> Iterator[Site]:
        """The numbers in the class, enum or table of this name."""
        for file in self._files_with(owner):
            heading = rf"(?m)^(?=.*{owner})( *)\S*[\w ]*?\b{owner}\b.*(?:[:{{]|\n\1\{{)$"
            block = heading + r"(?:\n(?:\1[ \t].*)?$)+"
            for found in file.matches(block):
                for site in file.sites(file.line_at(found.start()), file.line_at(found.end())):
                    if site.amount and site.use.whole and is_setting_at(file, site.start):
                        yield site

    @cached_property
    def _by_subject(self) -> ByWords[_Setting]:
        names = list(filter(re.compile(_SETTING).search, self.file_set.words))
        settings = [_Setting(name, frozenset(stems(name))) for name in names]
        for owner in filter(re.compile(_GROUP).fullmatch, names):
            for site in self._members(owner):
                name = f"{owner}_{site.use.label}"
                settings.append(_Setting(name, frozenset(stems(name)), site))
        index: ByWords[_Setting] = ByWords()
        for setting in settings:
            if setting.words & QUALIFIERS:
                index.add(setting.subject | _numbers(setting.name), setting)
        return index


def subjects_of_settings(texts: Iterable[str]) -> list[list[str]]:
    """For each limit or duration that these lines assign, how the words of its subject start."""
    names = {name for text in texts for name in re.findall(_GIVEN_A_NUMBER, text)}
    words = (pieces(name) for name in names if re.search(_SETTING, name))
    subjects = ([word[:4] for word in own if QUALIFIERS.isdisjoint(stems(word))] for own in words)
    return list(filter(None, subjects))


def may_name(requirement: str, subjects: list[list[str]]) -> bool:
    """A quick test on the raw text, which spares reading its facts."""
    text = requirement.lower() if subjects else ""
    return any(all(word in text for word in subject) for subject in subjects)


def _numbers(text: str) -> set[str]:
    """They tell `TIER_1_LIMIT` from `TIER_2_LIMIT`."""
    return set(re.findall(r"\d+", text))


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
    if fact.number < 0 and fact.bound == "<=":
        return False  # "-10 max health" is a change to a limit
    is_limit = (statement.demands and fact.bound) or not _LIMITING.isdisjoint(statement.words)
    return bool(is_limit and (fact.bound or fact.unit.dimension))


def _qualifies(name: str, words: frozenset[str], fact: Fact, said_here: set[str]) -> bool:
    unit = unit_in(name)
    dimension = unit.dimension if unit else dimension_implied_by(name)
    # The size of a page or a pool is a count.
    is_count = (unit, dimension, fact.unit.dimension) == (None, "size", "") and "size" in fact.near
    is_unsaid = is_count or (dimension, fact.unit.dimension) in _UNSAID
    if dimension != fact.unit.dimension and not is_unsaid:
        return False
    if fact.number % 1 and is_a_count(name):
        return False
    # A field or a constant that is spelled out in full is its own default.
    is_default = "default" in words or (fact.role == "default" and words.issubset(fact.near))
    if (words & _TIMING) - said_here or is_default != (fact.role == "default"):
        return False
    if fact.bound or (fact.role != "default" and dimension != "time"):
        return bool(words & {"max", "min"} & set(fact.near))
    return "min" not in words and ("max" not in words or "timeout" in words)


def _defines(site: Site, name: str, fact: Fact) -> bool:
    use = site.use
    if use.whole and re.split(r"[.:$@ ]", use.label)[-1] == name:
        return is_setting_at(site.file, site.start)
    # As in `add_argument("--port", default=80)` and `get("port") or 80`.
    is_default = is_fallback(site) or (use.whole and "default" in use.label.lower())
    return fact.role == "default" and is_default and names_key(fact, site)
