"""What would be checked, and how, without judging anything."""

import os
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from specdrift.evidence.search.requirement_index import RequirementIndex
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.results import How
from specdrift.model.specs import Requirement
from specdrift.pipeline.case import Case
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import Inputs, read_inputs
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.plan.validation import orphaned_rubrics
from specdrift.pipeline.results import how_to_add_specs
from specdrift.pipeline.select.named_paths import matching, named_paths
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.select.targets import discovered_targets, holds_a_spec, is_claimed
from specdrift.pipeline.session import Session
from specdrift.repo.views import View
from specdrift.text import terms

if TYPE_CHECKING:
    from specdrift.specs.fates import BlockFate
_CLOSEST = 10
_FOLDER_WEIGHT = 0.3  # a file's own name says more of what it is for


class Listed(NamedTuple):
    target: str
    key: str | None  # none where it is not checked
    requirement: Requirement
    how: How
    code: list[str]
    ranked: bool  # its code was found, not mapped


class RequirementList(NamedTuple):
    requirements: list[Listed]
    free_rubrics: list[str]  # keys of the rubrics that belong to no requirement
    orphaned_rubrics: list[str]
    unclaimed_specs: list[str]
    errors: list[Problem]
    warnings: list[str]


def list_requirements(session: Session, options: Options) -> RequirementList:
    inputs = read_inputs(session, options)
    unwritten = _unwritten_paths(inputs) if options.paths else []
    if unwritten:
        inputs = _as_if_written(inputs, unwritten)
    planned = plan(select(inputs))
    jobs = [*planned.targets, *planned.unbuilt]
    closest = {key for path in unwritten for key in _closest_by_name(inputs, jobs, path)}
    jobs = [_including(job, closest) for job in jobs]
    requirements = [listed for job in jobs for listed in _requirements(job)]
    free: list[str] = []
    orphaned: list[str] = []
    for job in jobs:
        lost = orphaned_rubrics(job.target, job.specs)
        for case in job.cases:
            if case.check.requirement is None and not case.excluded:
                (orphaned if case.check.id in lost else free).append(case.check.key)
    unclaimed = [] if options.is_narrowed else _unclaimed_specs(inputs)
    errors, warnings = planned.diagnostics
    warnings += tuple(
        f"{path} does not exist yet, so only its path was matched." for path in unwritten
    )
    if planned.selected.is_empty and not (unclaimed or options.is_narrowed):
        warnings += (f"No spec was found. {how_to_add_specs(inputs)}",)
    return RequirementList(requirements, free, orphaned, unclaimed, [*errors], [*warnings])


def list_blocks(session: Session, options: Options, typed: str) -> "list[BlockFate]":
    """Of any file, whether or not it is a spec."""
    from specdrift.code.secrets import mask_secrets
    from specdrift.specs.fates import block_fates

    path = from_root(session, typed)
    snapshot = read_inputs(session, options).snapshot
    if path not in snapshot:
        hint = "Name a Markdown file in this repository that git does not ignore."
        raise SpecdriftError("usage", f"{typed} is not a file that specdrift can read.", hint)
    return block_fates(path, mask_secrets(snapshot.document(path))[0])


def _including(job: TargetJob, keys: set[str]) -> TargetJob:
    cases = [c._replace(excluded=False) if c.check.key in keys else c for c in job.cases]
    return job._replace(cases=cases)


def _requirements(job: TargetJob) -> list[Listed]:
    cases = {(case.path, case.check.id): case for case in job.cases}
    code = job.files_by_key()
    ranked = not job.target.is_mapped
    listed = []
    for requirement in job.specs.requirements:
        case = cases.get(requirement.name)
        if case is None or not case.excluded:
            key = case.check.key if case else None
            files = code.get(key or "", job.code_paths if job.target.is_mapped else [])
            listed.append(Listed(job.target.name, key, requirement, _how(job, case), files, ranked))
    return sorted([*listed, *_retired(job)], key=lambda item: item.requirement.span[:2])


def _retired(job: TargetJob) -> list[Listed]:
    """They govern no code, so they are left out where only a file of code is asked about."""
    named = job.inputs.options.paths and named_paths(job.inputs)
    retired = [r for r in job.specs.retired if not named or r.span.path in named]
    return [
        Listed(job.target.name, None, r, "retired", [], not job.target.is_mapped) for r in retired
    ]


def _how(job: TargetJob, case: Case | None) -> How:
    if job.target.settings.planned:
        return "planned"
    if case is None:
        return "unchecked"
    if case.is_waived:
        return "waived"
    if case.question:
        return "written"
    if case.check.level == "MAY":
        return "optional"
    return "assertion" if case.check.kind == "assertion" else "generated"


def _unclaimed_specs(inputs: Inputs) -> list[str]:
    """The specs that discovery would find, were there no targets."""
    projects, snapshot, store = inputs.projects, inputs.snapshot, inputs.store
    bare = [project._replace(targets=(), discover=True) for project in projects]
    checked = {target.identity for target in discovered_targets(projects, snapshot, store)}
    return [
        target.discovered_path
        for target in discovered_targets(bare, snapshot, store)
        if target.identity not in checked
        and not is_claimed(projects, target.discovered_path)
        and holds_a_spec(inputs, target, snapshot)
    ]


def _unwritten_paths(inputs: Inputs) -> list[str]:
    """The paths on the command line that name nothing yet. A pattern is no file to be."""
    known, found = set(inputs.snapshot.paths), []
    for typed in inputs.options.paths:
        path = from_root(inputs.session, typed)
        is_outside = os.path.isabs(path) or path.split("/")[0] in ("..", ".git")
        exists = os.path.lexists(os.path.join(inputs.session.folder, typed))
        if not (is_outside or exists or "*" in path or "?" in path or matching(path, known)):
            found.append(path)
    return found


def _as_if_written(inputs: Inputs, paths: list[str]) -> Inputs:
    """The same run, with an empty file at each path."""
    snapshot = inputs.snapshot.with_contents(dict.fromkeys(paths, b"\n"))
    return Inputs(inputs.session, inputs.options, inputs.detail, View(snapshot))


def _closest_by_name(inputs: Inputs, jobs: list[TargetJob], path: str) -> list[str]:
    """Keys of unmapped checks, best first. With no code to rank, the path's words must do."""
    requirements = {
        case.check.key: case.check.requirement
        for job in jobs
        if not job.target.is_mapped and job.target.code_among([path])
        for case in job.cases
        if case.check.requirement
    }
    if not requirements:
        return []
    weights = dict.fromkeys(terms.counted(terms.path_words(path)), _FOLDER_WEIGHT)
    weights |= dict.fromkeys(terms.counted(terms.path_words(path, folders=0)), 1.0)
    index = RequirementIndex(list(requirements.values()), inputs.store)
    scores: dict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for number, gain in index.gains(term).items():
            scores[number] += weight * gain
    keys = list(requirements)
    return [keys[number] for number in sorted(scores, key=lambda n: -scores[n])[:_CLOSEST]]
