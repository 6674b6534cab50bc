"""The cases that go to System One models: sent first, and collected after the facts are judged."""

from contextlib import ExitStack, closing
from typing import Self

from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.inquiries import ModelResult
from specdrift.pipeline.judge.rounds import Rounds
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import Answered
from specdrift.pipeline.plan.jobs import Work

_GO_ON = "To commit on stated facts alone: SPECDRIFT_OFFLINE=1 git commit"


class SystemOneRequests:
    """Entering sends the first requests, and leaving calls off any that are still out."""

    def __init__(self, inputs: Inputs, work: list[Work], spending: Spending) -> None:
        self._inputs = inputs
        self._spending = spending
        self._notes = Collector()
        projects = {each.job.project.folder: each.job.project for each in work}
        endpoints = {folder: inputs.models.endpoint(p) for folder, p in projects.items()}
        by_endpoint: dict[Endpoint, list[Work]] = {}
        for each in work:
            endpoint = endpoints[each.job.project.folder]
            budget = inputs.models.settings(each.job.project).max_state_tokens
            sized = each._replace(budget=budget or endpoint.state_budget)
            by_endpoint.setdefault(endpoint, []).append(sized)
        self._rounds = [Rounds(inputs, spending, *each) for each in by_endpoint.items()]

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for rounds in self._rounds:
                stack.enter_context(closing(rounds))
                if not self._inputs.options.dry_run:
                    rounds.start()
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def collect(self) -> Answered:
        results: dict[Case, ModelResult] = {}
        usage, bodies = Usage(), []
        for rounds in self._rounds:
            if self._inputs.options.dry_run:
                spent, shown = rounds.price()
                bodies += shown
                results |= rounds.results
                if refusal := self._spending.refusal(spent):
                    self._notes.warn(refusal.with_hint)
            else:
                rounds.finish()
                results |= self._located(rounds)
                spent = rounds.usage
            usage = usage.plus(spent)
            for case, problem in rounds.problems.items():
                results[case] = self._failed(case, results[case], problem)
        return Answered(results, usage, tuple(bodies), self._notes.diagnostics)

    def _located(self, rounds: Rounds) -> dict[Case, ModelResult]:
        results = dict(rounds.results)
        verdicts = (results[case].verdict for case in rounds.deciding)
        if self._inputs.detail.locate and any(v and v.status != "pass" for v in verdicts):
            from specdrift.pipeline.judge.locating import locate

            for case, locations in locate(rounds, bool(self._inputs.befores)).items():
                verdict, inquiries = results[case]
                assert verdict
                results[case] = ModelResult(verdict._replace(locations=locations), inquiries)
        return results

    def _failed(self, case: Case, result: ModelResult, problem: Problem) -> ModelResult:
        """A commit may be set to go on through an outage. Anything else is an error."""
        staged = self._inputs.options.staged
        is_lenient = self._inputs.models.settings(case.project).on_unavailable == "warn"
        if staged and is_lenient and problem.kind == "unavailable":
            self._notes.warn(f"{problem.message} Going on with stated facts alone.")
            verdict = case.unjudged("no_model", "the model could not be reached")
            return result._replace(verdict=verdict)
        if staged and problem.kind in ("unavailable", "auth", "firewall"):
            problem = problem._replace(hint=f"{problem.hint} {_GO_ON}".strip())
        elif problem.kind == "auth":
            problem = problem._replace(hint=f"{problem.hint} With --offline, no model is asked.")
        self._notes.fail(problem)
        return result
