"""Asking a reasoning judge: first for assertions, or second for what System One left open."""

from collections.abc import Mapping, Sequence

from specdrift.gate.reasoned import read_opinion, statement_of
from specdrift.judges.reasoning.judge import Assignment, Reasoner
from specdrift.model.problems import Problem
from specdrift.model.questions import Opinion, Usage
from specdrift.model.results import Trial, Verdict
from specdrift.pipeline.baseline.known import baseline_decides
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.answered import Answered
from specdrift.pipeline.judge.inquiries import ModelResult, inquire
from specdrift.pipeline.judge.routing import Assigned, Routes
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.plan.jobs import USUAL_BUDGET

_CONCURRENCY = 8
_MOST_LOCATIONS = 3

_Opinions = Mapping[Assignment, Opinion | Problem]


def ask_reasoner(inputs: Inputs, routes: Routes, first: Answered, spending: Spending) -> Answered:
    """`first` is what System One answered."""
    notes = Collector()
    escalated = _escalated(routes.system_one, first) if inputs.options.escalate else []
    results = {case: first.results[case] for _, cases in escalated for case in cases}
    for job, cases in routes.reasoner:
        with notes.isolated():
            results |= inquire(job, cases, USUAL_BUDGET)
    homes = {
        case: job.inputs
        for job, cases in (*routes.reasoner, *escalated)
        for case in cases
        if case not in results or not results[case].is_untouched
    }
    prepared = {case: results.get(case, ModelResult()) for case in homes}
    assignments = {case: _assignment(case, prepared[case], homes[case]) for case in homes}

    calls = _Calls(inputs, spending)
    opinions = calls.ask(list(assignments.values()))
    doubted = {
        case: _in_parents(case, assignment, homes[case])
        for case, assignment in assignments.items()
        if _says("fail", opinions.get(assignment))
    }
    earlier = calls.ask([assignment for parents in doubted.values() for assignment in parents])

    for case, assignment in assignments.items():
        opinion = opinions.get(assignment)
        if isinstance(opinion, Problem):
            notes.fail(opinion)
        before = [earlier.get(parent) for parent in doubted.get(case, ())]
        known = _is_known(case, before, homes[case])
        verdict = _verdict(case, prepared[case], opinion, known, inputs)
        results[case] = prepared[case]._replace(verdict=verdict)
    return Answered(results, calls.usage, tuple(calls.bodies), notes.diagnostics)


class _Calls:
    """Calls to the reasoner, with what they took. A dry run only prices them."""

    def __init__(self, inputs: Inputs, spending: Spending) -> None:
        self._inputs = inputs
        self._spending = spending
        self.usage = Usage()
        self.bodies: list[str] = []

    def ask(self, assignments: Sequence[Assignment]) -> _Opinions:
        inputs, options, session = self._inputs, self._inputs.options, self._inputs.session
        settings = inputs.models.reasoner
        if not assignments or settings is None:
            return {}
        concurrency = options.concurrency or _CONCURRENCY
        reasoner = Reasoner(
            settings, inputs.code, session.answer_store, concurrency, session.on_progress
        )
        price = reasoner.price(assignments)
        if options.dry_run:
            self.usage = self.usage.plus(price)
            self.bodies += reasoner.bodies(assignments) if options.verbose else ()
            return {}
        if refusal := self._spending.refusal(price):
            return dict.fromkeys(assignments, refusal)
        opinions = reasoner.answer(assignments)
        self.usage = self.usage.plus(reasoner.usage)
        return opinions


def _escalated(assigned: list[Assigned], first: Answered) -> list[Assigned]:
    def is_open(case: Case) -> bool:
        verdict = first.results[case].verdict
        return verdict is not None and verdict.reason in ("uncertain", "no_evidence")

    return [Assigned(job, list(filter(is_open, cases))) for job, cases in assigned]


def _assignment(case: Case, prepared: ModelResult, inputs: Inputs) -> Assignment:
    shown = prepared.inquiries[0].evidence.code if prepared.inquiries else ()
    statement = statement_of(case.check, case.question, case.path)
    return Assignment(statement, case.check.spec, shown, inputs.code)


def _in_parents(case: Case, assignment: Assignment, inputs: Inputs) -> list[Assignment]:
    """As with any untuned question, a failure is excused where the code failed before as well.

    One in the baseline is asked too, since it may have been fixed meanwhile.
    """
    is_merge = len(inputs.befores) > 1
    if not (is_merge or case.check.kind == "generated" or _is_baselined(case)):
        return []
    return [
        assignment._replace(code=change.before)
        for parent, change in enumerate(inputs.changes)
        if not case.differs_in(parent)
    ]


def _is_known(case: Case, before: list[Opinion | Problem | None], inputs: Inputs) -> bool:
    if any(_says("fail", opinion) for opinion in before):
        return True
    was_fixed = any(_says("pass", opinion) for opinion in before)
    return _is_baselined(case) and (not was_fixed or baseline_decides(case, inputs))


def _says(verdict: str, opinion: Opinion | Problem | None) -> bool:
    return isinstance(opinion, Opinion) and opinion.verdict == verdict


def _is_baselined(case: Case) -> bool:
    return case.entry is not None and case.entry.failing


def _verdict(
    case: Case,
    prepared: ModelResult,
    opinion: Opinion | Problem | None,
    known: bool,
    inputs: Inputs,
) -> Verdict:
    first = prepared.inquiries[:1]
    trials = tuple(Trial(i.question, i.evidence.code, i.evidence.tokens) for i in first)
    unasked = Verdict(case.check, "unjudged", "dry_run", "not asked in a dry run", trials=trials)
    verdict = prepared.verdict or unasked
    if opinion is None:
        return verdict
    if isinstance(opinion, Problem):
        return verdict._replace(status="error", reason="error", message=opinion.message)
    unbuilt = inputs.options.scope == "staged" and case.is_new and not case.rechecked
    decision = read_opinion(opinion, known, unbuilt)
    if first and decision.status == "fail" and not verdict.locations:
        verdict = verdict._replace(locations=tuple(first[0].locations()[:_MOST_LOCATIONS]))
    return verdict._replace(
        status=decision.status,
        reason=decision.reason,
        message=decision.message,
        judge=opinion.model,
        cached=opinion.cached,
        reasoning=opinion.reasoning,
    )
