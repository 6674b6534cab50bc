"""Under an open proposal, code is held to the spec or to the proposal, and to nothing less."""

from specdrift.gate.decisions import severity
from specdrift.gate.verdicts import with_blocking
from specdrift.model.evidence import Finding
from specdrift.model.results import Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.verdicts import Found, verdict_of


def under_proposals(
    case: Case, verdict: Verdict, others: dict[Case, str], found: Found, inputs: Inputs
) -> Verdict:
    """`verdict` is the spec's own. `others` are the proposed wordings, with their proposals."""
    if verdict.status == "fail" and case.removed_by:
        weighed = [_excused(verdict, f"the open proposal {case.removed_by} removes it")]
    else:
        weighed = [
            _under_either_wording(case, verdict, *other, found, inputs) for other in others.items()
        ]
    mildest = min(weighed, key=lambda v: severity(v.status, v.reason), default=verdict)
    return with_blocking(
        mildest._replace(blocking=False), inputs.options.strict, case.project.gate.block_on
    )


def _under_either_wording(
    case: Case, verdict: Verdict, other: Case, proposal: str, found: Found, inputs: Inputs
) -> Verdict:
    proposed = verdict_of(other, found, inputs)
    if verdict.reason == "unlisted" and not any(f.unlisted for f in proposed.facts.findings):
        return _excused(verdict, f"the code follows the open proposal {proposal}")
    # Until the proposal is built, the code contradicts it. Only this change's doing counts.
    leaves_proposal = [f for f in _unallowed(other, case, found, inputs) if not f.standing]
    facts_fit_neither = bool(_unallowed(case, other, found, inputs) or leaves_proposal)
    if not facts_fit_neither:
        if verdict.status != "fail":
            return verdict
        if proposed.status == "error":
            return proposed._replace(check=verdict.check)
        if not (_model_fails(case, found) and _model_fails(other, found)):
            return _excused(verdict, f"the code follows the open proposal {proposal}")
    # Code that followed the proposal may be leaving it, while the spec's failure is old.
    if proposed.blocking and not verdict.blocking:
        message = f"under the open proposal {proposal}: {proposed.message}"
        return proposed._replace(check=verdict.check, message=message, spec_line=None)
    if verdict.status != "fail":
        return verdict
    message = f"{verdict.message}; the open proposal {proposal} does not ask for that"
    return verdict._replace(message=message)


def _unallowed(broken: Case, other: Case, found: Found, inputs: Inputs) -> list[Finding]:
    """The contradictions of one wording that the other wording does not ask for."""
    findings = [finding for finding in found.facts_of(broken).findings if finding.certain]
    if not findings:
        return []
    from specdrift.judges.facts.alternatives import is_asked_for

    assert broken.check.requirement and other.check.requirement
    wordings = broken.check.requirement, other.check.requirement
    shared = {(f.fact, f.location) for f in found.facts_of(other).findings if f.certain}
    return [
        finding
        for finding in findings
        if (finding.fact, finding.location) in shared
        or not is_asked_for(finding, *wordings, inputs.code)
    ]


def _model_fails(case: Case, found: Found) -> bool:
    verdict = found.model_verdict(case)
    return verdict is not None and verdict.status == "fail"


def _excused(verdict: Verdict, message: str) -> Verdict:
    return verdict._replace(status="inconclusive", reason="proposal", message=message)
