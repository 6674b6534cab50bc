"""Asking a reasoning judge: generated checks in batches, and the others one at a time."""

from specdrift.gate.reasoned import read_opinion, read_review, statement_of
from specdrift.judges.reasoning.batches import ReviewBatch
from specdrift.judges.reasoning.judge import Assignment
from specdrift.model.problems import Problem
from specdrift.model.questions import Opinion, Question
from specdrift.model.results import Trial, Verdict
from specdrift.model.text import Span
from specdrift.pipeline.baseline.known import baseline_decides
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.batching import (
    Batched,
    change_batch,
    diff_of,
    evidence_of_edited,
    shown_spans,
    slice_batches,
)
from specdrift.pipeline.judge.inquiries import ModelResult, inquire
from specdrift.pipeline.judge.merges import had
from specdrift.pipeline.judge.reasoner_calls import Calls, Heard
from specdrift.pipeline.judge.routing import Assigned, Routes
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import Answered
from specdrift.pipeline.plan.jobs import USUAL_BUDGET, Job, TargetJob

_MOST_LOCATIONS = 3
_OF_A_CHANGE = Question("noul", "Is the requirement as true after this change as before it?")


def ask_reasoner(inputs: Inputs, routes: Routes, first: Answered, spending: Spending) -> Answered:
    """`first` is what System One answered."""
    assert inputs.models.reasoner
    calls = Calls(inputs, inputs.models.reasoner, spending)
    hearing = _Hearing(calls)
    for job, cases in routes.reasoner:
        hearing.add(job, hearing.at_risk(job, cases))
    for job, cases in _escalated(routes.system_one, first) if inputs.options.escalate else ():
        hearing.add(job, cases)
        hearing.results |= {case: first.results[case] for case in cases}
    hearing.ask()
    return Answered(hearing.results, calls.usage, tuple(calls.bodies), hearing.notes.diagnostics)


class _Hearing:
    """The cases that go to the reasoner, from their evidence to their verdicts."""

    def __init__(self, calls: Calls) -> None:
        self.results: dict[Case, ModelResult] = {}
        self.notes = Collector()
        self._calls = calls
        self._assigned: list[Assigned] = []
        self._jobs: dict[Case, Job] = {}
        self._heard: dict[Case, Heard] = {}

    def add(self, job: Job, cases: list[Case]) -> None:
        self._assigned.append(Assigned(job, cases))
        self._jobs |= dict.fromkeys(cases, job)

    def at_risk(self, job: Job, cases: list[Case]) -> list[Case]:
        """Less those off a change's shortlist. --strict wants all, since it blocks the unjudged."""
        if not job.inputs.befores or job.inputs.options.strict or not isinstance(job, TargetJob):
            return cases
        kept = []
        for case in cases:
            if not _is_generated(case) or case.forced or case.check.key in job.ranks():
                kept.append(case)
            else:
                message = "it is not on the change's shortlist, so the reasoner was not asked"
                self.results[case] = ModelResult(
                    Verdict(case.check, "unjudged", "unasked", message)
                )
        return kept

    def ask(self) -> None:
        homes = dict.fromkeys(job.inputs for job, _ in self._assigned)
        batches = [batch for home in homes for batch in self._batches(home)]
        heard = self._calls.ask_together(batches)
        self._heard = {case: each for case, each in heard.items() if self._is_final(case, each)}
        opinions = {case: each.opinion for case, each in self._heard.items()}

        alone = self._prepare([case for case in self._jobs if case not in self._heard])
        assignments = {case: self._assignment(case, shown_spans(alone[case])) for case in alone}
        answers = self._calls.ask_each(list(assignments.values()))
        opinions |= {case: answers.get(assignment) for case, assignment in assignments.items()}

        doubted = {case: self._in_parents(case, opinion) for case, opinion in opinions.items()}
        earlier = self._calls.ask_each([each for parents in doubted.values() for each in parents])
        for case, opinion in opinions.items():
            if isinstance(opinion, Problem):
                self.notes.fail(opinion)
            known = self._is_known(case, opinion, [earlier.get(each) for each in doubted[case]])
            result = self.results.get(case, ModelResult())
            self.results[case] = result._replace(verdict=self._verdict(case, opinion, known))

    def _batches(self, home: Inputs) -> list[Batched]:
        """A probe has several snapshots in one run, and a batch is about one."""
        targets = [
            (job, generated)
            for job, cases in self._assigned
            if job.inputs is home and isinstance(job, TargetJob)
            if (generated := list(filter(_is_generated, cases)))
        ]
        jobs = {case: job for job, cases in targets for case in cases}
        batches = []
        if home.befores and targets:
            edited: dict[Case, ModelResult] = {}
            for job, cases in targets:
                with self.notes.isolated():
                    edited |= evidence_of_edited(job, cases)
            self.results = edited | self.results
            diff = diff_of(home, [job for job, _ in targets])
            # With no code changed, only an edit to the requirement can have broken it.
            reviewed = {case: job for case, job in jobs.items() if diff or case in edited}
            batches += [change_batch(home, diff, reviewed, edited)] if reviewed else []
            jobs = {case: job for case, job in jobs.items() if case not in reviewed}
        return [*batches, *slice_batches(home, self._prepare(list(jobs)))]

    def _prepare(self, cases: list[Case]) -> dict[Case, ModelResult]:
        """Their evidence, but for those whose evidence a change left as it was."""
        lacking = set(cases).difference(self.results)
        for job, own in self._assigned:
            if wanted := [case for case in own if case in lacking]:
                with self.notes.isolated():
                    self.results |= inquire(job, wanted, USUAL_BUDGET)
        return {
            case: self.results.get(case, ModelResult())
            for case in cases
            if case not in self.results or not self.results[case].is_untouched
        }

    def _is_final(self, case: Case, heard: Heard) -> bool:
        """What a slice leaves open is asked alone, where the reasoner can look further."""
        inputs = self._jobs[case].inputs
        if heard.opinion is None:
            return inputs.options.dry_run
        settings = inputs.models.reasoner
        has_tools = settings is not None and bool(settings.command or settings.max_steps)
        is_open = _says("refused", heard.opinion) or _says("missing", heard.opinion)
        return (
            heard.batch.is_change or not (is_open and has_tools) or self._saw_all(case, heard.batch)
        )

    def _saw_all(self, case: Case, batch: ReviewBatch) -> bool:
        job, inquiries = self._jobs[case], self.results.get(case, ModelResult()).inquiries
        is_whole = bool(inquiries) and not (inquiries[0].evidence.sliced or batch.left_out)
        return is_whole and isinstance(job, TargetJob) and job.target.is_mapped

    def _assignment(self, case: Case, spans: tuple[Span, ...]) -> Assignment:
        statement = statement_of(case.check, case.question, case.path)
        return Assignment(statement, case.check.spec, spans, self._jobs[case].inputs.code)

    def _in_parents(self, case: Case, opinion: Opinion | Problem | None) -> list[Assignment]:
        """A failure is excused where the code failed before as well.

        A cited change shows that it did not, unless the baseline says that it once did.
        """
        inputs = self._jobs[case].inputs
        if not isinstance(opinion, Opinion) or opinion.verdict != "fail":
            return []
        is_untuned = len(inputs.befores) > 1 or _is_generated(case)
        if not (_is_baselined(case) or (is_untuned and case not in self._heard)):
            return []
        spans = shown_spans(self.results.get(case))
        if not spans and opinion.location:
            spans = tuple(_spans(self._heard[case].batch))
        return [
            self._assignment(case, spans)._replace(code=change.before)
            for parent, change in enumerate(inputs.changes)
            if not case.differs_in(parent)
        ]

    def _is_known(
        self, case: Case, opinion: Opinion | Problem | None, before: list[Opinion | Problem | None]
    ) -> bool:
        inputs = self._jobs[case].inputs
        if any(_says("fail", each) for each in before):
            return True
        if case in self._heard and isinstance(opinion, Opinion) and inputs.befores:
            if not self._heard[case].batch.is_change:
                return True  # neither the code nor the requirement changed
            if _came_by_merge(case, opinion, inputs):
                return True
        was_fixed = any(_says("pass", each) for each in before)
        return _is_baselined(case) and (not was_fixed or baseline_decides(case, inputs))

    def _verdict(self, case: Case, opinion: Opinion | Problem | None, known: bool) -> Verdict:
        prepared, inputs = self.results.get(case, ModelResult()), self._jobs[case].inputs
        first = prepared.inquiries[:1]
        batch = self._heard[case].batch if case in self._heard else None
        trials = tuple(Trial(i.question, i.evidence.code, i.evidence.tokens) for i in first)
        if batch and batch.is_change:
            trials = (Trial(_OF_A_CHANGE, tuple(_spans(batch)), batch.tokens),)
        unasked = Verdict(
            case.check, "unjudged", "dry_run", "not asked in a dry run", trials=trials
        )
        verdict = prepared.verdict or unasked
        if opinion is None:
            return verdict
        if isinstance(opinion, Problem):
            return verdict._replace(status="error", reason="error", message=opinion.message)
        unbuilt = inputs.options.scope == "staged" and case.is_new and not case.rechecked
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


def _escalated(assigned: list[Assigned], first: Answered) -> list[Assigned]:
    def is_open(case: Case) -> bool:
        verdict = first.results[case].verdict
        return verdict is not None and verdict.reason in ("uncertain", "no_evidence")

    return [Assigned(job, list(filter(is_open, cases))) for job, cases in assigned]


def _came_by_merge(case: Case, opinion: Opinion, inputs: Inputs) -> bool:
    """Whether a parent of a merge had both the requirement and the cited code."""
    if opinion.verdict == "pass" or len(inputs.befores) == 1:
        return False
    return any(
        not case.differs_in(parent) and (not opinion.location or had(opinion.location, change))
        for parent, change in enumerate(inputs.changes)
    )


def _spans(batch: ReviewBatch) -> list[Span]:
    shown = (block for block in batch.blocks if block.lines)
    return [Span(block.path, block.lines[0].place, block.lines[-1].place) for block in shown]


def _says(verdict: str, opinion: Opinion | Problem | None) -> bool:
    return isinstance(opinion, Opinion) and opinion.verdict == verdict


def _is_generated(case: Case) -> bool:
    return case.check.kind == "generated"


def _is_baselined(case: Case) -> bool:
    return case.entry is not None and case.entry.failing
