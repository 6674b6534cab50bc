"""What a run says about its baselines."""

from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.plan.planning import Plan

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
        by_outcome: dict[str, list[str]] = {}
        for case in records.takers:
            if not case.excluded and case not in planned and (what := _outcome(case, workspace)):
                by_outcome.setdefault(what, []).append(case.check.key)
        for what, keys in by_outcome.items():
            workspace.warn(
                f"{records.path} records known drift that {what}: {_listed(keys)}."
                " `specdrift baseline` drops it."
            )


def _outcome(case: Case, workspace: Workspace) -> str:
    """What became of its known drift. Empty if that is still there, or was not looked for."""
    entry, verdict = case.entry, case.verdict
    if entry is None or entry.waived:
        return ""
    gone = set(entry.facts).difference(finding.fact for finding in case.facts.findings)
    passes = entry.failing and verdict is not None and verdict.status == "pass"
    if passes or gone.intersection(case.facts.agreed):
        return "has been fixed"
    read_all_code = not (workspace.befores or workspace.code.omitted)
    return "is no longer found" if gone and read_all_code else ""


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
