"""What to do about a verdict."""

from typing import NamedTuple

from specdrift.model.problems import Problem
from specdrift.model.results import Reason, Result, Scope, Verdict
from specdrift.reports.suggested import accept_command, explain_command, waive_command


class Step(NamedTuple):
    text: str
    command: str = ""


_BY_REASON: dict[Reason, str] = {
    "known": "It failed before too. Fix the code, or correct the spec.",
    "unbuilt": "Build it, or mark its target `planned = true` until you do.",
    "uncertain": "Read the code against the spec. A sharper, written question may settle it.",
    "suspect": "Check that the code still does what the spec states.",
    "unlisted": "Add the new member to the spec's list, or take it out of the code.",
    "refused": "Read the code against the spec. If the spec is vague, reword it.",
    "unverified": "Read the reasoning, and check the code against the spec yourself.",
    "unasked": "Read it against the code yourself, or ask a model with `specdrift explain`.",
    "proposal": "Archive the proposal once it is built, so that the spec says so too.",
    "no_model": "Only a model can judge behaviour: add `[judge]` to the config, and run online.",
    "no_evidence": "Name its files in the target's `code`, or tag them with its ID.",
}
_FIX_OR_CORRECT = "Fix the code. If the spec's owner says that the code is right, correct the spec."
_FIX_OR_CHANGE = "Fix the code. If the spec's owner wants the new behaviour, change the spec"


def remedy(verdict: Verdict, result: Result) -> str:
    if verdict.successor:
        newer, marker = verdict.successor
        return (
            f"The code follows {newer.id} at {newer.span.path}:{newer.span.line}. If that replaces"
            f" this requirement, end it with `{marker}` If not, fix the code."
        )
    if verdict.reason in _BY_REASON:
        return _BY_REASON[verdict.reason]
    if verdict.status != "fail":
        return ""
    if verdict.check.kind == "rule":
        return "Change the code so that it keeps the rule."
    if verdict.reason == "fact" and verdict.check.requirement:
        return f"{_FIX_OR_CHANGE} with `{accept_command(result)}`."
    if result.scope == "full":
        return _FIX_OR_CORRECT
    return f"{_FIX_OR_CHANGE} {'in this commit' if result.scope == 'staged' else 'with it'}."


def next_steps(verdict: Verdict, result: Result) -> list[Step]:
    """A contradicted fact shows its own proof, but a model's answer may need looking into."""
    steps = [Step(text)] if (text := remedy(verdict, result)) else []
    if verdict.judge not in (None, "facts") and verdict.reason != "fact":
        steps.append(Step("See why:", explain_command(verdict.check.key, result)))
        if verdict.blocking:
            steps.append(Step("If the judge is wrong:", waive_command(verdict.check.key)))
    return steps


def with_hint(problem: Problem) -> str:
    return f"{problem.message} {problem.hint}".strip()


def adoption_step(scope: Scope) -> Step | None:
    """A full run finds drift that no change is to blame for."""
    if scope != "full":
        return None
    return Step(
        "To accept today's drift and block only new drift:", "specdrift baseline --reason TEXT"
    )
