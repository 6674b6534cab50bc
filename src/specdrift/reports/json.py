"""The report for programs and coding agents."""

from typing import TYPE_CHECKING

from specdrift.model.evidence import Location
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer
from specdrift.model.results import Result, Shortlisted, Verdict
from specdrift.model.spec_changes import SpecChange
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.reports.advice import remedy
from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.places import spec_line
from specdrift.reports.summary import facts_checked, is_finding

if TYPE_CHECKING:
    from specdrift.reports import schema


def render(result: Result, verbose: bool = False) -> str:
    return dumps_by_line(as_document(result))


def as_document(result: Result) -> "schema.ReportJson":
    report: schema.ReportJson = {
        "schema_version": 1,
        "status": result.status,
        "scope": result.scope,
        "dry_run": result.dry_run,
        "checks": [_check(verdict, result) for verdict in result.verdicts],
        "errors": [problem_document(problem) for problem in result.errors],
        "warnings": list(result.warnings),
        "spec_changes": [_spec_change(change) for change in result.spec_changes],
        "unspecified": [
            {"kind": kind, "name": name, "location": _location(at), "blocking": blocking}
            for kind, name, at, blocking in result.unspecified
        ],
        "shortlist": [shortlisted_document(listed) for listed in result.shortlist],
        "omitted": [{"path": path, "reason": reason} for path, reason in result.omitted],
        "facts_checked": facts_checked(result),
        "usage": {
            "requests": result.usage.requests,
            "input_tokens": result.usage.input_tokens,
            "cost_usd": round(result.usage.cost_usd, 9),
        },
    }
    if result.request_bodies:
        report["request_bodies"] = list(result.request_bodies)
    return report


def _check(verdict: Verdict, result: Result) -> "schema.CheckJson":
    check = verdict.check
    entry: schema.CheckJson = {
        "key": check.key,
        "target": check.target,
        "id": check.id,
        "kind": check.kind,
        "level": check.level,
        "title": check.title,
        "status": verdict.status,
        "blocking": verdict.blocking,
        "reason": verdict.reason,
        "judge": verdict.judge,
        "cached": verdict.cached,
        "message": verdict.message,
        "hint": remedy(verdict, result) or None,
        "question": verdict.question.instructions if verdict.question else None,
        "answer": answer_document(verdict.answer) if verdict.answer else None,
        "reference": verdict.reference,
        "threshold": verdict.threshold,
        "sliced": verdict.sliced,
        "reasoning": verdict.reasoning or None,
        "facts_checked": verdict.facts.checked,
        "spec": _span(check.spec) if check.spec else None,
        "locations": [_location(location) for location in verdict.locations],
    }
    if is_finding(verdict) and (stating := spec_line(verdict)):
        span, text = stating
        entry["spec_line"] = {"path": span.path, "line": span.line, "quote": text}
    if result.dry_run:
        entry["evidence"] = [_span(span) for span in verdict.evidence]
        entry["state_tokens"] = verdict.state_tokens
    return entry


def problem_document(problem: Problem) -> "schema.ProblemJson":
    kind, message, hint, retryable = problem
    return {"kind": kind, "message": message, "hint": hint, "retryable": retryable}


def shortlisted_document(listed: Shortlisted) -> "schema.ShortlistedJson":
    return {
        "key": listed.key,
        "id": listed.requirement.id,
        "level": listed.requirement.level,
        "text": listed.requirement.text,
        "spec": _span(listed.requirement.span),
        "locations": [_location(location) for location in listed.locations],
    }


def answer_document(answer: Answer) -> "schema.AnswerJson":
    entry: schema.AnswerJson = {"type": answer.type}
    if answer.probability is not None:
        entry["probability"] = answer.probability
    if answer.choice is not None:
        entry["choice"] = answer.choice
    if answer.score is not None:
        entry["score"] = answer.score
    if answer.probabilities:
        entry["probabilities"] = dict(answer.probabilities)
    if answer.confidence is not None:
        entry["confidence"] = answer.confidence
    return entry


def verdict_in_brief(verdict: Verdict) -> dict[str, object]:
    """For a report that sets two verdicts on one check side by side."""
    names = "status", "reason", "blocking", "message", "judge"
    answer = verdict.answer and answer_document(verdict.answer)
    return {name: getattr(verdict, name) for name in names} | {"answer": answer}


def _spec_change(change: SpecChange) -> "schema.SpecChangeJson":
    return {
        "id": change.requirement.id,
        "kind": change.kind,
        "before": _wording(change.before) if change.before else None,
        "after": _wording(change.after) if change.after else None,
        "lost_values": list(change.lost_values),
        "superseded_by": change.superseded_by or None,
        "lowers_level": change.lowers_level,
        "weakens": change.weakens,
    }


def _wording(requirement: Requirement) -> "schema.WordingJson":
    return {
        **_span(requirement.span),
        "id": requirement.id,
        "level": requirement.level,
        "text": requirement.text,
        "context": [excerpt.text for excerpt in requirement.context],
    }


def _span(span: Span) -> "schema.SpanJson":
    return {"path": span.path, "line": span.line, "end_line": span.end_line}


def _location(location: Location) -> "schema.LocationJson":
    path, line, end_line = location.span
    entry: schema.LocationJson = {"path": path, "line": line, "end_line": end_line}
    if location.name:
        entry["name"] = location.name
    if location.old is not None:
        entry["old"] = location.old
    if location.new is not None:
        entry["new"] = location.new
    return entry
