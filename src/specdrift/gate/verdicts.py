"""One verdict for a check, from its model's verdict and its facts."""

from collections.abc import Container

from specdrift.gate.baseline import Entry
from specdrift.gate.decisions import EXCUSED, severity
from specdrift.model.evidence import FactsReport, Finding
from specdrift.model.results import Reason, Status, Verdict


def with_facts(
    verdict: Verdict,
    facts: FactsReport,
    baseline: Entry | None,
    unbuilt: bool,
    changed: bool,
    block_on: Container[str] = (),
) -> Verdict:
    """A contradicted fact overrules the model, and a matching one never makes a pass.

    `baseline` is an entry whose drift is accepted. `unbuilt`: the spec may be ahead of the code.
    """
    verdict = verdict._replace(facts=facts)

    def outcome(finding: Finding) -> tuple[Status, Reason]:
        if not finding.certain:
            return "inconclusive", "unlisted" if finding.unlisted else "suspect"
        if finding.standing or _is_recorded(finding, baseline):
            return "fail", "known"
        return "fail", "unbuilt" if unbuilt else "fact"

    def weight(status: Status, reason: Reason) -> int:
        """A doubt that blocks must not hide behind what does not."""
        blocks = reason in block_on and verdict.check.level == "MUST"
        return severity("error" if blocks else status, reason)

    # A suspicion is advice, which only a fresh loss raises above a model's pass.
    doubts_count = changed or verdict.status != "pass"
    findings = [f for f in facts.findings if f.certain or (doubts_count and not f.standing)]
    if not findings:
        return verdict
    worst = max(findings, key=lambda finding: weight(*outcome(finding)))
    status, reason = outcome(worst)
    if weight(status, reason) < weight(verdict.status, verdict.reason):
        return verdict
    alike = [worst, *(f for f in findings if outcome(f) == (status, reason))]
    message = worst.report
    if reason == "fact" and baseline is not None and worst.fact in baseline.facts:
        message += ", which is worse than the baseline records"
    return verdict._replace(
        status=status,
        reason=reason,
        message=message,
        judge="facts",
        cached=False,
        spec_line=worst.spec_line,
        locations=tuple(dict.fromkeys(f.location for f in alike if f.location)),
    )


def _is_recorded(finding: Finding, entry: Entry | None) -> bool:
    """Whether the entry has this drift, and no milder. One that has no value cannot tell."""
    if entry is None or finding.fact not in entry.facts:
        return False
    recorded = dict(entry.found).get(finding.fact)
    return not (recorded and finding.found) or finding.is_no_worse_than(recorded)


def _is_only_advice(verdict: Verdict) -> bool:
    """Nobody marked the text as binding, so it takes a fact or a cited failure to block on it."""
    check = verdict.check
    is_unmarked = check.kind == "generated" and check.requirement and check.requirement.unmarked
    return bool(is_unmarked) and verdict.reason not in ("fact", "reasoner")


def with_blocking(verdict: Verdict, strict: bool, block_on: Container[str] = ()) -> Verdict:
    if _is_only_advice(verdict):
        return verdict
    if verdict.status == "fail":
        blocks = verdict.reason not in EXCUSED and (strict or verdict.check.level == "MUST")
    elif verdict.reason in block_on and verdict.check.level == "MUST":
        return verdict._replace(blocking=True, is_chosen_to_block=True)
    else:
        unsettled = verdict.status in ("inconclusive", "unjudged")
        blocks = strict and unsettled and verdict.reason != "dry_run"
    return verdict._replace(blocking=True) if blocks else verdict
