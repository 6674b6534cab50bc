"""Which model is asked about which case."""

from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import Job


class Assigned(NamedTuple):
    job: Job
    cases: list[Case]


class Routes(NamedTuple):
    """Under `--escalate`, the reasoner also gets what System One leaves open."""

    system_one: list[Assigned]
    reasoner: list[Assigned]


def route(inputs: Inputs, jobs: list[Job]) -> Routes:
    options, reasoner = inputs.options, inputs.models.reasoner
    modelled = {p.folder for p in inputs.projects if inputs.models.uses_system_one(p)}
    if options.escalate and not options.is_offline and not (reasoner and modelled):
        missing = (
            "--judge PROVIDER" if reasoner else "--reasoner, --reasoner-url or --reasoner-command"
        )
        message = "--escalate needs both a System One judge and a reasoner."
        raise SpecdriftError("usage", message, f"Add {missing}.")
    is_asked_for = inputs.models.reasoner_is_asked_for

    def is_reasoned(case: Case) -> bool:
        if reasoner is None:
            return False
        if case.project.folder in modelled:
            return case.check.kind == "assertion" and not options.escalate
        return case.check.kind == "assertion" or is_asked_for

    routes = Routes([], [])
    for job in jobs if reasoner or modelled else ():
        cases = [case for case in job.cases if case.is_for_a_model]
        if reasoned := list(filter(is_reasoned, cases)):
            routes.reasoner.append(Assigned(job, reasoned))
        others = [case for case in cases if not is_reasoned(case)]
        if others and job.project.folder in modelled:
            routes.system_one.append(Assigned(job, others))
    return routes
