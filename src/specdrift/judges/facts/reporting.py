"""One requirement's report: what a change lost, and what the code now says otherwise."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf

from specdrift.code.literals.units import numeral
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.phrases import shown
from specdrift.judges.facts.link.scores import DOUBTS
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.named.mismatches import left_behind, mismatch
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.named.standing import Past
from specdrift.judges.facts.named.stated_values import StatedValues
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.wanted import must_be_found
from specdrift.model.evidence import FactsReport, Finding


def report(
    claim: ParsedClaim,
    losses: Sequence[Finding],
    whole: Settings,
    touched: Settings,
    past: Past | None,
    stated: StatedValues,
) -> FactsReport:
    """`past` is None in a full run."""
    findings = list(losses)
    checked = {finding.fact for finding in findings}
    agreed = []
    unfound: set[str] = set()
    for fact in claim.facts:
        # A change can only disturb what is in the files that it touches, or what it rewords.
        settings = whole if claim.reworded else touched
        named = settings.named_by(claim, fact)
        if named or _is_present(fact, settings.file_set):
            checked.add(fact.written)
        if is_agreed := any(match(fact, site) for site in named):
            agreed.append(fact.written)
        earlier = None if claim.newly_states(fact) else past
        # What a change did not state is reported only where it is certain.
        least = inf if earlier else DOUBTS
        if found := mismatch(claim, fact, named, whole.file_set, stated, least):
            finding, site = found
            findings.append(
                earlier.compared(claim, fact, finding, site, stated) if earlier else finding
            )
        elif is_agreed or past:
            findings += filter(None, [left_behind(claim, fact, named, past is None)])
    if past is None:
        findings += _absent_names(claim, whole)
        unchecked = (fact for fact in claim.facts if fact.written not in checked)
        unfound = {fact.written for fact in unchecked if must_be_found(claim, fact)}
    return FactsReport(len(checked), _one_for_each_fact(findings), tuple(agreed), len(unfound))


def _one_for_each_fact(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    best: dict[str, Finding] = {}
    for finding in sorted(
        findings, key=lambda found: (not found.certain, found.standing, -found.score)
    ):
        best.setdefault(finding.fact, finding)
    return tuple(best.values())


def _is_present(fact: Fact, file_set: FileSet) -> bool:
    """Whether one file has all its words. A small number is in every file, so it never counts."""
    if fact.kind == "number":
        return (fact.number > 9 or bool(fact.role)) and numeral(fact.number) in file_set.spellings
    words = sorted(re.findall(r"\w[\w-]*", fact.text), key=len)[-3:]
    if fact.prose or not words:
        return False
    rarest, *others = sorted(map(file_set.files_with, words), key=len)
    return any(all(path in holders for holders in others) for path in rarest)


def _absent_names(claim: ParsedClaim, settings: Settings) -> Iterator[Finding]:
    """Advice on the names that users type, which the code must spell somewhere."""
    for fact in claim.facts:
        words = claim.stated.statements[fact.statement].words
        is_variable = fact.written.isupper() and "environment" in words
        if not ((fact.kind == "flag" or is_variable) and must_be_found(claim, fact)):
            continue
        names = (fact.text.removeprefix("--no-"), settings.file_set.without_prefix(fact.text))
        if not any(_is_present(fact._replace(text=name), settings.file_set) for name in names):
            yield claim.finding(fact, False, f"{shown(fact)} was not found in the code", None)
