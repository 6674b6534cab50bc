"""Whether code that contradicts one wording of a requirement does what another wording asks."""

import re

from specdrift.code.codebase import Codebase
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.judges.facts.judge import read_all
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.facts import Fact, StatedFacts
from specdrift.model.evidence import Finding
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.text.words import squash


def is_asked_for(finding: Finding, broken: Requirement, other: Requirement, code: Codebase) -> bool:
    """`other` must give up the contradicted fact and, if it names a successor, the code have it."""
    ours, theirs = read_all([broken, other], code.store)
    named = [fact for fact in ours.facts if fact.written == finding.fact]
    if not named:
        return True  # a deleted check, which states no value to compare
    cited = [fact for fact in named if broken.span.line + fact.line == finding.spec_line]
    for lost in cited or named:
        successors = _successors(lost, ours, theirs)
        if not _is_given_up(lost, successors, ours, theirs):
            continue
        if not successors or finding.location is None or finding.location.new is None:
            return True
        if _line_holds(successors, finding.location.span, code):
            return True
    return False


def _successors(lost: Fact, ours: StatedFacts, theirs: StatedFacts) -> list[Fact]:
    """Values that only they state, and those that they put where we have `lost`."""

    def takes_its_place(fact: Fact) -> bool:
        twins = (own for own in ours.facts if own.identity == fact.identity)
        likeness = _likeness(lost, ours, fact, theirs)
        return all(likeness > _likeness(twin, ours, fact, theirs) for twin in twins)

    alike = (fact for fact in theirs.facts if _is_same_sort(fact, lost))
    return [fact for fact in alike if takes_its_place(fact)]


def _is_given_up(
    lost: Fact, successors: list[Fact], ours: StatedFacts, theirs: StatedFacts
) -> bool:
    """They may still have the value, but of something else, or to say what it used to be."""
    best = max((_likeness(lost, ours, fact, theirs) for fact in successors), default=0)
    repeats = (fact for fact in theirs.facts if fact.identity == lost.identity)
    return all(_likeness(lost, ours, fact, theirs) < best for fact in repeats)


def _likeness(own: Fact, ours: StatedFacts, fact: Fact, theirs: StatedFacts) -> float:
    """How far two facts are said of the same thing, whatever their values."""
    sentences = ours.statements[own.statement].words, theirs.statements[fact.statement].words
    return _overlap(*sentences) + _overlap(own.near, fact.near)


def _overlap(words: tuple[str, ...], others: tuple[str, ...]) -> float:
    return len(set(words) & set(others)) / max(1, len({*words, *others}))


def _is_same_sort(fact: Fact, other: Fact) -> bool:
    return (fact.kind, fact.unit.dimension) == (other.kind, other.unit.dimension)


def _line_holds(facts: list[Fact], span: Span, code: Codebase) -> bool:
    parsed = ParsedFiles(code)
    file = parsed.get(span.path)
    if file is None or span.line > len(file.lines):
        return False
    line, start = file.lines[span.line - 1], file.starts[span.line - 1]
    if any(fact.text and squash(fact.text) in map(squash, _names(line)) for fact in facts):
        return True
    # The value may stand behind a constant.
    file_set = FileSet(parsed, [span.path])
    constants = re.finditer(r"\b[A-Z]\w+", line)
    mentions = [file.mention(start + name.start(), start + name.end()) for name in constants]
    sites = [*file.sites(span.line, span.end_line), *map(file_set.resolved, mentions)]
    return any(match(fact, site) for fact in facts for site in sites)


def _names(line: str) -> list[str]:
    return re.findall(r"[\w-]+", line)
