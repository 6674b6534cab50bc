"""What each canary command found, as rows for the terminal and as a JSON document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from specdrift.canary.comparing import Comparison
from specdrift.canary.drift import CaseResult, Drift, value_of
from specdrift.canary.recording import Recording
from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.results import Verdict, exit_code
from specdrift.reports.diagnostics import remark_rows
from specdrift.reports.json import answer_document, verdict_in_brief
from specdrift.reports.rows import Row, detail, labelled
from specdrift.reports.summary import dollars
from specdrift.text.phrases import plural


class CanaryReport(NamedTuple):
    """`fields` are the command's own part of the JSON."""

    fields: dict[str, Any]
    findings: Sequence[Row] = ()
    tally: Sequence[str] = ()
    drifted: bool = False
    errors: Sequence[Problem] = ()
    warnings: Sequence[str] = ()
    usage: Usage = Usage()

    @property
    def status(self) -> str:
        if self.drifted:
            return "drift"
        return "error" if self.errors else "pass"

    @property
    def exit_code(self) -> int:
        return exit_code(self.status)

    def document(self) -> dict[str, Any]:
        return {
            "schema_version": 1,
            "status": self.status,
            **self.fields,
            "errors": [problem._asdict() for problem in self.errors],
            "warnings": list(self.warnings),
            "usage": self.usage._asdict(),
        }

    def rows(self) -> Iterator[Row]:
        yield from self.findings
        yield from remark_rows(self.warnings, self.errors)
        if self.findings or self.warnings or self.errors:
            yield Row()
        spent = f"{plural(self.usage.requests, 'request')}, {dollars(self.usage.cost_usd)}"
        outcome, *rest = (*self.tally, spent)
        yield Row(((outcome, "bold"),), "".join(f" · {part}" for part in rest if part))


def of_cases(results: Sequence[CaseResult], usage: Usage) -> CanaryReport:
    statuses = [result.status for result in results]
    words = {"drift": "drifted", "error": "not run", "pass": "steady"}
    counts = [f"{statuses.count(s)} {word}" for s, word in words.items() if s in statuses]
    models = sorted({answer.model for result in results for answer in result.answers.values()})
    return CanaryReport(
        {"models": models, "cases": [_case_document(result) for result in results]},
        [row for result in results for row in _case_rows(result)],
        [f"{plural(len(results), 'case')}: {', '.join(counts)}", ", ".join(models)],
        "drift" in statuses,
        list(dict.fromkeys(problem for result in results for problem in result.errors)),
        [
            f"{path}: the tolerance of {name} is so wide that any answer passes."
            for path, case, *_ in results
            if case
            for name in filter(case.cannot_drift, case.expected)
        ],
        usage,
    )


def of_recording(recording: Recording, warnings: Iterable[str]) -> CanaryReport:
    written = recording.written
    return CanaryReport(
        {"written": [{"path": path.as_posix(), "answers": n} for path, n in written.items()]},
        [labelled("wrote", "green", f"{p} ({plural(n, 'answer')})") for p, n in written.items()],
        [f"{plural(len(written), 'case')} recorded"],
        errors=list(recording.errors),
        warnings=[*warnings, *recording.warnings],
        usage=recording.usage,
    )


def of_comparison(comparison: Comparison) -> CanaryReport:
    old, new, flips = comparison.old_models, comparison.new_models, comparison.flips
    checks = [
        {"key": pair.old.check.key, "flips": pair.flips}
        | {side: verdict_in_brief(verdict) for side, verdict in pair._asdict().items()}
        for pair in comparison.pairs
    ]
    rows = []
    for pair in flips:
        colour = "bold red" if pair.new.blocking or pair.old.blocking else "bold yellow"
        rows.append(labelled("flip", colour, "", pair.old.check.key))
        rows += [detail(f"{side}  {_verdict_text(v)}") for side, v in pair._asdict().items()]
    return CanaryReport(
        {"old_models": old, "new_models": new, "checks": checks},
        rows,
        [
            f"{len(flips)} of {plural(len(checks), 'verdict')} would flip",
            f"{', '.join(old)} to {', '.join(new)}" if new else "",
        ],
        bool(flips),
        comparison.errors,
        [f"Both sides were answered by {', '.join(old)}."] if old and old == new else [],
        comparison.usage,
    )


def _case_document(result: CaseResult) -> dict[str, Any]:
    return {
        "path": result.path.as_posix(),
        "name": result.case and result.case.name,
        "status": result.status,
        "drifts": [drift._asdict() for drift in result.drifts],
        "answers": {name: answer_document(answer) for name, answer in result.answers.items()},
        "error": result.errors[0].message if result.errors else None,
    }


def _case_rows(result: CaseResult) -> Iterator[Row]:
    if result.case is None or result.status == "error":
        return  # its error is listed with the others
    if result.status == "pass":
        yield labelled("pass", "green", str(result.path), result.case.name)
        return
    recorded = result.case.recorded_with
    origin = f"{result.path}, recorded with {recorded}" if recorded else str(result.path)
    yield labelled("drift", "bold red", origin, result.case.name)
    yield from (detail(f"{drift.question}: {_movement(drift)}") for drift in result.drifts)


def _movement(drift: Drift) -> str:
    expected, actual = _shown(drift.expected), _shown(drift.actual)
    if drift.kind == "no_answer":
        return f"there is no answer, where {expected} is expected"
    if drift.kind == "confidence":
        return f"the confidence is {actual}, below {expected}"
    leeway = "" if drift.tolerance is None else f", further than {drift.tolerance:g}"
    return f"the {drift.kind} moved from {expected} to {actual}{leeway}"


def _verdict_text(verdict: Verdict) -> str:
    assert verdict.answer is not None
    status = f"{verdict.status}, and blocks" if verdict.blocking else verdict.status
    account = _shown(value_of(verdict.answer)) if verdict.status == "pass" else verdict.message
    return f"{status}: {account}"


def _shown(value: str | float | None) -> str:
    return f"{value:g}" if isinstance(value, float) else f'"{value}"'
