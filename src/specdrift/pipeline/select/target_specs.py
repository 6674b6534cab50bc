"""The requirements that a target takes from its specs, in one snapshot."""

from typing import NamedTuple

from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Excerpt
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.pipeline.select.targets import ResolvedTarget
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.selection import select


class TargetSpecs(NamedTuple):
    files: tuple[Spec, ...]
    requirements: tuple[Requirement, ...]  # those that the target selects, less the retired
    excerpts: tuple[Excerpt, ...]  # the text that it selects
    matched: frozenset[tuple[str, str]]  # the entries of its `select` that took something
    retired: tuple[Requirement, ...] = ()  # those that it selects and newer ones supersede


def read_specs(inputs: Inputs, target: ResolvedTarget, snapshot: Snapshot) -> TargetSpecs:
    files = tuple(inputs.spec(path, snapshot) for path in target.spec_paths(snapshot))
    parts = [select(spec, target.settings.select) for spec in files]
    selected = [requirement for part in parts for requirement in part.requirements]
    successors = retirement_in(inputs, snapshot).successors
    return TargetSpecs(
        files,
        tuple(r for r in selected if r.name not in successors),
        tuple(excerpt for part in parts for excerpt in part.excerpts),
        frozenset(entry for part in parts for entry in part.matched),
        tuple(r for r in selected if r.name in successors),
    )
