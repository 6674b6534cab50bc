"""A run of probes, as rows of the terminal and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator

from specdrift.model.results import Result
from specdrift.probes.outcomes import Attempt, Outcome, Probed, ProbeResult, Separation
from specdrift.reports.diagnostics import remark_rows, request_rows
from specdrift.reports.escaping import clipped
from specdrift.reports.json import verdict_in_brief
from specdrift.reports.rows import INDENT, Row, detail, labelled
from specdrift.reports.summary import spending

# The style and the words of each, in the order of the report, which ends with what matters most.
_OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "skipped": ("dim", "skipped"),
    "untried": ("blue", "to probe"),
    "caught": ("green", "caught"),
    "survived": ("yellow", "with a surviving mutant"),
    "error": ("bold red", "could not be probed"),
    "missed": ("bold red", "missed"),
    "failing": ("bold red", "failing on intact code"),
}
_LABEL_WIDTH = max(map(len, _OUTCOMES))
_DIFF_STYLES = {"-": "red", "+": "green"}
_LINE_CHARS = 300
_SKIPPED_SHOWN = 10


def rows(result: ProbeResult, verbose: bool) -> Iterator[Row]:
    counts = Counter(probed.outcome for probed in result.checks)
    uses = Counter(probed.check.id for probed in result.checks)
    hidden = counts["skipped"] > _SKIPPED_SHOWN and not verbose
    for probed in sorted(result.checks, key=lambda probed: list(_OUTCOMES).index(probed.outcome)):
        if not (hidden and probed.outcome == "skipped"):
            name = probed.check.id if uses[probed.check.id] == 1 else probed.check.key
            yield from _check_rows(probed, name, verbose)
    for warning in result.question_warnings:
        yield labelled("question", "bold yellow", warning.place)
        yield from (detail(warning.question, "dim"), detail(warning.message))
        yield detail(warning.hint, "bold")
    yield from remark_rows(result.warnings, result.errors)
    for body in result.request_bodies:
        yield from request_rows(body)
    if result.checks:
        yield Row()
        yield from _advice(result, counts, hidden)
        yield Row((), _summary(result, counts), "bold")


def _check_rows(probed: Probed, name: str, verbose: bool) -> Iterator[Row]:
    outcome = probed.outcome
    # An error's message is its problem's, which is printed once.
    message = "see the error below" if outcome == "error" else probed.message
    yield labelled(outcome.ljust(_LABEL_WIDTH), _OUTCOMES[outcome][0], message, name)
    if probed.separation:
        yield detail(_margin(probed, probed.separation), "dim" if outcome == "caught" else "")
    for attempt in probed.attempts if verbose else _uncaught(probed):
        if attempt.message != probed.message or attempt.tried.diff or verbose:
            yield from _attempt_rows(attempt)


def _uncaught(probed: Probed) -> list[Attempt]:
    return [each for each in probed.attempts if each.outcome in ("missed", "survived")]


def _attempt_rows(attempt: Attempt) -> Iterator[Row]:
    lead = (INDENT, (f"{attempt.outcome}  ", _OUTCOMES[attempt.outcome][0]))
    yield Row(lead, attempt.tried.title)
    # The report's last lines say once that no model was asked.
    is_unasked = attempt.broken and attempt.broken.reason in ("no_model", "dry_run")
    if not is_unasked:
        yield Row((INDENT, INDENT), attempt.message, "dim")
    for line in attempt.tried.diff.split("\n")[2:-1]:
        style = _DIFF_STYLES.get(line[:1], "dim")
        yield Row((INDENT, INDENT), clipped(line.expandtabs(4), _LINE_CHARS), style, wrap="never")


def _margin(probed: Probed, separation: Separation) -> str:
    figures = (
        f"intact {separation.intact}, broken {separation.broken}, margin {separation.margin:.2f}"
    )
    if any(attempt.broken and attempt.broken.judge == "facts" for attempt in probed.attempts):
        figures = f"by the model alone, {figures}"
    if not separation.suggestion:
        how = " by more than noise" if separation.margin > 0 else ""
        remedy = "" if probed.outcome == "caught" else ", so it needs another question"
        return f"{figures}: no threshold separates them{how}{remedy}"
    settings = ", ".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in separation.suggestion
    )
    if probed.check.thresholds is None:
        return f"{figures}: as a written rubric, {settings}"
    return f"{figures}: {'keep' if separation.in_force else 'suggested'} {settings}"


def _advice(result: ProbeResult, counts: Counter[Outcome], hidden: bool) -> Iterator[Row]:
    uncaught = (attempt for probed in result.checks for attempt in _uncaught(probed))
    if any(attempt.broken and attempt.broken.reason == "no_model" for attempt in uncaught):
        yield Row((), "With no model, only a break of a stated fact can be caught.", "dim")
    if counts["survived"]:
        yield Row((), "A surviving mutant is a hint: it may leave its requirement intact.", "dim")
    if hidden:
        yield Row((), "--verbose says why each check was skipped.", "dim")


def _summary(result: ProbeResult, counts: Counter[Outcome]) -> str:
    found = ", ".join(
        f"{counts[outcome]:,} {words}"
        for outcome, (_, words) in reversed(_OUTCOMES.items())
        if counts[outcome]
    )
    sides = [v for p in result.checks for a in p.attempts for v in (a.intact, a.broken) if v]
    models = ", ".join(sorted({v.judge for v in sides if v.judge and v.judge != "facts"}))
    run = Result("full", tuple(sides), usage=result.usage, seconds=result.seconds)
    cost = spending(run._replace(dry_run=result.dry_run))
    return " · ".join(filter(None, (found, models, cost)))


def document(result: ProbeResult) -> dict[str, object]:
    bodies = {"request_bodies": list(result.request_bodies)} if result.request_bodies else {}
    return {
        "schema_version": 1,
        "status": result.status,
        "dry_run": result.dry_run,
        "checks": [_check_document(probed) for probed in result.checks],
        "question_warnings": [warning._asdict() for warning in result.question_warnings],
        "errors": [problem._asdict() for problem in result.errors],
        "warnings": list(result.warnings),
        "usage": result.usage._replace(cost_usd=round(result.usage.cost_usd, 9))._asdict(),
        **bodies,
    }


def _check_document(probed: Probed) -> dict[str, object]:
    check, separation = probed.check, probed.separation
    return {
        "key": check.key,
        "target": check.target,
        "id": check.id,
        "kind": check.kind,
        "level": check.level,
        "status": probed.outcome,
        "message": probed.message,
        "margin": separation and separation.margin,
        "suggested_threshold": dict(separation.suggestion)
        if separation and separation.suggestion
        else None,
        "spec": check.spec and check.spec._asdict(),
        "intact": probed.intact and verdict_in_brief(probed.intact),
        "probes": [_attempt_document(attempt) for attempt in probed.attempts],
    }


def _attempt_document(attempt: Attempt) -> dict[str, object]:
    tried = attempt.tried
    return {
        "kind": tried.kind,
        "title": tried.title,
        "status": attempt.outcome,
        "message": attempt.message,
        "margin": attempt.margin,
        "files": sorted(tried.contents),
        "diff": tried.diff or None,
        "broken": attempt.broken and verdict_in_brief(attempt.broken),
    }
