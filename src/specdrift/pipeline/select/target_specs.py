"""A target's requirements in one snapshot, and the entries of its config that match nothing."""

from typing import NamedTuple

from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Excerpt
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select.targets import Unit
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.selection import select


class Reading(NamedTuple):
    specs: tuple[Spec, ...]
    requirements: tuple[Requirement, ...]  # those that the target selects
    excerpts: tuple[Excerpt, ...]
    matched: frozenset[tuple[str, str]]


def read(workspace: Workspace, unit: Unit, snapshot: Snapshot) -> Reading:
    specs = tuple(workspace.spec(path, snapshot) for path in unit.spec_paths(snapshot))
    parts = [select(spec, unit.target.select) for spec in specs]
    return Reading(
        specs,
        tuple(requirement for part in parts for requirement in part.requirements),
        tuple(excerpt for part in parts for excerpt in part.excerpts),
        frozenset(entry for part in parts for entry in part.matched),
    )


def unmatched_entries(unit: Unit, reading: Reading, code_paths: list[str]) -> list[tuple[str, str]]:
    """Each as its config key and what was written there."""
    target = unit.target
    missing = [("spec", glob) for glob in target.spec.unmatched([s.path for s in reading.specs])]
    if target.code is not None and not target.planned:
        missing += [("code", glob) for glob in target.code.unmatched(code_paths)]
    if target.select and reading.specs:
        missing += [
            (f"select.{key}", entry)
            for key, entries in target.select._asdict().items()
            for entry in entries
            if (key, entry) not in reading.matched
        ]
    return list(dict.fromkeys(missing))
