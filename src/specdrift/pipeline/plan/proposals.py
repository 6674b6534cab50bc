"""An open OpenSpec proposal: code is held to the spec or to the proposal, and to nothing less."""

from functools import cached_property

from specdrift.gate.decisions import severity
from specdrift.gate.verdicts import with_blocking
from specdrift.model.evidence import Finding
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Reason, Verdict
from specdrift.model.specs import Requirement
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.judge.verdicts import verdict_of
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.proposals import Proposed, proposal_files, proposed_changes

ByRequirement = dict[tuple[str, str], list[Proposed]]  # by the spec's path and the ID


class Proposals:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.jobs: list[TargetJob] = []  # they judge the proposed wordings
        self._alternatives: dict[Case, dict[Case, str]] = {}  # each with its proposal's name
        self._removers: dict[Case, str] = {}
        self._rechecked: set[Case] = set()

    def apply(self, job: TargetJob) -> None:
        alternatives: list[Case] = []
        for case in job.cases:
            if case.verdict is None and case.check.requirement:
                for closed in self._closed.get((case.path, case.check.id), ()):
                    self._check_again(case, closed)
                for proposed in self._open.get((case.path, case.check.id), ()):
                    alternatives += self._allow(case, proposed)
        if alternatives and not job.unit.target.planned:
            self.jobs.append(self._job_for(job, alternatives))

    def alternatives(self, case: Case) -> list[Case]:
        return [] if case.excluded else list(self._alternatives.get(case, ()))

    def weigh(self, case: Case, verdict: Verdict) -> Verdict:
        """The spec's own verdict, unless a proposal asks for what the code does."""
        if case in self._rechecked and verdict.reason == "unbuilt":
            # To archive a proposal is to say that it is built.
            return self._restated(verdict, reason=_why_it_fails(verdict))
        if verdict.status == "fail" and case in self._removers:
            return self._excused(verdict, f"the open proposal {self._removers[case]} removes it")
        others = self._alternatives.get(case, {})
        weighed = [self._either(case, verdict, other, name) for other, name in others.items()]
        return min(weighed, key=lambda v: severity(v.status, v.reason), default=verdict)

    def _either(self, case: Case, verdict: Verdict, other: Case, proposal: str) -> Verdict:
        proposed = verdict_of(other, self._workspace)
        neither = [*self._unasked(case, other), *self._unasked(other, case, fresh=True)]
        if verdict.status == "fail":
            model_objects = other.verdict is not None and other.verdict.status == "fail"
            if not neither and proposed.status == "error":
                return self._restated(proposed, check=verdict.check)
            if not neither and not (model_objects and _model_fails(case)):
                return self._excused(verdict, f"the code follows the open proposal {proposal}")
        elif not neither:
            return verdict
        # Code that followed the proposal may be leaving it, while the spec's failure is old.
        if proposed.blocking and not verdict.blocking:
            message = f"under the open proposal {proposal}: {proposed.message}"
            return self._restated(proposed, check=verdict.check, message=message, spec_line=None)
        if verdict.status != "fail":
            return verdict
        message = f"{verdict.message}; the open proposal {proposal} does not ask for that"
        return verdict._replace(message=message)

    def _unasked(self, broken: Case, other: Case, fresh: bool = False) -> list[Finding]:
        """The contradictions of one wording that the other wording does not ask for."""
        findings = [f for f in broken.facts.findings if f.certain and not (fresh and f.standing)]
        if not findings:
            return []
        from specdrift.judges.facts.alternatives import is_asked_for

        assert broken.check.requirement and other.check.requirement
        wordings = broken.check.requirement, other.check.requirement
        shared = {(f.fact, f.location) for f in other.facts.findings if f.certain}
        return [
            finding
            for finding in findings
            if (finding.fact, finding.location) in shared
            or not is_asked_for(finding, *wordings, self._workspace.code)
        ]

    def _excused(self, verdict: Verdict, message: str) -> Verdict:
        return self._restated(verdict, status="inconclusive", reason="proposal", message=message)

    def _restated(self, verdict: Verdict, **fields: object) -> Verdict:
        changed = verdict._replace(blocking=False, **fields)  # type: ignore[arg-type]
        return with_blocking(changed, self._workspace.options.strict)

    def _allow(self, case: Case, proposed: Proposed) -> list[Case]:
        wording = proposed.wording
        if wording is None:
            self._removers[case] = proposed.proposal
            return []
        check = case.check._replace(
            key=f"{case.check.key}@{proposed.proposal}",
            kind="generated",
            requirement=wording,
            title=wording.statement,
            thresholds=None,
        )
        unchanged = (wording,) * len(case.previous)
        other = Case(check, case.project, case.path, case.wording, previous=unchanged)
        other.forced, other.excluded = case.forced, case.excluded
        self._alternatives.setdefault(case, {})[other] = proposed.proposal
        return [other]

    def _job_for(self, job: TargetJob, cases: list[Case]) -> TargetJob:
        workspace = self._workspace
        paths = dict.fromkeys(c.check.requirement.span.path for c in cases if c.check.requirement)
        reading = job.reading._replace(specs=(*job.reading.specs, *map(workspace.spec, paths)))
        own = TargetJob(workspace, job.unit, reading, job.code_paths, cases)
        if workspace.befores:
            own.narrow_to_change(set(workspace.befores[0].changed))
        # A model that is asked about one wording is asked about both.
        for case in job.cases:
            wordings = [case, *self._alternatives.get(case, ())]
            if len(wordings) > 1 and any(each.relevant for each in wordings):
                for each in wordings:
                    each.relevant = each.forced = True
        return own

    def _check_again(self, case: Case, closed: Proposed) -> None:
        """The code was held to the proposal until now, so that is the requirement's old wording."""
        requirement = case.check.requirement
        assert requirement
        if case.previous[0] == closed.wording:  # it is added, and came here from the delta
            case.previous = (None, *case.previous[1:])
        elif not case.is_reworded:
            case.previous = (closed.wording or _unstated(requirement), *case.previous[1:])
        case.relevant = case.forced = True
        self._rechecked.add(case)

    @cached_property
    def _open(self) -> ByRequirement:
        snapshot = self._workspace.snapshot
        return self._read(snapshot, proposal_files(snapshot.documents))

    @cached_property
    def _closed(self) -> ByRequirement:
        """What the change archives or withdraws."""
        if not self._workspace.befores:
            return {}
        before = self._workspace.befores[0]
        deltas = proposal_files(before.changed)
        earlier = self._read(before.snapshot, deltas) if deltas else {}
        return {name: found for name, found in earlier.items() if name not in self._open}

    def _read(self, snapshot: Snapshot, deltas: list[str]) -> ByRequirement:
        workspace = self._workspace
        found: ByRequirement = {}
        for path in filter(snapshot.is_file, deltas):

            def parse(path: str = path) -> tuple[Proposed, ...]:
                return proposed_changes(workspace.spec(path, snapshot))

            try:
                changes = workspace.store.memo(("proposal", path, snapshot.digest(path)), parse)
            except SpecdriftError as error:
                workspace.warn(str(error))
                continue
            for change in changes:
                found.setdefault((change.spec_path, change.requirement_id), []).append(change)
        return found


def _unstated(requirement: Requirement) -> Requirement:
    return requirement._replace(text="", statement="", fingerprint="", scenarios=())


def _model_fails(case: Case) -> bool:
    return case.verdict is not None and case.verdict.status == "fail"


def _why_it_fails(verdict: Verdict) -> Reason:
    if verdict.judge == "facts":
        return "fact"
    return "reasoner" if verdict.reasoning else "threshold"
