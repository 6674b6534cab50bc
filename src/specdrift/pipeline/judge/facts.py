"""Running the facts judge on a plan's targets, memoised by everything that it reads."""

import gc
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from specdrift.model.evidence import FactsReport, Omission
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.specs import Requirement
from specdrift.model.text import digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import Plan
from specdrift.store import memo_key

if TYPE_CHECKING:
    from specdrift.judges.facts.judge import Claim, FactsJudge
    from specdrift.pipeline.judge.quotes import Sides, Unquoted

# A full run over more files than this is worth a second core, and should not keep them all.
_MANY_FILES = 2000
_CHARS_WORTH_A_FORK = 6000


class _Task(NamedTuple):
    job: TargetJob
    parent: int  # 0 in a full run
    key: str


class _Outcome(NamedTuple):
    reports: list[Any]  # each a FactsReport or, where its findings quote the code, an Unquoted
    unread: list[Omission]


class JudgedFacts(NamedTuple):
    reports: dict[Case, FactsReport]
    diagnostics: Diagnostics


def judge_facts(plans: Sequence[Plan]) -> JudgedFacts:
    notes = Collector()
    reports: dict[Case, FactsReport] = {}
    for plan in plans:
        if not plan.inputs.options.dry_run:
            jobs = [*plan.targets, *(alternatives.job for alternatives in plan.alternatives)]
            reports |= _Facts(plan.inputs).judge(list(filter(_may_be_reported, jobs)), notes)
    return JudgedFacts(reports, notes.diagnostics)


def is_large(jobs: list[TargetJob]) -> bool:
    return sum(len(job.code_paths) for job in jobs if not job.inputs.befores) > _MANY_FILES


class _Facts:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._judges: dict[int, FactsJudge] = {}
        self._digests: dict[int, str] = {}
        self._unread: dict[str, Omission] = {}
        self._files_held = 0

    def judge(self, jobs: list[TargetJob], notes: Collector) -> dict[Case, FactsReport]:
        parents = range(max(1, len(self._inputs.befores)))
        tasks = [[self._task(job, parent) for parent in parents] for job in jobs]
        outcomes = self._outcomes([task for own in tasks for task in own])
        found = {}
        for job, own in zip(jobs, tasks, strict=True):
            with notes.isolated():
                by_parent = [self._reports(task, outcomes[task.key]) for task in own]
                for case, *reports in zip(_cases(job), *by_parent, strict=True):
                    found[case] = self._merged(case, reports)
        return found

    def _merged(self, case: Case, reports: list[FactsReport]) -> FactsReport:
        if len(reports) == 1:
            return reports[0]
        from specdrift.pipeline.judge.merges import facts_of_merge

        return facts_of_merge(case, reports, self._inputs.changes)

    def _task(self, job: TargetJob, parent: int) -> _Task:
        inputs = self._inputs
        before = inputs.befores[parent] if inputs.befores else None
        key = memo_key(
            "facts",
            [(*now.span, now.id, old and old.fingerprint) for now, old in _versions(job, parent)],
            [inputs.snapshot.digest(spec.path) for spec in job.specs.files],
            job.target.is_mapped,
            [case.entry is not None or case.forced for case in _cases(job)],
            self._code_digest(job.code_paths),
            # In a change, code may have moved to, or come from, any file at all.
            before and before.identity,
            # The shortlist ranks its requirements among those of the other targets.
            before and (inputs.snapshot.identity, inputs.detail.every_target),
        )
        return _Task(job, parent, key)

    def _outcomes(self, tasks: list[_Task]) -> dict[str, _Outcome | Problem]:
        inputs = self._inputs
        outcomes: dict[str, _Outcome | Problem] = inputs.store.get_many(t.key for t in tasks)
        missing = [task for task in tasks if task.key not in outcomes]
        if is_large([task.job for task in missing]):
            from specdrift.pipeline.parallel import spread

            fresh = spread(inputs.session, self._run, missing)
        else:
            self._read_ahead([task.job for task in missing if inputs.befores and not task.parent])
            fresh = [self._run(task) for task in missing]
        for task, outcome in zip(missing, fresh, strict=True):
            outcomes[task.key] = outcome
            if isinstance(outcome, _Outcome):
                inputs.store.put(task.key, outcome)
        return outcomes

    def _read_ahead(self, jobs: list[TargetJob]) -> None:
        """What the shortlisted requirements state is read on every core."""
        if not jobs or not self._inputs.session.may_fork:
            return
        from specdrift.judges.facts.judge import read_all, unread

        store = self._inputs.store
        listed = [claim.requirement for job in jobs for claim in claims_of(job) if claim.relevance]
        new = unread(listed, store)
        if sum(len(requirement.text) for requirement in new) > _CHARS_WORTH_A_FORK:
            from specdrift.pipeline.parallel import cache_ahead

            cache_ahead(self._inputs.session, [partial(read_all, [one], store) for one in new])

    def _run(self, task: _Task) -> _Outcome | Problem:
        from specdrift.judges.facts.judge import FactsJudge
        from specdrift.pipeline.judge.quotes import unquote

        inputs, job = self._inputs, task.job
        change = inputs.changes[task.parent] if inputs.befores else None
        if change is None and job.target.is_mapped:
            self._make_room(len(job.code_paths))
        if task.parent not in self._judges:
            self._judges[task.parent] = FactsJudge(inputs.code, change)
        claims = claims_of(job, task.parent)
        # What a model's evidence left out must not enter a memo that offline runs share.
        code, omitted = inputs.code, self._unread
        by_others, code.omitted = code.omitted, omitted
        try:
            reports = self._judges[task.parent].judge(claims, job.code_paths, job.target.is_mapped)
        except SpecdriftError as error:
            return error.problem
        finally:
            code.omitted = by_others
        unread = [omitted[path] for path in job.code_paths if path in omitted] if omitted else []
        sides, changed = self._sides(task), change.paths if change else ()
        return _Outcome([unquote(r, sides, changed) if r.findings else r for r in reports], unread)

    def _make_room(self, files: int) -> None:
        if self._files_held > _MANY_FILES:
            self._judges.clear()
            self._inputs.code.forget()
            self._inputs.store.flush()
            gc.collect(0)
            self._files_held = 0
        self._files_held += files

    def _reports(self, task: _Task, outcome: _Outcome | Problem) -> list[FactsReport]:
        if isinstance(outcome, Problem):
            raise SpecdriftError(*outcome)
        inputs = self._inputs
        inputs.code.omitted |= {omission.path: omission for omission in outcome.unread}
        return [self._quoted(report, task) for report in outcome.reports]

    def _quoted(self, stored: "FactsReport | Unquoted", task: _Task) -> FactsReport:
        if isinstance(stored, FactsReport):
            return stored
        from specdrift.pipeline.judge.quotes import requote

        return requote(stored, self._sides(task))

    def _sides(self, task: _Task) -> "Sides":
        inputs = self._inputs
        return inputs.code, *(e.before for e in inputs.changes[task.parent : task.parent + 1])

    def _code_digest(self, paths: list[str]) -> str:
        # Unmapped targets share one list, which may hold the whole repository.
        if id(paths) not in self._digests:
            snapshot = self._inputs.snapshot
            # The key of a change already names the whole snapshot.
            read = [] if self._inputs.befores else paths
            contents = [snapshot.digest(path) if path in snapshot else "" for path in read]
            self._digests[id(paths)] = digest("\0".join(paths), " ".join(contents))
        return self._digests[id(paths)]


def claims_of(job: TargetJob, parent: int = 0) -> list["Claim"]:
    from specdrift.judges.facts.claims import Relevance
    from specdrift.judges.facts.judge import Claim

    ranks = job.ranks() if job.inputs.befores else {}
    listed = {key: Relevance(rank.place, rank.strength, rank.lead) for key, rank in ranks.items()}
    return [
        Claim(*versions, listed.get(case.check.key), case.entry is not None or case.forced)
        for versions, case in zip(_versions(job, parent), _cases(job), strict=True)
    ]


def _versions(job: TargetJob, parent: int) -> list[tuple[Requirement, Requirement | None]]:
    """Each requirement as it is, and as it was."""
    return [
        (case.check.requirement, case.previous[parent] if job.inputs.befores else None)
        for case in job.cases
        if case.check.requirement
    ]


def _cases(job: TargetJob) -> list[Case]:
    return [case for case in job.cases if case.check.requirement]


def _may_be_reported(job: TargetJob) -> bool:
    return any((case.relevant or job.code_edited) and not case.excluded for case in _cases(job))
