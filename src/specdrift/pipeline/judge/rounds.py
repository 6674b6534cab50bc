"""Asking one System One endpoint, in rounds, until the gate has decided every inquiry."""

from collections.abc import Mapping

from specdrift.gate import generated, written
from specdrift.gate.decisions import Decision, Observed, SamplesNeeded, severity
from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Ask, Usage
from specdrift.model.results import Trial, Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.inquiries import Inquiry, ModelResult, inquire, shared_evidence
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.plan.jobs import Work

# How long a commit waits, in all, on a service that keeps failing.
HOOK_PATIENCE_SECONDS = 5.0
# A state that the server finds too large is halved, this often and down to this many tokens.
_RESLICINGS = 5
_SMALLEST_BUDGET = 400
_Answers = Mapping[Ask, Answer | Problem]


class _Sampling:
    """The samples of one inquiry: how many the gate wants, and what it makes of them."""

    def __init__(self, inputs: Inputs, inquiry: Inquiry) -> None:
        self._inputs = inputs
        self.inquiry = inquiry
        self.outcome: Decision | Problem | None = None  # none while more samples are wanted
        self._wanted = SamplesNeeded(inputs.detail.samples)

    def asks(self) -> list[Ask]:
        asks = _samples(self.inquiry.ask, self._wanted.now)
        for parent in self.inquiry.earlier() if self._wanted.before else ():
            asks += [sample for ask in parent for sample in _samples(ask, self._wanted.before)]
        return asks

    def take(self, answers: _Answers) -> None:
        """Reach an outcome from the answers to `asks`, or else want more."""
        outcome = self._decide(answers)
        if isinstance(outcome, SamplesNeeded):
            self._wanted = SamplesNeeded(*map(max, self._wanted, outcome))
        else:
            self.outcome = outcome

    def trial(self, answers: _Answers) -> Trial:
        """The answers as the model gave them."""
        given = [a for ask in self.asks() if isinstance(a := answers.get(ask), Answer)]
        now, before = given[: self._wanted.now], given[self._wanted.now :]
        question, evidence = self.inquiry.question, self.inquiry.evidence
        return Trial(question, evidence.code, evidence.tokens, tuple(now), tuple(before))

    def _decide(self, answers: _Answers) -> Decision | SamplesNeeded | Problem:
        for ask in self.asks():
            if isinstance(problem := answers[ask], Problem):
                return problem
        inquiry, case = self.inquiry, self.inquiry.case
        observed = Observed(
            self._taken(answers, inquiry.ask, self._wanted.now),
            merge=self._inputs.is_merge,
            recorded=case.entry and case.entry.answer_to(inquiry.question),
            recorded_failing=case.is_recorded_failing,
        )

        def gate(observed: Observed) -> Decision | SamplesNeeded:
            if case.check.thresholds is not None:
                return written.decide(observed, case.check.thresholds)
            # A scenario that is new has no "before", though its requirement has.
            is_new = case.is_new or not observed.earlier
            unbuilt = is_new and self._inputs.options.scope == "staged" and not case.rechecked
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

    def _taken(self, answers: _Answers, ask: Ask, count: int) -> tuple[Answer, ...]:
        taken = (answers[sample] for sample in _samples(ask, count))
        return tuple(self.inquiry.uninverted(a) for a in taken if isinstance(a, Answer))


class Rounds:
    """`start` sends the first round, which is all that a passing commit needs. `finish` waits."""

    def __init__(
        self, inputs: Inputs, spending: Spending, endpoint: Endpoint, work: list[Work]
    ) -> None:
        self._inputs = inputs
        self._spending = spending
        self._work = work
        self._judge = SystemOne(
            endpoint,
            inputs.session.answer_store,
            inputs.models.settings(work[0].job.project).concurrency,
            HOOK_PATIENCE_SECONDS if inputs.options.staged else None,
            inputs.session.on_progress,
        )
        self._answers: dict[Ask, Answer | Problem] = {}
        self._samplings: dict[Case, list[_Sampling]] = {}  # of the cases that are not decided yet
        self.results: dict[Case, ModelResult] = {}
        self.deciding: dict[Case, Inquiry] = {}  # the inquiry that gave each case its verdict
        self.problems: dict[Case, Problem] = {}

    @property
    def usage(self) -> Usage:
        return self._judge.usage

    def close(self) -> None:
        self._judge.close()

    def price(self) -> tuple[Usage, list[str]]:
        """Settle every case unasked. Returns what asking would take, and the bodies if wanted."""
        self._prepare(self._work)
        asks = self._wanted_asks()
        for case, samplings in list(self._samplings.items()):
            verdict = case.unjudged("dry_run", "not asked in a dry run")
            self._settle(case, verdict, samplings[0])
        bodies = self._judge.bodies(asks) if self._inputs.options.verbose else []
        return self._judge.price(asks), bodies

    def start(self) -> None:
        self._prepare(self._work)
        self._send(self._wanted_asks())

    def finish(self) -> None:
        work = self._work
        for attempt in range(_RESLICINGS + 1):
            self._decide_all()
            again = (self._conclude(each, may_reslice=attempt < _RESLICINGS) for each in work)
            work = list(filter(None, again))
            self._prepare(work)

    def ask(self, asks: list[Ask]) -> dict[Ask, Answer | Problem]:
        self._answers |= self._judge.receive()
        self._send(asks)
        self._answers |= self._judge.receive()
        return self._answers

    def _send(self, asks: list[Ask]) -> None:
        fresh = [ask for ask in dict.fromkeys(asks) if ask not in self._answers]
        if not fresh:
            return
        if refusal := self._spending.refusal(self._judge.price(fresh)):
            self._answers |= dict.fromkeys(fresh, refusal)
        else:
            self._judge.send(fresh)

    def _prepare(self, work: list[Work]) -> None:
        shared = shared_evidence(work)
        for each in work:
            try:
                prepared = inquire(each, shared)
            except SpecdriftError as error:
                self.problems |= dict.fromkeys(each.cases, error.problem)
                prepared = {case: ModelResult(_error(case, error.problem)) for case in each.cases}
            self.results |= prepared
            for case, (_, inquiries) in prepared.items():
                if inquiries:
                    self._samplings[case] = [_Sampling(self._inputs, one) for one in inquiries]

    def _undecided(self) -> list[_Sampling]:
        return [each for own in self._samplings.values() for each in own if each.outcome is None]

    def _wanted_asks(self) -> list[Ask]:
        return [ask for sampling in self._undecided() for ask in sampling.asks()]

    def _decide_all(self) -> None:
        while undecided := self._undecided():
            answers = self.ask(self._wanted_asks())
            for sampling in undecided:
                sampling.take(answers)

    def _conclude(self, work: Work, may_reslice: bool) -> Work | None:
        """Give its cases their verdicts. Returns those to try again on smaller slices."""
        asked = {case: self._samplings[case] for case in work.cases if case in self._samplings}
        too_large = [case for case, own in asked.items() if any(map(_is_too_large, own))]
        sizes = [each.inquiry.evidence.tokens for case in too_large for each in asked[case]]
        smaller = min(work.budget, max(sizes, default=0)) // 2
        again = too_large if may_reslice and smaller >= _SMALLEST_BUDGET else []
        for case in again:
            del self._samplings[case], asked[case]
        for case, samplings in asked.items():
            worst = max(samplings, key=_badness)
            self._settle(case, self._verdict(case, worst), worst)
        return Work(work.job, again, smaller) if again else None

    def _verdict(self, case: Case, worst: _Sampling) -> Verdict:
        """A check with several questions has the verdict of its worst."""
        outcome = worst.outcome
        assert outcome is not None
        self.deciding[case] = worst.inquiry
        if isinstance(outcome, Problem):
            self.problems[case] = outcome
            return _error(case, outcome)
        return Verdict(
            case.check,
            outcome.status,
            outcome.reason,
            outcome.message,
            judge=outcome.answer and outcome.answer.model,
            answer=outcome.answer,
            reference=outcome.reference,
            threshold=outcome.threshold,
        )

    def _settle(self, case: Case, verdict: Verdict, deciding: _Sampling) -> None:
        samplings = self._samplings.pop(case)
        trials = tuple(sampling.trial(self._answers) for sampling in samplings)
        samples = [sample for trial in trials for sample in trial.samples]
        verdict = verdict._replace(
            question=deciding.inquiry.question,
            trials=trials,
            cached=bool(samples) and all(sample.cached for sample in samples),
            sliced=any(sampling.inquiry.evidence.sliced for sampling in samplings),
        )
        self.results[case] = self.results[case]._replace(verdict=verdict)


def _error(case: Case, problem: Problem) -> Verdict:
    return Verdict(case.check, "error", "error", problem.message)


def _is_too_large(sampling: _Sampling) -> bool:
    return isinstance(sampling.outcome, Problem) and sampling.outcome.kind == "budget"


def _badness(sampling: _Sampling) -> tuple[int, float]:
    outcome, limits = sampling.outcome, sampling.inquiry.case.check.thresholds
    if outcome is None or isinstance(outcome, Problem):
        return severity("error", "error"), 0.0
    probability = (outcome.answer and outcome.answer.probability) or 0.0
    yes_is_good = limits is None or limits.min_probability is not None
    return severity(outcome.status, outcome.reason), -probability if yes_is_good else probability


def _samples(ask: Ask, count: int) -> list[Ask]:
    return [ask._replace(sample=sample) for sample in range(count)]
