"""Binding each case's questions to the evidence that they are asked of."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from specdrift.evidence.gather import Gathered, counterpart, file_slices, gather_together
from specdrift.evidence.requests import EvidenceRequest
from specdrift.gate.baseline import question_digest
from specdrift.model.evidence import Evidence, Location
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Answer, Ask, Question
from specdrift.model.results import Verdict
from specdrift.model.specs import Requirement
from specdrift.model.text import Excerpt, Span
from specdrift.pipeline.baseline import is_asked_of_parents
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import RuleJob, TargetJob, Work, refuse_unread
from specdrift.pipeline.select.target_specs import read_specs

EarlierAsks = list[list[Ask]]  # for each parent, one for each wording


class Inquiry(NamedTuple):
    """One question about one piece of evidence. The callables are for when it does not pass."""

    case: Case
    question: Question
    evidence: Evidence
    earlier: Callable[[], EarlierAsks]
    locations: Callable[[], list[Location]]  # where to look, likeliest first
    inverted: bool = False  # yes means that the requirement is broken

    @property
    def ask(self) -> Ask:
        return Ask(self.evidence.state, self.question, self.case.check.id)

    def uninverted(self, answer: Answer) -> Answer:
        """The answer with yes meaning that the requirement holds."""
        if self.inverted and answer.probability is not None:
            return answer._replace(probability=round(1 - answer.probability, 6))
        return answer


class ModelResult(NamedTuple):
    """What a model made of one case, before its facts are weighed."""

    verdict: Verdict | None = None  # none until it is answered
    inquiries: tuple[Inquiry, ...] = ()

    @property
    def is_untouched(self) -> bool:
        """Its evidence turned out to be as it was before the change."""
        return self.verdict is None and not self.inquiries

    @property
    def shown(self) -> tuple[Span, ...]:
        """The code in its main evidence."""
        return self.inquiries[0].evidence.code if self.inquiries else ()


def shared_evidence(work: list[Work]) -> dict[Case, Gathered]:
    """Unmapped targets look at the same changed code, so they share states."""
    groups: dict[object, dict[object, tuple[TargetJob, EvidenceRequest]]] = {}
    for job, _, budget in work:
        if isinstance(job, RuleJob) or job.target.is_mapped or job.beside or not job.inputs.befores:
            continue
        request = job.request(budget)
        scope = job.inputs.code, job.project.folder, request.comments, budget
        # A second job of one target holds a proposal's wording, which contradicts the spec's.
        groups.setdefault(scope, {}).setdefault(job.target.identity, (job, request))
    found: dict[Case, Gathered] = {}
    for group in groups.values():
        jobs, requests = zip(*group.values(), strict=True)
        gathered = _gather(jobs[0].inputs, requests)
        found |= {case: gathered[case.check.key] for job in jobs for case in job.cases}
    return found


def _gather(inputs: Inputs, requests: Sequence[EvidenceRequest]) -> dict[str, Gathered]:
    return gather_together(inputs.code, requests, lambda: inputs.change)


def inquire(work: Work, shared: dict[Case, Gathered] | None = None) -> dict[Case, ModelResult]:
    """Each case's inquiries, on states that fit the budget."""
    job, cases, budget = work
    if isinstance(job, RuleJob):
        return _of_rules(job, cases, budget)
    return _TargetInquiries(job, budget).of(cases, shared or {})


class _TargetInquiries:
    def __init__(self, job: TargetJob, budget: int) -> None:
        self._job = job
        self._inputs = job.inputs
        self._request: EvidenceRequest = job.request(budget)
        self._subjects = job.subjects()
        self._old_spec = cache(self._read_old_spec)

    def of(self, cases: list[Case], shared: dict[Case, Gathered]) -> dict[Case, ModelResult]:
        inputs, job = self._inputs, self._job
        own = _gather(inputs, [self._request])
        if job.target.is_mapped:
            # As with any fault in a target, a change answers only for what it brought.
            changed = job.target.code_among(inputs.changed_paths)
            refuse_unread(inputs, changed if inputs.befores else job.code_paths)
        return {case: self._result(case, shared.get(case) or own[case.check.key]) for case in cases}

    def _result(self, case: Case, found: Gathered) -> ModelResult:
        # Whole files and written questions are always asked: what is unchanged is cached.
        is_asked = case.forced or case.question or found.whole or found.touched
        if self._inputs.befores and not is_asked:
            if not (self._job.target.is_mapped and found.is_edited):
                return ModelResult()
            if not self._inputs.options.strict:  # which wants every one judged
                message = "its target is over the budget, and it is not on the change's shortlist"
                return ModelResult(case.unjudged("unasked", message))
        if self._subjects.get(case.check.key) == "outside":
            message = "it is not about the repository, so no model is asked"
            return ModelResult(case.unjudged("unasked", message))
        if found.main is None:
            message = "no code was found for it"
            return ModelResult(case.unjudged("no_evidence", message))

        def locations() -> list[Location]:
            return list(found.changed or found.best)

        def inquiry(question: Question, evidence: Evidence, inverted: bool = False) -> Inquiry:
            earlier = cache(partial(self._earlier, case, question, evidence, inverted))
            return Inquiry(case, question, evidence, earlier, locations, inverted)

        if case.question:
            asked = [inquiry(case.question, each) for each in (found.main, *found.others)]
        else:
            requirement = case.check.requirement
            assert requirement
            asked = [
                inquiry(question, found.main) for question in self._generated(case, requirement)
            ]
            for other in found.others:
                asked.append(inquiry(_violation(requirement), other, True))
        return ModelResult(inquiries=tuple(asked))

    def _earlier(
        self, case: Case, question: Question, evidence: Evidence, inverted: bool
    ) -> EarlierAsks:
        inputs = self._inputs
        if case.question and not is_asked_of_parents(case, inputs):
            return []
        parents = []
        for parent, change in enumerate(inputs.changes):
            asks = []
            for asked, spec in self._wordings(case, question, parent, inverted):
                if then := counterpart(evidence, inputs.code, self._request, change, spec):
                    asks.append(Ask(then.state, asked, case.check.id))
            if asks:
                parents.append(asks)
        return parents

    def _wordings(
        self, case: Case, question: Question, parent: int, inverted: bool
    ) -> list[tuple[Question, tuple[Excerpt, ...] | None]]:
        """What to ask of a parent's code, each with the spec to show. None shows today's."""
        old = case.previous[parent] if case.previous else None
        if case.question:
            existed = old or case.check.requirement is None
            return [(question, self._old_spec(parent))] if existed else []
        was = self._as_worded(case, question, old, inverted) if old else None
        if was is None:
            return []
        as_it_was = was, self._old_spec(parent)
        return [as_it_was] if was == question else [as_it_was, (question, None)]

    def _read_old_spec(self, parent: int) -> tuple[Excerpt, ...] | None:
        before, target = self._inputs.befores[parent], self._job.target
        if not target.specs_among(before.changed):
            return None
        try:
            return read_specs(self._inputs, target, before.snapshot).excerpts or None
        except SpecdriftError:
            return None  # this change may be the one that repairs it

    def _generated(self, case: Case, requirement: Requirement) -> tuple[Question, ...]:
        """Cached, since a commit whose answers are cached too has time for little else."""

        def generate() -> tuple[Question, ...]:
            from specdrift.specs import questions

            if case.check.kind == "assertion":
                return (questions.assertion_question(requirement),)
            return questions.questions_for(requirement)

        return self._inputs.store.memo(("questions", case.check.kind, requirement), generate)

    def _as_worded(
        self, case: Case, question: Question, old: Requirement, inverted: bool
    ) -> Question | None:
        """What stood in a question's place before; None for a scenario that is new."""
        if inverted:
            return _violation(old)
        assert case.check.requirement
        then, now = self._generated(case, old), self._generated(case, case.check.requirement)
        asked_then, asked_now = set(map(question_digest, then)), set(map(question_digest, now))
        if question_digest(question) in asked_then:
            return question
        added = [q for q in now if question_digest(q) not in asked_then]
        dropped = [q for q in then if question_digest(q) not in asked_now]
        return dict(zip(added, dropped, strict=False)).get(question)


def _violation(requirement: Requirement) -> Question:
    from specdrift.specs.questions import violation_question

    return violation_question(requirement)


def _of_rules(job: RuleJob, cases: list[Case], budget: int) -> dict[Case, ModelResult]:
    change = None if job.file.reconfigured else job.inputs.change
    slices = file_slices(job.inputs.code, job.file.path, budget, change)
    results = {}
    for case in cases:
        assert case.question
        earlier = cache(partial(_rule_in_parents, job, case, case.question, budget))
        inquiries = (
            Inquiry(case, case.question, evidence, earlier, partial(_rule_locations, job, evidence))
            for evidence in slices
        )
        results[case] = ModelResult(inquiries=tuple(inquiries))
    return results


def _rule_in_parents(job: RuleJob, case: Case, question: Question, budget: int) -> EarlierAsks:
    """Only a file that was seen whole can be compared."""
    changes, path = job.inputs.changes, job.file.path
    parents = []
    for change in changes if is_asked_of_parents(case, job.inputs) else ():
        if change.sources(path)[0] is not None:
            slices = file_slices(change.before, path, budget)
            if len(slices) == 1:
                parents.append([Ask(slices[0].state, question, case.check.id)])
    return parents


def _rule_locations(job: RuleJob, evidence: Evidence) -> list[Location]:
    """Every definition, changed ones first: the violation may be older than this change."""
    path, change = job.file.path, None if job.file.reconfigured else job.inputs.change
    changed = change.locations([path], comments=True) if change else []
    names = {location.name for location in changed}
    others = [
        Location(definition.span, definition.name)
        for definition in job.inputs.code.source(path).definitions
        if definition.name and definition.name not in names
    ]
    shown = [s for s in (*changed, *others) if any(map(s.span.overlaps, evidence.code))]
    return shown or [Location(span) for span in evidence.code[:1]]
