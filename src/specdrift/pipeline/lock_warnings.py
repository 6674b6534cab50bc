"""What a run says about its baselines."""

from specdrift.pipeline.cases import Case
from specdrift.pipeline.planning import Plan

_MOST_NAMED = 5


def warn_of_locks(plan: Plan) -> None:
    _warn_of_stale_entries(plan)
    _warn_of_fixed_drift(plan)
    _warn_of_other_models(plan)


def _warn_of_stale_entries(plan: Plan) -> None:
    workspace, options = plan.workspace, plan.workspace.options
    if workspace.errors or options.targets or options.shard or plan.named is not None:
        return
    specs = {spec.path for job in plan.targets for spec in job.reading.specs}
    edited = [p for p in plan.change.paths if p in specs or p not in workspace.snapshot]
    paths = edited if workspace.befores else None
    for records in plan.records.values():
        if stale := [entry.key for entry in records.stale(paths)]:
            workspace.warn(
                f"{records.path} has stale entries, whose check changed or is gone:"
                f" {_listed(stale)}. `specdrift baseline` drops them."
            )


def _warn_of_fixed_drift(plan: Plan) -> None:
    workspace = plan.workspace
    if workspace.errors or workspace.options.dry_run:
        return
    planned = {case for job in plan.planned for case in job.cases}
    for records in plan.records.values():
        judged = (case for case in records.takers if not case.excluded and case not in planned)
        if fixed := [case.check.key for case in judged if _is_fixed(case, not workspace.befores)]:
            workspace.warn(
                f"{records.path} records known drift that has been fixed: {_listed(fixed)}."
                " `specdrift baseline` drops it."
            )


def _is_fixed(case: Case, is_full_run: bool) -> bool:
    """A change run reads only the touched files, so there a fact must be seen to hold."""
    entry, verdict = case.entry, case.verdict
    if entry is None or entry.waived:
        return False
    gone = set(entry.facts).difference(finding.fact for finding in case.facts.findings)
    if gone if is_full_run else gone.intersection(case.facts.agreed):
        return True
    return entry.failing and verdict is not None and verdict.status == "pass"


def _listed(keys: list[str]) -> str:
    more = f" and {len(keys) - _MOST_NAMED} more" if keys[_MOST_NAMED:] else ""
    return ", ".join(keys[:_MOST_NAMED]) + more


def _warn_of_other_models(plan: Plan) -> None:
    """Once an alias moves or a pin is changed, the baseline is no reference any more."""
    for records in plan.records.values():
        for case in records.takers:
            entry, answer = case.entry, case.verdict and case.verdict.answer
            if entry and entry.answers and answer and answer.model != entry.model:
                plan.workspace.warn(
                    f"{records.path} holds answers of {entry.model}, which cannot be compared"
                    f" with those of {answer.model}. `specdrift baseline` records them anew."
                )
