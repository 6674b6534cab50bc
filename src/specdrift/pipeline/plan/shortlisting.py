"""One shortlist for a change, across all of its targets."""

from functools import partial
from itertools import count

from specdrift.code.data_files import without_data
from specdrift.code.files import is_test, may_bear_on_specs
from specdrift.evidence.search.shortlist import Shortlist
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import Rank, TargetJob
from specdrift.pipeline.select.targets import paths_under

_MOST_ADDED = 200  # files; more is an import or a first push, and is about everything
_MARKED_FIRST = 3  # marked requirements that come before the best unmarked statement


def rank_checks(inputs: Inputs, jobs: list[TargetJob]) -> dict[str, Rank]:
    """By key, best first."""
    paths = ranked_paths(inputs, jobs)
    edits_tests = any(map(is_test, paths))
    candidates = [
        case
        for job in jobs
        if job.code_edited or edits_tests or not job.target.is_mapped
        for case in job.cases
        if not case.is_waived
    ]
    if not paths or not candidates:
        return {}
    requirements = [case.check.requirement or _as_requirement(case) for case in candidates]
    added = [path for path in paths if path not in inputs.befores[0].snapshot]
    paths = sorted(set(paths).difference(added[_MOST_ADDED:]))
    shortlist = Shortlist(inputs.changes[0], paths, requirements)
    unmarked = [requirements[match.number].unmarked for match in shortlist.matches]
    matches = [shortlist.matches[place] for place in _marked_first(unmarked)]
    return {
        candidates[match.number].check.key: Rank(
            place,
            tuple(tuple(part.hunks) for part in match.parts),
            partial(shortlist.locations, match),
            match.strength,
            match.lead,
        )
        for place, match in enumerate(matches)
    }


def _marked_first(unmarked: list[bool]) -> list[int]:
    """The places in a new order. Unmarked statements are many, and must not crowd the rest out."""
    marked_places = count()
    ranks = [
        _MARKED_FIRST + 2 * place if is_unmarked else next(marked_places)
        for place, is_unmarked in enumerate(unmarked)
    ]
    return sorted(range(len(ranks)), key=ranks.__getitem__)


def ranked_paths(inputs: Inputs, jobs: list[TargetJob]) -> list[str]:
    """Whatever a target maps, and the code and tests under any of the configs."""
    changed = inputs.changed_paths
    projects = {job.project.folder: job.project for job in jobs}.values()
    under = {path for project in projects for path in paths_under(project, changed)}
    found = without_data(inputs.code, sorted(filter(may_bear_on_specs, under)))
    mapped = (
        path for job in jobs if job.target.is_mapped for path in job.target.code_among(changed)
    )
    return sorted({*found, *mapped})


def _as_requirement(case: Case) -> Requirement:
    """A freely named rubric is ranked by its question."""
    text, span = case.check.title, Span(case.path, 1, 1)
    return Requirement(case.check.id, False, "MUST", span, text, text, case.wording)
