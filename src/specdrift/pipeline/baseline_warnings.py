"""What a run says about its baselines."""

from collections.abc import Iterator

from specdrift.pipeline.baseline import Baseline
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.verdicts import Found
from specdrift.pipeline.plan.planning import Plan
from specdrift.text.phrases import listed

_MOST_NAMED = 5


def baseline_warnings(planned: Plan, found: Found, had_errors: bool) -> Iterator[str]:
    """After an error, a check that was not seen may only have been missed."""
    for folder, baseline in planned.baselines.items():
        cases = [case for case in planned.cases if case.entry and case.project.folder == folder]
        if not had_errors:
            yield from _stale_entries(planned, baseline, planned.cases_in(folder))
            yield from _fixed_drift(planned.inputs, baseline, cases, found)
        yield from _other_models(baseline, cases, found)


def _stale_entries(planned: Plan, baseline: Baseline, cases: list[Case]) -> Iterator[str]:
    inputs = planned.inputs
    if inputs.options.is_narrowed:
        return
    specs = {spec.path for job in planned.targets for spec in job.specs.files}
    edited = [p for p in inputs.changed_paths if p in specs or p not in inputs.snapshot]
    if stale := [entry.key for entry in baseline.stale(cases, edited if inputs.befores else None)]:
        yield (
            f"{baseline.path} has stale entries, whose check changed or is gone:"
            f" {listed(stale, _MOST_NAMED)}. `specdrift baseline` drops them."
        )


def _fixed_drift(
    inputs: Inputs, baseline: Baseline, cases: list[Case], found: Found
) -> Iterator[str]:
    by_outcome: dict[str, list[str]] = {}
    for case in () if inputs.options.dry_run else cases:
        if not case.excluded and (outcome := _outcome(case, found, inputs)):
            by_outcome.setdefault(outcome, []).append(case.check.key)
    for outcome, keys in by_outcome.items():
        yield (
            f"{baseline.path} records known drift that {outcome}: {listed(keys, _MOST_NAMED)}."
            " `specdrift baseline` drops it."
        )


def _outcome(case: Case, found: Found, inputs: Inputs) -> str:
    """What became of its known drift. Empty if that is still there, or was not looked for."""
    entry, verdict, facts = case.entry, found.model_verdict(case), found.facts_of(case)
    if entry is None or entry.waived:
        return ""
    gone = set(entry.facts).difference(finding.fact for finding in facts.findings)
    passes = entry.failing and verdict is not None and verdict.status == "pass"
    if passes or gone.intersection(facts.agreed):
        return "has been fixed"
    read_all_code = not (inputs.befores or inputs.code.omitted)
    return "is no longer found" if gone and read_all_code else ""


def _other_models(baseline: Baseline, cases: list[Case], found: Found) -> Iterator[str]:
    """Once an alias moves or a pin is changed, the baseline is no reference any more."""
    for case in cases:
        entry, verdict = case.entry, found.model_verdict(case)
        answer = verdict and verdict.answer
        if entry and entry.answers and answer and answer.model != entry.model:
            yield (
                f"{baseline.path} holds answers of {entry.model}, which cannot be compared"
                f" with those of {answer.model}. `specdrift baseline` records them anew."
            )
