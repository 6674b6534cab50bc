"""The targets of a run: those that a config names, and those that are discovered."""

import re
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.globs import Glob, Globs, starting_with
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, TargetSettings
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.assertion_files import assertion_files
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.model.specs import Spec


class ResolvedTarget(NamedTuple):
    """A target's settings, with the config that they belong to."""

    project: Project
    settings: TargetSettings
    discovered: bool = False

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def is_mapped(self) -> bool:
        return self.settings.code is not None

    @property
    def identity(self) -> tuple[str, str]:
        """The same on both sides of a change."""
        return self.project.folder, self.discovered_path or self.name

    @property
    def discovered_path(self) -> str:
        """The spec that it was made for. Empty for a target that a config names."""
        return self.settings.spec.patterns[0].written if self.discovered else ""

    def specs_among(self, sorted_paths: list[str]) -> list[str]:
        return self.settings.spec.among(sorted_paths)

    def spec_paths(self, snapshot: Snapshot) -> list[str]:
        return list(filter(snapshot.is_file, self.specs_among(snapshot.paths)))

    def code_among(self, sorted_paths: list[str]) -> list[str]:
        """The paths that are mapped to it or, with no map, that ranking looks in."""
        if self.settings.code is not None:
            return without_excluded(self.project, self.settings.code.among(sorted_paths))
        from specdrift.code.files import searchable

        return searchable(paths_under(self.project, sorted_paths))


def paths_under(project: Project, sorted_paths: list[str]) -> list[str]:
    """Those in a config's folder, less its `exclude`."""
    return without_excluded(project, list(starting_with(project.folder, sorted_paths)))


def without_excluded(project: Project, sorted_paths: list[str]) -> list[str]:
    excluded = set(project.exclude.among(sorted_paths))
    return [path for path in sorted_paths if path not in excluded] if excluded else sorted_paths


def configured_targets(projects: list[Project]) -> list[ResolvedTarget]:
    return [ResolvedTarget(project, target) for project in projects for target in project.targets]


def discovered_targets(
    projects: list[Project], snapshot: Snapshot, store: Store, among: list[str] | None = None
) -> list[ResolvedTarget]:
    """Files that may be specs, going by their paths and a glance: `holds_a_spec` parses them."""
    targets = []
    for project in projects:
        paths = paths_under(project, snapshot.documents if among is None else among)
        found = assertion_files(paths)
        if project.discover:
            from specdrift.specs.discovery.prefilter import worth_parsing

            found = sorted([*found, *worth_parsing(snapshot, store, project.folder, paths)])
        for path in found:
            if _owner(projects, path) is project and not is_claimed(projects, path):
                targets.append(_target_for(path, project))
    return targets


def _target_for(path: str, project: Project) -> ResolvedTarget:
    from specdrift.specs.discovery import target_name

    itself = Globs((Glob(path, re.escape(path) + r"\Z", path),))
    settings = TargetSettings(target_name(path), itself, comments=project.comments)
    return ResolvedTarget(project, settings, discovered=True)


def possible_targets(
    projects: list[Project], snapshot: Snapshot, store: Store
) -> list[ResolvedTarget]:
    return configured_targets(projects) + discovered_targets(projects, snapshot, store)


def is_claimed(projects: list[Project], path: str) -> bool:
    return any(target.spec.matches(path) for project in projects for target in project.targets)


def holds_a_spec(
    inputs: Inputs, target: ResolvedTarget, snapshot: Snapshot, notes: Collector | None = None
) -> bool:
    """A file that cannot be read is named in `notes`."""
    if not target.discovered:
        return True
    from specdrift.specs.discovery import content, is_in_spec_place, places

    path = target.discovered_path
    if not snapshot.is_file(path):
        return False
    try:
        spec = inputs.spec(path, snapshot)
    except SpecdriftError as error:
        if assertion_files([path]):
            return True  # its name says that it is one, so the fault is reported as an error
        if notes:
            notes.warn(f"{error.problem.message} If it is a spec, it is not checked.")
        return False
    feature = places.feature_spec(path)
    if feature and snapshot.is_file(feature):
        with suppress(SpecdriftError):  # that file's own target reports it
            if not content.is_in_force(inputs.spec(feature, snapshot)):
                return False
    if spec.slips and not spec.requirements and is_in_spec_place(path):
        return True  # so that the slip which hides them all is reported
    is_cited = partial(_is_cited, inputs, target)
    return spec.format == "assertions" or content.is_spec(spec, is_cited)


def _owner(projects: list[Project], path: str) -> Project | None:
    above = [project for project in projects if path.startswith(project.folder)]
    return max(above, key=lambda project: len(project.folder), default=None)


def _is_cited(inputs: Inputs, target: ResolvedTarget, spec: "Spec") -> bool:
    from specdrift.evidence.search.citations import is_cited

    return is_cited(inputs.code, target.code_among(inputs.snapshot.paths), spec)
