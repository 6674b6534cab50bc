"""What a change does to the configs and baselines. In a full run it does nothing."""

from functools import cached_property

from specdrift.config.loading import PYTHON_CONFIG, is_config_file
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project, TargetSettings
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import LOCK_NAME, Inputs
from specdrift.pipeline.select.targets import ResolvedTarget, is_claimed


class ConfigChange:
    """It is measured against the first parent."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._changed = set(inputs.changed_paths)
        named = inputs.options.config and from_root(inputs.session, inputs.options.config)
        self._config_files = [p for p in inputs.changed_paths if is_config_file(p) or p == named]

    @cached_property
    def old_projects(self) -> list[Project]:
        """An old config that is invalid, or is Python and so never run, is missing from these."""
        inputs = self._inputs
        edits_rules = any(p.rule_files.among(inputs.changed_paths) for p in inputs.projects)
        if not self._config_files and not edits_rules:
            return inputs.projects
        try:
            return inputs.configs.projects_in(inputs.befores[0].snapshot, allow_python=False)
        except SpecdriftError:
            return [project for project in inputs.projects if not self._edits(project)]

    @cached_property
    def differs(self) -> bool:
        return self.old_projects != self._inputs.projects

    def old_project(self, project: Project) -> Project | None:
        return next((old for old in self.old_projects if old.folder == project.folder), None)

    def old_settings(self, target: ResolvedTarget) -> TargetSettings | None:
        return target.settings if target.discovered else self._old_targets.get(target.identity)

    def reconfigures(self, target: ResolvedTarget) -> bool:
        if not self.differs:
            return False
        old = self.old_project(target.project)
        if old is None or _shared_settings(old) != _shared_settings(target.project):
            return True
        if target.discovered:
            return not old.discover or is_claimed([old], target.discovered_path)
        return self.old_settings(target) != target.settings

    def edits_baseline(self, project: Project) -> bool:
        return project.folder + LOCK_NAME in self._changed

    def python_configs(self) -> list[str]:
        """Those that the change edits or removes, whose old checks cannot be known."""
        before = self._inputs.befores[0]
        return [p for p in self._config_files if p.endswith(".py") and p in before.snapshot]

    @cached_property
    def _old_targets(self) -> dict[tuple[str, str], TargetSettings]:
        return {(p.folder, t.name): t for p in self.old_projects for t in p.targets}

    def _edits(self, project: Project) -> bool:
        sources = {project.path, *(rule.origin for rule in project.rules)}
        beside = {project.folder + name for name in ("specdrift.toml", PYTHON_CONFIG)}
        return not self._changed.isdisjoint(sources | beside)


def _shared_settings(project: Project) -> Project:
    return project._replace(path=None, targets=(), discover=True, rules=(), faults=())
