"""The slices of a brief whose code is not sent whole."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.evidence.bearing import Bearing, find_bearings
from specdrift.evidence.changes import Changes
from specdrift.evidence.choosing import Chooser
from specdrift.evidence.excerpts import SHORT_SPEC, excerpt_size, own_excerpts
from specdrift.evidence.packing import Need, Slice, neighbourhoods, pack
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.states import sliced, spec_texts, tokens_in_state
from specdrift.evidence.tiles import STATE_FRAME, tile, within
from specdrift.model.evidence import Evidence, Passage
from specdrift.model.text import Excerpt

# In tokens. Unrelated code makes a judge less sure, so ranked slices stay well under the budget.
_RANKED_SLICE = 8000
# How much of the top of its own ranking each subject is sure to see.
_RANKED_NEED = 5500
_MAPPED_NEED = 8000
_CHANGE_NEED = 1500  # besides what changed, and only what scores `_CHANGE_SHARE` of its best
_CHANGE_SHARE = 0.5
_RANKED_OTHERS = 3


class Slicer:
    def __init__(self, code: Codebase, brief: EvidenceRequest, edit: Change | None) -> None:
        self.code = code
        self.brief = brief
        self.chooser = Chooser(code, brief)
        self.changes = Changes.of(edit, brief) if edit else None
        names = sum(map(tokens_in_state, {span.path for span, _ in brief.spec}))
        self._room = brief.budget - STATE_FRAME - names
        self._usual: dict[str, Evidence] = {}
        self._packed: set[str] = set()

    def main(self, subject: Query) -> Evidence | None:
        """A subject that a change does not concern keeps the slice of a full run."""
        if self.touched(subject):
            return self._for_change.get(subject.key)
        if subject.key not in self._packed:
            self._pack_usual(self._neighbours[subject.key])
        return self._usual.get(subject.key)

    def touched(self, subject: Query) -> bool:
        new_code = self.changes is not None and bool(self.changes.added)
        return subject.key in self._bearings or (
            subject.prohibition and self.brief.mapped and new_code
        )

    def bearing(self, subject: Query) -> Bearing:
        return self._bearings.get(subject.key, Bearing())

    def others(self, subject: Query) -> tuple[Evidence, ...]:
        """The slices that a prohibition is also asked of, less those that its own slice holds."""
        if not subject.prohibition or (self.changes and not self.touched(subject)):
            return ()
        main = self.main(subject)
        seen = set(main.passages or ()) if main else set()
        if self.changes or self.brief.mapped:
            return tuple(other for other in self._tiles if not seen >= set(other.passages or ()))
        # All of a repository would be too much, so it is asked where its next best code is.
        unseen = set(within(self.chooser.ranked(subject), _RANKED_OTHERS * _RANKED_SLICE)) - seen
        nearby = filter(None, map(self.main, self._neighbours[subject.key]))
        gains = {other: len(unseen.intersection(other.passages or ())) for other in nearby}
        best = sorted(gains, key=gains.__getitem__, reverse=True)[:_RANKED_OTHERS]
        return tuple(other for other in best if gains[other])

    @cached_property
    def _bearings(self) -> dict[str, Bearing]:
        return find_bearings(self.chooser, self.changes) if self.changes else {}

    @cached_property
    def _neighbours(self) -> dict[str, list[Query]]:
        return neighbourhoods(self.brief.subjects)

    @cached_property
    def _tiles(self) -> list[Evidence]:
        """The question says what is forbidden, so they need no spec, and targets can share them."""
        index, changes = self.chooser.ranker.index, self.changes
        passages = changes.added if changes else map(index.passage, range(len(index.tokens)))
        return [self._evidence((), part) for part in tile(list(passages), self._room)]

    def _pack_usual(self, subjects: Sequence[Query]) -> None:
        modest = min(self._room, _RANKED_SLICE)
        limit = self._room if self.brief.mapped or self.brief.beside else modest
        tokens = _MAPPED_NEED if self.brief.mapped else _RANKED_NEED
        needs = (self._need(s, (), self.chooser.needs(s, tokens), limit) for s in subjects)
        for part in pack((need for need in needs if need.passages), limit):
            part.fill(map(self.chooser.ranked, part.subjects), modest)
            self._usual.update(self._finished(part))
        self._packed.update(subject.key for subject in subjects)

    @cached_property
    def _for_change(self) -> dict[str, Evidence]:
        """As few states as will hold the subjects that a change concerns, since each is new."""
        needs = []
        for subject in filter(self.touched, self.brief.subjects):
            closest = self.chooser.needs(subject, _CHANGE_NEED, _CHANGE_SHARE)
            needs.append(self._need(subject, self.bearing(subject).added, closest, self._room))
        found = {}
        for part in pack(needs, self._room):
            removed = (p for subject in part.subjects for p in self.bearing(subject).removed)
            found.update(self._finished(part, tuple(dict.fromkeys(removed))))
        return found

    def _need(
        self, subject: Query, changed: Sequence[Passage], ranked: Sequence[Passage], limit: int
    ) -> Need:
        spec = self.brief.spec
        if self._spec_tokens > min(SHORT_SPEC, limit // 2):
            spec = tuple(own_excerpts(subject, spec, limit // 2))
        room = limit - sum(map(excerpt_size, spec))
        return Need(
            subject, spec, within(chain(changed, self.chooser.beside(subject), ranked), room)
        )

    @cached_property
    def _spec_tokens(self) -> int:
        return sum(map(excerpt_size, self.brief.spec))

    def _finished(self, part: Slice, removed: tuple[Passage, ...] = ()) -> dict[str, Evidence]:
        evidence = self._evidence(sorted(part.excerpts), part.passages)
        evidence = evidence._replace(removed=removed, sliced=not self._is_complete(part))
        return {subject.key: evidence for subject in part.subjects}

    def _is_complete(self, part: Slice) -> bool:
        """Whether it holds all the files that the brief puts first, or else all of its code."""
        index = (self.chooser.beside_ranker or self.chooser.ranker).index
        return all(index.passage(number) in part.passages for number in range(len(index.tokens)))

    def _evidence(self, excerpts: Iterable[Excerpt], passages: Iterable[Passage]) -> Evidence:
        spec = spec_texts(self.code, excerpts)
        return sliced(self.code, spec, passages, self.brief.comments, self.brief.beside)
