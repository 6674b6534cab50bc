"""Each requirement's earlier self, whichever target or file held it then."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from specdrift.gate.versions import pair_up
from specdrift.model.globs import MARKDOWN
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select.target_specs import Reading
from specdrift.pipeline.select.targets import Unit, configured_units
from specdrift.repo.snapshot import Snapshot
from specdrift.repo.views import Before


class History:
    """The specs that differ from one parent, paired up once for all targets."""

    def __init__(self, workspace: Workspace, units: list[Unit], before: Before) -> None:
        self._workspace = workspace
        self._units = units
        self._before = before

    def of(self, unit: Unit, reading: Reading) -> list[Requirement | None]:
        if not unit.target.spec.among(self._before.changed):
            return list(reading.requirements)
        return [self._pairs.get((r.span, r.id), r) for r in reading.requirements]

    @cached_property
    def _pairs(self) -> dict[tuple[Span, str], Requirement | None]:
        workspace, changed = self._workspace, self._before.changed
        units = [*configured_units(workspace.projects), *self._units]
        edited = {path for unit in units for path in unit.target.spec.among(changed)}
        gone = {
            path
            for path in changed
            if path.lower().endswith(MARKDOWN) and path not in workspace.snapshot
        }
        now = list(self._requirements(edited, workspace.snapshot))
        earlier = list(self._requirements(edited | gone, self._before.snapshot))
        return {(r.span, r.id): old for r, old in zip(now, pair_up(now, earlier), strict=True)}

    def _requirements(self, paths: set[str], snapshot: Snapshot) -> Iterator[Requirement]:
        for path in filter(snapshot.is_file, sorted(paths)):
            # Its own target reports a faulty spec, and this change may be the one that repairs it.
            with suppress(SpecdriftError):
                yield from self._workspace.spec(path, snapshot).requirements
