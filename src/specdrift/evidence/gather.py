"""Evidence for each subject: whole files if they fit, and otherwise slices.

What slices and ranks is imported only when it is needed, since most targets fit.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.states import sliced, spec_texts, whole_files
from specdrift.model.evidence import Evidence, Location
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Excerpt

if TYPE_CHECKING:
    from specdrift.evidence.slicing import Slicer

_BEST = 3


class _Gathering:
    """What the subjects of a brief share."""

    def __init__(self, code: Codebase, brief: EvidenceRequest, edit: Change | None) -> None:
        self.code = code
        self.brief = brief
        self.edit = edit

    @cached_property
    def whole(self) -> Evidence | None:
        if not self.brief.mapped:
            return None
        return _whole(self.code, self.brief, self.brief.spec)

    @cached_property
    def slicer(self) -> "Slicer":
        from specdrift.evidence.slicing import Slicer

        return Slicer(self.code, self.brief, self.edit)

    @cached_property
    def is_edited(self) -> bool:
        return self.edit is not None and is_edited(self.brief, self.edit)


class Gathered:
    """One subject's evidence. Each part is worked out when it is first read."""

    def __init__(self, shared: _Gathering, subject: Query) -> None:
        self._shared = shared
        self._subject = subject

    @property
    def whole(self) -> bool:
        """Whether it sees all the mapped files, so that nothing was ranked."""
        return self._shared.whole is not None

    @cached_property
    def main(self) -> Evidence | None:
        """None where no code was found."""
        if whole := self._shared.whole:
            return whole if whole.code else None
        return self._shared.slicer.main(self._subject)

    @cached_property
    def others(self) -> tuple[Evidence, ...]:
        """The further slices that a prohibition is asked of."""
        return () if self._shared.whole else self._shared.slicer.others(self._subject)

    @cached_property
    def touched(self) -> bool:
        """Whether the change altered the code that the subject rests on."""
        if not self._shared.is_edited:
            return False
        return bool(self._shared.whole) or self._shared.slicer.touched(self._subject)

    @cached_property
    def changed(self) -> tuple[Location, ...]:
        """The changed definitions that bear on it, best first."""
        if not self.touched:
            return ()
        from specdrift.evidence.leads import changed_leads

        return changed_leads(self._shared.slicer, self._subject, self.main, self.others)

    @cached_property
    def best(self) -> tuple[Location, ...]:
        """Its few best-ranked definitions."""
        from specdrift.evidence.leads import best_leads

        return best_leads(self._shared.slicer.chooser, self._subject, _BEST)


def gather(code: Codebase, brief: EvidenceRequest, edit: Change | None) -> dict[str, Gathered]:
    """By subject key."""
    brief = _sendable(code, brief)
    shared = _Gathering(code, brief, edit)
    if edit is not None:  # a change run asks first who is concerned, and then for their evidence
        key = edit, tuple(brief.subjects), brief.spec, _scope(code, brief)
        shared = code.once(key, lambda: shared)
    return {subject.key: Gathered(shared, subject) for subject in brief.subjects}


def is_edited(brief: EvidenceRequest, edit: Change) -> bool:
    """Whether a judge would see any difference in the brief's code."""
    changed = edit.among(brief.paths, brief.beside)
    return edit.after.once(
        (edit, edit.after.path_set(changed), brief.comments),
        lambda: any(edit.alters(path, brief.comments) for path in changed),
    )


def concerned(code: Codebase, brief: EvidenceRequest, edit: Change) -> set[str]:
    """The keys of the subjects that a change bears on, by its old code or its new."""
    return {key for key, found in gather(code, brief, edit).items() if found.touched}


def counterpart(
    evidence: Evidence,
    code: Codebase,
    brief: EvidenceRequest,
    edit: Change,
    spec: tuple[Excerpt, ...] | None = None,
) -> Evidence | None:
    """The same code as it was before, with the old `spec` if given. None if there was none."""
    brief = _sendable(code, brief)
    key = evidence, spec, brief.spec, _scope(code, brief)
    return edit.before.once(key, lambda: _earlier(evidence, brief, edit, spec))


def _earlier(
    evidence: Evidence, brief: EvidenceRequest, edit: Change, spec: tuple[Excerpt, ...] | None
) -> Evidence | None:
    if evidence.passages is None:
        earlier = _whole(edit.before, brief, brief.spec if spec is None else spec)
        if earlier is not None:
            return earlier if earlier.code else None
    from specdrift.evidence.history import earlier_slice

    return earlier_slice(evidence, brief, edit, spec)


def beside_assertions(code: Codebase, spec: Spec, requirement: Requirement) -> list[str]:
    """The files that a `*.spec.md` sits beside, and those that it mentions for this assertion."""
    from specdrift.evidence.beside import described_files

    return described_files(code.snapshot, spec, requirement)


def file_slices(
    code: Codebase, path: str, budget: int, edit: Change | None = None
) -> list[Evidence]:
    """A file with its comments, for a rule. In a change run, only the slices that changed."""
    if not code.readable([path]) or not any(code.source(path).lines(comments=True)):
        return []
    if whole := whole_files(code, {}, [path], True, budget):
        return [whole]
    from specdrift.evidence.changes import Changes
    from specdrift.evidence.passages import Grain, cut
    from specdrift.evidence.tiles import STATE_FRAME, tile

    grain = Grain.within(budget, comments=True)
    tiles = tile(list(cut(code.source(path), grain)), budget - STATE_FRAME)
    if edit is not None and path in edit.paths:
        added = Changes(edit, [path], grain).added
        tiles = [passages for passages in tiles if any(p in added for p in passages)]
    return [sliced(code, {}, passages, comments=True) for passages in tiles]


def _sendable(code: Codebase, brief: EvidenceRequest) -> EvidenceRequest:
    """So that a file that is not sent takes no room in a slice, and is named in no question."""
    beside = list(filter(code.may_send, brief.beside))
    return brief._replace(paths=code.sendable(brief.paths), beside=beside)


def _scope(code: Codebase, brief: EvidenceRequest) -> tuple[object, ...]:
    paths = code.path_set(brief.paths), tuple(brief.beside)
    return *paths, brief.mapped, brief.comments, brief.budget


def _whole(code: Codebase, brief: EvidenceRequest, spec: tuple[Excerpt, ...]) -> Evidence | None:
    paths = [*brief.paths, *brief.beside]
    return whole_files(code, spec_texts(code, spec), paths, brief.comments, brief.budget)


__all__ = [
    "EvidenceRequest",
    "Gathered",
    "Query",
    "beside_assertions",
    "concerned",
    "counterpart",
    "file_slices",
    "gather",
    "is_edited",
]
