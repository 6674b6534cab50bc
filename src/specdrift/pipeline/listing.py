"""What would be checked, and how, without judging anything."""

from typing import Literal, NamedTuple

from specdrift.model.problems import Problem
from specdrift.model.specs import Requirement
from specdrift.model.text import Excerpt
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Workspace, open_workspace
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.validation import orphaned_rubrics
from specdrift.pipeline.run import how_to_add_specs, plan
from specdrift.pipeline.select import targets as units

How = Literal["written", "generated", "assertion", "waived", "planned", "optional", "unchecked"]


class Listed(NamedTuple):
    target: str
    key: str | None  # none where it is not checked
    requirement: Requirement
    how: How
    code: list[str]
    ranked: bool  # its code was found, not mapped


class Listing(NamedTuple):
    requirements: list[Listed]
    free_rubrics: list[str]  # keys of the rubrics that belong to no requirement
    orphaned_rubrics: list[str]
    unclaimed_specs: list[str]
    stray_sentences: list[Excerpt]  # they say MUST or SHALL, and are in no requirement
    errors: list[Problem]
    warnings: list[str]


def list_requirements(options: Options) -> Listing:
    with open_workspace(options) as workspace:
        planned = plan(workspace)
        jobs = [*planned.targets, *planned.planned] if planned else []
        requirements = [listed for job in jobs for listed in _requirements(job)]
        free: list[str] = []
        orphaned: list[str] = []
        for job in jobs:
            lost = orphaned_rubrics(job.unit, job.reading)
            for case in job.cases:
                if case.check.requirement is None and not case.excluded:
                    (orphaned if case.check.id in lost else free).append(case.check.key)
        unclaimed = [] if options.paths or options.targets else _unclaimed_specs(workspace)
        strays = _strays(jobs, {listed.requirement.span.path for listed in requirements})
        if not (planned or unclaimed or options.paths or options.targets):
            workspace.warn(f"No spec was found. {how_to_add_specs(workspace)}")
        errors, warnings = [*workspace.errors], [*workspace.warnings]
        return Listing(requirements, free, orphaned, unclaimed, strays, errors, warnings)


def _requirements(job: TargetJob) -> list[Listed]:
    cases = {(case.path, case.check.id): case for case in job.cases}
    code = job.files_by_key
    listed = []
    for requirement in job.reading.requirements:
        case = cases.get((requirement.span.path, requirement.id))
        if case is None or not case.excluded:
            key = case.check.key if case else None
            files = code.get(key or "", job.code_paths if job.mapped else [])
            name = job.unit.target.name
            listed.append(Listed(name, key, requirement, _how(job, case), files, not job.mapped))
    return listed


def _how(job: TargetJob, case: Case | None) -> How:
    if job.unit.target.planned:
        return "planned"
    if case is None:
        return "unchecked"
    if case.entry and case.entry.waived:
        return "waived"
    if case.question:
        return "written"
    if case.check.level == "MAY":
        return "optional"
    return "assertion" if case.check.kind == "assertion" else "generated"


def _strays(jobs: list[TargetJob], listed_specs: set[str]) -> list[Excerpt]:
    """Those in the parts of each spec that a target selects."""
    found = {
        stray
        for job in jobs
        for spec in job.reading.specs
        if spec.path in listed_specs
        for stray in spec.strays
        if any(stray.span.overlaps(excerpt.span) for excerpt in job.reading.excerpts)
    }
    return sorted(found)


def _unclaimed_specs(workspace: Workspace) -> list[str]:
    """The specs that discovery would find, were there no targets."""
    projects, snapshot, store = workspace.projects, workspace.snapshot, workspace.store
    bare = [project._replace(targets=(), discover=True) for project in projects]
    checked = {unit.identity for unit in units.discovered_units(projects, snapshot, store)}
    return [
        unit.identity[1]
        for unit in units.discovered_units(bare, snapshot, store)
        if unit.identity not in checked
        and not units.is_claimed(projects, unit.identity[1])
        and units.holds_a_spec(workspace, unit, snapshot)
    ]
