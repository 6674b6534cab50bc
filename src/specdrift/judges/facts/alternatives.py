"""Whether code that contradicts one wording of a requirement does what another wording asks."""

import re

from specdrift.code.codebase import Codebase
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.judges.facts.judge import read_all
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.text.words import squash


def is_asked_for(finding: Finding, broken: Requirement, other: Requirement, code: Codebase) -> bool:
    """`other` must give up the contradicted fact and, if it names a successor, the code have it."""
    ours, theirs = (reading.facts for reading in read_all([broken, other], code.store))
    lost = next((fact for fact in ours if fact.written == finding.fact), None)
    if lost is None:
        return True  # a deleted check, which states no value to compare
    if any(fact.identity == lost.identity for fact in theirs):
        return False
    kept = {fact.identity for fact in ours}
    successors = [f for f in theirs if f.identity not in kept and _is_same_sort(f, lost)]
    if not successors or finding.location is None or finding.location.new is None:
        return True
    return _line_holds(successors, finding.location.span, code)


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
