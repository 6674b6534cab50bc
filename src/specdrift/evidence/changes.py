"""A change in terms of chunks: which it added and removed, and what each was before.

Hunks cannot say this, since an edit may move the cuts between the chunks around it.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.code.change import Change
from specdrift.code.diff import Hunk, Side, without_equal
from specdrift.evidence.chunks import Chunks, ChunkSize, cut
from specdrift.evidence.requests import EvidenceRequest
from specdrift.model.evidence import Chunk
from specdrift.model.text import Span

_MAX_PARTNERS = 4  # a line that is in more chunks than this tells none of them apart
_SHORT_LINE = 8  # characters; lines such as `}` and `return` are alike by chance


class FileChunks:
    """One changed file. `kept` has the old place of each new chunk whose text is as it was."""

    def __init__(self, change: Change, path: str, size: ChunkSize) -> None:
        old, new = (cut(source, size) if source else {} for source in change.sources(path))
        self.new = new
        self.removed = _unmatched(old, new)
        self.added = _unmatched(new, old)
        places: dict[str, list[Chunk]] = {}
        for chunk, (_, text) in reversed(old.items()):
            if chunk not in self.removed:
                places.setdefault(text, []).append(chunk)
        self.kept = {c: places[text].pop() for c, (_, text) in new.items() if c not in self.added}


class RelevantChunks(NamedTuple):
    """The changed chunks that concern a query, best first."""

    added: tuple[Chunk, ...] = ()
    removed: tuple[Chunk, ...] = ()

    @classmethod
    def of(cls, added: Iterable[Chunk], removed: Iterable[Chunk]) -> "RelevantChunks":
        """Without repeats."""
        return cls(tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed)))


class ChunkChanges:
    """Old and new chunks are partners if one was edited, renamed or moved into the other."""

    def __init__(self, change: Change, paths: Sequence[str], size: ChunkSize) -> None:
        self.change = change
        self.size = size
        self.files = {path: FileChunks(change, path, size) for path in paths}
        self.added: Chunks = {}
        self.removed: Chunks = {}
        for file in self.files.values():
            self.added.update(file.added)
            self.removed.update(file.removed)

    @classmethod
    def of(cls, change: Change, request: EvidenceRequest) -> "ChunkChanges":
        paths = change.among(request.paths, request.beside)
        return cls.in_files(change, request, paths)

    @classmethod
    def in_files(
        cls, change: Change, request: EvidenceRequest, paths: Sequence[str]
    ) -> "ChunkChanges":
        """Shared by the requests whose code changed in the same files."""
        size = ChunkSize.for_budget(request.budget, request.comments)
        key = cls, change, change.after.path_set(paths), size
        return change.before.once(key, lambda: cls(change, paths, size))

    def touched_by(self, hunks: Sequence[Hunk]) -> RelevantChunks:
        """The chunks that hold these hunks, and those that took the place of the removed ones."""
        added = [chunk for hunk in hunks for chunk in _holding(self.added, hunk.new)]
        removed = [chunk for hunk in hunks for chunk in _holding(self.removed, hunk.old)]
        added += [later for chunk in removed for later in self.later(chunk)]
        return RelevantChunks.of(added, removed)

    def whole_definitions(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """Each new chunk, with the others that its definition was cut into."""
        for chunk in chunks:
            yield chunk
            in_file = self.files[chunk.span.path].new
            if name := in_file[chunk].name:
                rest = (other for other, text in in_file.items() if text.name == name)
                yield from sorted(rest, key=lambda other: abs(other.span.line - chunk.span.line))

    def earlier(self, chunk: Chunk) -> list[Chunk]:
        """What stood for a chunk before: itself, if its file is unchanged."""
        file = self.files.get(chunk.span.path)
        if file is None:
            return [chunk]
        return [file.kept[chunk]] if chunk in file.kept else self._earlier.get(chunk, [])

    def later(self, removed: Chunk) -> list[Chunk]:
        return self._later[removed]

    @cached_property
    def _later(self) -> dict[Chunk, list[Chunk]]:
        return self._partners(self.removed, self.added)

    @cached_property
    def _earlier(self) -> dict[Chunk, list[Chunk]]:
        return self._partners(self.added, self.removed)

    def _partners(self, ours: Chunks, theirs: Chunks) -> dict[Chunk, list[Chunk]]:
        """Each mark that two chunks share is a vote that they are partners."""
        holders: dict[Hashable, list[Chunk]] = {}
        for chunk, (name, text) in theirs.items():
            for mark in (self.change.versions(chunk.span.path), *self._marks(chunk, name, text)):
                holders.setdefault(mark, []).append(chunk)
        partners = {}
        for chunk, (name, text) in ours.items():
            votes: Counter[Chunk] = Counter()
            for mark in self._marks(chunk, name, text):
                if len(holders.get(mark, ())) <= _MAX_PARTNERS:
                    votes.update(holders.get(mark, ()))
            least = max(votes.values(), default=0) / _MAX_PARTNERS
            partners[chunk] = sorted(other for other, count in votes.items() if count >= least)
            in_file = holders.get(self.change.versions(chunk.span.path), [])
            if not votes and len(in_file) == 1:  # it was written anew, and nothing else was
                partners[chunk] = in_file
        return partners

    def _marks(self, chunk: Chunk, name: str, text: str) -> Iterator[Hashable]:
        """What another version of it may share: its lines, and its name wherever that went."""
        yield from {line for line in map(str.strip, text.split("\n")) if len(line) > _SHORT_LINE}
        path = chunk.span.path
        yield self.change.moved(path).get(name, self.change.versions(path)), name


def _unmatched(ours: Chunks, theirs: Chunks) -> Chunks:
    texts = {chunk: text for chunk, (_, text) in ours.items()}
    other_texts = [text for _, text in theirs.values()]
    left = without_equal(texts, other_texts)
    if not left and len(ours) == len(theirs):
        # At most the order changed, which matters to routes, middleware and match clauses.
        pairs = zip(texts.items(), other_texts, strict=True)
        left = {chunk: text for (chunk, text), other in pairs if text != other}
    return {chunk: ours[chunk] for chunk in left}


def _holding(chunks: Iterable[Chunk], side: Side) -> list[Chunk]:
    if not side.lines:
        return []
    span = Span(side.path, side.line, side.lines[-1].number)
    return [chunk for chunk in chunks if chunk.span.overlaps(span)]
