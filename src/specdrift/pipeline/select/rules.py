"""The files that file rules are asked of."""

from typing import NamedTuple

from specdrift.model.settings import Project, Rule
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.targets import without_excluded

RULES_TARGET = "rules"  # stands for the target in the key of a rule's check


class RuledFile(NamedTuple):
    project: Project
    path: str
    rules: tuple[Rule, ...]
    reconfigured: bool = False  # a rule is new or edited, so the whole file is asked


def ruled_files(inputs: Inputs, configs: ConfigChange, named: list[str] | None) -> list[RuledFile]:
    if inputs.options.targets and RULES_TARGET not in inputs.options.targets:
        return []
    # A merge answers only for the files that differ from every parent.
    changed = set(inputs.changed_paths).intersection(*(b.changed for b in inputs.befores[1:]))
    files: dict[str, RuledFile] = {}
    # Outermost first: a nested config adds its rules to those above, and its judge answers.
    for project in sorted(inputs.projects, key=lambda project: len(project.folder)):
        old = configs.old_project(project) if project.rules else None
        for rule in project.rules:
            is_fresh = bool(inputs.befores) and (old is None or rule not in old.rules)
            paths = inputs.snapshot.paths if is_fresh or not inputs.befores else sorted(changed)
            for path in without_excluded(project, rule.files.among(narrowed(paths, named))):
                if inputs.snapshot.is_file(path) and _admits(rule, path):
                    known = files.get(path, RuledFile(project, path, ()))
                    others = [r for r in known.rules if r.rubric.name != rule.rubric.name]
                    reconfigured = is_fresh or known.reconfigured
                    files[path] = RuledFile(project, path, (*others, rule), reconfigured)
    return [files[path] for path in sorted(files)]


def narrowed(sorted_paths: list[str], named: list[str] | None) -> list[str]:
    return sorted_paths if named is None else sorted(set(named).intersection(sorted_paths))


def _admits(rule: Rule, path: str) -> bool:
    from specdrift.code import files

    if rule.tests != "any" and files.is_test(path) != (rule.tests == "only"):
        return False
    if not rule.origin and files.is_vendored(path):
        return False
    return rule.allow_non_source or files.is_source(path)
