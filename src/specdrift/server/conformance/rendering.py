"""A test's report as text, JSON, Markdown or a badge."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from specdrift.judges.systemone.contract import Clause
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.server.conformance.results import ClauseFailure, ClauseResult, ConformanceReport
from specdrift.text.phrases import plural

_COLOURS = {"conformant": "2e7d32", "not conformant": "c62828"}
_GREY = "757575"


class Layout(NamedTuple):
    title: str = "System One conformance"
    failures_shown: int = 2  # for each requirement


DEFAULT_LAYOUT = Layout()


def as_text(report: ConformanceReport, layout: Layout = DEFAULT_LAYOUT) -> str:
    blocks = [report.stopped] if report.stopped else []
    for outcome in _noteworthy(report):
        clause = outcome.clause
        title = f"{outcome.status}  {clause.number} {clause.level} {clause.slug}: {clause.text}"
        blocks.append("\n".join([title, *(f"  {line}" for line in _details(outcome, layout))]))
    return "\n\n".join([*blocks, f"{report.url}: {_summary(report)}"]) + "\n"


def as_markdown(report: ConformanceReport, layout: Layout = DEFAULT_LAYOUT) -> str:
    """A server's words appear only in indented code, where they are inert."""
    title = re.sub(r"[\\`*_\[\]<>&#~$]", r"\\\g<0>", " ".join(layout.title.split()))
    blocks = [f"# {title}", f"    {report.url}", _summary(report)]
    blocks += [f"    {report.stopped}"] if report.stopped else []
    for outcome in _noteworthy(report):
        blocks += [f"## {outcome.clause.number} {outcome.clause.slug}: {outcome.status}"]
        details = _details(outcome, layout)
        blocks += [outcome.clause.text, "\n".join(f"    {line}" for line in details)]
    for section, outcomes in groupby(report.outcomes, lambda outcome: outcome.clause.section):
        rows = [
            f"| {o.clause.number} | {o.clause.level} | {o.clause.text} | {o.status} |"
            for o in outcomes
        ]
        header = ["| No. | Level | Requirement | Result |", "|---|---|---|---|"]
        blocks += [f"## {section}", "\n".join(header + rows)]
    return "\n\n".join(blocks) + "\n"


def as_json(report: ConformanceReport, layout: Layout = DEFAULT_LAYOUT) -> str:
    requirements = [
        {
            **_clause_document(outcome.clause),
            "status": outcome.status,
            "reason": outcome.reason or None,
            "failures": [{"message": f.message, **f.exchange._asdict()} for f in outcome.failures],
        }
        for outcome in report.outcomes
    ]
    return _document(
        status=report.status,
        url=report.url,
        model=report.model,
        stopped=report.stopped or None,
        requests=report.requests,
        seconds=round(report.seconds, 3),
        requirements=requirements,
        badge=badge_markdown(report),
    )


def problem_as_json(problem: Problem) -> str:
    """The report of a test that could not start."""
    return _document(stopped=problem.message, errors=[problem._asdict()])


def _document(**fields: Any) -> str:
    blank: dict[str, Any] = {
        "schema_version": 1,
        "status": "error",
        "url": None,
        "model": None,
        "stopped": None,
        "requests": 0,
        "seconds": 0,
        "requirements": [],
        "badge": None,
        "errors": [],
    }
    return json.dumps(blank | fields, indent=2) + "\n"


def _clause_document(clause: Clause) -> dict[str, str]:
    return {
        "number": clause.number,
        "name": clause.slug,
        "level": clause.level,
        "text": clause.text,
    }


def requirements_as_json() -> str:
    document = {"schema_version": 1, "requirements": list(map(_clause_document, Clause))}
    return json.dumps(document, indent=2) + "\n"


def requirements_as_text() -> str:
    blocks = []
    for section, clauses in groupby(Clause, lambda clause: clause.section):
        rows = [f"  {c.number:<6}{c.level:<8}{c.slug:<19}{c.text}" for c in clauses]
        blocks.append("\n".join([section, *rows]))
    levels = [clause.level for clause in Clause]
    blocks.append(f"{levels.count('MUST')} MUST, {levels.count('SHOULD')} SHOULD")
    return "\n\n".join(blocks) + "\n"


def badge_markdown(report: ConformanceReport) -> str:
    """A line for a README. The badge service is told the status, and not the address."""
    name = quote(f"System One-{report.status}-{_COLOURS.get(report.status, _GREY)}")
    return f"![System One: {report.status}](https://img.shields.io/badge/{name})"


def as_badge(report: ConformanceReport, layout: Layout = DEFAULT_LAYOUT) -> str:
    """An SVG that stands alone, and needs no badge service."""
    left, right = 82, 7 * len(report.status) + 12
    colour = _COLOURS.get(report.status, _GREY)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img">'
        f"<title>System One: {report.status}</title>"
        f'<rect width="{left}" height="20" fill="#555"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="#{colour}"/>'
        '<g fill="#fff" font-family="Verdana,sans-serif" font-size="11" text-anchor="middle">'
        f'<text x="{left / 2}" y="14">System One</text>'
        f'<text x="{left + right / 2}" y="14">{report.status}</text></g></svg>\n'
    )


RENDERERS: dict[str, Callable[[ConformanceReport, Layout], str]] = {
    "terminal": as_text,
    "json": as_json,
    "markdown": as_markdown,
    "badge": as_badge,
}
_FORMAT_OF_SUFFIX = {".txt": "terminal", ".json": "json", ".md": "markdown", ".svg": "badge"}


def split_output(output: str) -> tuple[str, Path]:
    """`FORMAT=PATH`, or a path whose suffix says the format."""
    format, _, name = output.partition("=")
    if format in RENDERERS and name:
        return format, Path(name)
    path = Path(output)
    if path.suffix.lower() not in _FORMAT_OF_SUFFIX:
        hint = f"End its name with one of {', '.join(_FORMAT_OF_SUFFIX)}, or write FORMAT=PATH."
        raise SpecdriftError("usage", f"The name {path} does not say which report to write.", hint)
    return _FORMAT_OF_SUFFIX[path.suffix.lower()], path


def save(text: str, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}."
        raise SpecdriftError("usage", message, "Give another path.") from error


def _noteworthy(report: ConformanceReport) -> list[ClauseResult]:
    statuses = ("fail",) if report.stopped else ("fail", "untested")
    return [outcome for outcome in report.outcomes if outcome.status in statuses]


def _details(outcome: ClauseResult, layout: Layout) -> Iterator[str]:
    shown = layout.failures_shown
    if outcome.reason:
        yield outcome.reason
    for failure in outcome.failures[:shown]:
        yield from _failure(failure)
    if len(outcome.failures) > shown:
        yield f"and {len(outcome.failures) - shown} more, which the JSON report has"


def _failure(failure: ClauseFailure) -> Iterator[str]:
    exchange = failure.exchange
    yield failure.message
    yield f"  request  {exchange.method} {exchange.path} {exchange.request}".rstrip()
    yield f"  reply    {exchange.status or 'none:'} {exchange.reply}".rstrip()


def _summary(report: ConformanceReport) -> str:
    parts: list[str] = [report.status]
    for level in ("MUST", "SHOULD") if report.reached else ():
        applicable = report.count(level, "pass", "fail", "untested")
        parts.append(f"{report.count(level, 'pass')} of {applicable} {level}")
    return " · ".join([*parts, f"{plural(report.requests, 'request')}, {report.seconds:.1f} s"])
