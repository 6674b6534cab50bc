"""Open OpenSpec proposals. Each proposed wording becomes a case beside the spec's own."""

from functools import cached_property, partial
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement, Spec
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import Rank, TargetJob
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.proposals import Proposed, proposal_files, proposed_changes

_ByRequirement = dict[tuple[str, str], list[Proposed]]  # by the spec's path and the ID


class Alternatives(NamedTuple):
    """The proposed wordings of one target's requirements. They are judged, and never reported."""

    job: TargetJob
    origins: list[tuple[str, str]]  # for each case, the key of the spec's check and the proposal


class Proposals:
    def __init__(self, inputs: Inputs, notes: Collector) -> None:
        self._inputs = inputs
        self._notes = notes

    def apply(self, job: TargetJob) -> tuple[TargetJob, Alternatives | None]:
        if not self._open and not self._closed:
            return job, None
        cases = [self._marked(case) for case in job.cases]
        deltas: dict[str, Spec] = {}
        alternatives, origins = [], []
        for case in cases:
            for proposed in _about(case, self._open):
                if wording := proposed.wording:
                    deltas[wording.span.path] = self._inputs.spec(wording.span.path)
                    alternatives.append(_alternative(case, wording, proposed.proposal))
                    origins.append((case.check.key, proposed.proposal))
        if not alternatives:
            return job._replace(cases=cases), None

        def ranks() -> dict[str, Rank]:
            """Each proposed wording has the rank of the spec's own."""
            listed, pairs = job.ranks(), zip(alternatives, origins, strict=True)
            return {other.check.key: listed[key] for other, (key, _) in pairs if key in listed}

        specs = job.specs._replace(files=(*job.specs.files, *deltas.values()))
        proposed_job = job._replace(specs=specs, cases=alternatives, ranks=ranks)
        return job._replace(cases=cases), Alternatives(proposed_job, origins)

    def closed_wordings(self, case: Case) -> list[Requirement | None]:
        """What the proposals that the change closes allowed instead. None allowed anything."""
        wordings = (closed.wording for closed in _about(case, self._closed))
        # An old wording is shown to a model, so a delta that is left out lends none.
        may_send = self._inputs.code.may_send
        return [each if each and may_send(each.span.path, True) else None for each in wordings]

    def _marked(self, case: Case) -> Case:
        for wording in self.closed_wordings(case):
            case = _checked_again(case, wording)
        for proposed in _about(case, self._open):
            if proposed.wording is None:
                case = case._replace(removed_by=proposed.proposal)
        return case

    @cached_property
    def _open(self) -> _ByRequirement:
        snapshot = self._inputs.snapshot
        return self._read(snapshot, proposal_files(snapshot.documents))

    @cached_property
    def _closed(self) -> _ByRequirement:
        """What the change archives or withdraws."""
        deltas = proposal_files(self._inputs.changed_paths)
        earlier = self._read(self._inputs.befores[0].snapshot, deltas) if deltas else {}
        return {name: found for name, found in earlier.items() if name not in self._open}

    def _read(self, snapshot: Snapshot, deltas: list[str]) -> _ByRequirement:
        found: _ByRequirement = {}
        for path in filter(snapshot.is_file, deltas):
            key = ("proposal", path, snapshot.digest(path))
            try:
                changes = self._inputs.store.memo(key, partial(self._parse, path, snapshot))
            except SpecdriftError as error:
                self._notes.warn(str(error))
                continue
            for change in changes:
                found.setdefault((change.spec_path, change.requirement_id), []).append(change)
        return found

    def _parse(self, path: str, snapshot: Snapshot) -> tuple[Proposed, ...]:
        return proposed_changes(self._inputs.spec(path, snapshot))


def _about(case: Case, proposed: _ByRequirement) -> list[Proposed]:
    if case.is_waived or case.check.requirement is None:
        return []
    return proposed.get((case.path, case.check.id), [])


def _alternative(case: Case, wording: Requirement, proposal: str) -> Case:
    check = case.check._replace(
        key=f"{case.check.key}@{proposal}",
        kind="generated",
        requirement=wording,
        title=wording.statement,
        thresholds=None,
    )
    unchanged = (wording,) * len(case.previous)
    # A model that is asked about one wording is asked about all.
    return case._replace(
        check=check, question=None, previous=unchanged, entry=None, removed_by="", rechecked=False
    )


def _checked_again(case: Case, proposed: Requirement | None) -> Case:
    """The code was held to the proposal until now, so that is the requirement's old wording."""
    assert case.check.requirement
    old = case.previous[0]
    if old == proposed:
        old = None  # it is added, and came here from the delta
    elif not case.is_reworded:
        blank = case.check.requirement._replace(text="", statement="", fingerprint="", scenarios=())
        old = proposed or blank
    previous = (old, *case.previous[1:])
    return case._replace(previous=previous, relevant=True, forced=True, rechecked=True)
