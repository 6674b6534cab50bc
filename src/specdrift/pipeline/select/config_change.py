"""What a run is narrowed to: the paths that changed or were named, and the configs before."""

import os
from fnmatch import fnmatchcase
from functools import cached_property

from specdrift.config.loading import is_config_file
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, Target
from specdrift.pipeline.inputs import LOCK_NAME, Workspace
from specdrift.pipeline.select.targets import Unit, configured_units, discovered_units, is_claimed


class Change:
    """The difference from the first parent. In a full run it is empty."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.paths = workspace.befores[0].changed if workspace.befores else []
        self.path_set = set(self.paths)
        explicit = workspace.options.config and workspace.from_root(workspace.options.config)
        self._config_files = [p for p in self.paths if is_config_file(p) or p == explicit]

    @cached_property
    def old_projects(self) -> list[Project]:
        """An old config that is invalid, or is Python and so never run, is missing from these."""
        workspace = self._workspace
        rule_files = any(project.rule_files.among(self.paths) for project in workspace.projects)
        if not self._config_files and not rule_files:
            return workspace.projects
        try:
            return workspace.projects_in(workspace.befores[0].snapshot, allow_python=False)
        except SpecdriftError:
            return [project for project in workspace.projects if not self._edits(project)]

    @cached_property
    def configs_differ(self) -> bool:
        return self.old_projects != self._workspace.projects

    @cached_property
    def _old_targets(self) -> dict[tuple[str, str], Target]:
        return {(p.folder, t.name): t for p in self.old_projects for t in p.targets}

    def old_project(self, project: Project) -> Project | None:
        return next((old for old in self.old_projects if old.folder == project.folder), None)

    def old_target(self, unit: Unit) -> Target | None:
        return unit.target if unit.discovered else self._old_targets.get(unit.identity)

    def reconfigures(self, unit: Unit) -> bool:
        if not self.configs_differ:
            return False
        old = self.old_project(unit.project)
        return (
            old is None
            or _shared_settings(old) != _shared_settings(unit.project)
            or (unit.discovered and (not old.discover or is_claimed([old], unit.identity[1])))
            or self.old_target(unit) != unit.target
        )

    def moved_from(self, added: list[str]) -> list[str]:
        """For each path, the one deleted file whose own path ends most like it, if there is one."""
        likest = (
            next(filter(None, map(self._deleted_by_ending.get, _endings(path))), [])
            for path in added
        )
        return [paths[0] for paths in likest if len(paths) == 1]

    @cached_property
    def _deleted_by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.paths:
            for ending in () if path in self._workspace.snapshot else _endings(path):
                found.setdefault(ending, []).append(path)
        return found

    def edits_baseline(self, project: Project) -> bool:
        return project.folder + LOCK_NAME in self.path_set

    def may_loosen(self) -> bool:
        """Whether it touches a config, a baseline or a spec."""
        workspace, projects = self._workspace, self._workspace.projects
        return bool(self.paths) and bool(
            self.configs_differ
            or self.python_configs()
            or any(map(self.edits_baseline, projects))
            or any(unit.target.spec.among(self.paths) for unit in configured_units(projects))
            or discovered_units(
                projects, workspace.befores[0].snapshot, workspace.store, self.paths
            )
        )

    def python_configs(self) -> list[str]:
        """Those that the change edits or removes, whose old checks cannot be known."""
        before = self._workspace.befores[0]
        return [p for p in self._config_files if p.endswith(".py") and p in before.snapshot]

    def _edits(self, project: Project) -> bool:
        sources = {project.path, *(rule.origin for rule in project.rules)}
        beside = {project.folder + name for name in ("specdrift.toml", "specdrift.config.py")}
        return not self.path_set.isdisjoint(sources | beside)


def _endings(path: str) -> list[str]:
    """Longest first: a/b/c, b/c, c."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _shared_settings(project: Project) -> Project:
    return project._replace(path=None, targets=(), discover=True, rules=(), faults=())


def named_paths(workspace: Workspace) -> list[str] | None:
    """The files that the command line's paths, folders and globs mean; None if it has none."""
    if not workspace.options.paths:
        return None
    known = {*workspace.snapshot.paths, *(p for b in workspace.befores for p in b.changed)}
    named: set[str] = set()
    for typed in workspace.options.paths:
        path = workspace.from_root(typed)
        inside = "" if path == "." else f"{path}/"
        found = {path} & known or {p for p in known if p.startswith(inside)}
        if not found:
            patterns = (path, path.replace("**/", ""))
            found = {p for p in known if any(fnmatchcase(p, glob) for glob in patterns)}
        if not found:
            exists = os.path.exists(os.path.join(workspace.options.folder, typed))
            raise SpecdriftError(
                "usage",
                f"{typed} matches no file that this run reads.",
                "It is ignored, not staged, or outside the repository." if exists else "",
            )
        named |= found
    return sorted(named)
