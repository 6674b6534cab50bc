"""Faults in a target and its specs. A change run fails only for those that it brought."""

import re
from collections.abc import Iterator
from contextlib import suppress

from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.specs import Spec
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.target_specs import TargetSpecs, read_specs
from specdrift.pipeline.select.targets import ResolvedTarget

_LOOKS_LIKE_AN_ID = r"[A-Z][A-Z0-9]*([-_][A-Z0-9]+)*[-_]\d+[a-z]?|\d+(\.\d+)+|\w+~.+~\d+"
_NAMED_BY_HEADING = ("openspec", "assertions")


def validate(
    inputs: Inputs,
    config_change: ConfigChange,
    target: ResolvedTarget,
    specs: TargetSpecs,
    code_paths: list[str],
    notes: Collector,
) -> bool:
    """Whether the target can be judged: with a mistyped entry, its evidence would mislead."""
    files = list(filter(inputs.snapshot.is_file, code_paths)) if target.is_mapped else []
    missing = _unmatched_entries(target, specs, files)
    inherited = _unmatched_before(inputs, config_change, target) if missing else []
    for entry in missing:
        notes.report(_unmatched(inputs, target, *entry, specs), is_error=entry not in inherited)

    is_new_target = not inputs.befores or config_change.old_settings(target) is None
    for spec in specs.files:
        _report_ambiguities(inputs, target, spec, is_new_target, notes)
        for slip in spec.slips:
            notes.warn(
                f"{spec.path}:{slip.line}: this {slip.opener} is not closed, so the text down to"
                f" line {slip.end_line} is not checked. Close it."
            )
        if not spec.checked and target.settings.generate and _is_retired(spec):
            notes.warn(f"{spec.path}: every requirement is withdrawn. Leave the file out.")
        elif not spec.checked and target.settings.generate:
            message = f"{spec.path}:1: no requirement is recognised in this spec."
            hint = "Write one, such as `- REQ-01: The server MUST …`, or leave the file out."
            is_new_fault = is_new_target or spec.path in inputs.changed_paths
            checks_nothing = not specs.requirements and not target.settings.rubrics
            is_error = is_new_fault and checks_nothing and not target.discovered
            notes.report(Problem("spec", message, hint), is_error)

    for name in orphaned_rubrics(target, specs):
        notes.warn(
            f"{_place(target)}.rubrics.{name} names no requirement of this target."
            " Remove the rubric, or correct its name."
        )
    return set(missing) <= set(inherited)


def _is_retired(spec: Spec) -> bool:
    from specdrift.specs.fates import block_fates

    reasons = {fate.reason for fate in block_fates(spec.path, spec.text)}
    return "withdrawn" in reasons and not spec.slips


def _report_ambiguities(
    inputs: Inputs, target: ResolvedTarget, spec: Spec, is_new_target: bool, notes: Collector
) -> None:
    """A merge conflict, or an ID or a heading that is used twice."""
    if spec.conflict_line:
        message = f"{spec.path}:{spec.conflict_line}: this spec has a merge conflict."
        is_new = not any(old.conflict_line for old in _earlier(inputs, spec.path))
        is_error = is_new and bool(inputs.befores or spec.duplicates)
        notes.report(Problem("spec", message, "Resolve it, and delete its markers."), is_error)
        return
    is_in_hand = not inputs.befores or spec.path in inputs.changed_paths
    if spec.format in _NAMED_BY_HEADING:
        if spec.duplicates and is_in_hand:
            notes.warn(_repeated_headings(spec))
        return
    earlier = _earlier(inputs, spec.path) if spec.duplicates and not is_new_target else ()
    known = {duplicate.id for old in earlier for duplicate in old.duplicates}
    for name, is_explicit, first_line, line in spec.duplicates:
        message = f"{spec.path}:{line}: {name} is already defined on line {first_line}."
        is_error = name not in known and is_explicit and not target.discovered
        if is_error or is_in_hand:
            notes.report(Problem("spec", message, "Give one of them another ID."), is_error)


def _repeated_headings(spec: Spec) -> str:
    lines: dict[str, list[str]] = {}
    for name, _, first_line, line in spec.duplicates:
        lines.setdefault(name, [str(first_line)]).append(str(line))
    headings = "; ".join(f'"{name}" on lines {", ".join(own)}' for name, own in lines.items())
    return (
        f"{spec.path} repeats a heading: {headings}. Each copy is checked."
        " Merge the copies, or give each a heading of its own."
    )


def orphaned_rubrics(target: ResolvedTarget, specs: TargetSpecs) -> list[str]:
    """Rubrics named like a requirement that is not there. Any other name is a free one."""
    ids = {requirement.id for requirement in (*specs.requirements, *specs.retired)}
    unbound = [rubric.name for rubric in target.settings.rubrics if rubric.name not in ids]
    if not unbound:
        return []
    unselected = {r.id for spec in specs.files for r in spec.checked}
    families = {name.partition(".")[0] for name in unselected if "." in name}
    return [
        name
        for name in unbound
        if name in unselected
        or re.fullmatch(_LOOKS_LIKE_AN_ID, name)
        or ("." in name and name.partition(".")[0] in families)
    ]


def _place(target: ResolvedTarget) -> str:
    return f"{target.project.path}: targets.{target.name}"


def _unmatched_entries(
    target: ResolvedTarget, specs: TargetSpecs, code_paths: list[str]
) -> list[tuple[str, str]]:
    """Each as its config key and what was written there."""
    settings = target.settings
    missing = [("spec", glob) for glob in settings.spec.unmatched([s.path for s in specs.files])]
    if settings.code is not None and not settings.planned:
        missing += [("code", glob) for glob in settings.code.unmatched(code_paths)]
    if settings.select and specs.files:
        missing += [
            (f"select.{key}", entry)
            for key, entries in settings.select._asdict().items()
            for entry in entries
            if (key, entry) not in specs.matched
        ]
    return list(dict.fromkeys(missing))


def _unmatched(
    inputs: Inputs, target: ResolvedTarget, key: str, written: str, specs: TargetSpecs
) -> Problem:
    if key in ("spec", "code"):
        where = "no file"
        hint = (
            "Correct or remove it. Paths start at the config's folder;"
            " ignored files, links and submodules never match."
        )
        if key == "code":
            hint += " For code that is not written yet, set `planned = true`."
        folder = target.project.folder
        for new, old in inputs.change.renames.items() if inputs.change else ():
            if old == folder + written and new.startswith(folder):
                hint = f"This change renames it. Write {new.removeprefix(folder)!r} there instead."
    else:
        where = f"nothing in {', '.join(spec.path for spec in specs.files[:3])}"
        hint = "Correct or remove it."
    return Problem("config", f"{_place(target)}.{key}: {written!r} matches {where}.", hint)


def _unmatched_before(
    inputs: Inputs, config_change: ConfigChange, target: ResolvedTarget
) -> list[tuple[str, str]]:
    missing = []
    for before in inputs.befores:
        # The other side of a merge may have written the target.
        merged_in = before is not inputs.befores[0] and target.project.path not in before.changed
        settings = target.settings if merged_in else config_change.old_settings(target)
        if settings is not None:
            old, snapshot = target._replace(settings=settings), before.snapshot
            with suppress(SpecdriftError):
                files = list(filter(snapshot.is_file, old.code_among(snapshot.paths)))
                missing += _unmatched_entries(old, read_specs(inputs, old, snapshot), files)
    return missing


def _earlier(inputs: Inputs, path: str) -> Iterator[Spec]:
    for before in inputs.befores:
        with suppress(SpecdriftError):
            yield inputs.spec(path, before.snapshot)
