"""Warnings about configs and specs that are there on disk, and that a run does not read."""

import os

from specdrift.config.loading import CONFIG_NAMES, folder_of, read_config
from specdrift.model.globs import MARKDOWN
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select import targets as units
from specdrift.repo.snapshot import Snapshot


def warn_of_unread_configs(workspace: Workspace) -> None:
    """Without its config a run may pass on a fraction of the checks."""
    snapshot = workspace.snapshot
    disk, differing = snapshot.as_on_disk(_config_places(workspace))
    for path in differing:
        outer = (project for project in workspace.projects if project.folder != folder_of(path))
        if any(project.exclude.matches(path) for project in outer):
            continue
        if _meaning(workspace, disk, path) == _meaning(workspace, snapshot, path):
            continue
        if path in snapshot:
            workspace.warn(f"{path} has edits that are not staged, so they are not checked.")
        else:
            workspace.warn(f"{path} is not used, since git ignores it or it is not staged.")


def _config_places(workspace: Workspace) -> list[str]:
    """Where a config would bear on this run."""
    nearest = workspace.projects[0]
    if workspace.options.config:
        return [nearest.path] if nearest.path and nearest.path in workspace.snapshot else []
    upward = [folder for folder in workspace.folders_upward if folder.startswith(nearest.folder)]
    paths = workspace.befores[0].changed if workspace.befores else workspace.snapshot.paths
    below: set[str] = set()
    for folder in set(map(folder_of, paths)):
        while folder.startswith(nearest.folder) and folder not in upward and folder not in below:
            below.add(folder)
            folder = folder_of(folder[:-1])
    nested = [name for name in CONFIG_NAMES if not name.endswith(".py")]
    return [
        *(folder + name for folder in upward for name in CONFIG_NAMES),
        *(folder + name for folder in sorted(below) for name in nested),
    ]


def _meaning(workspace: Workspace, snapshot: Snapshot, path: str) -> object:
    """Alike for two versions that differ only in line endings, or in another tool's settings."""
    if path not in snapshot:
        return None
    try:
        if path.endswith(".py"):
            return snapshot.document(path)
        return read_config(snapshot, workspace.store, path, allow_python=False)
    except SpecdriftError as error:
        return error.problem


def warn_of_linked_specs(workspace: Workspace) -> None:
    """A link is never followed. That loses nothing if what it leads to is checked where it is."""
    snapshot = workspace.snapshot
    for link in snapshot.links:
        on_disk = os.path.join(snapshot.git.root, link)
        is_folder = os.path.isdir(on_disk)
        if not is_folder and not link.lower().endswith(MARKDOWN):
            continue
        real = workspace.from_root(os.path.realpath(on_disk))
        behind = _behind_folder(workspace, link, real) if is_folder else {link: real}
        followed = snapshot.with_entries({name: snapshot.entry(p) for name, p in behind.items()})
        lost = {behind[name] for name in _specs_among(workspace, followed, sorted(behind))}
        if lost - _specs_among(workspace, snapshot, sorted(filter(snapshot.is_file, lost))):
            is_ours = any(path in snapshot for path in lost)
            step = f"Name {real} in a target's `spec`." if is_ours else "Commit a copy instead."
            workspace.warn(f"{link} is a link, so no spec is read through it. {step}")


def _behind_folder(workspace: Workspace, link: str, real: str) -> dict[str, str]:
    """The real path of each document, by its path through the link."""
    if real.startswith("../"):
        # Nothing outside the repository is read, so one name stands for whatever is there.
        is_named = units.is_claimed(workspace.projects, f"{link}/spec.md")
        return {f"{link}/{'spec' if is_named else 'any'}.md": real}
    inside = (path for path in workspace.snapshot.documents if path.startswith(f"{real}/"))
    return {link + path.removeprefix(real): path for path in inside}


def _specs_among(workspace: Workspace, snapshot: Snapshot, paths: list[str]) -> set[str]:
    """One that cannot be read is taken for a spec if it lies where specs do."""
    projects = workspace.projects
    found = {path for path in paths if units.is_claimed(projects, path)}
    for unit in units.discovered_units(projects, snapshot, workspace.store, paths):
        path = unit.identity[1]
        if path not in snapshot or units.holds_a_spec(workspace, unit, snapshot):
            found.add(path)
    return found
