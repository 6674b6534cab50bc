"""Any model as the reasoner, by way of files: `prompts/NAME.txt`, then `answers/NAME.txt`."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.changes.cases import how_many
from benchmarks.changes.measures import Count, Sample, blame, blocking

_STAND_IN = Path(__file__).with_name("stand_in.py")


class Asked(NamedTuple):
    name: str
    prompt: bytes
    is_answered: bool


def drifting_change(folder, scene):
    report = yield from _check(folder, scene, scene.without_spec_edit())
    broken, stopped = scene.case.contradicted, blocking(report)
    by_model = [check for check in stopped if check["judge"] != "facts"]
    yield from (Count("drifting"), Count("caught", how_many(broken, stopped) > 0))
    yield Count("caught_by_reasoner", how_many(broken, by_model) > 0)
    if not how_many(broken, stopped):
        yield "missed"
        yield from (f"blocked instead on {blame(check)}" for check in stopped)


def complete_commit(folder, scene):
    report = yield from _check(folder, scene, scene.as_committed())
    yield from (Count("complete"), Count("complete_blocked", bool(blocking(report))))
    for check in blocking(report):
        yield f"complete, and blocked by {check['judge']} on {blame(check)}"
        if check["reasoning"]:
            yield f"  {check['reasoning']}"


def _check(folder, scene, scope):
    calls = scene.root / ".git/calls"
    calls.mkdir()
    answers = folder.resolve() / "answers"
    command = shlex.join([sys.executable, "-IS", str(_STAND_IN), str(answers), str(calls)])
    # A retry would be a new prompt, which has no answer either.
    flags = ("--reasoner-command", command, "--retries", "0")
    report = scene.report("check", *scope, *flags, exits=(0, 1, 2))
    asked = [Asked(p.name, p.read_bytes(), (answers / p.name).is_file()) for p in calls.iterdir()]
    unanswered = sum(not each.is_answered for each in asked)
    for problem in report["errors"]:
        if problem["kind"] != "reasoner":
            raise SystemExit(f"{scene.case.id}: {problem['message']}")
        if not unanswered:
            yield f"error: {problem['message']}"
    yield from asked
    yield from (Count("calls", len(asked)), Sample("calls", len(asked)))
    yield from (Count("unanswered", unanswered), Count("with_errors", bool(report["errors"])))
    unverified = [check for check in report["checks"] if check["reason"] == "unverified"]
    yield Count("unverified", len(unverified))
    yield from (f"unverified citation in {blame(check)}" for check in unverified)
    return report


def save_prompts(folder, observations):
    """Write those that lack an answer, and return how many they are."""
    waiting = sorted({o for o in observations if isinstance(o, Asked) and not o.is_answered})
    for name in ("prompts", "answers"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    # In the order of their names, or the files' times would give the labels away.
    for each in waiting:
        (folder / "prompts" / each.name).write_bytes(each.prompt)
    return len(waiting)
