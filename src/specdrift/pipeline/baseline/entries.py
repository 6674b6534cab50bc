"""The baselines of a run, and which entry belongs to which check."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.gate import baseline
from specdrift.gate.baseline import Entry
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.model.specs import Requirement
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import LOCK_NAME, Workspace
from specdrift.pipeline.select.selection import RULES_TARGET
from specdrift.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from specdrift.pipeline.baseline.staleness import Staleness


def lock_path(project: Project) -> str:
    return project.folder + LOCK_NAME


def read_entries(snapshot: Snapshot, path: str) -> list[Entry]:
    return baseline.parse(path, snapshot.document(path)) if path in snapshot else []


def old_entries(workspace: Workspace, path: str) -> list[Entry]:
    try:
        return read_entries(workspace.befores[0].snapshot, path)
    except SpecdriftError:
        return []  # this change may be the one that repairs it


class Records:
    """The baseline beside one config."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        self.path = lock_path(project)
        self.entries = read_entries(workspace.snapshot, self.path)
        self.takers: list[Case] = []  # the checks that have an entry
        # Entries name a config that is outside git, since no other run could find it.
        is_outside = project.path is not None and project.path not in workspace.snapshot
        self.config = os.path.basename(project.path or "") if is_outside else ""
        self._workspace = workspace
        self._project = project
        self._snapshot = workspace.snapshot
        self._seen: set[tuple[str, str]] = set()
        self._targets = {target.name for target in project.targets}
        self._recorded_targets = {entry.target for entry in self.entries}
        self._by_wording: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._by_wording.setdefault(entry.wording, []).append(entry)
        self._by_identity = {entry.identity: entry for entry in self.entries}
        self._edited: set[tuple[str, str]] = set()
        if workspace.befores and self.path in workspace.befores[0].changed:
            differing = set(self.entries) ^ set(old_entries(workspace, self.path))
            self._edited = {(entry.path, entry.wording) for entry in differing}

    def attach(self, cases: list[Case]) -> None:
        """Entries follow their wording, so they survive renumbering and renamed files."""
        uses = Counter((case.path, case.wording) for case in cases)
        for case in cases:
            self._seen.add((case.check.target, case.path))
            entry = self._by_identity.get((case.check.key, case.wording))
            if entry is None and uses[case.path, case.wording] == 1:
                entry = self._moved(case)
            if entry is not None:
                case.entry = entry
                self.takers.append(case)

    def edits(self, case: Case) -> bool:
        return (case.path, case.wording) in self._edited

    def stale(self, paths: Iterable[str] | None = None) -> list[Entry]:
        """Entries whose check is proved to be gone, among those for `paths`."""
        among = None if paths is None else set(paths)
        taken = {case.entry for case in self.takers}
        unused = [e for e in self.entries if e not in taken and (among is None or e.path in among)]
        return [e for e in unused if self._staleness.is_gone(e, self._present_path(e))]

    @cached_property
    def _staleness(self) -> "Staleness":
        from specdrift.pipeline.baseline.staleness import Staleness

        return Staleness(self._workspace, self._project, self.config, self._seen)

    def _present_path(self, entry: Entry) -> str:
        """A requirement is followed by its words, but a rule's are the same for every file."""
        if entry.target != RULES_TARGET or entry.path in self._snapshot:
            return entry.path
        return self._renamed.get(entry.path, entry.path)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        from specdrift.pipeline.baseline.moved_files import present_names

        ruled = {entry.path for entry in self.entries if entry.target == RULES_TARGET}
        return present_names(self._workspace, sorted(p for p in ruled if p not in self._snapshot))

    @cached_property
    def _of_renamed_files(self) -> dict[tuple[str, str], Entry]:
        """By the identity that each has under its file's present name."""
        moved = {e: path for e in self.entries if (path := self._present_path(e)) != e.path}
        return {(e.key.replace(f":{e.path}#", f":{p}#"), e.wording): e for e, p in moved.items()}

    def _moved(self, case: Case) -> Entry | None:
        if case.check.kind == "rule":
            return self._of_renamed_files.get((case.check.key, case.wording))
        candidates = [e for e in self._by_wording.get(case.wording, ()) if self._was(case, e)]
        return candidates[0] if len(candidates) == 1 else None

    def _was(self, case: Case, entry: Entry) -> bool:
        """Whether `entry` is this check's under an old name, and not that of a removed twin."""
        own_target = entry.target == case.check.target
        if not own_target and (
            entry.target in self._targets or self._staleness.may_be_anothers(entry)
        ):
            return False
        if entry.path == case.path:
            return own_target or case.check.target not in self._recorded_targets
        if not entry.key.endswith(f"#{case.check.id}"):
            return False
        if (requirement := case.check.requirement) is None:
            # A freely named rubric's path changes as its target goes from one spec to several.
            return own_target or entry.path not in self._snapshot
        return entry.path not in self._snapshot or self._has_left(requirement, entry.path)

    def _has_left(self, requirement: Requirement, path: str) -> bool:
        """As when a spec is split in two."""
        try:
            staying = self._workspace.spec(path).requirements
        except SpecdriftError:
            return False
        return bool(staying) and all(
            other.id != requirement.id and other.fingerprint != requirement.fingerprint
            for other in staying
        )
