"""A case's final verdict, from what its judges found and from its baseline entry."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from specdrift.gate.verdicts import with_blocking, with_facts
from specdrift.model.evidence import FactsReport
from specdrift.model.questions import Usage
from specdrift.model.results import Verdict
from specdrift.pipeline.baseline import baseline_decides
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Diagnostics
from specdrift.pipeline.inputs import Inputs

if TYPE_CHECKING:
    from specdrift.pipeline.judge.inquiries import ModelResult

_NO_FACTS = FactsReport()


class Answered(NamedTuple):
    """What asking one kind of model gave."""

    results: Mapping[Case, "ModelResult"] = {}
    usage: Usage = Usage()  # under a dry run, the estimate
    bodies: tuple[str, ...] = ()  # under a verbose dry run
    diagnostics: Diagnostics = Diagnostics()


class Found(NamedTuple):
    """What each judge found. A case that a judge did not look at is missing from its part."""

    facts: Mapping[Case, FactsReport]
    models: Mapping[Case, "ModelResult"]

    def facts_of(self, case: Case) -> FactsReport:
        return self.facts.get(case, _NO_FACTS)

    def model_verdict(self, case: Case) -> Verdict | None:
        """Before its facts are weighed."""
        return self.models[case].verdict if case in self.models else case.settled

    def is_reported(self, case: Case) -> bool:
        """A MAY binds nobody, so it appears only where something was said of it."""
        findings = self.facts_of(case).findings
        if case.excluded or not (case.binds or any(finding.certain for finding in findings)):
            return False
        is_untouched = case in self.models and self.models[case].is_untouched
        has_news = any(not finding.standing for finding in findings)
        return has_news or (case.relevant and not is_untouched)


def verdict_of(case: Case, found: Found, inputs: Inputs) -> Verdict:
    verdict = found.model_verdict(case) or case.unjudged("no_model", "no model was asked")
    if verdict.reason != "waived":
        facts = found.facts_of(case)
        is_accepted = facts.findings and baseline_decides(case, inputs)
        verdict = with_facts(
            verdict,
            facts,
            baseline=case.entry if is_accepted else None,
            unbuilt=_is_ahead_of_code(case, facts, inputs),
            changed=bool(inputs.befores),
            block_on=case.project.gate.block_on,
        )
    return with_blocking(verdict, inputs.options.strict, case.project.gate.block_on)


def _is_ahead_of_code(case: Case, facts: FactsReport, inputs: Inputs) -> bool:
    """Not where the same commit wrote the code that contradicts it."""
    if not case.may_be_unbuilt(inputs.options.scope):
        return False
    places = [f.location.span.path for f in facts.findings if f.location and f.certain]
    return not any(path in inputs.changed_paths for path in places)
