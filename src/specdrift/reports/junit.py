"""JUnit XML: a suite for each target and a case for each check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from specdrift.model.results import Result, Verdict
from specdrift.reports.advice import with_hint
from specdrift.reports.causes import Cause
from specdrift.reports.diagnostics import diagnostic_text
from specdrift.reports.escaping import printable
from specdrift.reports.places import place, primary_span
from specdrift.reports.spec_changes import edited_span, most_pressing, one_line
from specdrift.reports.summary import (
    blocks_as_unspecified,
    group_of,
    summary,
    unspecified,
    withheld,
)

_SPEC_EDITS = 200
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(result: Result, verbose: bool = False) -> str:
    root = Element("testsuites", name="specdrift", time=f"{result.seconds:.3f}")
    suites: dict[str, Element] = {}
    for verdict in result.verdicts:
        if (target := verdict.check.target) not in suites:
            suites[target] = _add(root, "testsuite", name=target)
        _add_case(suites[target], verdict, result)
    _add_run(root, result, verbose)
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_case(suite: Element, verdict: Verdict, result: Result) -> None:
    check = verdict.check
    # IDs restart in each spec file, and readers merge cases that share a class and a name.
    case = _add(suite, "testcase", classname=check.key.removesuffix(f"#{check.id}"), name=check.id)
    if span := primary_span(verdict):
        case.attrib.update(file=printable(span.path), line=str(span.line))
    if verdict.blocking:
        failure = _add(case, "failure", type=verdict.reason, message=verdict.message)
        failure.text = diagnostic_text(Cause(verdict), result)
    elif verdict.status == "error":
        _add(case, "error", message=verdict.message)
    elif verdict.status != "pass":
        _add(case, "skipped", message=f"{group_of(verdict)}: {verdict.message}")


def _add_run(root: Element, result: Result, verbose: bool) -> None:
    """A suite for what belongs to no check, so that a run that could not start is not green."""
    suite = _add(root, "testsuite", name="specdrift run")
    properties = _add(suite, "properties")
    shown, more = most_pressing(result.spec_changes, _SPEC_EDITS, verbose)
    edits = [f"{place(edited_span(change))}: {one_line(change)}" for change in shown]
    notes = {
        "summary": [summary(result)],
        "warning": result.warnings,
        "withheld": withheld(result),
        "new": [unspecified(result, verbose)] if result.unspecified else [],
        "spec edit": [*edits, more] if more else edits,
    }
    if blocks_as_unspecified(result):
        case = _add(suite, "testcase", classname="specdrift", name="unspecified")
        _add(case, "failure", type="unspecified", message=unspecified(result, verbose))
    for name, values in notes.items():
        for value in values:
            _add(properties, "property", name=name, value=value)
    carried = {verdict.message for verdict in result.verdicts if verdict.status == "error"}
    for number, problem in enumerate(result.errors, 1):
        if problem.message not in carried:
            case = _add(suite, "testcase", classname="specdrift", name=f"error {number}")
            error = _add(case, "error", type=problem.kind, message=problem.message)
            error.text = printable(with_hint(problem))


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, tag, {name: printable(text) for name, text in attributes.items()})
