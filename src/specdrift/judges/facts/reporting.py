"""One requirement's report: what a change lost, and what the code now says otherwise."""

from collections.abc import Iterable, Sequence

from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.matching import match
from specdrift.judges.facts.rules.mismatches import mismatch
from specdrift.judges.facts.rules.presence import absent_names, is_present
from specdrift.judges.facts.rules.settings import Settings
from specdrift.judges.facts.rules.standing import Past
from specdrift.model.evidence import FactsReport, Finding


def report(
    case: Case,
    losses: Sequence[Finding],
    whole: Settings,
    touched: Settings,
    past: Past | None,
    cases: Sequence[Case],
) -> FactsReport:
    """`past` is None in a full run."""
    findings = list(losses)
    checked = {finding.fact for finding in findings}
    agreed = []
    for fact in case.facts:
        # A change can only disturb what is in the files that it touches, or what it rewords.
        settings = whole if case.reworded else touched
        named = settings.named_by(case, fact)
        if named or is_present(fact, settings.shelf):
            checked.add(fact.written)
        if any(match(fact, site) for site in named):
            agreed.append(fact.written)
        elif found := mismatch(case, fact, named, whole.shelf, cases):
            finding, site = found
            if past is None or case.newly_states(fact):
                findings.append(finding)
            elif finding.certain:
                findings.append(past.compared(case, fact, finding, site, cases))
    if past is None:
        findings += absent_names(case, whole.shelf)
    return FactsReport(len(checked), _one_for_each_fact(findings), tuple(agreed))


def _one_for_each_fact(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    best: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda found: (not found.certain, found.standing)):
        best.setdefault(finding.fact, finding)
    return tuple(best.values())
