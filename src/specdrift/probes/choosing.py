"""Which checks are probed, and with which breaks."""

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.lock_files import lock_path
from specdrift.pipeline.plan.planning import Plan
from specdrift.probes.experiments import identity, why_skipped
from specdrift.probes.outcomes import Break
from specdrift.probes.patches.patch_files import ChecksByName, PatchFile, ambiguous, patch_files
from specdrift.probes.patches.patching import Contents, patched_contents
from specdrift.probes.probe import Probe


def choose_probes(plan: Plan, mutate: bool | None, notes: Collector) -> list[Probe]:
    """With their patches. `mutate` is whether all checks get mutants; None: those with no patch."""
    inputs = plan.inputs
    unbuilt = [
        case._replace(excluded=bool(inputs.options.keys))
        for job in plan.unbuilt
        for case in job.cases
    ]
    grouped: dict[tuple[str, ...], list[Case]] = {}
    for case in (*plan.cases, *unbuilt):
        grouped.setdefault(identity(case), []).append(case)
    probes = {name: Probe(cases) for name, cases in grouped.items()}
    for case in unbuilt:
        probes[identity(case)].skipped = "its target is planned, and not built yet"
    for probe in probes.values():
        if probe.case.settled and not probe.is_rule:
            probe.skipped = why_skipped(probe.case.settled)

    checks = ChecksByName([probe.case for probe in probes.values()])
    # Where checks are left out of the plan, a patch may well be named after one of those.
    complete = not (inputs.options.keys or inputs.options.targets or notes.diagnostics.errors)
    for patch in patch_files(inputs.snapshot, inputs.projects):
        named = [probes[identity(case)] for case in checks.named_by(patch)]
        if any(map(_is_chosen, named)):
            with notes.isolated():
                _add_patch(plan, patch, named)
        elif complete:
            notes.fail(checks.unknown(patch).problem)

    chosen = [
        probe
        for probe in probes.values()
        if _is_chosen(probe) and (probe.has_patch or (mutate is not False and _is_mutable(probe)))
    ]
    for probe in chosen:
        entry = probe.case.entry
        if entry and (entry.failing or entry.facts) and not (probe.has_patch or probe.skipped):
            probe.skipped = f"it is known drift, so there is no intact code: {entry.reason}"
    return chosen


def wants_mutants(probe: Probe, mutate: bool | None) -> bool:
    wanted = not probe.has_patch if mutate is None else mutate
    return wanted and not probe.skipped and _is_mutable(probe)


def _is_chosen(probe: Probe) -> bool:
    return not all(case.excluded for case in probe.cases)


def _is_mutable(probe: Probe) -> bool:
    return not probe.is_rule and (probe.case.check.level != "MAY" or bool(probe.case.question))


def _add_patch(plan: Plan, patch: PatchFile, named: list[Probe]) -> None:
    if len(named) > 1:
        raise ambiguous(patch, [probe.case for probe in named])
    [probe] = named
    probe.has_patch = True
    if probe.skipped:
        return
    try:
        probe.breaks.append(Break("patch", patch.path, _contents(plan, patch)))
    except SpecdriftError as error:
        probe.refuse(patch.path, error.problem)
        raise


def _contents(plan: Plan, patch: PatchFile) -> Contents:
    inputs = plan.inputs
    contents = patched_contents(inputs.snapshot, patch.path, patch.project.folder)
    for project in inputs.projects:
        for path in contents:
            if path in (project.path, lock_path(project)) or project.rule_files.matches(path):
                message = f"{patch.path} changes {path}, which is part of the gate under test."
                raise SpecdriftError("config", message, "Keep only its changes to the code.")
    return contents
