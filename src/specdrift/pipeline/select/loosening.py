"""The checks that a change removes or loosens. They never block, and are always reported."""

from collections.abc import Iterator

from specdrift.config.loading import folder_of
from specdrift.gate.loosened import loosened_entries, loosened_project, loosened_target
from specdrift.gate.spec_edits import spec_changes, warnings_of
from specdrift.model.globs import starting_with
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.model.spec_changes import SpecChange
from specdrift.model.specs import Requirement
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
    inputs: Inputs, config_change: ConfigChange, notes: Collector
) -> tuple[SpecChange, ...]:
    """Warns of each. Returns the edits to specs, which reports show in full."""
    for path in config_change.python_configs():
        notes.warn(
            f"This change edits {path}. An old Python config is never run,"
            " so read its diff for checks that were removed or loosened."
        )
    before, old_projects = _before_under_present_folders(inputs, config_change)
    for what in _in_configs(inputs, old_projects) if config_change.differs else ():
        notes.warn(f"This change {what}.")
    edited = {*inputs.changed_paths, *(path for path, _ in retired_or_restored(inputs))}
    changes = _with_lost_values(inputs, _in_specs(inputs, config_change, sorted(edited)))
    changes = [_with_successor(inputs, change) for change in changes]
    notes.warn(*warnings_of(changes))
    for what in _in_baselines(inputs, config_change, before, notes):
        notes.warn(f"This change {what}.")
    # An edit to a config alone also takes requirements in or out.
    return tuple(change for change in changes if change.requirement.span.path in edited)


def _before_under_present_folders(
    inputs: Inputs, config_change: ConfigChange
) -> tuple[Snapshot, list[Project]]:
    """As if each folder that moves with its config had always been where it is now."""
    before = inputs.befores[0]
    entries: dict[str, str | None] = {}
    for project in inputs.projects:
        if not project.path or project.path in before.snapshot:
            continue
        old = folder_of(inputs.changes[0].renames.get(project.path, project.path))
        if not starting_with(old, inputs.snapshot.paths):
            for path in starting_with(old, before.changed):
                entries[path] = None
                entries[project.folder + path.removeprefix(old)] = before.snapshot.entry(path)
    if not entries:
        return before.snapshot, config_change.old_projects
    moved = before.snapshot.with_entries(entries)
    try:
        return moved, inputs.configs.projects_in(moved, allow_python=False)
    except SpecdriftError:
        return moved, config_change.old_projects


def _in_configs(inputs: Inputs, old_projects: list[Project]) -> Iterator[str]:
    paths = inputs.snapshot.paths
    now = {target.identity: target for target in configured_targets(inputs.projects)}
    projects = {project.folder: project for project in inputs.projects}
    for old in old_projects:
        project = projects.get(old.folder)
        if old.path and (project is None or project.path is None):
            yield f"removes the config {old.path}"
        if project is not None:
            yield from loosened_project(old, project)
    then = {target.identity: target for target in configured_targets(old_projects)}
    renamed = {target.settings.spec: target for name, target in now.items() if name not in then}
    for old_target in then.values():
        name = old_target.name
        target = now.get(old_target.identity) or renamed.get(old_target.settings.spec)
        if target is None:
            yield f"removes the target {name}"
            continue
        excludes_the_same = old_target.project.exclude == target.project.exclude
        if old_target.settings == target.settings and excludes_the_same:
            continue
        yield from loosened_target(old_target.settings, target.settings)
        if old_target.is_mapped and target.is_mapped:
            dropped = sorted(set(old_target.code_among(paths)) - set(target.code_among(paths)))
            if dropped:
                yield f"takes {listed(dropped)} out of the target {name}"


def _in_specs(inputs: Inputs, config_change: ConfigChange, edited: list[str]) -> list[SpecChange]:
    before = inputs.befores[0].snapshot
    old_targets = possible_targets(config_change.old_projects, before, inputs.store)
    new_targets = possible_targets(inputs.projects, inputs.snapshot, inputs.store)
    if not config_change.differs:
        old_targets = [target for target in old_targets if target.specs_among(edited)]
        new_targets = [target for target in new_targets if target.specs_among(edited)]
    then, _ = _requirements(inputs, old_targets, before)
    now, unreadable = _requirements(inputs, new_targets, inputs.snapshot)
    # What a faulty spec still requires is not known, so nothing is said of it.
    return spec_changes(
        [requirement for requirement in then if requirement.span.path not in unreadable],
        [requirement for requirement in now if requirement.span.path not in unreadable],
    )


def _with_successor(inputs: Inputs, change: SpecChange) -> SpecChange:
    newer = retirement_in(inputs, inputs.snapshot).successors.get(change.requirement.name)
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
    inputs: Inputs, targets: list[ResolvedTarget], snapshot: Snapshot
) -> tuple[list[Requirement], set[str]]:
    """Each that any target selects, and the specs of the targets that cannot be read."""
    selected: list[Requirement] = []
    unreadable: set[str] = set()
    for target in targets:
        try:
            if holds_a_spec(inputs, target, snapshot):
                selected += read_specs(inputs, target, snapshot).requirements
        except SpecdriftError:
            unreadable.update(target.spec_paths(snapshot))
    return list(dict.fromkeys(selected)), unreadable


def _in_baselines(
    inputs: Inputs, config_change: ConfigChange, before: Snapshot, notes: Collector
) -> Iterator[str]:
    for project in filter(config_change.edits_baseline, inputs.projects):
        from specdrift.pipeline.lock_files import lock_path, old_entries, read_entries

        path = lock_path(project)
        if path not in inputs.snapshot:
            yield f"removes the baseline {path}"
            continue
        with notes.isolated():
            then = old_entries(before, path)
            now = read_entries(inputs.snapshot, path)
            for (what, reason), keys in loosened_entries(then, now).items():
                yield f"{what} {listed(keys)}" + (f" ({reason})" if reason else "")
