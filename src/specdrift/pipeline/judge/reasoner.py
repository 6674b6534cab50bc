"""Asking a reasoning judge: first for assertions, or second for what System One left open."""

from collections.abc import Sequence

from specdrift.code.codebase import Codebase
from specdrift.gate.reasoned import read_opinion, statement_of
from specdrift.judges.reasoning.judge import Assignment, Reasoner
from specdrift.model.problems import Problem
from specdrift.model.questions import Opinion, Usage
from specdrift.model.results import Verdict
from specdrift.model.settings import ReasonerSettings
from specdrift.pipeline.baseline.known import baseline_decides
from specdrift.pipeline.case import Case, Job
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.judge.spending import Spending

_CONCURRENCY = 8
_LEADS_BUDGET = 24_000


def is_escalated(case: Case) -> bool:
    return case.verdict is not None and case.verdict.reason in ("uncertain", "no_evidence")


def ask_reasoner(
    workspace: Workspace,
    spending: Spending,
    settings: ReasonerSettings,
    work: dict[Job, list[Case]],
) -> tuple[Usage, list[str]]:
    """Give each case its verdict. Returns the usage and, in a verbose dry run, the requests."""
    for job, cases in work.items():
        if unprepared := [case for case in cases if case.is_open]:
            with job.workspace.isolated():
                job.inquire(unprepared, _LEADS_BUDGET)
    homes = {case: job.workspace for job, cases in work.items() for case in cases if case.relevant}
    assignments = {case: _assignment(case, home.code) for case, home in homes.items()}
    usage = Usage()
    bodies: list[str] = []

    def ask(asked: Sequence[Assignment]) -> dict[Assignment, Opinion | Problem]:
        nonlocal usage
        if not asked:
            return {}
        options = workspace.options
        store = workspace.store if options.cache else None
        concurrency = options.concurrency or _CONCURRENCY
        reasoner = Reasoner(settings, workspace.code, store, concurrency, options.on_progress)
        try:
            price = reasoner.price(asked)
            if options.dry_run:
                usage = usage.plus(price)
                bodies.extend(reasoner.bodies(asked) if options.verbose else ())
                return {}
            refusal = spending.refusal(price)
            return dict.fromkeys(asked, refusal) if refusal else reasoner.answer(asked)
        finally:
            usage = usage.plus(reasoner.usage)
            reasoner.close()

    opinions = ask(list(assignments.values()))
    # As with any untuned question, a failure is excused where the code failed before as well.
    # One in the baseline is asked too, since it may have been fixed meanwhile.
    merge = len(workspace.befores) > 1
    doubted = {
        case: [
            assignment._replace(code=edit.before)
            for parent, edit in enumerate(homes[case].edits)
            if not case.differs_in(parent)
        ]
        for case, assignment in assignments.items()
        if _fails(opinions.get(assignment))
        and (merge or case.check.kind == "generated" or _is_baselined(case))
    }
    earlier = ask([assignment for parents in doubted.values() for assignment in parents])
    for case, assignment in assignments.items():
        before = [earlier.get(parent) for parent in doubted.get(case, ())]
        came_back = any(map(_passes, before)) and not baseline_decides(case, homes[case])
        known = any(map(_fails, before)) or (_is_baselined(case) and not came_back)
        _conclude(workspace, case, opinions.get(assignment), known)
    return usage, bodies


def _fails(opinion: Opinion | Problem | None) -> bool:
    return isinstance(opinion, Opinion) and opinion.verdict == "fail"


def _passes(opinion: Opinion | Problem | None) -> bool:
    return isinstance(opinion, Opinion) and opinion.verdict == "pass"


def _is_baselined(case: Case) -> bool:
    return case.entry is not None and case.entry.failing


def _assignment(case: Case, code: Codebase) -> Assignment:
    leads = case.inquiries[0].evidence.code if case.inquiries else ()
    statement = statement_of(case.check, case.question, case.path)
    return Assignment(statement, case.check.spec, leads, code)


def _conclude(
    workspace: Workspace, case: Case, opinion: Opinion | Problem | None, known: bool
) -> None:
    first = case.inquiries[0] if case.inquiries else None
    verdict = case.verdict or Verdict(
        case.check,
        "unjudged",
        "dry_run",
        "not asked in a dry run",
        trials=(first.trial({}),) if first else (),
    )
    if isinstance(opinion, Problem):
        workspace.fail(opinion)
        verdict = verdict._replace(status="error", reason="error", message=opinion.message)
    elif opinion is not None:
        unbuilt = workspace.options.scope == "staged" and case.is_new
        decision = read_opinion(opinion, known, unbuilt)
        if first and decision.status == "fail" and not verdict.locations:
            verdict = verdict._replace(locations=tuple(first.suspects()[:3]))
        verdict = verdict._replace(
            status=decision.status,
            reason=decision.reason,
            message=decision.message,
            judge=opinion.model,
            cached=opinion.cached,
            reasoning=opinion.reasoning,
        )
    case.verdict = verdict
