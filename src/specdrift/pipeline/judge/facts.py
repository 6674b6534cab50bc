"""The facts judge's reports on a plan's targets, memoised by everything that it reads."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from specdrift.judges.facts.request import Claim, Relevance
from specdrift.model.evidence import FactsReport
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.specs import Requirement
from specdrift.model.text import digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.judge.facts_runner import MANY_FILES, Outcome, Runner, Task, sides_of
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import Plan
from specdrift.pipeline.unspecified import unspecified_in
from specdrift.store import memo_key

if TYPE_CHECKING:
    from specdrift.pipeline.judge.quotes import Unquoted


class _Wanted(NamedTuple):
    job: TargetJob
    parent: int  # 0 in a full run
    key: str

    def task(self) -> Task:
        job = self.job
        return Task(claims_of(job, self.parent), job.code_paths, job.target.is_mapped, self.parent)


class JudgedFacts(NamedTuple):
    reports: dict[Case, FactsReport]
    diagnostics: Diagnostics


def judge_facts(plans: Sequence[Plan]) -> JudgedFacts:
    notes = Collector()
    reports: dict[Case, FactsReport] = {}
    for plan in plans:
        if not plan.inputs.options.dry_run:
            jobs = [*plan.targets, *(alternatives.job for alternatives in plan.alternatives)]
            reports |= _Facts(plan).judge(list(filter(_may_be_reported, jobs)), notes)
    return JudgedFacts(reports, notes.diagnostics)


def is_large(jobs: list[TargetJob]) -> bool:
    return sum(len(job.code_paths) for job in jobs if not job.inputs.befores) > MANY_FILES


class _Facts:
    def __init__(self, plan: Plan) -> None:
        self._inputs = plan.inputs
        self._plan = plan
        self._worker = plan.selected.worker
        self._digests: dict[int, str] = {}

    def judge(self, jobs: list[TargetJob], notes: Collector) -> dict[Case, FactsReport]:
        parents = range(max(1, len(self._inputs.befores)))
        wanted = [[self._wanted(job, parent) for parent in parents] for job in jobs]
        outcomes = self._outcomes([each for own in wanted for each in own])
        found = {}
        for job, own in zip(jobs, wanted, strict=True):
            with notes.isolated():
                by_parent = [self._reports(each, outcomes[each.key]) for each in own]
                for case, *reports in zip(_cases(job), *by_parent, strict=True):
                    found[case] = self._merged(case, reports)
        return found

    def _merged(self, case: Case, reports: list[FactsReport]) -> FactsReport:
        if len(reports) == 1:
            return reports[0]
        from specdrift.pipeline.judge.merges import facts_of_merge

        return facts_of_merge(case, reports, self._inputs.changes)

    def _wanted(self, job: TargetJob, parent: int) -> _Wanted:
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
        return _Wanted(job, parent, key)

    def _outcomes(self, wanted: list[_Wanted]) -> dict[str, Outcome | Problem]:
        store = self._inputs.store
        outcomes: dict[str, Outcome | Problem] = store.get_many(each.key for each in wanted)
        missing = [each for each in wanted if each.key not in outcomes]
        for each, outcome in zip(missing, self._run(missing) if missing else (), strict=True):
            outcomes[each.key] = outcome
            if isinstance(outcome, Outcome):
                store.put(each.key, outcome)
        return outcomes

    def _run(self, missing: list[_Wanted]) -> list[Outcome | Problem]:
        inputs, tasks = self._inputs, [each.task() for each in missing]
        if is_large([each.job for each in missing]):
            from specdrift.pipeline.parallel import spread

            return spread(inputs.session, Runner(inputs).run, tasks)
        if self._worker:
            self._worker.send(tasks)
            # These are wanted later, and fill the wait.
            unspecified_in(self._plan)
            inputs.store.flush()
            with suppress(EOFError):  # what it does not deliver is done here
                outcomes, cached = self._worker.receive()
                inputs.store.add(cached)
                return list(outcomes)
        return Runner(inputs).run_all(tasks)

    def _reports(self, wanted: _Wanted, outcome: Outcome | Problem) -> list[FactsReport]:
        if isinstance(outcome, Problem):
            raise SpecdriftError(*outcome)
        inputs = self._inputs
        inputs.code.omitted |= {omission.path: omission for omission in outcome.unread}
        return [self._quoted(report, wanted.parent) for report in outcome.reports]

    def _quoted(self, stored: "FactsReport | Unquoted", parent: int) -> FactsReport:
        if isinstance(stored, FactsReport):
            return stored
        from specdrift.pipeline.judge.quotes import requote

        return requote(stored, sides_of(self._inputs, parent))

    def _code_digest(self, paths: list[str]) -> str:
        # Unmapped targets share one list, which may hold the whole repository.
        if id(paths) not in self._digests:
            snapshot = self._inputs.snapshot
            # The key of a change already names the whole snapshot.
            read = [] if self._inputs.befores else paths
            contents = [snapshot.digest(path) if path in snapshot else "" for path in read]
            self._digests[id(paths)] = digest("\0".join(paths), " ".join(contents))
        return self._digests[id(paths)]


def claims_of(job: TargetJob, parent: int = 0) -> list[Claim]:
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
