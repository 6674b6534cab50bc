"""Faults in a target and its specs. A change run fails only for those that it brought."""

import re
from contextlib import suppress

from specdrift.model.problems import Problem, SpecdriftError
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select.config_change import Change
from specdrift.pipeline.select.target_specs import Reading, read, unmatched_entries
from specdrift.pipeline.select.targets import Unit

_LOOKS_LIKE_AN_ID = r"[A-Z][A-Z0-9]*([-_][A-Z0-9]+)*[-_]\d+[a-z]?|\d+(\.\d+)+|\w+~.+~\d+"


def validate(
    workspace: Workspace, change: Change, unit: Unit, reading: Reading, code_paths: list[str]
) -> bool:
    """Whether the target can be judged: with a mistyped entry, its evidence would mislead."""

    def report(problem: Problem, fatal: bool) -> None:
        if fatal:
            workspace.fail(problem)
        else:
            workspace.warn(f"{problem.message} {problem.hint}")

    full = not workspace.befores
    missing = unmatched_entries(unit, reading, code_paths)
    inherited = _unmatched_before(workspace, change, unit) if missing and not full else []
    for entry in missing:
        report(_unmatched(unit, *entry, reading), entry not in inherited)

    for spec in reading.specs:
        fresh = full or change.old_target(unit) is None
        brought = fresh or spec.path in change.path_set
        known = _duplicated_before(workspace, spec.path) if spec.duplicates and not fresh else ()
        for duplicate in spec.duplicates:
            message = (
                f"{spec.path}:{duplicate.line}: {duplicate.id} is already defined"
                f" on line {duplicate.first_line}."
            )
            fatal = duplicate.id not in known and duplicate.explicit_id and not unit.discovered
            report(Problem("spec", message, "Give one of them another ID."), fatal)
        if not spec.requirements and unit.target.generate:
            message = f"{spec.path}:1: no requirement is recognised in this spec."
            hint = "Write one, such as `- REQ-01: The server MUST …`, or leave the file out."
            nothing_left = not reading.requirements and not unit.target.rubrics
            report(Problem("spec", message, hint), brought and nothing_left and not unit.discovered)

    for name in orphaned_rubrics(unit, reading):
        workspace.warn(
            f"{_place(unit)}.rubrics.{name} names no requirement of this target."
            " Remove the rubric, or correct its name."
        )
    return set(missing) <= set(inherited)


def orphaned_rubrics(unit: Unit, reading: Reading) -> list[str]:
    """Rubrics named like a requirement that is not there. Any other name is a free one."""
    ids = {requirement.id for requirement in reading.requirements}
    unbound = [rubric.name for rubric in unit.target.rubrics if rubric.name not in ids]
    if not unbound:
        return []
    unselected = {r.id for spec in reading.specs for r in spec.requirements}
    families = {name.partition(".")[0] for name in unselected if "." in name}
    return [
        name
        for name in unbound
        if name in unselected
        or re.fullmatch(_LOOKS_LIKE_AN_ID, name)
        or ("." in name and name.partition(".")[0] in families)
    ]


def _place(unit: Unit) -> str:
    return f"{unit.project.path}: targets.{unit.target.name}"


def _unmatched(unit: Unit, key: str, written: str, reading: Reading) -> Problem:
    if key in ("spec", "code"):
        where = "no file"
        hint = (
            "Correct or remove it. Paths start at the config's folder;"
            " ignored files, links and submodules never match."
        )
        if key == "code":
            hint += " For code that is not written yet, set `planned = true`."
    else:
        where = f"nothing in {', '.join(spec.path for spec in reading.specs[:3])}"
        hint = "Correct or remove it."
    return Problem("config", f"{_place(unit)}.{key}: {written!r} matches {where}.", hint)


def _unmatched_before(workspace: Workspace, change: Change, unit: Unit) -> list[tuple[str, str]]:
    missing = []
    for before in workspace.befores:
        # The other side of a merge may have written the target.
        merged_in = before is not workspace.befores[0] and unit.project.path not in before.changed
        target = unit.target if merged_in else change.old_target(unit)
        if target is not None:
            old, snapshot = unit._replace(target=target), before.snapshot
            with suppress(SpecdriftError):
                files = list(filter(snapshot.is_file, old.code_among(snapshot.paths)))
                missing += unmatched_entries(old, read(workspace, old, snapshot), files)
    return missing


def _duplicated_before(workspace: Workspace, path: str) -> set[str]:
    ids = set()
    for before in workspace.befores:
        with suppress(SpecdriftError):
            ids |= {duplicate.id for duplicate in workspace.spec(path, before.snapshot).duplicates}
    return ids
