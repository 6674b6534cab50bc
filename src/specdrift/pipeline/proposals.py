"""Requirements that an open OpenSpec proposal changes."""

from functools import cached_property

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.target_job import TargetJob
from specdrift.pipeline.workspace import Workspace
from specdrift.specs import proposals


class Proposals:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def apply(self, job: TargetJob) -> None:
        for case in job.cases:
            if case.verdict is None and (
                proposal := self._proposed.get((case.path, case.check.id))
            ):
                case.settle("inconclusive", "proposal", f"the open proposal {proposal} changes it")

    @cached_property
    def _proposed(self) -> dict[tuple[str, str], str]:
        snapshot, store = self.workspace.snapshot, self.workspace.store
        found: dict[tuple[str, str], str] = {}
        for path in filter(snapshot.is_file, proposals.proposal_files(snapshot.documents)):

            def parse(path: str = path) -> tuple[proposals.Proposed, ...]:
                return proposals.proposed_changes(path, snapshot.document(path))

            try:
                changes = store.memo(("proposal", path, snapshot.digest(path)), parse)
            except SpecdriftError as error:
                self.workspace.warn(str(error))
                continue
            found |= {(c.spec_path, c.requirement_id): c.proposal for c in changes}
        return found
