"""What is left for a person to read: the part of a change's shortlist that no judge decided."""

from specdrift.model.results import Result, Shortlisted, Verdict
from specdrift.reports.summary import by_urgency, is_left_to_review
from specdrift.text.phrases import plural

INTRODUCTION = "No judge decided these, and the change bears on them. The closest comes first."


def checklist(result: Result) -> list[Shortlisted]:
    undecided = {
        verdict.check.key
        for verdict in result.verdicts
        if verdict.status in ("unjudged", "inconclusive", "error") and verdict.reason != "dry_run"
    }
    return [each for each in result.shortlist if each.key in undecided]


def listed_verdicts(result: Result, verbose: bool) -> list[Verdict]:
    """The most pressing first. In a change, the checklist stands for the unjudged ones."""
    if verbose or result.scope == "full":
        return by_urgency(result)
    return [verdict for verdict in by_urgency(result) if not is_left_to_review(verdict)]


def unlisted_count(result: Result, verbose: bool) -> str:
    """A sentence that counts the checks with neither a row nor a place on the checklist."""
    shown = {verdict.check.key for verdict in listed_verdicts(result, verbose)}
    shown |= {each.key for each in checklist(result)}
    if count := sum(verdict.check.key not in shown for verdict in result.verdicts):
        return f"Not shown: {plural(count, 'unjudged check')}, further from this change."
    return ""
