"""One audit: a full run's findings, with the facts, tests and code of each requirement."""

from collections.abc import Iterator, Mapping

from specdrift.coverage.survey import Survey, Traced, survey_of
from specdrift.model.coverage import (
    AuditedFact,
    AuditedRequirement,
    Coverage,
    Guard,
    StrayTag,
    Unmentioned,
)
from specdrift.model.evidence import FactsReport
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs, read_inputs
from specdrift.pipeline.judge.facts import judge_facts
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.results import how_to_add_specs
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.session import Session

_LACKS_HISTORY = (
    "This clone lacks some of its history, so a name that the code once had may be missing from"
    " those that are not found. A full clone has it all."
)


def audit(session: Session, options: Options) -> Coverage:
    """No model is asked. An expected failure is in `errors`, and is not raised."""
    try:
        return _audit(read_inputs(session, options))
    except SpecdriftError as error:
        return Coverage(errors=(error.problem,))


def _audit(inputs: Inputs) -> Coverage:
    planned = plan(select(inputs))
    errors, warnings = planned.diagnostics
    if planned.selected.is_empty:
        no_spec = f"No spec was found. {how_to_add_specs(inputs)}"
        return Coverage(errors=errors, warnings=(*warnings, no_spec))
    judged = judge_facts([planned])
    survey = survey_of(inputs, planned.targets)
    requirements: list[AuditedRequirement] = []
    for job in planned.targets:
        requirements += _audited(job, survey, judged.reports)
    return Coverage(
        tuple(requirements),
        tuple(_unspecified(inputs, survey)),
        tuple(_stray_tags(inputs, survey)),
        (*errors, *judged.diagnostics.errors),
        (*warnings, _LACKS_HISTORY) if survey.lacks_history else warnings,
    )


def _audited(
    job: TargetJob, survey: Survey, reports: Mapping[Case, FactsReport]
) -> Iterator[AuditedRequirement]:
    for case in job.cases:
        key, requirement = case.check.key, case.check.requirement
        if requirement and not case.excluded:
            traced = survey.requirements[key]
            facts = _with_findings(traced.facts, reports.get(case, FactsReport()))
            guard = _guard(job, case, facts, traced)
            listed = {fact.text for fact in facts}
            rest = [fact for fact in traced.unconfirmed if fact.text not in listed]
            yield AuditedRequirement(
                key, job.target.name, requirement, facts, traced.tests, traced.code, guard, rest
            )


def _with_findings(facts: list[AuditedFact], report: FactsReport) -> list[AuditedFact]:
    """Only the facts judge says that a fact is contradicted, so `check` always agrees."""
    by_text = {
        fact.text: fact._replace(guards=True) if fact.place and fact.text in report.agreed else fact
        for fact in facts
    }
    for found in report.findings:
        if found.certain:
            place = found.location.span if found.location else None
            by_text[found.fact] = AuditedFact(
                found.fact, "contradicted", found.spec_line, place, True, found.message
            )
    return sorted(by_text.values(), key=lambda fact: fact.spec_line)


def _guard(job: TargetJob, case: Case, facts: list[AuditedFact], traced: Traced) -> Guard:
    is_waived = bool(case.entry and case.entry.waived)
    if not is_waived and any(fact.guards for fact in facts):
        return "fact"
    if traced.tests:
        return "test"
    models = job.inputs.models
    has_model = models.uses_system_one(job.project) or models.reasoner_is_asked_for
    if has_model and case.is_for_a_model and traced.code and not is_waived:
        return "nothing" if job.subjects().get(case.check.key) == "outside" else "model"
    return "nothing"


def _unspecified(inputs: Inputs, survey: Survey) -> Iterator[Unmentioned]:
    if not survey.unspecified:
        return
    from specdrift.code.surface.offers import surface_of

    inputs.code.load(survey.unspecified)
    for path, positions in survey.unspecified.items():
        offers = surface_of(inputs.code, path)
        yield from (Unmentioned(*offers[position][:3]) for position in positions)


def _stray_tags(inputs: Inputs, survey: Survey) -> Iterator[StrayTag]:
    inputs.code.load({place.path for place, *_ in survey.stray_tags})
    for place, start, end, fault in survey.stray_tags:
        yield StrayTag(inputs.code.source(place.path).text[start:end], fault, place)
