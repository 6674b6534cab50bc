"""The judges in order: System One is asked, facts fill the wait, and a reasoner comes last."""

from collections.abc import Sequence
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.results import Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.facts import JudgedFacts, is_large, judge_facts
from specdrift.pipeline.judge.spending import Spending
from specdrift.pipeline.judge.verdicts import Answered, Found, verdict_of
from specdrift.pipeline.plan.jobs import Work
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
    for_system_one, for_reasoner = _route(inputs, plans)
    facts, first = _facts_and_system_one(plans, for_system_one, spending)
    second = Answered()
    if inputs.models.reasoner:
        from specdrift.pipeline.judge.reasoner import ask_reasoner

        escalated = for_system_one if inputs.options.escalate else []
        second = ask_reasoner(inputs, for_reasoner, escalated, first, spending)
    found = Found(facts.reports, {**first.results, **second.results})
    return Judged(
        {case: verdict for plan in plans for case, verdict in _verdicts(plan, found).items()},
        found,
        first.usage.plus(second.usage),
        first.bodies + second.bodies,
        Collector(first.diagnostics, facts.diagnostics, second.diagnostics).diagnostics,
    )


def _route(inputs: Inputs, plans: Sequence[Plan]) -> tuple[list[Work], list[Work]]:
    """The cases that go to System One, and those that go straight to the reasoner."""
    options, reasoner = inputs.options, inputs.models.reasoner
    folders_with_judge = {p.folder for p in inputs.projects if inputs.models.uses_system_one(p)}
    if options.escalate and not options.is_offline and not (reasoner and folders_with_judge):
        missing = (
            "--judge PROVIDER" if reasoner else "--reasoner, --reasoner-url or --reasoner-command"
        )
        message = "--escalate needs both a System One judge and a reasoner."
        raise SpecdriftError("usage", message, f"Add {missing}.")
    is_asked_for = inputs.models.reasoner_is_asked_for

    def is_for_reasoner(case: Case) -> bool:
        if reasoner is None:
            return False
        if case.project.folder in folders_with_judge:
            return case.check.kind == "assertion" and not options.escalate
        return case.check.kind == "assertion" or is_asked_for

    for_system_one, for_reasoner = [], []
    for plan in plans if reasoner or folders_with_judge else ():
        for job in (*plan.jobs, *(alternatives.job for alternatives in plan.alternatives)):
            cases = [case for case in job.cases if case.is_for_a_model]
            if reasoned := list(filter(is_for_reasoner, cases)):
                for_reasoner.append(Work(job, reasoned))
            others = [case for case in cases if not is_for_reasoner(case)]
            if others and job.project.folder in folders_with_judge:
                for_system_one.append(Work(job, others))
    return for_system_one, for_reasoner


def _facts_and_system_one(
    plans: Sequence[Plan], work: list[Work], spending: Spending
) -> tuple[JudgedFacts, Answered]:
    if not work:
        return judge_facts(plans), Answered()
    from specdrift.pipeline.judge.system_one import SystemOneRequests

    # Many facts want every core, and a fork is not safe beside the thread that sends requests.
    early = judge_facts(plans) if any(is_large(plan.targets) for plan in plans) else None
    with SystemOneRequests(plans[0].inputs, work, spending) as requests:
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
