"""The checks that a change removes or loosens. They never block, and are always reported."""

from collections.abc import Iterator

from specdrift.gate.loosened import loosened_entries, loosened_project, loosened_target
from specdrift.gate.spec_edits import spec_changes, warnings_of
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement, SpecChange
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select import targets as units
from specdrift.pipeline.select.config_change import Change
from specdrift.pipeline.select.target_specs import read
from specdrift.pipeline.select.targets import Unit
from specdrift.repo.snapshot import Snapshot
from specdrift.text.phrases import listed


def report_loosening(workspace: Workspace, change: Change) -> None:
    for path in change.python_configs():
        workspace.warn(
            f"This change edits {path}. An old Python config is never run,"
            " so read its diff for checks that were removed or loosened."
        )
    for what in _in_configs(workspace, change) if change.configs_differ else ():
        workspace.warn(f"This change {what}.")
    changes = _with_lost_values(workspace, _in_specs(workspace, change))
    for warning in warnings_of(changes):
        workspace.warn(warning)
    # An edit to a config alone also takes requirements in or out.
    workspace.spec_changes = tuple(c for c in changes if c.requirement.span.path in change.path_set)
    for what in _in_baselines(workspace, change):
        workspace.warn(f"This change {what}.")


def _in_configs(workspace: Workspace, change: Change) -> Iterator[str]:
    paths = workspace.snapshot.paths
    now = {unit.identity: unit for unit in units.configured_units(workspace.projects)}
    projects = {project.folder: project for project in workspace.projects}
    for old in change.old_projects:
        project = projects.get(old.folder)
        if old.path and (project is None or project.path is None):
            yield f"removes the config {old.path}"
        if project is not None:
            yield from loosened_project(old, project)
    for old_unit in units.configured_units(change.old_projects):
        name, unit = old_unit.target.name, now.get(old_unit.identity)
        if unit is None:
            yield f"removes the target {name}"
        elif (unit.target, unit.project.exclude) != (old_unit.target, old_unit.project.exclude):
            yield from loosened_target(old_unit.target, unit.target)
            if unit.target.code is not None and old_unit.target.code is not None:
                dropped = sorted(set(old_unit.code_among(paths)) - set(unit.code_among(paths)))
                if dropped:
                    yield f"takes {listed(dropped)} out of the target {name}"


def _in_specs(workspace: Workspace, change: Change) -> list[SpecChange]:
    before = workspace.befores[0].snapshot
    old_units = units.possible_units(change.old_projects, before, workspace.store)
    new_units = units.possible_units(workspace.projects, workspace.snapshot, workspace.store)
    if not change.configs_differ:
        old_units = [unit for unit in old_units if unit.target.spec.among(change.paths)]
        new_units = [unit for unit in new_units if unit.target.spec.among(change.paths)]
    then = _requirements(workspace, old_units, before)
    now = _requirements(workspace, new_units, workspace.snapshot)
    unread = {path for path, found in now.items() if found is None}
    earlier = [r for found in then.values() for r in found or () if r.span.path not in unread]
    current = [r for found in now.values() for r in found or ()]
    return spec_changes(earlier, current)


def _with_lost_values(workspace: Workspace, changes: list[SpecChange]) -> list[SpecChange]:
    edits = [(change.before, change.after) for change in changes if change.before]
    if not edits:
        return changes

    def compare() -> list[tuple[str, ...]]:
        from specdrift.judges.facts.stated.losses import lost_values

        return [lost_values(old, new) for old, new in edits]

    lost = iter(workspace.store.memo(("lost values", edits), compare))
    return [c._replace(lost_values=next(lost)) if c.before else c for c in changes]


def _requirements(
    workspace: Workspace, found: list[Unit], snapshot: Snapshot
) -> dict[str, dict[Requirement, None] | None]:
    """The selected requirements by spec; None for a spec that cannot be read."""
    by_path: dict[str, dict[Requirement, None] | None] = {}
    for unit in found:
        try:
            if units.holds_a_spec(workspace, unit, snapshot):
                for requirement in read(workspace, unit, snapshot).requirements:
                    path = requirement.span.path
                    by_path[path] = known = by_path.get(path) or {}
                    known[requirement] = None
        except SpecdriftError:
            by_path |= dict.fromkeys(unit.spec_paths(snapshot))
    return by_path


def _in_baselines(workspace: Workspace, change: Change) -> Iterator[str]:
    for project in filter(change.edits_baseline, workspace.projects):
        from specdrift.pipeline.baseline.entries import lock_path, old_entries, read_entries

        path = lock_path(project)
        if path not in workspace.snapshot:
            yield f"removes the baseline {path}"
            continue
        with workspace.isolated():
            then, now = old_entries(workspace, path), read_entries(workspace.snapshot, path)
            for what, keys in loosened_entries(then, now).items():
                yield f"{what} {listed(keys)}"
