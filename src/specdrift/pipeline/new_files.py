"""Files that `list` is asked about before they are written."""

import os
from collections import defaultdict

from specdrift.evidence.search.requirement_index import RequirementIndex
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.select.named_paths import matching
from specdrift.text import terms

_CLOSEST = 10
_FOLDER_WEIGHT = 0.3  # a file's own name says more of what it is for


def new_paths(inputs: Inputs) -> list[str]:
    """Those on the command line that name nothing yet. A pattern is no file to be."""
    known, found = set(inputs.snapshot.paths), []
    for typed in inputs.options.paths:
        path = from_root(inputs.session, typed)
        is_outside = os.path.isabs(path) or path.split("/")[0] in ("..", ".git")
        exists = os.path.lexists(os.path.join(inputs.session.folder, typed))
        if not (is_outside or exists or "*" in path or "?" in path or matching(path, known)):
            found.append(path)
    return found


def as_if_written(inputs: Inputs, paths: list[str]) -> Inputs:
    """The same run, with an empty file at each path."""
    view = inputs.with_edit(dict.fromkeys(paths, b"\n"), inputs.options, inputs.detail).view
    return Inputs(inputs.session, inputs.options, inputs.detail, view._replace(befores=()))


def closest_by_name(inputs: Inputs, jobs: list[TargetJob], path: str) -> list[str]:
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
