"""The slow part of an audit, memoised. It holds places, since the cache must hold no source."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.coverage import AuditedFact, TagFault
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Spec
from specdrift.model.text import Span
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.repo.git import Git

if TYPE_CHECKING:
    from specdrift.coverage.history import HistoryName

_FILES_OF_CODE = 5  # of those that were ranked, as against mapped
_MANY_REQUIREMENTS = 200  # and so worth the other cores


class Traced(NamedTuple):
    facts: list[AuditedFact]
    tests: list[Span]
    code: list[Span]
    unconfirmed: list[AuditedFact]


class Survey(NamedTuple):
    requirements: dict[str, Traced]  # by key
    unspecified: dict[str, list[int]]  # by path, positions in the file's surface
    stray_tags: list[tuple[Span, int, int, TagFault]]  # with offsets in the file's text
    lacks_history: bool  # which might have confirmed a fact


def survey_of(inputs: Inputs, jobs: Sequence[TargetJob]) -> Survey:
    # A config outside the snapshot may map the same specs to other code.
    lists = {id(job.code_paths): job.code_paths for job in jobs}
    numbers = {identity: number for number, identity in enumerate(lists)}
    targets = [
        (job.target.is_mapped, numbers[id(job.code_paths)], [case.check.key for case in job.cases])
        for job in jobs
    ]
    scope = bool(inputs.options.targets), [project.exclude for project in inputs.projects]
    key = ("coverage", inputs.snapshot.identity, targets, list(lists.values()), scope)
    history = _history_name(inputs.session.git)
    return inputs.store.memo((*key, history), lambda: _survey(inputs, jobs, history))


def _history_name(git: Git) -> "HistoryName":
    """HEAD, and where a shallow clone ends."""
    head = git.start("rev-parse", "--verify", "--quiet", "HEAD").output_or_none()
    try:
        with open(os.path.join(git.common_directory, "shallow"), "rb") as file:
            return head, file.read()
    except OSError:
        return head, b""


def _survey(inputs: Inputs, jobs: Sequence[TargetJob], history_name: "HistoryName") -> Survey:
    from specdrift.code.word_index import raw_texts
    from specdrift.coverage.citations import find_citations
    from specdrift.coverage.facts import FactFinder
    from specdrift.coverage.history import History
    from specdrift.coverage.signs import Stated, settled
    from specdrift.coverage.surface import unmentioned
    from specdrift.pipeline.new_surface import every_spec
    from specdrift.pipeline.parallel import spread

    specs = every_spec(inputs)
    cited = find_citations(inputs.code, list(_readable(inputs, specs)))
    finder = FactFinder(inputs.code, specs)

    @cache
    def whole(path: str) -> Span:
        lengths = [len(text.splitlines()) for _, text in raw_texts(inputs.snapshot, [path])]
        return Span(path, 1, max([1, *lengths]))

    def trace(job: TargetJob) -> list[tuple[str, str, Stated, Traced]]:
        traced = []
        files, is_mapped = job.files_by_key(), job.target.is_mapped
        for case in job.cases:
            if requirement := case.check.requirement:
                name = (requirement.span.path, requirement.id)
                own = files[case.check.key] if is_mapped else files[case.check.key][:_FILES_OF_CODE]
                stated = finder.find(requirement, job.code_paths, is_mapped, next(iter(own), ""))
                code = [*cited.code.get(name, ()), *map(whole, own)]
                places = Traced([], cited.tests.get(name, []), code, [])
                traced.append((name[0], case.check.key, stated, places))
        return traced

    # The first target builds the index and reads the files, which the workers then share.
    by_job = list(map(trace, jobs[:1]))
    if sum(len(job.cases) for job in jobs[1:]) > _MANY_REQUIREMENTS:
        by_job += spread(inputs.session, trace, jobs[1:])
    else:
        by_job += map(trace, jobs[1:])
    rows = sorted(chain.from_iterable(by_job), key=itemgetter(0))
    history = History(inputs.code, history_name)
    sought = {a.sought for _, _, stated, _ in rows for a in stated.absent if a.sought}
    removals = history.removals(sought)
    traced = {}
    for _, group in groupby(rows, itemgetter(0)):
        _, keys, stated, places = zip(*group, strict=True)
        for key, own, (facts, rest) in zip(keys, places, settled(stated, removals), strict=True):
            traced[key] = own._replace(facts=facts, unconfirmed=rest)
    lacks_history = not history.is_whole and len(removals) < len(sought)
    return Survey(traced, unmentioned(inputs, jobs, specs), cited.strays, lacks_history)


def _readable(inputs: Inputs, paths: list[str]) -> Iterator[Spec]:
    for path in paths:
        with suppress(SpecdriftError):  # its own target reports that
            yield inputs.spec(path)
