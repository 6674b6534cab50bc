"""Reading `specdrift.lock`."""

from specdrift.gate.baseline import Entry
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.inputs import LOCK_NAME
from specdrift.repo.snapshot import Snapshot


def lock_path(project: Project) -> str:
    return project.folder + LOCK_NAME


def read_entries(snapshot: Snapshot, path: str) -> list[Entry]:
    if path not in snapshot:
        return []
    from specdrift.gate.lock_format import parse

    return parse(path, snapshot.document(path))


def old_entries(before: Snapshot, path: str) -> list[Entry]:
    try:
        return read_entries(before, path)
    except SpecdriftError:
        return []  # this change may be the one that repairs it
