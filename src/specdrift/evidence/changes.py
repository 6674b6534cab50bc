"""The chunks that a change touched, and what each was before."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from specdrift.code.change import Change, without_equal
from specdrift.evidence.chunks import Chunks, ChunkSize, cut
from specdrift.evidence.requests import EvidenceRequest
from specdrift.model.evidence import Passage

_MAX_PARTNERS = 4


class FileChunks:
    def __init__(self, change: Change, path: str, chunk_size: ChunkSize) -> None:
        old, new = (cut(source, chunk_size) if source else {} for source in change.sources(path))
        self.new = new
        self.removed, self.added = _unmatched(old, new), _unmatched(new, old)
        if not (self.removed or self.added):  # unless their order changed
            moved = [(a, b) for a, b in zip(old, new, strict=True) if old[a][1] != new[b][1]]
            self.removed = {before: old[before] for before, _ in moved}
            self.added = {after: new[after] for _, after in moved}
        places: dict[str, list[Passage]] = {}
        for chunk, (_, text) in reversed(old.items()):
            if chunk not in self.removed:
                places.setdefault(text, []).append(chunk)
        self.kept = {p: places[text].pop() for p, (_, text) in new.items() if p not in self.added}


class ChunkChanges:
    """Old and new chunks are partners if one was edited, renamed or moved into the other."""

    def __init__(self, change: Change, paths: Sequence[str], chunk_size: ChunkSize) -> None:
        self.change = change
        self.size = chunk_size
        self.files = {path: FileChunks(change, path, chunk_size) for path in paths}
        self.added: Chunks = {p: v for file in self.files.values() for p, v in file.added.items()}
        self.removed: Chunks = {
            p: v for file in self.files.values() for p, v in file.removed.items()
        }

    @classmethod
    def of(cls, change: Change, request: EvidenceRequest) -> "ChunkChanges":
        """Shared by the requests whose code changed in the same files."""
        paths = change.among(request.paths, request.beside)
        chunk_size = ChunkSize.for_budget(request.budget, request.comments)
        key = cls, change, change.after.path_set(paths), chunk_size
        return change.before.once(key, lambda: cls(change, paths, chunk_size))

    def earlier(self, chunk: Passage) -> list[Passage]:
        """What stood for a chunk before: itself, if its file is unchanged."""
        file = self.files.get(chunk.span.path)
        if file is None:
            return [chunk]
        return [file.kept[chunk]] if chunk in file.kept else self._olds.get(chunk, [])

    def later(self, removed: Passage) -> list[Passage]:
        return self._news.get(removed, [])

    @cached_property
    def _news(self) -> dict[Passage, list[Passage]]:
        return _partners(self.removed, self.added)

    @cached_property
    def _olds(self) -> dict[Passage, list[Passage]]:
        return _partners(self.added, self.removed)


def _unmatched(ours: Chunks, theirs: Chunks) -> Chunks:
    texts = {chunk: text for chunk, (_, text) in ours.items()}
    return {p: ours[p] for p in without_equal(texts, (text for _, text in theirs.values()))}


def _marks(chunk: Passage, name: str, text: str) -> Iterable[object]:
    """What may be recognised in another version: its lines, and its name in its file."""
    yield from {words for line in text.split("\n") if len(words := line.strip()) > 8}
    yield chunk.span.path, name


def _partners(ours: Chunks, theirs: Chunks) -> dict[Passage, list[Passage]]:
    holders: dict[object, list[Passage]] = {}
    by_file: dict[str, list[Passage]] = {}
    for chunk, (name, text) in theirs.items():
        by_file.setdefault(chunk.span.path, []).append(chunk)
        for mark in _marks(chunk, name, text):
            holders.setdefault(mark, []).append(chunk)
    partners = {}
    for chunk, (name, text) in ours.items():
        shared = (holders.get(mark, []) for mark in _marks(chunk, name, text))
        votes = Counter(other for some in shared if len(some) <= _MAX_PARTNERS for other in some)
        least = max(votes.values(), default=0) / _MAX_PARTNERS
        alike = sorted(other for other, count in votes.items() if count >= least)
        rewritten = by_file.get(chunk.span.path, [])
        partners[chunk] = alike or (rewritten if len(rewritten) == 1 else [])
    return partners
