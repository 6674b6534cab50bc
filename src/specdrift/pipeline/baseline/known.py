"""When a baseline entry is proof of known drift."""

from contextlib import suppress

from specdrift.gate.baseline import Entry
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.lock_files import lock_path, read_entries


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
        _drift(case.entry) not in _drift_in(inputs, parent, path)
        for parent in range(len(inputs.befores))
    )


def looks_back(case: Case, inputs: Inputs) -> bool:
    """Whether a written question is asked of the code before, as only a possible excuse is."""
    is_baselined = case.entry is not None and case.entry.failing
    if is_baselined and baseline_decides(case, inputs):
        return False
    return is_baselined or len(inputs.befores) > 1


def _drift_in(inputs: Inputs, parent: int, path: str) -> set[object]:
    change = inputs.changes[parent]

    def read() -> set[object]:
        with suppress(SpecdriftError):  # this change may be the one that repairs it
            entries = read_entries(change.before.snapshot, change.renames.get(path, path))
            return {_drift(entry) for entry in entries}
        return set()

    return change.before.once(("recorded drift", path), read)


def _drift(entry: Entry) -> object:
    """What stays when a check is renumbered or moved."""
    return entry.wording, entry.facts, entry.found, entry.failing, entry.answers, entry.reason
