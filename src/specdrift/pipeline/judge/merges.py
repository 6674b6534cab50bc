"""A merge answers for the drift that no parent can be shown to have had."""

from collections.abc import Sequence
from contextlib import suppress

from specdrift.code.change import Change
from specdrift.model.evidence import FactsReport, Finding, Location
from specdrift.pipeline.case import Case
from specdrift.repo.snapshot import Unreadable


def facts_of_merge(
    case: Case, reports: Sequence[FactsReport], changes: Sequence[Change]
) -> FactsReport:
    """`reports` and `changes` have one item for each parent."""

    def is_inherited(finding: Finding, parent: int) -> bool:
        if same := [other for other in reports[parent].findings if other.fact == finding.fact]:
            return same[0].standing
        # That nothing was found proves nothing where the parent lacked the code or the spec.
        has_code = finding.location is None or was_in_parent(finding.location, changes[parent])
        return case.previous[parent] is not None and has_code

    merged: dict[str, Finding] = {}
    for parent, report in enumerate(reports):
        for finding in report.findings:
            inherited = any(is_inherited(finding, other) for other in range(len(reports)))
            known = merged.get(finding.fact)
            is_news = not inherited and (known is None or known.standing)
            if parent == 0 or is_news:
                merged[finding.fact] = finding._replace(standing=inherited)
    return reports[0]._replace(findings=tuple(merged.values()))


def was_in_parent(place: Location, change: Change) -> bool:
    """Whether the code was already as it is at this place."""
    path = place.span.path
    if path not in change.paths:
        return True
    with suppress(Unreadable):
        old = change.before.source(change.renames.get(path, path))
        if place.new is None:
            return _unspaced(place.old or "") not in _unspaced(old.text)
        line = change.after.source(path).lines()[place.span.line - 1]
        return _unspaced(line) in map(_unspaced, old.lines())
    return False


def _unspaced(text: str) -> str:
    return "".join(text.split())
