"""The closing lines of a run, and the group that each verdict is counted in."""

from collections import Counter
from itertools import accumulate
from typing import Literal, get_args

from specdrift.model.results import Result, Verdict
from specdrift.reports.escaping import clipped
from specdrift.reports.suggested import review_command
from specdrift.text.phrases import listed, plural

Group = Literal["drift", "error", "warning", "inconclusive", "known", "waived", "unjudged", "pass"]
# The most pressing first.
GROUPS: tuple[Group, ...] = get_args(Group)

_NAMED = 3
_NAMES_CHARS = 100  # an OpenSpec requirement is named by its whole heading


def group_of(verdict: Verdict) -> Group:
    """The status, with failures told apart by what they do to the commit."""
    if verdict.status != "fail":
        return verdict.status
    if verdict.blocking:
        return "drift"
    return "known" if verdict.reason == "known" else "warning"


def grouped(result: Result) -> dict[Group, list[Verdict]]:
    groups: dict[Group, list[Verdict]] = {group: [] for group in GROUPS}
    for verdict in result.verdicts:
        groups[group_of(verdict)].append(verdict)
    return groups


def by_urgency(result: Result) -> list[Verdict]:
    return sorted(result.verdicts, key=lambda v: (not v.blocking, GROUPS.index(group_of(v))))


def findings(result: Result) -> list[Verdict]:
    """The verdicts that somebody should look at, the most pressing first."""
    return list(filter(is_finding, by_urgency(result)))


def is_finding(verdict: Verdict) -> bool:
    if verdict.reason == "proposal" and not verdict.blocking:
        # A proposal may stay open for months, and is news only once the code follows it.
        return any(found.certain and not found.standing for found in verdict.facts.findings)
    return verdict.blocking or verdict.status in ("fail", "inconclusive")


def unanswered_assertions(result: Result) -> list[Verdict]:
    """Each is asked alone, so the error's cause does not say which of them it struck."""
    return [v for v in result.verdicts if v.status == "error" and v.check.kind == "assertion"]


def facts_checked(result: Result) -> int:
    return sum(verdict.facts.checked for verdict in result.verdicts)


def withheld(result: Result) -> list[str]:
    return [f"{path} ({reason})" for path, reason in result.omitted]


def unspecified(result: Result, verbose: bool = False) -> str:
    """One line, or nothing."""
    found = sorted(result.unspecified, key=lambda each: not each.blocking)
    names = [
        f"the {kind.replace('_', ' ')} {name} ({at.span.path}:{at.span.line})"
        for kind, name, at, _ in found
    ]
    return f"no spec mentions {listed(names, len(names) if verbose else _NAMED)}" if names else ""


def blocks_as_unspecified(result: Result) -> int:
    """How many of the new names that no spec mentions block the run."""
    return sum(each.blocking for each in result.unspecified)


def summary(result: Result) -> str:
    return " · ".join([outcome(result), *circumstances(result)])


def outcome(result: Result) -> str:
    """What was found. A check that nothing judged is never counted as holding."""
    if not result.verdicts and result.status != "fail":
        return "could not check" if result.errors else "nothing to check"
    groups = grouped(result)
    count = {group: len(verdicts) for group, verdicts in groups.items()}
    reasons = Counter(verdict.reason for verdict in groups["unjudged"])
    priced, no_code = reasons["dry_run"], reasons["no_evidence"]
    no_model = count["unjudged"] - priced - no_code
    proposed = sum(verdict.reason == "proposal" for verdict in groups["inconclusive"])
    noun = "requirement" if all(v.check.requirement for v in groups["unjudged"]) else "check"
    counts = [
        (count["drift"], "drifted"),
        (count["error"], "could not be checked"),
        (count["pass"], "holds" if count["pass"] == 1 else "hold"),
        (count["warning"], "unmet but not blocking"),
        (count["inconclusive"] - proposed, "inconclusive"),
        (proposed, "under an open proposal"),
        (count["known"], "known drift"),
        (count["waived"], "waived"),
        (blocks_as_unspecified(result), "unspecified"),
        (priced, "would be asked"),
        (no_model, f"{noun}{'' if no_model == 1 else 's'} not judged by a model"),
        (no_code, "with no code found"),
    ]
    text = ", ".join(f"{number:,} {words}" for number, words in counts if number)
    doubts = [v for v in result.verdicts if v.blocking and v.status != "fail"]
    if chosen := sum(v.is_chosen_to_block for v in doubts) + blocks_as_unspecified(result):
        text += f"; block_on blocks {chosen:,}"
    if strictly := sum(not v.is_chosen_to_block for v in doubts):
        text += f"; --strict blocks {strictly:,}"
    if result.errors and not count["error"]:
        text += f"; {plural(len(result.errors), 'error')}"
    return text


def circumstances(result: Result) -> list[str]:
    """What did the checking, on what, and at what price."""
    models = sorted({v.judge for v in result.verdicts if v.judge and v.judge != "facts"})
    scope = "full run" if result.scope == "full" else result.scope
    parts = [_facts(result, always=not models and not result.dry_run), scope]
    return [part for part in [*parts, ", ".join(models), spending(result)] if part]


def dollars(amount: float) -> str:
    if amount < 0.00005:  # it would round to $0.0000
        return "under $0.0001" if amount else "$0"
    return f"${amount:.4f}" if amount < 1 else f"${amount:,.2f}"


def _facts(result: Result, always: bool) -> str:
    count = facts_checked(result)
    if unfound := sum(verdict.facts.unfound for verdict in result.verdicts):
        return f"{plural(count, 'fact')} checked, {unfound:,} not found"
    if not count and not (always and result.verdicts):
        return ""
    if not count and result.scope != "full":
        return "no stated fact is affected"
    return f"{plural(count, 'fact')} checked"


def spending(result: Result) -> str:
    requests, tokens, cost = result.usage
    if result.dry_run:
        estimate = f"{plural(requests, 'request')}, about {plural(tokens, 'token')}"
        return f"dry run, nothing sent: {estimate}, {dollars(cost)}"
    parts = []
    if requests:
        parts = [plural(requests, "request"), *([dollars(cost)] if cost else [])]
    elif any(verdict.cached for verdict in result.verdicts):
        parts = ["cached"]
    decimals = 2 if result.seconds < 0.1 else 1
    return ", ".join([*parts, f"{result.seconds:.{decimals}f} s"])


def closest_unjudged(result: Result) -> str:
    """One line, for a run that lets the change through."""
    if result.exit_code or not result.shortlist:
        return ""
    unjudged = {verdict.check.key for verdict in result.verdicts if is_left_to_review(verdict)}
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
    named = listed(names, fitting or 1)
    return f"may be affected, and not judged: {named}; see `{review_command(result)}`"


def is_left_to_review(verdict: Verdict) -> bool:
    return verdict.status == "unjudged" and verdict.reason != "dry_run" and not verdict.blocking
