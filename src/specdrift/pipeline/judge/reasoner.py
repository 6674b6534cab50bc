"""Asking a reasoning judge: generated checks in batches, and the others one at a time."""

from specdrift.gate.reasoned import read_opinion, read_review, statement_of
from specdrift.judges.reasoning.batches import ReviewBatch
from specdrift.judges.reasoning.judge import Assignment
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from specdrift.model.questions import Question
from specdrift.model.results import Trial, Verdict
from specdrift.model.text import Span
from specdrift.pipeline.baseline import baseline_decides
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.batching import (
    CaseBatch,
    change_batch,
    diff_of,
    evidence_of_edited,
    slice_batches,
)
from specdrift.pipeline.judge.inquiries import ModelResult, inquire
from specdrift.pipeline.judge.merges import was_in_parent
from specdrift.pipeline.judge.reasoner_calls import BatchReply, ReasonerCalls, Reply
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import Answered
from specdrift.pipeline.plan.jobs import Job, TargetJob, Work

_MOST_LOCATIONS = 3
_OF_A_CHANGE = Question("noul", "Is the requirement as true after this change as before it?")


def ask_reasoner(
    inputs: Inputs, work: list[Work], escalated: list[Work], first: Answered, spending: Spending
) -> Answered:
    """Of `escalated`, only the cases are asked that System One left open in `first`."""
    assert inputs.models.reasoner
    results: dict[Case, ModelResult] = {}
    asked = []
    for job, cases, _ in work:
        unasked = {case for case in cases if _is_off_shortlist(job, case)}
        message = "it is not on the change's shortlist, so the reasoner was not asked"
        results |= {case: ModelResult(case.unjudged("unasked", message)) for case in unasked}
        asked.append(Work(job, [case for case in cases if case not in unasked]))
    for job, cases, _ in escalated:
        left_open = [case for case in cases if _is_open(first.results[case].verdict)]
        results |= {case: first.results[case] for case in left_open}
        asked.append(Work(job, left_open))
    calls = ReasonerCalls(inputs, inputs.models.reasoner, spending)
    reasoning = _Reasoning(calls, asked, results)
    reasoning.ask()
    diagnostics = reasoning.notes.diagnostics
    return Answered(reasoning.results, calls.usage, tuple(calls.bodies), diagnostics)


def _is_off_shortlist(job: Job, case: Case) -> bool:
    """None is under --strict, which blocks what is not judged."""
    if not job.inputs.befores or job.inputs.options.strict or not isinstance(job, TargetJob):
        return False
    return _is_generated(case) and not case.forced and case.check.key not in job.ranks()


def _is_open(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.reason in ("uncertain", "no_evidence")


class _Reasoning:
    """The cases that go to the reasoner, from their evidence to their verdicts."""

    def __init__(
        self, calls: ReasonerCalls, work: list[Work], results: dict[Case, ModelResult]
    ) -> None:
        self.results = results
        self.notes = Collector()
        self._calls = calls
        self._work = work
        self._jobs = {case: each.job for each in work for case in each.cases}
        self._batched: dict[Case, ReviewBatch] = {}  # the cases that a batch settled

    def ask(self) -> None:
        """In batches, then what is left one at a time, and then failures of the code before."""
        # A probe has several snapshots in one run, and a batch is about one.
        all_inputs = dict.fromkeys(each.job.inputs for each in self._work)
        batches = [batch for inputs in all_inputs for batch in self._batches(inputs)]
        opinions: dict[Case, Reply] = {}
        for case, reply in self._calls.ask_together(batches).items():
            if self._is_final(case, reply):
                self._batched[case], opinions[case] = reply

        alone = self._prepare([case for case in self._jobs if case not in self._batched])
        assignments = {case: self._assignment(case, alone[case].shown) for case in alone}
        answers = self._calls.ask_each(list(assignments.values()))
        opinions |= {case: answers.get(assignment) for case, assignment in assignments.items()}

        in_parents = {case: self._in_parents(case, opinion) for case, opinion in opinions.items()}
        earlier = self._calls.ask_each([each for own in in_parents.values() for each in own])
        for case, opinion in opinions.items():
            if isinstance(opinion, Problem):
                self.notes.fail(opinion)
            known = self._is_known(case, opinion, [earlier.get(each) for each in in_parents[case]])
            verdict = self._verdict(case, opinion, known)
            self.results[case] = self._result(case)._replace(verdict=verdict)

    def _result(self, case: Case) -> ModelResult:
        return self.results.get(case, ModelResult())

    def _batches(self, inputs: Inputs) -> list[CaseBatch]:
        targets = []
        for job, cases, _ in self._work:
            generated = list(filter(_is_generated, cases))
            if generated and job.inputs is inputs and isinstance(job, TargetJob):
                targets.append((job, generated))
        jobs = {case: job for job, cases in targets for case in cases}
        batches = []
        if inputs.befores and targets:
            edited: dict[Case, ModelResult] = {}
            for job, cases in targets:
                with self.notes.isolated():
                    edited |= evidence_of_edited(job, cases)
            self.results = edited | self.results
            diff = diff_of(inputs, [job for job, _ in targets])
            # With no code changed, only an edit to the requirement can have broken it.
            if reviewed := {case: job for case, job in jobs.items() if diff or case in edited}:
                batches.append(change_batch(inputs, diff, reviewed, edited))
            jobs = {case: job for case, job in jobs.items() if case not in reviewed}
        return [*batches, *slice_batches(inputs, self._prepare(list(jobs)))]

    def _prepare(self, cases: list[Case]) -> dict[Case, ModelResult]:
        """Their evidence, but for those whose evidence a change left as it was."""
        lacking = set(cases).difference(self.results)
        for job, own, _ in self._work:
            if wanted := [case for case in own if case in lacking]:
                with self.notes.isolated():
                    self.results |= inquire(Work(job, wanted))
        return {
            case: self._result(case)
            for case in cases
            if case not in self.results or not self.results[case].is_untouched
        }

    def _is_final(self, case: Case, reply: BatchReply) -> bool:
        """What a slice leaves open is asked alone, where the reasoner can look further."""
        inputs = self._jobs[case].inputs
        if reply.opinion is None:
            return inputs.options.dry_run
        if reply.batch.is_change or self._saw_all(case, reply.batch):
            return True
        settings = inputs.models.reasoner
        has_tools = settings is not None and bool(settings.command or settings.max_steps)
        is_open = _says("refused", reply.opinion) or _says("missing", reply.opinion)
        return not (is_open and has_tools)

    def _saw_all(self, case: Case, batch: ReviewBatch) -> bool:
        job, inquiries = self._jobs[case], self._result(case).inquiries
        is_whole = bool(inquiries) and not (inquiries[0].evidence.sliced or batch.left_out)
        return is_whole and isinstance(job, TargetJob) and job.target.is_mapped

    def _assignment(self, case: Case, spans: tuple[Span, ...]) -> Assignment:
        statement = statement_of(case.check, case.question, case.path)
        return Assignment(statement, case.check.spec, spans, self._jobs[case].inputs.code)

    def _in_parents(self, case: Case, opinion: Reply) -> list[Assignment]:
        """A failure is excused where the code failed before as well.

        A cited change shows that it did not, unless the baseline says that it once did.
        """
        inputs = self._jobs[case].inputs
        if not isinstance(opinion, Opinion) or opinion.verdict != "fail":
            return []
        batch = self._batched.get(case)
        may_be_older = batch is None and (inputs.is_merge or _is_generated(case))
        if not (case.is_recorded_failing or may_be_older):
            return []
        spans = self._result(case).shown
        if batch and opinion.location and not spans:
            spans = _spans(batch)
        return [
            self._assignment(case, spans)._replace(code=change.before)
            for parent, change in enumerate(inputs.changes)
            if not case.differs_in(parent)
        ]

    def _is_known(self, case: Case, opinion: Reply, before: list[Reply]) -> bool:
        inputs = self._jobs[case].inputs
        if any(_says("fail", each) for each in before):
            return True
        if case in self._batched and isinstance(opinion, Opinion) and inputs.befores:
            if not self._batched[case].is_change:
                return True  # neither the code nor the requirement changed
            if _came_by_merge(case, opinion, inputs):
                return True
        was_fixed = any(_says("pass", each) for each in before)
        return case.is_recorded_failing and (not was_fixed or baseline_decides(case, inputs))

    def _verdict(self, case: Case, opinion: Reply, known: bool) -> Verdict:
        prepared, inputs = self._result(case), self._jobs[case].inputs
        first = prepared.inquiries[:1]
        batch = self._batched.get(case)
        trials = tuple(Trial(i.question, i.evidence.code, i.evidence.tokens) for i in first)
        if batch and batch.is_change:
            trials = (Trial(_OF_A_CHANGE, _spans(batch), batch.tokens),)
        unasked = case.unjudged("dry_run", "not asked in a dry run")._replace(trials=trials)
        verdict = prepared.verdict or unasked
        if opinion is None:
            return verdict
        if isinstance(opinion, Problem):
            return verdict._replace(status="error", reason="error", message=opinion.message)
        unbuilt = case.may_be_unbuilt(inputs.options.scope)
        if batch and batch.is_change:
            saw_all = self._saw_all(case, batch)
            decision = read_review(opinion, known, unbuilt, saw_all, batch.is_abridged)
        else:
            decision = read_opinion(opinion, known, unbuilt)
        if opinion.location:
            verdict = verdict._replace(locations=(opinion.location,))
        elif first and decision.status == "fail" and not verdict.locations:
            verdict = verdict._replace(locations=tuple(first[0].locations()[:_MOST_LOCATIONS]))
        return verdict._replace(
            status=decision.status,
            reason=decision.reason,
            message=decision.message,
            judge=opinion.model,
            cached=opinion.cached,
            reasoning=opinion.reasoning,
            spec_line=opinion.spec_line,
        )


def _came_by_merge(case: Case, opinion: Opinion, inputs: Inputs) -> bool:
    """Whether a parent of a merge had both the requirement and the cited code."""
    if opinion.verdict == "pass" or not inputs.is_merge:
        return False
    changes = [
        change for parent, change in enumerate(inputs.changes) if not case.differs_in(parent)
    ]
    return any(not opinion.location or was_in_parent(opinion.location, each) for each in changes)


def _spans(batch: ReviewBatch) -> tuple[Span, ...]:
    shown = (block for block in batch.blocks if block.lines)
    return tuple(Span(block.path, block.lines[0].place, block.lines[-1].place) for block in shown)


def _says(verdict: str, opinion: Reply) -> bool:
    return isinstance(opinion, Opinion) and opinion.verdict == verdict


def _is_generated(case: Case) -> bool:
    return case.check.kind == "generated"
