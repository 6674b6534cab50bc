"""A case's final verdict, from its model's verdict, its facts and its baseline entry."""

from specdrift.gate.verdicts import with_blocking, with_facts
from specdrift.model.results import Verdict
from specdrift.pipeline.baseline.known import baseline_decides
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Workspace


def verdict_of(case: Case, workspace: Workspace) -> Verdict:
    verdict = case.verdict or Verdict(case.check, "unjudged", "no_model", "no model was asked")
    if verdict.reason != "waived":
        edited = workspace.befores[0].changed if workspace.befores else []
        places = [f.location.span.path for f in case.facts.findings if f.location and f.certain]
        ahead_of_code = case.is_new and not any(path in edited for path in places)
        is_accepted = case.facts.findings and baseline_decides(case, workspace)
        verdict = with_facts(
            verdict,
            case.facts,
            baseline=case.entry if is_accepted else None,
            unbuilt=workspace.options.scope == "staged" and ahead_of_code,
            changed=bool(workspace.befores),
        )
    return with_blocking(verdict, workspace.options.strict)
