"""What a run says about its baselines."""

from specdrift.pipeline.planning import Plan

_STALE_NAMED = 5


def warn_of_locks(plan: Plan) -> None:
    _warn_of_stale_entries(plan)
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
            more = f" and {len(stale) - _STALE_NAMED} more" if stale[_STALE_NAMED:] else ""
            workspace.warn(
                f"{records.path} has stale entries, whose check changed or is gone:"
                f" {', '.join(stale[:_STALE_NAMED])}{more}. `specdrift baseline` drops them."
            )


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
