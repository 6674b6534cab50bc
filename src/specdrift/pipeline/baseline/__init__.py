"""A baseline as a run reads it: which entry is which check's, and when that excuses drift."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.gate.baseline import Entry
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.model.specs import Requirement
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.lock_files import lock_path, old_entries, read_entries
from specdrift.pipeline.select.selection import RULES_TARGET

if TYPE_CHECKING:
    from specdrift.pipeline.baseline.staleness import Staleness


class Baseline:
    """The baseline beside one config."""

    def __init__(self, inputs: Inputs, project: Project) -> None:
        self.path = lock_path(project)
        self.entries = read_entries(inputs.snapshot, self.path)
        # Entries name a config that is outside git, since no other run could find it.
        is_outside = project.path is not None and project.path not in inputs.snapshot
        self.config = os.path.basename(project.path or "") if is_outside else ""
        self._inputs = inputs
        self._project = project
        self._snapshot = inputs.snapshot
        self._targets = {target.name for target in project.targets}
        self._recorded_targets = {entry.target for entry in self.entries}
        self._by_wording: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._by_wording.setdefault(entry.wording, []).append(entry)
        self._by_identity = {entry.identity: entry for entry in self.entries}
        self._edited: set[tuple[str, str]] = set()
        if self.path in inputs.changed_paths:
            differing = set(self.entries) ^ set(old_entries(inputs.befores[0].snapshot, self.path))
            self._edited = {(entry.path, entry.wording) for entry in differing}

    def attach(self, cases: list[Case]) -> list[Case]:
        """Each case with its entry, if it has one."""
        if not self.entries:
            return cases
        attached = self._attach(cases)
        if not self._has_spare_entry(attached):
            return attached
        from specdrift.pipeline.baseline.first_locks import with_first_entries

        return with_first_entries(self._inputs, attached, self._attach)

    def _attach(self, cases: list[Case]) -> list[Case]:
        """Entries follow their wording, so they survive renumbering and renamed files."""
        uses = Counter((case.path, case.wording) for case in cases)
        attached = []
        for case in cases:
            entry = self._by_identity.get((case.check.key, case.wording))
            if entry is None and uses[case.path, case.wording] == 1:
                entry = self._moved(case)
            attached.append(case._replace(entry=entry))
        return attached

    def _has_spare_entry(self, cases: list[Case]) -> bool:
        """Whether one that no case took is for the same target or spec as one of them."""
        targets = {case.check.target for case in cases if case.check.requirement}
        paths = {case.path for case in cases if case.check.requirement}
        return any(e.target in targets or e.path in paths for e in self._untaken(cases))

    def _untaken(self, cases: list[Case]) -> list[Entry]:
        taken = {case.entry.identity for case in cases if case.entry}
        return [entry for entry in self.entries if entry.identity not in taken]

    def edits(self, case: Case) -> bool:
        return (case.path, case.wording) in self._edited

    def stale(self, cases: list[Case], paths: Iterable[str] | None = None) -> list[Entry]:
        """Entries for `paths` whose check is proved to be gone. `cases` are all that a run made."""
        among = None if paths is None else set(paths)
        seen = {(case.check.target, case.path) for case in cases}
        unused = [e for e in self._untaken(cases) if among is None or e.path in among]
        return [e for e in unused if self._staleness.is_gone(e, self._present_path(e), seen)]

    @cached_property
    def _staleness(self) -> "Staleness":
        from specdrift.pipeline.baseline.staleness import Staleness

        return Staleness(self._inputs, self._project, self.config)

    def _present_path(self, entry: Entry) -> str:
        """A requirement is followed by its words, but a rule's are the same for every file."""
        if entry.target != RULES_TARGET or entry.path in self._snapshot:
            return entry.path
        return self._renamed.get(entry.path, entry.path)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        from specdrift.pipeline.baseline.moved_files import present_names

        paths = {entry.path for entry in self.entries}
        return present_names(self._inputs, sorted(p for p in paths if p not in self._snapshot))

    @cached_property
    def _of_renamed_files(self) -> dict[tuple[str, str], Entry]:
        """By the identity that each has under its file's present name."""
        found = {}
        for entry in self.entries:
            path = self._present_path(entry)
            if path != entry.path:
                found[entry.key.replace(f":{entry.path}#", f":{path}#"), entry.wording] = entry
        return found

    def _moved(self, case: Case) -> Entry | None:
        if case.check.kind == "rule":
            return self._of_renamed_files.get((case.check.key, case.wording))
        candidates = [
            e for e in self._by_wording.get(case.wording, ()) if self._is_under_old_name(case, e)
        ]
        return candidates[0] if len(candidates) == 1 else None

    def _is_under_old_name(self, case: Case, entry: Entry) -> bool:
        """Whether `entry` is this check's under an old name, and not that of a removed twin."""
        own_target = entry.target == case.check.target
        if not own_target and (
            entry.target in self._targets or self._staleness.may_be_of_other_config(entry)
        ):
            return False
        if entry.path == case.path:
            return own_target or case.check.target not in self._recorded_targets
        if not entry.key.endswith(f"#{case.check.id}"):
            return self._renamed.get(entry.path) == case.path
        if (requirement := case.check.requirement) is None:
            # A freely named rubric's path changes as its target goes from one spec to several.
            return own_target or entry.path not in self._snapshot
        return entry.path not in self._snapshot or self._has_left(requirement, entry.path)

    def _has_left(self, requirement: Requirement, path: str) -> bool:
        """As when a spec is split in two."""
        try:
            staying = self._inputs.spec(path).checked
        except SpecdriftError:
            return False
        return bool(staying) and all(
            other.id != requirement.id and other.fingerprint != requirement.fingerprint
            for other in staying
        )


def baseline_decides(case: Case, inputs: Inputs) -> bool:
    """It does in a full run, and in the change that records the drift.

    In any later change the code before decides, since the drift may have been fixed meanwhile.
    """
    if case.entry is None:
        return False
    path = lock_path(case.project)
    if not all(path in before.changed for before in inputs.befores):
        return False
    return all(
        _recorded_drift(case.entry) not in _drift_in_parent(inputs, parent, path)
        for parent in range(len(inputs.befores))
    )


def is_asked_of_parents(case: Case, inputs: Inputs) -> bool:
    """Whether a written question is asked of the code before, as only a possible excuse is."""
    if case.is_recorded_failing:
        return not baseline_decides(case, inputs)
    return inputs.is_merge


def _drift_in_parent(inputs: Inputs, parent: int, path: str) -> set[object]:
    change = inputs.changes[parent]

    def read() -> set[object]:
        entries = old_entries(change.before.snapshot, change.renames.get(path, path))
        return set(map(_recorded_drift, entries))

    return change.before.once(("recorded drift", path), read)


def _recorded_drift(entry: Entry) -> object:
    """What stays when a check is renumbered or moved."""
    return entry.wording, entry.facts, entry.found, entry.failing, entry.answers, entry.reason
