"""The targets of a run: those that a config names, and those that are discovered."""

import re
from bisect import bisect_left
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.globs import Glob, Globs
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, Target
from specdrift.pipeline.inputs import Workspace
from specdrift.repo.snapshot import Snapshot
from specdrift.specs import discovery
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.model.specs import Spec


class Unit(NamedTuple):
    """A target with the config that it belongs to."""

    project: Project
    target: Target
    discovered: bool = False

    @property
    def identity(self) -> tuple[str, str]:
        """The same on both sides of a change."""
        name = self.target.spec.patterns[0].written if self.discovered else self.target.name
        return self.project.folder, name

    def spec_paths(self, snapshot: Snapshot) -> list[str]:
        return [path for path in self.target.spec.among(snapshot.paths) if snapshot.is_file(path)]

    def code_among(self, sorted_paths: list[str]) -> list[str]:
        """The paths that are mapped to it or, with no map, that ranking looks in."""
        if self.target.code is not None:
            return without_excluded(self.project, self.target.code.among(sorted_paths))
        from specdrift.code.files import searchable

        return searchable(territory(self.project, sorted_paths))


def territory(project: Project, sorted_paths: list[str]) -> list[str]:
    """The paths under a config's folder, less its `exclude`."""
    start = bisect_left(sorted_paths, project.folder)
    end = bisect_left(sorted_paths, project.folder + "\U0010ffff", start)
    return without_excluded(project, sorted_paths[start:end])


def without_excluded(project: Project, sorted_paths: list[str]) -> list[str]:
    excluded = set(project.exclude.among(sorted_paths))
    return [path for path in sorted_paths if path not in excluded] if excluded else sorted_paths


def configured_units(projects: list[Project]) -> list[Unit]:
    return [Unit(project, target) for project in projects for target in project.targets]


def discovered_units(
    projects: list[Project], snapshot: Snapshot, store: Store, among: list[str] | None = None
) -> list[Unit]:
    """Files that may be specs, going by their paths and a glance: `holds_a_spec` parses them."""
    units = []
    for project in projects:
        paths = territory(project, snapshot.documents if among is None else among)
        found = discovery.assertion_files(paths)
        if project.discover:
            from specdrift.specs.discovery.screening import worth_parsing

            found = sorted([*found, *worth_parsing(snapshot, store, project.folder, paths)])
        for path in found:
            if owner(projects, path) is project and not is_claimed(projects, path):
                itself = Globs((Glob(path, re.escape(path) + r"\Z", path),))
                target = Target(discovery.target_name(path), itself, comments=project.comments)
                units.append(Unit(project, target, discovered=True))
    return units


def possible_units(projects: list[Project], snapshot: Snapshot, store: Store) -> list[Unit]:
    return configured_units(projects) + discovered_units(projects, snapshot, store)


def owner(projects: list[Project], path: str) -> Project | None:
    above = [project for project in projects if path.startswith(project.folder)]
    return max(above, key=lambda project: len(project.folder), default=None)


def is_claimed(projects: list[Project], path: str) -> bool:
    return any(target.spec.matches(path) for project in projects for target in project.targets)


def holds_a_spec(workspace: Workspace, unit: Unit, snapshot: Snapshot) -> bool:
    if not unit.discovered:
        return True
    for path in unit.spec_paths(snapshot):
        try:
            spec = workspace.spec(path, snapshot)
        except SpecdriftError as error:
            if discovery.assertion_files([path]):
                return True  # its name says that it is one, so the fault is reported as an error
            workspace.warn(f"{error.problem.message} If it is a spec, it is not checked.")
            return False
        is_cited = partial(_is_cited, workspace, unit)
        return spec.format == "assertions" or discovery.is_spec(spec, is_cited)
    return False


def _is_cited(workspace: Workspace, unit: Unit, spec: "Spec") -> bool:
    from specdrift.evidence.search.citations import is_cited

    return is_cited(workspace.code, unit.code_among(workspace.snapshot.paths), spec)
