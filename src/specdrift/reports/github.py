"""GitHub Actions: annotations in the log, and the Markdown report as the job summary."""

from collections.abc import Iterator

from specdrift.model.results import Result
from specdrift.reports import markdown
from specdrift.reports.advice import with_hint
from specdrift.reports.causes import Cause, by_cause
from specdrift.reports.diagnostics import diagnostic_text
from specdrift.reports.escaping import printable
from specdrift.reports.output import append_job_summary, write
from specdrift.reports.places import primary_span
from specdrift.reports.spec_changes import edited_span, most_pressing, one_line, other_warnings
from specdrift.reports.summary import (
    blocks_as_unspecified,
    findings,
    group_of,
    summary,
    unspecified,
)

_SPEC_EDITS = 10
_DATA_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _DATA_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: Result, verbose: bool = False) -> str:
    # GitHub shows ten annotations of a kind, so known drift must not crowd out the new.
    shown = [verdict for verdict in findings(result) if verbose or group_of(verdict) != "known"]
    lines = [
        *(_annotation(cause, result, verbose) for cause in by_cause(shown)),
        *(_notice("error", with_hint(problem)) for problem in result.errors),
        *(_notice("warning", warning) for warning in other_warnings(result)),
        *_spec_edits(result, verbose),
    ]
    if result.unspecified:
        kind = "error" if blocks_as_unspecified(result) else "notice"
        lines.append(_notice(kind, unspecified(result, verbose)))
    lines.append(printable(summary(result)))
    return "".join(f"{line}\n" for line in lines)


def write_job_summary(result: Result) -> None:
    if warning := append_job_summary(markdown.render(result)):
        write(f"{_notice('warning', warning)}\n", as_utf8=True)


def _annotation(cause: Cause, result: Result, verbose: bool) -> str:
    verdict = cause.verdict
    doubted = group_of(verdict) == "warning" or verdict.reason in ("suspect", "unlisted")
    kind = "error" if verdict.blocking else "warning" if doubted else "notice"
    properties = {"title": f"specdrift {verdict.check.id}"}
    if span := primary_span(verdict):
        properties |= {"file": span.path, "line": str(span.line), "endLine": str(span.end_line)}
    return _command(kind, properties, diagnostic_text(cause, result, verbose))


def _spec_edits(result: Result, verbose: bool) -> Iterator[str]:
    shown, more = most_pressing(result.spec_changes, _SPEC_EDITS, verbose)
    for change in shown:
        requirement = change.requirement
        properties = {"title": f"specdrift {requirement.id}", "file": requirement.span.path}
        if change.after:  # a removed requirement's line is now another's
            properties["line"] = str(edited_span(change).line)
        kind = "warning" if change.weakens else "notice"
        yield _command(kind, properties, printable(one_line(change)))
    if more:
        yield more


def _notice(kind: str, message: str) -> str:
    return _command(kind, {"title": "specdrift"}, printable(message))


def _command(kind: str, properties: dict[str, str], message: str) -> str:
    written = ",".join(
        f"{name}={printable(value).translate(_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
    )
    return f"::{kind} {written}::{message.translate(_DATA_ESCAPES)}"
