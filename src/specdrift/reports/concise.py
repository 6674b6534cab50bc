"""A line a finding, as `path:line: message`, for editors and grep."""

from collections.abc import Iterator

from specdrift.model.results import UNSETTLED, Result
from specdrift.reports.advice import with_hint
from specdrift.reports.causes import Cause, by_cause
from specdrift.reports.escaping import clipped, printable
from specdrift.reports.places import place, primary_span, spec_span
from specdrift.reports.spec_changes import edited_span, most_pressing, one_line, other_warnings
from specdrift.reports.summary import (
    by_urgency,
    closest_unjudged,
    findings,
    group_of,
    summary,
    unanswered_assertions,
    unspecified,
    withheld,
)

_SPEC_EDITS = 50
_REASONING_CHARS = 600


def render(result: Result, verbose: bool = False) -> str:
    shown = by_urgency(result) if verbose else findings(result) + unanswered_assertions(result)
    lines = [
        *(_line(cause, verbose) for cause in by_cause(shown)),
        *_spec_edits(result, verbose),
        *(f"error: {with_hint(problem)}" for problem in result.errors),
        *(f"warning: {warning}" for warning in other_warnings(result)),
        *(f"withheld: {text}" for text in withheld(result) if verbose),
    ]
    if closest := closest_unjudged(result):
        lines.append(f"review: {closest}")
    if result.unspecified:
        lines.append(f"new: {unspecified(result, verbose)}")
    lines.append(summary(result))
    return "".join(f"{printable(line)}\n" for line in lines)


def _spec_edits(result: Result, verbose: bool) -> Iterator[str]:
    shown, more = most_pressing(result.spec_changes, _SPEC_EDITS, verbose)
    for change in shown:
        label = "warning" if change.weakens else "spec"
        yield f"{place(edited_span(change))}: {label} {one_line(change)}"
    if more:
        yield more


def _line(cause: Cause, verbose: bool) -> str:
    verdict = cause.verdict
    primary, spec = primary_span(verdict), spec_span(verdict)
    line = f"{group_of(verdict)} {verdict.check.id}: {verdict.message}"
    if verdict.reason in UNSETTLED and verdict.reasoning:
        line += f": {clipped(verdict.reasoning, _REASONING_CHARS)}"
    if spec and spec != primary:
        line += f" ({place(spec)})"
    if cause.others:
        line += f". {cause.in_brief(verbose)}"
    return f"{place(primary) if primary else verdict.check.target}: {line}"
