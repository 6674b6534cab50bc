"""The targets and files that a run concerns. Most commits end here, so it imports little."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.globs import Globs
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, Rule
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.parsing import Sequel, parse_ahead
from specdrift.pipeline.select.targets import (
    ResolvedTarget,
    configured_targets,
    discovered_targets,
    holds_a_spec,
    paths_under,
    possible_targets,
    without_excluded,
)
from specdrift.pipeline.select.unread import linked_specs, unrun_configs
from specdrift.specs.assertion_files import is_assertion_file
from specdrift.text.phrases import did_you_mean

if TYPE_CHECKING:
    from specdrift.fork import Fork
    from specdrift.model.spec_changes import SpecChange

RULES_TARGET = "rules"  # stands for the target in the key of a rule's check


class RuledFile(NamedTuple):
    project: Project
    path: str
    rules: tuple[Rule, ...]
    reconfigured: bool = False  # a rule is new or edited, so the whole file is asked


class Selected(NamedTuple):
    inputs: Inputs
    config_change: ConfigChange
    named: list[str] | None  # the files that the command line names, if it names any
    targets: list[ResolvedTarget]
    files: list[RuledFile]
    is_spare_shard: bool  # there is work, and the other shards have it all
    spec_changes: tuple["SpecChange", ...]
    diagnostics: Diagnostics
    worker: "Fork | None"  # the one that parsed, and now runs the `Sequel`

    @property
    def is_empty(self) -> bool:
        return not self.targets and not self.files


def select(inputs: Inputs, sequel: Sequel | None = None) -> Selected:
    notes = Collector()
    config_change = ConfigChange(inputs)
    named = None
    if inputs.options.paths:
        from specdrift.pipeline.select.named_paths import named_paths

        named = named_paths(inputs)
    notes.warn(*inputs.configs.warnings())
    edits_checks = _edits_checks(inputs, config_change)
    concerned = _concerned_targets(inputs, config_change, named, edits_checks)
    worker = parse_ahead(inputs, concerned, sequel) if concerned else None
    targets = [t for t in concerned if holds_a_spec(inputs, t, inputs.snapshot, notes)]
    files = _ruled_files(inputs, config_change, named)
    notes.warn(*linked_specs(inputs))
    for problem in unrun_configs(inputs):
        notes.fail(problem)

    spec_changes: tuple[SpecChange, ...] = ()
    if targets or edits_checks:
        from specdrift.pipeline.select.retirement import report_faults

        report_faults(inputs, targets, notes)
    if edits_checks:
        from specdrift.pipeline.select.loosening import report_loosening

        spec_changes = report_loosening(inputs, config_change, notes)

    has_work = bool(targets or files)
    if inputs.options.shard:
        # Files are dealt on from where the targets stopped, so that no shard gets the first twice.
        index, count = inputs.options.shard
        files = files[(index - 1 - len(targets)) % count :: count]
        targets = targets[index - 1 :: count]
    is_spare = has_work and not targets and not files
    diagnostics = notes.diagnostics
    return Selected(
        inputs, config_change, named, targets, files, is_spare, spec_changes, diagnostics, worker
    )


def _concerned_targets(
    inputs: Inputs, config_change: ConfigChange, named: list[str] | None, edits_checks: bool
) -> list[ResolvedTarget]:
    targets = _wanted_targets(inputs)
    if named is not None:
        targets = list(filter(_concerned_by(inputs, named), targets))
    if not inputs.befores or inputs.detail.every_target:
        return targets
    restored = _with_restored_requirements(inputs) if edits_checks else []
    parents = [
        _concerned_by(inputs, only_named(_with_proposed_specs(before.changed), named))
        for before in inputs.befores
    ]
    return [
        target
        for target in targets
        if config_change.reconfigures(target)
        or config_change.edits_baseline(target.project)
        or target.specs_among(restored)
        or all(is_concerned(target) for is_concerned in parents)
    ]


def only_named(sorted_paths: list[str], named: list[str] | None) -> list[str]:
    return sorted_paths if named is None else sorted(set(named).intersection(sorted_paths))


def _with_proposed_specs(changed: list[str]) -> list[str]:
    if not any("openspec/" in path for path in changed):
        return changed  # which spares an import
    from specdrift.specs.proposals import with_proposed_specs

    return with_proposed_specs(changed)


def _with_restored_requirements(inputs: Inputs) -> list[str]:
    """The specs of those that the change brings back, by removing what superseded them."""
    from specdrift.pipeline.select.retirement import retired_or_restored, retirement_in

    retired = retirement_in(inputs, inputs.snapshot).successors
    return sorted({path for path, _ in retired_or_restored(inputs).difference(retired)})


def _concerned_by(inputs: Inputs, sorted_paths: list[str]) -> Callable[[ResolvedTarget], bool]:
    # All of a config's unmapped targets look in the same code, so it is gone through once.
    has_code: dict[tuple[str, Globs | None], bool] = {}

    def is_concerned(target: ResolvedTarget) -> bool:
        code = target.project.folder, target.settings.code
        if code not in has_code:
            has_code[code] = _may_concern(inputs, target, sorted_paths)
        if has_code[code] or target.specs_among(sorted_paths):
            return True
        # A `*.spec.md` may describe a folder of documents, which ranking never looks in.
        return bool(sorted_paths) and is_assertion_file(target.discovered_path)

    return is_concerned


def _may_concern(inputs: Inputs, target: ResolvedTarget, sorted_paths: list[str]) -> bool:
    """With no map, the shortlist decides, and it goes by tests too."""
    if target.is_mapped:
        return bool(target.code_among(sorted_paths))
    from specdrift.code.files import is_document, may_bear_on_specs

    paths = paths_under(target.project, sorted_paths)
    if any(map(may_bear_on_specs, paths)):
        return True
    # Only a model can judge a requirement about documents.
    return any(map(is_document, paths)) and inputs.models.uses_system_one(target.project)


def _wanted_targets(inputs: Inputs) -> list[ResolvedTarget]:
    """All, unless the command line names some."""
    targets = possible_targets(inputs.projects, inputs.snapshot, inputs.store)
    wanted = inputs.options.targets
    if not wanted:
        return targets
    names = {target.name for target in targets}
    if any(project.rules for project in inputs.projects):
        names.add(RULES_TARGET)
    for name in wanted:
        if name not in names:
            hint = did_you_mean(name, names) or "`specdrift list` shows them."
            raise SpecdriftError("usage", f"There is no target named {name!r}.", hint)
    return [target for target in targets if target.name in wanted]


def _edits_checks(inputs: Inputs, config_change: ConfigChange) -> bool:
    """Whether the change touches a config, a baseline or a spec."""
    paths, projects = inputs.changed_paths, inputs.projects
    if not paths:
        return False
    if config_change.differs or config_change.python_configs():
        return True
    if any(map(config_change.edits_baseline, projects)):
        return True
    if any(target.specs_among(paths) for target in configured_targets(projects)):
        return True
    sides = (inputs.befores[0].snapshot, inputs.snapshot)
    return any(discovered_targets(projects, side, inputs.store, paths) for side in sides)


def _ruled_files(
    inputs: Inputs, config_change: ConfigChange, named: list[str] | None
) -> list[RuledFile]:
    if inputs.options.targets and RULES_TARGET not in inputs.options.targets:
        return []
    # A merge answers only for the files that differ from every parent.
    changed = set(inputs.changed_paths).intersection(*(b.changed for b in inputs.befores[1:]))
    files: dict[str, RuledFile] = {}
    # Outermost first: a nested config adds its rules to those above, and its judge answers.
    for project in sorted(inputs.projects, key=lambda project: len(project.folder)):
        old = config_change.old_project(project) if project.rules else None
        for rule in project.rules:
            is_edited = bool(inputs.befores) and (old is None or rule not in old.rules)
            paths = inputs.snapshot.paths if is_edited or not inputs.befores else sorted(changed)
            for path in _covered(inputs, project, rule, only_named(paths, named)):
                known = files.get(path, RuledFile(project, path, ()))
                others = [r for r in known.rules if r.rubric.name != rule.rubric.name]
                reconfigured = is_edited or known.reconfigured
                files[path] = RuledFile(project, path, (*others, rule), reconfigured)
    return [files[path] for path in sorted(files)]


def _covered(inputs: Inputs, project: Project, rule: Rule, sorted_paths: list[str]) -> list[str]:
    matching = without_excluded(project, rule.files.among(sorted_paths))
    return [path for path in matching if inputs.snapshot.is_file(path) and _admits(rule, path)]


def _admits(rule: Rule, path: str) -> bool:
    from specdrift.code import files

    if rule.tests != "any" and files.is_test(path) != (rule.tests == "only"):
        return False
    if not rule.origin and files.is_vendored(path):
        return False
    return rule.allow_non_source or files.is_source(path)
