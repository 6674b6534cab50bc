"""Asking a System One model, in rounds, until the gate has decided every inquiry."""

from collections.abc import Callable

from specdrift.gate.decisions import Decision, Need, severity
from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Ask, Usage
from specdrift.model.results import Verdict
from specdrift.pipeline.case import Answers, Case, Inquiry, Job
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.judge.spending import Spending

HOOK_PATIENCE_SECONDS = 5.0
_RESLICINGS = 5
_SMALLEST_BUDGET = 400


class Rounds:
    """One endpoint's part of a run."""

    def __init__(
        self,
        workspace: Workspace,
        spending: Spending,
        endpoint: Endpoint,
        concurrency: int | None,
        meanwhile: Callable[[], None],
    ) -> None:
        """`meanwhile` is work to do while requests are out."""
        options = workspace.options
        self._workspace = workspace
        self._spending = spending
        self._judge = SystemOne(
            endpoint,
            workspace.store if options.cache else None,
            concurrency,
            HOOK_PATIENCE_SECONDS if options.staged else None,
            options.on_progress,
            meanwhile,
        )
        self.answers: Answers = {}
        self.deciding: dict[Case, Inquiry] = {}
        self.problems: dict[Case, Problem] = {}

    @property
    def usage(self) -> Usage:
        return self._judge.usage

    def close(self) -> None:
        self._judge.close()

    def price(self, work: list[tuple[Job, list[Case], int]]) -> tuple[Usage, list[str]]:
        """Settle every case unasked, and return what asking would take."""
        inquiries = self._inquire(work)
        for case in dict.fromkeys(inquiry.case for inquiry in inquiries):
            verdict = Verdict(case.check, "unjudged", "dry_run", "not asked in a dry run")
            case.verdict = self._with_trials(verdict, case, case.inquiries[0])
        asks = _asks(inquiries)
        verbose = self._workspace.options.verbose
        return self._judge.price(asks), self._judge.bodies(asks) if verbose else []

    def judge(self, work: list[tuple[Job, list[Case], int]]) -> None:
        """`work` holds each job with its open cases and its budget."""
        for attempt in range(_RESLICINGS + 1):
            outcomes = self._decide(self._inquire(work))
            again = []
            for job, cases, budget in work:
                refused = [case for case in cases if _too_large(case, outcomes)]
                sizes = [i.evidence.tokens for case in refused for i in case.inquiries]
                smaller = min(budget, max(sizes, default=0)) // 2
                if attempt == _RESLICINGS or smaller < _SMALLEST_BUDGET:
                    refused = []
                if refused:
                    again.append((job, refused, smaller))
                for case in cases:
                    if case.is_open and case not in refused:
                        self._conclude(case, outcomes)
            work = again

    def ask(self, asks: list[Ask]) -> None:
        if fresh := [ask for ask in dict.fromkeys(asks) if ask not in self.answers]:
            refusal = self._spending.refusal(self._judge.price(fresh))
            self.answers |= dict.fromkeys(fresh, refusal) if refusal else self._judge.answer(fresh)

    def _inquire(self, work: list[tuple[Job, list[Case], int]]) -> list[Inquiry]:
        for job, cases, budget in work:
            try:
                job.inquire(cases, budget)
            except SpecdriftError as error:
                for case in cases:
                    self.problems[case] = error.problem
                    case.settle("error", "error", error.problem.message)
        inquiries = [i for _, cases, _ in work for c in cases if c.is_open for i in c.inquiries]
        for inquiry in inquiries:
            inquiry.wanted = Need(self._workspace.options.samples)
        return inquiries

    def _decide(self, inquiries: list[Inquiry]) -> dict[Inquiry, Decision | Problem]:
        merge, staged = len(self._workspace.befores) > 1, self._workspace.options.scope == "staged"
        outcomes: dict[Inquiry, Decision | Problem] = {}
        while inquiries:
            self.ask(_asks(inquiries))
            for inquiry in inquiries:
                outcome = inquiry.decide(self.answers, merge, staged)
                if isinstance(outcome, Need):
                    inquiry.wanted = Need(*map(max, inquiry.wanted, outcome))
                else:
                    outcomes[inquiry] = outcome
            inquiries = [inquiry for inquiry in inquiries if inquiry not in outcomes]
        return outcomes

    def _conclude(self, case: Case, outcomes: dict[Inquiry, Decision | Problem]) -> None:
        """A check with several questions has the verdict of its worst."""

        def badness(inquiry: Inquiry) -> tuple[int, float]:
            outcome = outcomes[inquiry]
            if isinstance(outcome, Problem):
                return severity("error", "error"), 0.0
            probability = (outcome.answer and outcome.answer.probability) or 0.0
            limits = case.check.thresholds
            yes_is_good = limits is None or limits.min_probability is not None
            return severity(outcome.status, outcome.reason), (
                -probability if yes_is_good else probability
            )

        worst = self.deciding[case] = max(case.inquiries, key=badness)
        outcome = outcomes[worst]
        if isinstance(outcome, Problem):
            self.problems[case] = outcome
            verdict = Verdict(case.check, "error", "error", outcome.message)
        else:
            answer = outcome.answer
            verdict = Verdict(
                case.check,
                outcome.status,
                outcome.reason,
                outcome.message,
                judge=answer and answer.model,
                answer=answer,
                reference=outcome.reference,
                threshold=outcome.threshold,
            )
        case.verdict = self._with_trials(verdict, case, worst)

    def _with_trials(self, verdict: Verdict, case: Case, deciding: Inquiry) -> Verdict:
        trials = tuple(inquiry.trial(self.answers) for inquiry in case.inquiries)
        samples = [sample for trial in trials for sample in trial.samples]
        return verdict._replace(
            question=deciding.question,
            trials=trials,
            cached=bool(samples) and all(sample.cached for sample in samples),
            sliced=any(inquiry.evidence.sliced for inquiry in case.inquiries),
        )


def _asks(inquiries: list[Inquiry]) -> list[Ask]:
    return [ask for inquiry in inquiries for ask in inquiry.asks()]


def _too_large(case: Case, outcomes: dict[Inquiry, Decision | Problem]) -> bool:
    found = (outcomes.get(inquiry) for inquiry in case.inquiries)
    return any(isinstance(outcome, Problem) and outcome.kind == "budget" for outcome in found)
