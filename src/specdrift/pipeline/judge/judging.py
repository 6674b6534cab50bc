"""The judges in order: System One is asked, facts fill the wait, and a reasoner comes last."""

from collections.abc import Sequence
from typing import NamedTuple

from specdrift.model.questions import Usage
from specdrift.model.results import Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.facts import JudgedFacts, is_large, judge_facts
from specdrift.pipeline.judge.routing import Routes, route
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import Answered, Found, verdict_of
from specdrift.pipeline.plan.jobs import Job
from specdrift.pipeline.plan.planning import Plan


class Judged(NamedTuple):
    verdicts: dict[Case, Verdict]  # of the cases that a report shows
    found: Found
    usage: Usage
    request_bodies: tuple[str, ...]
    diagnostics: Diagnostics


def spending_limit(inputs: Inputs) -> Spending:
    return Spending(inputs.models.settings(inputs.projects[0]))


def judge(plans: Sequence[Plan], spending: Spending | None = None) -> Judged:
    """Several plans, as a probe makes of broken copies, share the first one's models and rounds."""
    inputs = plans[0].inputs
    spending = spending or spending_limit(inputs)
    routes = route(inputs, [job for plan in plans for job in _all_jobs(plan)])
    facts, first = _facts_and_system_one(plans, routes, spending)
    second = Answered()
    if inputs.models.reasoner:
        from specdrift.pipeline.judge.reasoner import ask_reasoner

        second = ask_reasoner(inputs, routes, first, spending)
    found = Found(facts.reports, {**first.results, **second.results})
    return Judged(
        {case: verdict for plan in plans for case, verdict in _verdicts(plan, found).items()},
        found,
        first.usage.plus(second.usage),
        first.bodies + second.bodies,
        Collector(first.diagnostics, facts.diagnostics, second.diagnostics).diagnostics,
    )


def _all_jobs(plan: Plan) -> list[Job]:
    return [*plan.jobs, *(alternatives.job for alternatives in plan.alternatives)]


def _facts_and_system_one(
    plans: Sequence[Plan], routes: Routes, spending: Spending
) -> tuple[JudgedFacts, Answered]:
    if not routes.system_one:
        return judge_facts(plans), Answered()
    from specdrift.pipeline.judge.system_one import SystemOneRequests

    # Many facts want every core, and a fork is not safe beside the thread that sends requests.
    early = judge_facts(plans) if any(is_large(plan.targets) for plan in plans) else None
    with SystemOneRequests(plans[0].inputs, routes.system_one, spending) as requests:
        facts = early or judge_facts(plans)
        return facts, requests.collect()


def _verdicts(plan: Plan, found: Found) -> dict[Case, Verdict]:
    proposed: dict[str, dict[Case, str]] = {}
    for job, origins in plan.alternatives:
        for other, (key, proposal) in zip(job.cases, origins, strict=True):
            proposed.setdefault(key, {})[other] = proposal

    verdicts = {}
    for case in plan.cases:
        others = proposed.get(case.check.key, {})
        if not (found.is_reported(case) or any(map(found.is_reported, others))):
            continue
        verdicts[case] = verdict_of(case, found, plan.inputs)
        if others or case.removed_by:
            from specdrift.pipeline.judge.proposals import under_proposals

            verdicts[case] = under_proposals(case, verdicts[case], others, found, plan.inputs)
    return verdicts
