"""The checks that a change removes or loosens. They never block, and are always reported."""

from collections.abc import Iterator

from specdrift.gate.loosened import loosened_entries, loosened_project, loosened_target
from specdrift.gate.spec_edits import spec_changes, warnings_of
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement, SpecChange
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.retirement import retired_or_restored, retirement_in
from specdrift.pipeline.select.target_specs import read_specs
from specdrift.pipeline.select.targets import (
    ResolvedTarget,
    configured_targets,
    holds_a_spec,
    possible_targets,
)
from specdrift.repo.snapshot import Snapshot
from specdrift.text.phrases import listed


def report_loosening(
    inputs: Inputs, configs: ConfigChange, notes: Collector
) -> tuple[SpecChange, ...]:
    """Warns of each. Returns the edits to specs, which reports show in full."""
    for path in configs.python_configs():
        notes.warn(
            f"This change edits {path}. An old Python config is never run,"
            " so read its diff for checks that were removed or loosened."
        )
    for what in _in_configs(inputs, configs) if configs.differs else ():
        notes.warn(f"This change {what}.")
    edited = {*inputs.changed_paths, *(path for path, _ in retired_or_restored(inputs))}
    changes = _with_lost_values(inputs, _in_specs(inputs, configs, sorted(edited)))
    changes = [_with_successor(inputs, change) for change in changes]
    for warning in warnings_of(changes):
        notes.warn(warning)
    notes.warn(*(f"This change {what}." for what in _in_baselines(inputs, configs, notes)))
    # An edit to a config alone also takes requirements in or out.
    return tuple(change for change in changes if change.requirement.span.path in edited)


def _in_configs(inputs: Inputs, configs: ConfigChange) -> Iterator[str]:
    paths = inputs.snapshot.paths
    now = {target.identity: target for target in configured_targets(inputs.projects)}
    projects = {project.folder: project for project in inputs.projects}
    for old in configs.old_projects:
        project = projects.get(old.folder)
        if old.path and (project is None or project.path is None):
            yield f"removes the config {old.path}"
        if project is not None:
            yield from loosened_project(old, project)
    for old_target in configured_targets(configs.old_projects):
        name, target = old_target.name, now.get(old_target.identity)
        if target is None:
            yield f"removes the target {name}"
        elif (target.settings, target.project.exclude) != (
            old_target.settings,
            old_target.project.exclude,
        ):
            yield from loosened_target(old_target.settings, target.settings)
            if target.settings.code is not None and old_target.settings.code is not None:
                dropped = sorted(set(old_target.code_among(paths)) - set(target.code_among(paths)))
                if dropped:
                    yield f"takes {listed(dropped)} out of the target {name}"


def _in_specs(inputs: Inputs, configs: ConfigChange, edited: list[str]) -> list[SpecChange]:
    before = inputs.befores[0].snapshot
    old_targets = possible_targets(configs.old_projects, before, inputs.store)
    new_targets = possible_targets(inputs.projects, inputs.snapshot, inputs.store)
    if not configs.differs:
        old_targets = [target for target in old_targets if target.specs_among(edited)]
        new_targets = [target for target in new_targets if target.specs_among(edited)]
    then = _requirements(inputs, old_targets, before)
    now = _requirements(inputs, new_targets, inputs.snapshot)
    unread = {path for path, found in now.items() if found is None}
    earlier = [r for found in then.values() for r in found or () if r.span.path not in unread]
    current = [r for found in now.values() for r in found or ()]
    return spec_changes(earlier, current)


def _with_successor(inputs: Inputs, change: SpecChange) -> SpecChange:
    name = (change.requirement.span.path, change.requirement.id)
    newer = retirement_in(inputs, inputs.snapshot).successors.get(name)
    return change._replace(superseded_by="#".join(newer)) if newer and not change.after else change


def _with_lost_values(inputs: Inputs, changes: list[SpecChange]) -> list[SpecChange]:
    edits = [(change.before, change.after) for change in changes if change.before]
    if not edits:
        return changes

    def compare() -> list[tuple[str, ...]]:
        from specdrift.judges.facts.stated.losses import lost_values

        return [lost_values(old, new) for old, new in edits]

    lost = iter(inputs.store.memo(("lost values", edits), compare))
    return [c._replace(lost_values=next(lost)) if c.before else c for c in changes]


def _requirements(
    inputs: Inputs, found: list[ResolvedTarget], snapshot: Snapshot
) -> dict[str, dict[Requirement, None] | None]:
    """The selected requirements by spec; None for a spec that cannot be read."""
    by_path: dict[str, dict[Requirement, None] | None] = {}
    for target in found:
        try:
            if holds_a_spec(inputs, target, snapshot):
                for requirement in read_specs(inputs, target, snapshot).requirements:
                    path = requirement.span.path
                    by_path[path] = known = by_path.get(path) or {}
                    known[requirement] = None
        except SpecdriftError:
            by_path |= dict.fromkeys(target.spec_paths(snapshot))
    return by_path


def _in_baselines(inputs: Inputs, configs: ConfigChange, notes: Collector) -> Iterator[str]:
    for project in filter(configs.edits_baseline, inputs.projects):
        from specdrift.pipeline.lock_files import lock_path, old_entries, read_entries

        path = lock_path(project)
        if path not in inputs.snapshot:
            yield f"removes the baseline {path}"
            continue
        with notes.isolated():
            then, now = old_entries(inputs, path), read_entries(inputs.snapshot, path)
            for what, keys in loosened_entries(then, now).items():
                yield f"{what} {listed(keys)}"
