"""The requirements that a target takes from its specs, in one snapshot."""

from typing import NamedTuple

from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Excerpt
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.selection import select


class TargetSpecs(NamedTuple):
    files: tuple[Spec, ...]
    requirements: tuple[Requirement, ...]  # those that the target selects
    excerpts: tuple[Excerpt, ...]  # the text that it selects
    matched: frozenset[tuple[str, str]]  # the entries of its `select` that took something


def read_specs(inputs: Inputs, target: ResolvedTarget, snapshot: Snapshot) -> TargetSpecs:
    files = tuple(inputs.spec(path, snapshot) for path in target.spec_paths(snapshot))
    parts = [select(spec, target.settings.select) for spec in files]
    return TargetSpecs(
        files,
        tuple(requirement for part in parts for requirement in part.requirements),
        tuple(excerpt for part in parts for excerpt in part.excerpts),
        frozenset(entry for part in parts for entry in part.matched),
    )
