"""From the selected targets and files to jobs, with their baselines attached."""

from functools import cached_property

from specdrift.code.change import Change as Edit
from specdrift.code.data_files import without_data
from specdrift.code.moves import moves_out_of
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.baseline.entries import Records
from specdrift.pipeline.baseline.first_locks import attach_first_entries
from specdrift.pipeline.case import Case, Job
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.plan.checks import cases_of
from specdrift.pipeline.plan.history import History
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.proposals import Proposals
from specdrift.pipeline.plan.validation import validate
from specdrift.pipeline.select.config_change import Change
from specdrift.pipeline.select.selection import RuledFile
from specdrift.pipeline.select.target_specs import read
from specdrift.pipeline.select.targets import Unit

_MOST_NAMED = 3


class Plan:
    def __init__(
        self,
        workspace: Workspace,
        change: Change,
        named: list[str] | None,
        units: list[Unit],
        files: list[RuledFile],
    ) -> None:
        self.workspace = workspace
        self.targets: list[TargetJob] = []
        self.planned: list[TargetJob] = []  # listed, and never judged
        self.rule_jobs: list[Job] = []
        self.change = change
        self.named = None if named is None else set(named)
        self._histories = [History(workspace, units, before) for before in workspace.befores]
        self._searchable: dict[str, list[str]] = {}
        self.proposals = Proposals(workspace)
        self._keys: set[str] = set()
        self.records: dict[str, Records] = {}  # by folder; a damaged one stops only its project
        owners = [unit.project for unit in units] + [file.project for file in files]
        for folder, project in {project.folder: project for project in owners}.items():
            with workspace.isolated():
                self.records[folder] = Records(workspace, project)
        for unit in units:
            if unit.project.folder in self.records:
                with workspace.isolated():
                    self._add_target(unit)
        if files := [file for file in files if file.project.folder in self.records]:
            self._add_files(files)
        if workspace.options.keys:
            self._keep_only(workspace.options.keys)

    @property
    def jobs(self) -> list[Job]:
        return [*self.targets, *self.rule_jobs]

    @property
    def cases(self) -> list[Case]:
        return [case for job in self.jobs for case in job.cases]

    def _add_target(self, unit: Unit) -> None:
        workspace = self.workspace
        reading = read(workspace, unit, workspace.snapshot)
        code_paths = self._code_paths(unit)
        mapped = list(filter(workspace.snapshot.is_file, code_paths)) if unit.target.code else []
        if unit.target.code is not None and workspace.edit:
            self._warn_of_moves(unit, workspace.edit, code_paths)
        if not validate(workspace, self.change, unit, reading, mapped):
            return
        cases = cases_of(unit, reading, self._histories)
        job = TargetJob(workspace, unit, reading, code_paths, cases)
        records = self._attach(unit.project, job.cases)
        if workspace.befores:
            reconfigured = self.change.reconfigures(unit)
            for case in job.cases:
                case.forced = reconfigured or records.edits(case)
            job.narrow_to_change(self.change.path_set)
        if self.named is not None:
            job.narrow_to_paths(self.named)
        self.proposals.apply(job)
        self._withhold_specs(job)
        (self.planned if unit.target.planned else self.targets).append(job)

    def _warn_of_moves(self, unit: Unit, edit: Edit, code_paths: list[str]) -> None:
        for old_path, new_path, names in moves_out_of(edit, code_paths):
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            what = f"{', '.join(names[:_MOST_NAMED])}{more} from {old_path}" if names else old_path
            self.workspace.warn(
                f"This change moves {what} to {new_path}, outside the target {unit.target.name}."
                f" To keep it checked, add that file to the target's `code` in {unit.project.path}."
            )

    def _withhold_specs(self, job: TargetJob) -> None:
        """A question quotes its requirement, so only facts judge a spec that is left out."""
        code, is_named = self.workspace.code, not job.unit.discovered
        hidden = {s.path for s in job.reading.specs if not code.may_send(s.path, as_spec=is_named)}
        for case in job.cases:
            requirement = case.check.requirement
            if requirement and requirement.span.path in hidden and case.verdict is None:
                case.settle("unjudged", "no_model", "its spec is left out, so no model is asked")

    def _add_files(self, files: list[RuledFile]) -> None:
        from specdrift.pipeline.rule_job import RuleJob

        code = self.workspace.code
        readable = set(code.readable(file.path for file in files))
        for file in files:
            if file.path in readable:
                job = RuleJob(self.workspace, file)
                self._attach(file.project, job.cases)
                self.rule_jobs.append(job)
            else:
                with self.workspace.isolated():
                    self.workspace.refuse_unread([file.path])

    def _attach(self, project: Project, cases: list[Case]) -> Records:
        for case in cases:
            # Two configs of a monorepo may give one spec the same target name.
            if case.check.key in self._keys:
                case.check = case.check._replace(key=project.folder + case.check.key)
            self._keys.add(case.check.key)
        records = self.records[project.folder]
        records.attach(cases)
        attach_first_entries(self.workspace, records, cases)
        for case in cases:
            if case.entry and case.entry.waived:
                case.settle("waived", "waived", case.entry.reason)
        return records

    def _code_paths(self, unit: Unit) -> list[str]:
        paths = self._paths_on_either_side
        if unit.target.code is not None:
            own = unit.code_among(paths)
            return sorted({*own, *self._former_code(unit, own)}) if self._deleted else own
        if unit.project.folder not in self._searchable:
            searched = without_data(self.workspace.code, unit.code_among(paths))
            self._searchable[unit.project.folder] = searched
        return self._searchable[unit.project.folder]

    def _former_code(self, unit: Unit, own: list[str]) -> list[str]:
        """Deleted code that an edited map no longer names, and without which "before" is wrong."""
        if not self.change.reconfigures(unit):
            return []
        old = self.change.old_target(unit)
        if old and old.code:
            return old.code.among(self._deleted)
        # The target is renamed or moved, or its old config is Python: only file names tell.
        before = self.workspace.befores[0].snapshot
        added = [path for path in own if path not in before]
        return self.change.moved_from(added)

    @cached_property
    def _deleted(self) -> list[str]:
        snapshot, befores = self.workspace.snapshot, self.workspace.befores
        return sorted({p for before in befores for p in before.changed if p not in snapshot})

    @cached_property
    def _paths_on_either_side(self) -> list[str]:
        """Deleted code is evidence too: of what a requirement has lost."""
        paths = self.workspace.snapshot.paths
        return sorted([*paths, *self._deleted]) if self._deleted else paths

    def _keep_only(self, names: tuple[str, ...]) -> None:
        cases = self.cases
        for name in names:
            if not any(name in (case.check.key, case.check.id) for case in cases):
                for problem in self.workspace.errors:
                    raise SpecdriftError(*problem)  # it may be what hides the check
                from difflib import get_close_matches

                known = [case.check.key if "#" in name else case.check.id for case in cases]
                nearest = get_close_matches(name, known, n=1)
                hint = f"Did you mean {nearest[0]}?" if nearest else "`specdrift list` shows them."
                raise SpecdriftError("usage", f"This run has no check named {name}.", hint)
        for case in cases:
            case.excluded = case.check.key not in names and case.check.id not in names
            case.relevant = case.forced = True
