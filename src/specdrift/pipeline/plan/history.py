"""Each requirement's earlier self, whichever target or file held it then."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from specdrift.model.globs import MARKDOWN
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.pipeline.select.target_specs import TargetSpecs
from specdrift.pipeline.select.targets import ResolvedTarget, configured_targets
from specdrift.repo.snapshot import Snapshot
from specdrift.repo.views import Before


class History:
    """The specs that differ from one parent, paired up once for all targets."""

    def __init__(self, inputs: Inputs, targets: list[ResolvedTarget], before: Before) -> None:
        self._inputs = inputs
        self._targets = targets
        self._before = before

    def of(self, target: ResolvedTarget, specs: TargetSpecs) -> list[Requirement | None]:
        earlier: list[Requirement | None] = list(specs.requirements)
        if target.specs_among(self._before.changed):
            earlier = [self._pairs.get((r.span, r.id), r) for r in specs.requirements]
        # One that was retired then comes back as if it were new.
        retired = retirement_in(self._inputs, self._before.snapshot).successors
        return [None if r and (r.span.path, r.id) in retired else r for r in earlier]

    @cached_property
    def _pairs(self) -> dict[tuple[Span, str], Requirement | None]:
        from specdrift.gate.spec_edits import pair_up

        inputs, changed = self._inputs, self._before.changed
        targets = [*configured_targets(inputs.projects), *self._targets]
        edited = {path for target in targets for path in target.specs_among(changed)}
        gone = {
            path
            for path in changed
            if path.lower().endswith(MARKDOWN) and path not in inputs.snapshot
        }
        now = list(self._requirements(edited, inputs.snapshot))
        earlier = list(self._requirements(edited | gone, self._before.snapshot))
        return {(r.span, r.id): old for r, old in zip(now, pair_up(now, earlier), strict=True)}

    def _requirements(self, paths: set[str], snapshot: Snapshot) -> Iterator[Requirement]:
        for path in filter(snapshot.is_file, sorted(paths)):
            # Its own target reports a faulty spec, and this change may be the one that repairs it.
            with suppress(SpecdriftError):
                yield from self._inputs.spec(path, snapshot).checked
