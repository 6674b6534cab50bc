"""Checks on their way to a verdict, and the questions asked for them."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from specdrift.gate import generated, written
from specdrift.gate.baseline import Entry
from specdrift.gate.decisions import Decision, Need, Observed
from specdrift.model.evidence import Evidence, FactsReport, Location
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Ask, Question
from specdrift.model.results import Check, Reason, Status, Trial, Verdict
from specdrift.model.settings import Project
from specdrift.model.specs import Requirement
from specdrift.pipeline.inputs import Workspace

Answers = dict[Ask, Answer | Problem]
EarlierAsks = list[list[Ask]]  # for each parent, one for each wording


class Case:
    def __init__(
        self,
        check: Check,
        project: Project,
        path: str,
        wording: str,
        question: Question | None = None,
        previous: tuple[Requirement | None, ...] = (),
    ) -> None:
        self.check = check
        self.project = project
        self.path = path  # its spec, or the file that a rule is asked of
        self.wording = wording  # a digest of what it checks
        self.question = question  # a written one
        self.previous = previous  # its requirement in each parent
        self.relevant = True  # false where the change does not bear on it
        self.excluded = False  # the command line asks for other checks
        self.forced = False  # it is asked even if its evidence is as it was
        self.entry: Entry | None = None
        self.facts = FactsReport()
        self.inquiries: list[Inquiry] = []
        self.verdict: Verdict | None = None  # before its facts are weighed

    @property
    def is_new(self) -> bool:
        return bool(self.previous) and not any(self.previous)

    @property
    def is_reworded(self) -> bool:
        return any(map(self.differs_in, range(len(self.previous))))

    def differs_in(self, parent: int) -> bool:
        """Whether its requirement was absent there, or worded otherwise."""
        if (now := self.check.requirement) is None:
            return False
        old = self.previous[parent]
        return old is None or _meaning(old) != _meaning(now)

    @property
    def is_open(self) -> bool:
        return self.relevant and not self.excluded and self.verdict is None

    def settle(self, status: Status, reason: Reason, message: str) -> None:
        self.verdict = Verdict(self.check, status, reason, message)


class Inquiry:
    """One question about one piece of evidence."""

    def __init__(
        self,
        case: Case,
        question: Question,
        evidence: Evidence,
        *,
        inverted: bool = False,
        earlier: Callable[[], EarlierAsks] = list,
        suspects: Callable[[], list[Location]] = list,
    ) -> None:
        self.case = case
        self.question = question
        self.evidence = evidence
        self.inverted = inverted  # yes means that the requirement is broken
        self.suspects = suspects  # where to look, likeliest first
        self.wanted = Need(1)
        self._ask = Ask(evidence.state, question, case.check.id)
        self._find_earlier = earlier

    @cached_property
    def _earlier(self) -> EarlierAsks:
        return self._find_earlier()

    def asks(self) -> list[Ask]:
        asks = _samples(self._ask, self.wanted.now)
        if self.wanted.before:
            for parent in self._earlier:
                asks += [sample for ask in parent for sample in _samples(ask, self.wanted.before)]
        return asks

    def decide(self, answers: Answers, merge: bool, staged: bool) -> Decision | Need | Problem:
        for ask in self.asks():
            if isinstance(problem := answers[ask], Problem):
                return problem
        entry, check = self.case.entry, self.case.check
        observed = Observed(
            self._taken(answers, self._ask, self.wanted.now),
            merge=merge,
            recorded=entry and entry.answer_to(self.question),
            recorded_failing=bool(entry and entry.failing),
        )

        def gate(observed: Observed) -> Decision | Need:
            if check.thresholds is not None:
                return written.decide(observed, check.thresholds)
            unbuilt = staged and (self.case.is_new or not observed.earlier)
            whole = self.inverted or not self.evidence.sliced
            return generated.decide(observed, self.case.project.gate, whole=whole, unbuilt=unbuilt)

        # A pass needs no "before", so a passing commit never builds one.
        outcome = gate(observed)
        if isinstance(outcome, Decision) and outcome.status == "pass":
            return outcome
        earlier = tuple(
            tuple(self._taken(answers, ask, self.wanted.before) for ask in parent)
            for parent in self._earlier
        )
        return gate(observed._replace(earlier=earlier))

    def trial(self, answers: Answers) -> Trial:
        """The answers as the model gave them."""
        given = [a for ask in self.asks() if isinstance(a := answers.get(ask), Answer)]
        now, before = given[: self.wanted.now], given[self.wanted.now :]
        evidence = self.evidence
        return Trial(self.question, evidence.code, evidence.tokens, tuple(now), tuple(before))

    def upright(self, answer: Answer) -> Answer:
        """The answer with yes meaning that the requirement holds."""
        if self.inverted and answer.probability is not None:
            return answer._replace(probability=round(1 - answer.probability, 6))
        return answer

    def _taken(self, answers: Answers, ask: Ask, count: int) -> tuple[Answer, ...]:
        taken = (answers[sample] for sample in _samples(ask, count))
        return tuple(self.upright(answer) for answer in taken if isinstance(answer, Answer))


class Job(Protocol):
    """Cases that share their evidence: a target's, or those of the rules on one file."""

    workspace: Workspace
    project: Project
    cases: list[Case]

    def inquire(self, cases: list[Case], budget: int) -> None:
        """Give each case its inquiries, on states of at most `budget` tokens, or settle it."""


def _meaning(requirement: Requirement) -> tuple[str, ...]:
    return requirement.fingerprint, requirement.level, *(e.text for e in requirement.context)


def _samples(ask: Ask, count: int) -> list[Ask]:
    return [ask._replace(sample=sample) for sample in range(count)]
