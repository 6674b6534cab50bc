"""Handing each case to its judges."""

from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.results import Verdict
from specdrift.model.settings import JudgeSettings, Project
from specdrift.pipeline.case import Case, Job
from specdrift.pipeline.judge.facts import Facts, is_large
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import verdict_of
from specdrift.pipeline.models import endpoint_of, judge_settings, reasoner_settings, uses_model
from specdrift.pipeline.plan.planning import Plan

_GO_ON = "To commit on stated facts alone: SPECDRIFT_OFFLINE=1 git commit"


class Judging:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._workspace = workspace = plan.workspace
        self._spending = Spending(self._settings(workspace.projects[0]))
        self._without_facts: list[Plan] = []
        self.usage = Usage()
        self.request_bodies: list[str] = []

    def by_case(self, *others: Plan) -> dict[Case, Verdict]:
        """`others` plan other snapshots, which share this one's options, rounds and limits."""
        workspace, plans = self._workspace, (self._plan, *others)
        options = workspace.options
        reasoner = reasoner_settings(workspace)
        modelled = {p.folder for p in workspace.projects if uses_model(workspace, p)}
        if options.escalate and not options.is_offline and not (reasoner and modelled):
            missing = "--judge PROVIDER" if reasoner else "--reasoner-url or --reasoner-command"
            message = "--escalate needs both a System One judge and a reasoner."
            raise SpecdriftError("usage", message, f"Add {missing}.")

        self._without_facts = [] if options.dry_run else list(plans)
        # Facts wait for the round trip, unless there are enough of them to want every core.
        if any(is_large(plan.workspace, plan.targets) for plan in plans):
            self._judge_facts()

        def reasoned_first(case: Case) -> bool:
            if reasoner is None:
                return False
            if case.project.folder in modelled:
                return case.check.kind == "assertion" and not options.escalate
            # A reasoner in the user's config is not a request to send every repository's specs.
            return case.check.kind == "assertion" or any(options.reasoner[:3])

        jobs = [job for plan in plans for job in (*plan.jobs, *plan.proposals.jobs)]
        asked = {job: [case for case in job.cases if _is_asked(case)] for job in jobs}
        for_system_one = {
            job: [case for case in cases if not reasoned_first(case)]
            for job, cases in asked.items()
            if job.project.folder in modelled
        }
        self._ask_system_one({job: cases for job, cases in for_system_one.items() if cases})
        self._judge_facts()
        if reasoner:
            from specdrift.pipeline.judge.reasoner import ask_reasoner, is_escalated

            hard = {
                job: [
                    c for c in cases if reasoned_first(c) or (options.escalate and is_escalated(c))
                ]
                for job, cases in asked.items()
            }
            spent, bodies = ask_reasoner(workspace, self._spending, reasoner, hard)
            self.request_bodies += bodies
            self.usage = self.usage.plus(spent)
        return {
            case: plan.proposals.weigh(case, verdict_of(case, plan.workspace))
            for plan in plans
            for case in plan.cases
            if _is_reported(case) or any(map(_is_reported, plan.proposals.alternatives(case)))
        }

    def _judge_facts(self) -> None:
        while self._without_facts:
            plan = self._without_facts.pop(0)
            Facts(plan.workspace).judge([*plan.targets, *plan.proposals.jobs])

    def _ask_system_one(self, asked: dict[Job, list[Case]]) -> None:
        if not asked:
            return
        from specdrift.pipeline.judge.rounds import Rounds

        workspace = self._workspace
        projects = {job.project.folder: job.project for job in asked}
        endpoints = {folder: endpoint_of(workspace, p) for folder, p in projects.items()}
        for endpoint in dict.fromkeys(endpoints.values()):
            work = [
                (job, cases, self._settings(job.project).max_state_tokens or endpoint.state_budget)
                for job, cases in asked.items()
                if endpoints[job.project.folder] == endpoint
            ]
            concurrency = self._settings(work[0][0].project).concurrency
            rounds = Rounds(workspace, self._spending, endpoint, concurrency, self._judge_facts)
            try:
                if workspace.options.dry_run:
                    spent, bodies = rounds.price(work)
                    self.request_bodies += bodies
                    if refusal := self._spending.refusal(spent):
                        workspace.warn(f"{refusal.message} {refusal.hint}")
                else:
                    rounds.judge(work)
                    unmet = any(c.verdict and c.verdict.status != "pass" for c in rounds.deciding)
                    if unmet and workspace.options.locate:
                        from specdrift.pipeline.judge.locating import locate

                        locate(rounds, bool(workspace.befores))
                    spent = rounds.usage
            finally:
                rounds.close()
            self.usage = self.usage.plus(spent)
            for case, problem in rounds.problems.items():
                self._report(case, problem)

    def _settings(self, project: Project) -> JudgeSettings:
        return judge_settings(self._workspace, project)

    def _report(self, case: Case, problem: Problem) -> None:
        workspace = self._workspace
        lenient = workspace.options.staged and self._settings(case.project).on_unavailable == "warn"
        if lenient and problem.kind == "unavailable":
            workspace.warn(f"{problem.message} Going on with stated facts alone.")
            case.settle("unjudged", "no_model", "the model could not be reached")
            return
        if workspace.options.staged and problem.kind in ("unavailable", "auth", "firewall"):
            problem = problem._replace(hint=f"{problem.hint} {_GO_ON}".strip())
        elif problem.kind == "auth":
            problem = problem._replace(hint=f"{problem.hint} With --offline, no model is asked.")
        workspace.fail(problem)


def _is_asked(case: Case) -> bool:
    return case.is_open and (case.check.level != "MAY" or case.question is not None)


def _is_reported(case: Case) -> bool:
    """A MAY binds nobody, so it appears only where something was said of it."""
    said = case.check.level != "MAY" or case.question or any(f.certain for f in case.facts.findings)
    return bool(said) and not case.excluded and (case.relevant or _has_news(case))


def _has_news(case: Case) -> bool:
    return any(not finding.standing for finding in case.facts.findings)
