"""Configs and specs that are there on disk, and that a run does not read."""

import os
from collections.abc import Iterator

from specdrift.config.loading import CONFIG_NAMES, PYTHON_CONFIG, read_config
from specdrift.model.globs import is_markdown
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import discovered_targets, holds_a_spec, is_claimed
from specdrift.repo.snapshot import Snapshot


def unread_configs(inputs: Inputs) -> Iterator[str]:
    """Without its config a run may pass on a fraction of the checks."""
    snapshot = inputs.snapshot
    disk, differing = snapshot.as_on_disk(_config_places(inputs))
    for path in differing:
        if inputs.configs.is_excluded(path):
            continue
        if _meaning(inputs, disk, path) == _meaning(inputs, snapshot, path):
            continue
        if path in snapshot:
            yield f"{path} has edits that are not staged, so they are not checked."
        else:
            yield f"{path} is not used, since git ignores it or it is not staged."


def _config_places(inputs: Inputs) -> list[str]:
    """Where a config would bear on this run."""
    nearest = inputs.projects[0]
    if inputs.options.config:
        return [nearest.path] if nearest.path and nearest.path in inputs.snapshot else []
    upward = [
        folder for folder in inputs.configs.folders_upward if folder.startswith(nearest.folder)
    ]
    nested = [name for name in CONFIG_NAMES if name != PYTHON_CONFIG]
    return [
        *(folder + name for folder in upward for name in CONFIG_NAMES),
        *(folder + name for folder in inputs.configs.folders_below for name in nested),
    ]


def unrun_configs(inputs: Inputs) -> Iterator[Problem]:
    """The git hook starts at the root, and must not pass what a Python config below would check."""
    snapshot, configs = inputs.snapshot, inputs.configs
    for folder in () if inputs.options.config else configs.folders_below:
        path, preferred = folder + PYTHON_CONFIG, folder + CONFIG_NAMES[0]
        if path in snapshot and preferred not in snapshot and not configs.is_excluded(path):
            message = f"{path} is not used, since only a run in its folder runs a Python config."
            hint = "Write it as specdrift.toml, or `exclude` it and check that folder by itself."
            yield Problem("config", message, hint)


def _meaning(inputs: Inputs, snapshot: Snapshot, path: str) -> object:
    """Alike for two versions that differ only in line endings, or in another tool's settings."""
    if path not in snapshot:
        return None
    try:
        if path.endswith(".py"):
            return snapshot.document(path)
        return read_config(snapshot, inputs.store, path, allow_python=False)
    except SpecdriftError as error:
        return error.problem


def linked_specs(inputs: Inputs) -> Iterator[str]:
    """A link is never followed. That loses nothing if what it leads to is checked where it is."""
    snapshot = inputs.snapshot
    for link in snapshot.links:
        on_disk = os.path.join(snapshot.git.root, link)
        is_folder = os.path.isdir(on_disk)
        if not is_folder and not is_markdown(link):
            continue
        real = from_root(inputs.session, os.path.realpath(on_disk))
        behind = _behind_folder(inputs, link, real) if is_folder else {link: real}
        followed = snapshot.with_entries({name: snapshot.entry(p) for name, p in behind.items()})
        lost = {behind[name] for name in _specs_among(inputs, followed, sorted(behind))}
        if lost - _specs_among(inputs, snapshot, sorted(filter(snapshot.is_file, lost))):
            is_ours = any(path in snapshot for path in lost)
            step = f"Name {real} in a target's `spec`." if is_ours else "Commit a copy instead."
            yield f"{link} is a link, so no spec is read through it. {step}"


def _behind_folder(inputs: Inputs, link: str, real: str) -> dict[str, str]:
    """The real path of each document, by its path through the link."""
    if real.startswith("../"):
        # Nothing outside the repository is read, so one name stands for whatever is there.
        is_named = is_claimed(inputs.projects, f"{link}/spec.md")
        return {f"{link}/{'spec' if is_named else 'any'}.md": real}
    inside = (path for path in inputs.snapshot.documents if path.startswith(f"{real}/"))
    return {link + path.removeprefix(real): path for path in inside}


def _specs_among(inputs: Inputs, snapshot: Snapshot, paths: list[str]) -> set[str]:
    """One that cannot be read is taken for a spec if it lies where specs do."""
    projects = inputs.projects
    found = {path for path in paths if is_claimed(projects, path)}
    for target in discovered_targets(projects, snapshot, inputs.store, paths):
        path = target.discovered_path
        if path not in snapshot or holds_a_spec(inputs, target, snapshot):
            found.add(path)
    return found
