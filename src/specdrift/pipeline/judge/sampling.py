"""The samples of one inquiry: how many the gate wants, and what it makes of them."""

from collections.abc import Mapping

from specdrift.gate import generated, written
from specdrift.gate.decisions import Decision, Observed, SamplesNeeded
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Ask
from specdrift.model.results import Trial
from specdrift.pipeline.judge.inquiries import Inquiry

Answers = Mapping[Ask, Answer | Problem]


class Sampling:
    def __init__(self, inquiry: Inquiry, samples: int = 1) -> None:
        self.inquiry = inquiry
        self.outcome: Decision | Problem | None = None  # none while more samples are wanted
        self._wanted = SamplesNeeded(samples)

    def asks(self) -> list[Ask]:
        asks = _samples(self.inquiry.ask, self._wanted.now)
        for parent in self.inquiry.earlier() if self._wanted.before else ():
            asks += [sample for ask in parent for sample in _samples(ask, self._wanted.before)]
        return asks

    def take(self, answers: Answers, merge: bool, staged: bool) -> None:
        """Reach an outcome from the answers to `asks`, or else want more."""
        outcome = self._decide(answers, merge, staged)
        if isinstance(outcome, SamplesNeeded):
            self._wanted = SamplesNeeded(*map(max, self._wanted, outcome))
        else:
            self.outcome = outcome

    def trial(self, answers: Answers) -> Trial:
        """The answers as the model gave them."""
        given = [a for ask in self.asks() if isinstance(a := answers.get(ask), Answer)]
        now, before = given[: self._wanted.now], given[self._wanted.now :]
        question, evidence = self.inquiry.question, self.inquiry.evidence
        return Trial(question, evidence.code, evidence.tokens, tuple(now), tuple(before))

    def _decide(
        self, answers: Answers, merge: bool, staged: bool
    ) -> Decision | SamplesNeeded | Problem:
        for ask in self.asks():
            if isinstance(problem := answers[ask], Problem):
                return problem
        inquiry, case = self.inquiry, self.inquiry.case
        observed = Observed(
            self._taken(answers, inquiry.ask, self._wanted.now),
            merge=merge,
            recorded=case.entry and case.entry.answer_to(inquiry.question),
            recorded_failing=bool(case.entry and case.entry.failing),
        )

        def gate(observed: Observed) -> Decision | SamplesNeeded:
            if case.check.thresholds is not None:
                return written.decide(observed, case.check.thresholds)
            unbuilt = staged and not case.rechecked and (case.is_new or not observed.earlier)
            whole = inquiry.inverted or not inquiry.evidence.sliced
            return generated.decide(observed, case.project.gate, whole=whole, unbuilt=unbuilt)

        # A pass needs no "before", so a passing commit never builds one.
        outcome = gate(observed)
        if isinstance(outcome, Decision) and outcome.status == "pass":
            return outcome
        earlier = tuple(
            tuple(self._taken(answers, ask, self._wanted.before) for ask in parent)
            for parent in inquiry.earlier()
        )
        return gate(observed._replace(earlier=earlier))

    def _taken(self, answers: Answers, ask: Ask, count: int) -> tuple[Answer, ...]:
        taken = (answers[sample] for sample in _samples(ask, count))
        return tuple(self.inquiry.upright(a) for a in taken if isinstance(a, Answer))


def _samples(ask: Ask, count: int) -> list[Ask]:
    return [ask._replace(sample=sample) for sample in range(count)]
