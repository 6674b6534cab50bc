"""Slices: of a request's code, of that code before a change, and of one file."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, islice

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.evidence.changes import ChunkChanges, RelevantChunks
from specdrift.evidence.chunks import ChunkSize, cut
from specdrift.evidence.packing import (
    SHORT_SPEC,
    STATE_FRAME,
    Essentials,
    Slice,
    closest,
    divide,
    excerpt_size,
    neighbourhoods,
    own_excerpts,
    pack,
    within,
)
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.search.nearby import nearby_files
from specdrift.evidence.search.ranking import Search
from specdrift.evidence.states import sliced, spec_texts, tokens_in_state
from specdrift.model.evidence import Chunk, Evidence
from specdrift.model.text import Excerpt

# In tokens. Unrelated code makes a judge less sure, so ranked slices stay well under the budget.
_RANKED_SLICE = 8000
# How much of the top of its own ranking each query is sure to see.
_RANKED_TOP = 5500
_MAPPED_TOP = 8000
_CHANGE_TOP = 1500  # besides what changed, and only what scores `_CHANGE_SHARE` of its best
_CHANGE_SHARE = 0.5
_ABOUT_TOP = 2500  # of the tests or documents that it is about
_CHANGED_PARTS = 4  # changed definitions that one query is shown
_CHANGED_TOP = 3000  # of their changed chunks, though the first definition's are all shown
_UNCHANGED_REST = 1000  # of the rest of those definitions
_MOST_UNSHOWN = 4  # with over this many files for each shown, the rest cannot all be empty
_RANKED_OTHERS = 3  # more slices that a prohibition is asked of, where no code is mapped


class Slicer:
    """Makes the slices of one request, each when a query first wants it."""

    def __init__(
        self,
        code: Codebase,
        request: EvidenceRequest,
        change: Change | None,
        sharing: "Callable[[], list[Slicer]]",
    ) -> None:
        """`sharing` gives the slicers, this among them, whose change slices are packed together."""
        self.code = code
        self.request = request
        self._sharing = sharing
        self._relevance: dict[str, RelevantChunks] = {}
        self._search_in = cache(lambda code, paths: Search(code, request._replace(paths=paths)))
        self._for_change: dict[str, Evidence] | None = None
        self.search = Search(code, request)
        self.changes = ChunkChanges.of(change, request) if change else None
        self._room = _room(request.budget, request.spec)
        self._for_full_run: dict[str, Evidence] = {}
        self._packed: set[str] = set()

    def main(self, query: Query) -> Evidence | None:
        """A query that a change does not concern keeps the slice of a full run."""
        if self.touched(query):
            if self._for_change is None:
                self._pack_for_change()
            return (self._for_change or {}).get(query.key)
        if query.key not in self._packed:
            self._pack_for_full_run(self._neighbours[query.key])
        return self._for_full_run.get(query.key)

    def touched(self, query: Query) -> bool:
        if any(self.relevance(query)):
            return True
        # Any new code among a target's files may break its prohibition.
        new_code = self.changes is not None and bool(self.changes.added)
        return query.prohibition and self.request.mapped and new_code

    def relevance(self, query: Query) -> RelevantChunks:
        if query.key not in self._relevance:
            found = self._changed_beside(), self._changed_about(query), self._changed_code(query)
            self._relevance[query.key] = RelevantChunks(
                tuple(chunk for each in found for chunk in each.added),
                tuple(chunk for each in found for chunk in each.removed),
            )
        return self._relevance[query.key]

    def _changed_beside(self) -> RelevantChunks:
        """Any change to the files that a `*.spec.md` describes bears on it."""
        changes, beside = self.changes, set(self.request.beside)
        if changes is None or not beside:
            return RelevantChunks()
        return RelevantChunks(
            tuple(chunk for chunk in changes.added if chunk.span.path in beside),
            tuple(chunk for chunk in changes.removed if chunk.span.path in beside),
        )

    def _changed_code(self, query: Query) -> RelevantChunks:
        """The definitions that put it on the shortlist."""
        changes = self.changes
        if changes is None or not changes.files or not (parts := self.request.parts_of(query.key)):
            return RelevantChunks()
        found = list(islice(filter(any, map(changes.touched_by, parts)), _CHANGED_PARTS))
        if not found:  # only a test put it there, so its own words must find the code
            ranked = (chunk for chunk in self.near.ranked(query) if chunk in changes.added)
            return RelevantChunks(tuple(within(ranked, _CHANGE_TOP)))
        first = found[0].added
        added = (*first, *within((c for part in found for c in part.added), _CHANGED_TOP))
        removed = (chunk for part in found for chunk in part.removed)
        return RelevantChunks.of(added, removed)

    def _changed_about(self, query: Query) -> RelevantChunks:
        """The changed tests or documents that are, or were, among the closest to it."""
        if self.changes is None or not query.about:
            return RelevantChunks()
        change = self.changes.change
        if not (paths := change.among(query.about)):
            return RelevantChunks()
        changes = ChunkChanges.in_files(change, self.request, paths)
        removed = [c for c in self._top_about(query, change.before) if c in changes.removed]
        added = [c for c in self._top_about(query, self.code) if c in changes.added]
        added += [later for chunk in removed for later in changes.later(chunk)]
        return RelevantChunks.of(added, removed)

    def _top_about(self, query: Query, code: Codebase) -> list[Chunk]:
        if not query.about:
            return []
        return within(self._search_in(code, query.about).ranked(query), _ABOUT_TOP)

    @cached_property
    def near(self) -> Search:
        """A search of the code around the change."""
        if self.changes is None or self.request.mapped:
            return self.search
        code, paths, changed = self.code, self.request.paths, list(self.changes.files)
        key = nearby_files, code.path_set(paths), tuple(changed)
        nearby = code.once(key, lambda: nearby_files(code, paths, changed))
        return Search(code, self.request._replace(paths=nearby))

    def others(self, query: Query) -> tuple[Evidence, ...]:
        """The slices that a prohibition is also asked of, less those that its own slice holds."""
        if not query.prohibition or (self.changes and not self.touched(query)):
            return ()
        main = self.main(query)
        seen = set(main.chunks or ()) if main else set()
        if self.changes or self.request.mapped:
            return tuple(other for other in self._groups if not seen >= set(other.chunks or ()))
        # All of a repository would be too much, so it is asked where its next best code is.
        unseen = set(within(self.search.ranked(query), _RANKED_OTHERS * _RANKED_SLICE)) - seen
        nearby = filter(None, map(self.main, self._neighbours[query.key]))
        gains = {other: len(unseen.intersection(other.chunks or ())) for other in nearby}
        best = sorted(gains, key=gains.__getitem__, reverse=True)[:_RANKED_OTHERS]
        return tuple(other for other in best if gains[other])

    @cached_property
    def _neighbours(self) -> dict[str, list[Query]]:
        return neighbourhoods(self.request.queries)

    @cached_property
    def _groups(self) -> list[Evidence]:
        """The question says what is forbidden, so they need no spec, and targets can share them."""
        chunks = self.changes.added if self.changes else self.search.ranker.index.all_chunks()
        return [self._evidence((), part) for part in divide(list(chunks), self._room)]

    def _pack_for_full_run(self, queries: Sequence[Query]) -> None:
        # A slice may grow to `limit` for what must be seen, but is topped up only to `modest`.
        modest = min(self._room, _RANKED_SLICE)
        limit = self._room if self.request.mapped or self.request.beside else modest
        tokens = _MAPPED_TOP if self.request.mapped else _RANKED_TOP
        wanted = [
            self._essentials(query, (), _top(self.search, query, tokens), limit)
            for query in queries
        ]
        for part in pack((each for each in wanted if each.chunks), limit):
            part.fill(map(self.search.ranked, part.queries), modest)
            self._for_full_run.update(self._finished(part))
        self._packed.update(query.key for query in queries)

    def _pack_for_change(self) -> None:
        """As few states as will hold the queries that a change concerns, since each is new."""
        owners = {
            query.key: (slicer, query)
            for slicer in self._sharing()
            for query in filter(slicer.touched, slicer.request.queries)
        }
        specs = (excerpt for slicer, _ in owners.values() for excerpt in slicer.request.spec)
        room = _room(self.request.budget, specs)
        wanted = [slicer._change_essentials(query, room) for slicer, query in owners.values()]
        found = {}
        for part in pack(wanted, room):
            removed = (c for q in part.queries for c in owners[q.key][0].relevance(q).removed)
            found.update(self._finished(part, tuple(dict.fromkeys(removed))))
        for slicer in self._sharing():
            slicer._for_change = found

    def _change_essentials(self, query: Query, room: int) -> Essentials:
        assert self.changes
        changes, relevance = self.changes, self.relevance(query)
        in_code = [chunk for chunk in relevance.added if chunk in changes.added]
        rest = (c for c in changes.whole_definitions(in_code) if c not in relevance.added)
        # What deleted code did may still be done anywhere else.
        deletes = any(c in changes.removed and not changes.later(c) for c in relevance.removed)
        search = self.search if deletes or not in_code else self.near
        top = _top(search, query, _CHANGE_TOP, _CHANGE_SHARE)
        return self._essentials(
            query, relevance.added, [*within(rest, _UNCHANGED_REST), *top], room
        )

    def _essentials(
        self, query: Query, changed: Sequence[Chunk], ranked: Sequence[Chunk], limit: int
    ) -> Essentials:
        spec = self.request.spec
        # The spec never takes more than half, which leaves room for code.
        if self._spec_tokens > min(SHORT_SPEC, limit // 2):
            spec = tuple(own_excerpts(query, spec, limit // 2))
        room = limit - sum(map(excerpt_size, spec))
        about = self._top_about(query, self.code)
        chunks = within(chain(changed, about, self.search.beside(query), ranked), room)
        return Essentials(query, spec, chunks)

    @cached_property
    def _spec_tokens(self) -> int:
        return sum(map(excerpt_size, self.request.spec))

    def _finished(self, part: Slice, removed: tuple[Chunk, ...] = ()) -> dict[str, Evidence]:
        evidence = self._evidence(sorted(part.excerpts), part.chunks)
        evidence = evidence._replace(removed=removed, sliced=not self._is_complete(part))
        return {query.key: evidence for query in part.queries}

    def _is_complete(self, part: Slice) -> bool:
        """Whether it holds all the files that the request puts first, or else all of its code."""
        shown = {chunk.span.path for chunk in part.chunks}
        if not self.request.beside and len(shown) * _MOST_UNSHOWN < len(self.request.paths):
            return False  # plain without an index
        index = (self.search.beside_ranker or self.search.ranker).index
        return all(chunk in part.chunks for chunk in index.all_chunks())

    def _evidence(self, excerpts: Iterable[Excerpt], chunks: Iterable[Chunk]) -> Evidence:
        spec = spec_texts(self.code, excerpts)
        return sliced(self.code, spec, chunks, self.request.comments, self.request.beside)


def _room(budget: int, spec: Iterable[Excerpt]) -> int:
    """The tokens that are left for texts, after the JSON and the names of the spec's files."""
    return budget - STATE_FRAME - sum(map(tokens_in_state, {span.path for span, _ in spec}))


def _top(search: Search, query: Query, tokens: int, share: float = 0) -> list[Chunk]:
    """The top of its ranking, and then all the rest where there is little code."""
    top = within(search.ranked(query, share), tokens)
    if search.is_little:
        top += search.ranker.index.all_chunks()
    return top


def earlier_slice(
    evidence: Evidence,
    request: EvidenceRequest,
    change: Change,
    old_spec: tuple[Excerpt, ...] | None,
) -> Evidence | None:
    """The same chunks as they were before the change."""
    # It may hold tests or documents too, which are not among the request's code.
    shown_paths = sorted({span.path for span in evidence.code})
    paths = change.among(request.paths, [*request.beside, *shown_paths])
    changes = ChunkChanges.in_files(change, request, paths)
    if evidence.chunks is None:  # the files fit now, and did not before
        files = (cut(change.after.source(span.path), changes.size) for span in evidence.code)
        shown = chain.from_iterable(files)
        wanted = chain(*map(changes.earlier, shown), changes.removed)
    else:
        wanted = chain(evidence.removed, *map(changes.earlier, evidence.chunks))
    spec: dict[str, str] = json.loads(evidence.state)["spec"]
    wording = "\n".join(spec.values())
    if old_spec is not None and not _lines(wording) <= _lines(*(text for _, text in old_spec)):
        # The wording changed, so its old form is looked for, with room for it to be longer.
        room = min(max(2 * tokens_in_state(wording), SHORT_SPEC), request.budget // 2)
        spec = spec_texts(change.before, closest(old_spec, wording, room))
    room = request.budget - STATE_FRAME - sum(map(tokens_in_state, chain(*spec.items())))
    chunks = within(wanted, room)
    return sliced(change.before, spec, chunks, request.comments, request.beside) if chunks else None


def slices_of_file(code: Codebase, path: str, budget: int, change: Change | None) -> list[Evidence]:
    """With its comments. Given a change to the file, only the slices that changed."""
    chunk_size = ChunkSize.for_budget(budget, comments=True)
    groups = divide(list(cut(code.source(path), chunk_size)), budget - STATE_FRAME)
    if change is not None and path in change.paths:
        added = ChunkChanges(change, [path], chunk_size).added
        groups = [group for group in groups if any(chunk in added for chunk in group)]
    return [sliced(code, {}, group, comments=True) for group in groups]


def _lines(*texts: str) -> set[str]:
    return {line for text in texts for line in text.split("\n") if line}
