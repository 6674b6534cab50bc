"""The targets and files that a run concerns. Most commits end here, so it imports little."""

from collections.abc import Callable
from typing import NamedTuple

from specdrift.model.globs import Globs
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, Rule
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select import targets as units
from specdrift.pipeline.select.config_change import Change
from specdrift.pipeline.select.targets import Unit
from specdrift.specs.discovery import is_assertion_file
from specdrift.specs.proposals import with_proposed_specs

RULES_TARGET = "rules"


class RuledFile(NamedTuple):
    project: Project
    path: str
    rules: tuple[Rule, ...]
    reconfigured: bool = False  # a rule is new or edited, so the whole file is asked


def affected_units(workspace: Workspace, change: Change, named: list[str] | None) -> list[Unit]:
    snapshot = workspace.snapshot
    found = _with_names(
        workspace, units.possible_units(workspace.projects, snapshot, workspace.store)
    )
    if named is not None:
        found = list(filter(_concerned_by(named), found))
    if workspace.befores:
        parents = [
            _concerned_by(_narrowed(with_proposed_specs(b.changed), named))
            for b in workspace.befores
        ]
        found = [
            unit
            for unit in found
            if change.reconfigures(unit)
            or change.edits_baseline(unit.project)
            or all(is_concerned(unit) for is_concerned in parents)
        ]
    return [unit for unit in found if units.holds_a_spec(workspace, unit, snapshot)]


def ruled_files(workspace: Workspace, change: Change, named: list[str] | None) -> list[RuledFile]:
    if workspace.options.targets and RULES_TARGET not in workspace.options.targets:
        return []
    changed = set(change.paths).intersection(*(b.changed for b in workspace.befores[1:]))
    files: dict[str, RuledFile] = {}
    # Outermost first: a nested config adds its rules to those above, and its judge answers.
    for project in sorted(workspace.projects, key=lambda project: len(project.folder)):
        old = change.old_project(project) if project.rules else None
        for rule in project.rules:
            fresh = bool(workspace.befores) and (old is None or rule not in old.rules)
            everywhere = fresh or not workspace.befores
            paths = _narrowed(workspace.snapshot.paths if everywhere else sorted(changed), named)
            for path in units.without_excluded(project, rule.files.among(paths)):
                if workspace.snapshot.is_file(path) and _admits(rule, path):
                    known = files.get(path, RuledFile(project, path, ()))
                    others = [r for r in known.rules if r.rubric.name != rule.rubric.name]
                    reconfigured = fresh or known.reconfigured
                    files[path] = RuledFile(project, path, (*others, rule), reconfigured)
    return [files[path] for path in sorted(files)]


def _admits(rule: Rule, path: str) -> bool:
    from specdrift.code import files

    if rule.tests != "any" and files.is_test(path) != (rule.tests == "only"):
        return False
    if not rule.origin and files.is_vendored(path):
        return False
    return rule.allow_non_source or files.is_source(path)


def _concerned_by(sorted_paths: list[str]) -> Callable[[Unit], bool]:
    # All of a config's unmapped targets look in the same code, so it is gone through once.
    has_code: dict[tuple[str, Globs | None], bool] = {}

    def is_concerned(unit: Unit) -> bool:
        code = unit.project.folder, unit.target.code
        if code not in has_code:
            has_code[code] = bool(unit.code_among(sorted_paths))
        if has_code[code] or unit.target.spec.among(sorted_paths):
            return True
        # A `*.spec.md` may describe a folder of documents, which ranking never looks in.
        path = unit.identity[1]
        return bool(sorted_paths) and unit.discovered and is_assertion_file(path)

    return is_concerned


def _narrowed(sorted_paths: list[str], named: list[str] | None) -> list[str]:
    return sorted_paths if named is None else sorted(set(named).intersection(sorted_paths))


def _with_names(workspace: Workspace, found: list[Unit]) -> list[Unit]:
    wanted = workspace.options.targets
    if not wanted:
        return found
    names = {unit.target.name for unit in found}
    if any(project.rules for project in workspace.projects):
        names.add(RULES_TARGET)
    for name in wanted:
        if name not in names:
            from difflib import get_close_matches

            nearest = get_close_matches(name, names, n=1)
            hint = f"Did you mean {nearest[0]!r}?" if nearest else "`specdrift list` shows them."
            raise SpecdriftError("usage", f"There is no target named {name!r}.", hint)
    return [unit for unit in found if unit.target.name in wanted]
