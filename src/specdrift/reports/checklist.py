"""What is left for a person to read: the part of a change's shortlist that no judge decided."""

from collections import Counter
from itertools import accumulate

from specdrift.model.results import Result, Shortlisted, Verdict
from specdrift.reports.escaping import clipped
from specdrift.reports.summary import by_urgency
from specdrift.text.phrases import listed, plural

INTRODUCTION = "No judge decided these, and the change bears on them. The closest comes first."
_NAMED = 3
_NAMES_CHARS = 100  # an OpenSpec requirement is named by its whole heading


def checklist(result: Result) -> list[Shortlisted]:
    undecided = {
        verdict.check.key
        for verdict in result.verdicts
        if verdict.status in ("unjudged", "inconclusive", "error") and verdict.reason != "dry_run"
    }
    return [each for each in result.shortlist if each.key in undecided]


def with_rows(result: Result, verbose: bool) -> list[Verdict]:
    """The most pressing first. In a change, the checklist stands for the unjudged ones."""
    if verbose or result.scope == "full":
        return by_urgency(result)
    return [verdict for verdict in by_urgency(result) if not _awaits_a_reader(verdict)]


def unlisted_count(result: Result, verbose: bool) -> str:
    """A sentence that counts the checks with neither a row nor a place on the checklist."""
    shown = {verdict.check.key for verdict in with_rows(result, verbose)}
    shown |= {each.key for each in checklist(result)}
    if count := sum(verdict.check.key not in shown for verdict in result.verdicts):
        return f"Not shown: {plural(count, 'unjudged check')}, further from this change."
    return ""


def closest_unjudged(result: Result) -> str:
    """One line, for a run that lets the change through."""
    if result.exit_code or not result.shortlist:
        return ""
    unjudged = {verdict.check.key for verdict in result.verdicts if _awaits_a_reader(verdict)}
    requirements = [each.requirement for each in result.shortlist if each.key in unjudged]
    if not requirements:
        return ""
    # Every Kiro spec has a 1.1, and every spec-kit feature an FR-001.
    uses = Counter(verdict.check.id for verdict in result.verdicts)
    names = [
        clipped(each.id, _NAMES_CHARS) + (f" ({each.span.path})" if uses[each.id] > 1 else "")
        for each in requirements
    ]
    fitting = sum(size <= _NAMES_CHARS for size in accumulate(map(len, names[:_NAMED])))
    return f"closest and not judged: {listed(names, fitting or 1)}; see `{_review_command(result)}`"


def _awaits_a_reader(verdict: Verdict) -> bool:
    return verdict.status == "unjudged" and verdict.reason != "dry_run" and not verdict.blocking


def _review_command(result: Result) -> str:
    if result.scope == "staged":
        return "specdrift review --staged"
    from shlex import quote

    return f"specdrift review --diff {quote(result.revisions or 'HEAD')}"
