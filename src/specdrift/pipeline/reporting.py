"""From a judged plan to the one result that every report renders."""

from collections.abc import Iterable

from specdrift.model.problems import Problem
from specdrift.model.results import Result, Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.judging import Judged
from specdrift.pipeline.plan.planning import Plan
from specdrift.pipeline.results import completed
from specdrift.pipeline.unspecified import unspecified_in


def result_of(planned: Plan, judged: Judged, about_baselines: bool = True) -> Result:
    """`about_baselines` is false for the command that is about to rewrite them."""
    inputs = planned.inputs
    notes = Collector(planned.diagnostics, judged.diagnostics)
    if about_baselines and any(baseline.entries for baseline in planned.baselines.values()):
        from specdrift.pipeline.baseline_warnings import baseline_warnings

        notes.warn(*baseline_warnings(planned, judged.found, bool(notes.diagnostics.errors)))
    _refuse_unjudged_assertions(planned, judged.verdicts.values(), notes)
    verdicts = _with_likely_code(planned, judged) if inputs.detail.sources else judged.verdicts
    if any(verdict.blocking for verdict in verdicts.values()):
        from specdrift.pipeline.successors import with_successors

        verdicts = with_successors(planned, verdicts)
    # The terminal names only the unjudged requirements of the shortlist.
    has_unjudged = any(verdict.status == "unjudged" for verdict in verdicts.values())
    is_listed = has_unjudged or inputs.detail.quotes_shortlist
    result = Result(
        inputs.options.scope,
        tuple(verdicts.values()),
        omitted=tuple(sorted(inputs.code.omitted.values())),
        usage=judged.usage,
        request_bodies=judged.request_bodies,
        shortlist=planned.shortlist() if is_listed else (),
        unspecified=unspecified_in(planned),
        sources=_sources(inputs, verdicts.values()) if inputs.detail.sources else None,
    )
    return completed(result, planned.selected, notes.diagnostics)


def _refuse_unjudged_assertions(
    planned: Plan, verdicts: Iterable[Verdict], notes: Collector
) -> None:
    """Only a model judges an assertion, so with none a run of them alone has checked nothing."""
    inputs, options = planned.inputs, planned.inputs.options
    binding = {(v.check.kind, v.reason) for v in verdicts if v.status != "waived"}
    if options.dry_run or binding != {("assertion", "no_model")}:
        return
    if any(inputs.models.uses_any(job.project) for job in planned.targets):
        return
    message = "No assertion was judged: only a model can judge a *.spec.md, and none was asked."
    hint = (
        "Add --reasoner AGENT, --reasoner-command COMMAND, --reasoner-url URL or --judge PROVIDER."
    )
    if options.is_offline:
        hint += " Leave out --offline, and unset SPECDRIFT_OFFLINE."
    if not inputs.befores:
        notes.fail(Problem("usage", message, hint))
    elif not options.is_offline:
        notes.warn(f"{message} {hint}")


def _with_likely_code(planned: Plan, judged: Judged) -> dict[Case, Verdict]:
    """A verdict that points nowhere gets its best-ranked definitions."""
    from specdrift.evidence.gather import gather

    verdicts = dict(judged.verdicts)
    for job in planned.targets:
        gathered = gather(planned.inputs.code, job.request(), None)
        for case in job.cases:
            if case in verdicts and not verdicts[case].locations:
                verdicts[case] = verdicts[case]._replace(locations=gathered[case.check.key].best)
    return verdicts


def _sources(inputs: Inputs, verdicts: Iterable[Verdict]) -> dict[str, str]:
    paths = {
        span.path
        for verdict in verdicts
        for span in (*verdict.evidence, *(location.span for location in verdict.locations))
    }
    return {path: inputs.code.source(path).text for path in inputs.code.readable(sorted(paths))}
