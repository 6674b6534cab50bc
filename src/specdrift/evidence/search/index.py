"""An inverted index of chunks. It is cached in shards, so a commit rebuilds only a few.

It holds hashes and numbers, and never text.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, repeat
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_source
from specdrift.code.source import Source
from specdrift.evidence.chunks import Chunks, ChunkSize, cut
from specdrift.model.evidence import Chunk, Omission
from specdrift.repo.snapshot import Unreadable
from specdrift.store import memo_key
from specdrift.text import terms

# A posting is one number: a term, how far its weight is short of full, and a chunk.
# Sorting postings therefore inverts them, with each term's strongest first.
_TERM_SHIFT, _WEIGHT_SHIFT, FULL_WEIGHT, _CHUNK_MASK = 32, 24, 0xFF, 0xFFFFFF

# BM25, against a fixed length in place of the mean, so that one edit reweighs nothing else.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_USUAL_WORDS = 60
_NAME_REPEATS = 3  # a word of a definition's name counts as this many in its body
_CONFIG_SHARE = 0.7  # config files repeat a product's words, and seldom implement it

_line = itemgetter(0)

_MIN_SHARD_FILES = 16
_FILES_PER_READ = 64  # bounds the text that is in memory at once
_MAX_DEFINERS = 8  # kept for one name in a shard; a name with many is never followed


class FileIndex(NamedTuple):
    chunks: tuple[Chunk, ...] = ()
    postings: bytes = b""
    uses: tuple[bytes, ...] = ()  # the identifiers in each chunk
    defines: tuple[tuple[int, int], ...] = ()  # an identifier and its chunk
    unreadable: str = ""


def _index_file(source: Source, chunk_size: ChunkSize) -> FileIndex:
    chunks = cut(source, chunk_size)
    if not chunks:
        return FileIndex()
    postings = [
        term << _TERM_SHIFT | (FULL_WEIGHT - weight) << _WEIGHT_SHIFT | number
        for number, weights in enumerate(chunk_weights(source, chunks).values())
        for term, weight in weights.items()
    ]
    ends = [chunk.span.end_line for chunk in chunks]
    defines = [
        (identifier, min(bisect_left(ends, span.line), len(ends) - 1))
        for name, span in source.definitions
        for identifier in terms.identifiers(name.rpartition(".")[2])
    ]
    uses = [array("I", sorted(terms.identifiers(text))).tobytes() for _, text in chunks.values()]
    return FileIndex(tuple(chunks), array("Q", sorted(postings)).tobytes(), (*uses,), (*defines,))


def chunk_weights(source: Source, chunks: Chunks) -> dict[Chunk, dict[int, int]]:
    """How strongly each chunk holds each of its terms."""
    # The file's name and two folders. Those higher up are shared by too much code.
    in_path = terms.words("/".join(source.path.split("/")[-3:]).rpartition(".")[0])
    share = 1 if is_source(source.path) else _CONFIG_SHARE
    tags = [(line, tag) for line, comment in source.comments for tag in terms.tags(comment)]
    found = {}
    for chunk, (name, text) in chunks.items():
        found[chunk] = _weights(text, name, in_path, share)
        if not (chunk.columns and chunk.columns[0]):  # a long line's tags go to its first part
            first, last = chunk.span.line, chunk.span.end_line + 1
            own = tags[bisect_left(tags, first, key=_line) : bisect_left(tags, last, key=_line)]
            found[chunk].update((tag, FULL_WEIGHT) for _, tag in own)
    return found


def _weights(text: str, name: str, in_path: list[int], share: float) -> dict[int, int]:
    found, in_name = terms.words(text), terms.words(name)
    counts = Counter(found + terms.pairs(found) + in_path)
    counts.update((in_name + terms.pairs(in_name)) * _NAME_REPEATS)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(found) / _USUAL_WORDS)
    scale = FULL_WEIGHT * share
    return {term: int(scale * count / (count + damping)) for term, count in counts.items()}


class Shard(NamedTuple):
    """The indexes of some neighbouring files, merged."""

    postings: bytes
    tokens: bytes  # of each chunk
    counts: tuple[int, ...]  # of chunks in each file
    uses: tuple[bytes, ...]
    defines: dict[int, tuple[int, ...]]
    omitted: tuple[Omission, ...]


class Index:
    """Chunks are numbered in the order of their files and lines."""

    def __init__(self, code: Codebase, paths: Sequence[str], chunk_size: ChunkSize) -> None:
        self.code = code
        self.chunk_size = chunk_size
        self.paths = sorted(path for path in paths if path in code.snapshot)
        self._read: dict[int, FileIndex] = {}
        self._shards: list[tuple[int, Sequence[int], dict[int, tuple[int, ...]]]] = []
        self.tokens = array("I")
        self._uses: list[bytes] = []
        counts: list[int] = []
        for shard in map(self._shard, _groups(self.paths)):
            postings = memoryview(shard.postings).cast("Q")
            self._shards.append((len(self.tokens), postings, shard.defines))
            self.tokens.frombytes(shard.tokens)
            self._uses += shard.uses
            counts += shard.counts
            code.omitted.update((omission.path, omission) for omission in shard.omitted)
        self._starts = list(accumulate(counts, initial=0))
        self.files = array("I", chain.from_iterable(map(repeat, range(len(counts)), counts)))

    def search(self, term: int, limit: int) -> tuple[int, list[tuple[int, int]]]:
        """How many chunks hold the term, and those where it weighs most, with its weight."""
        low, high = term << _TERM_SHIFT, (term + 1) << _TERM_SHIFT
        frequency = 0
        found: list[int] = []
        for first, postings, _ in self._shards:
            start = bisect_left(postings, low)
            if start < len(postings) and postings[start] < high:
                end = bisect_left(postings, high, start)
                frequency += end - start
                found += map(first.__add__, postings[start : min(end, start + limit)])
        found.sort()
        return frequency, [
            (p & _CHUNK_MASK, ~p >> _WEIGHT_SHIFT & FULL_WEIGHT) for p in found[:limit]
        ]

    def numbers(self, path: str) -> range:
        file = bisect_left(self.paths, path)
        if self.paths[file : file + 1] != [path]:
            return range(0)
        return range(self._starts[file], self._starts[file + 1])

    def chunk(self, number: int) -> Chunk:
        file = self.files[number]
        return self._file(file).chunks[number - self._starts[file]]

    def defines(self, number: int) -> list[int]:
        """The identifiers that a chunk defines."""
        file = self.files[number]
        place = number - self._starts[file]
        return [identifier for identifier, at in self._file(file).defines if at == place]

    def uses(self, number: int) -> list[int]:
        """The identifiers in a chunk."""
        return memoryview(self._uses[number]).cast("I").tolist()

    def definers(self, number: int) -> dict[int, list[int]]:
        """For each name that a chunk uses, the chunks that define it."""
        identifiers = self.uses(number)
        found: dict[int, list[int]] = {}
        for first, _, defines in self._shards:
            for identifier in filter(defines.__contains__, identifiers):
                found.setdefault(identifier, []).extend(first + n for n in defines[identifier])
        return found

    def all_chunks(self) -> Iterator[Chunk]:
        return map(self.chunk, range(len(self.tokens)))

    def _file(self, file: int) -> FileIndex:
        if file not in self._read:
            [self._read[file]] = _file_indexes(
                self.code, [self.paths[file]], self.chunk_size
            ).values()
        return self._read[file]

    def _shard(self, paths: Sequence[str]) -> Shard:
        key = memo_key("shard", self.chunk_size, paths, [self.code.content(path) for path in paths])
        shard: Shard | None = self.code.by_content.get(key) or self.code.store.get(key)
        if shard is None:
            shard = _merged(_file_indexes(self.code, paths, self.chunk_size))
            # A fetch may yet bring what a partial clone lacks.
            if not any(reason.startswith("missing") for _, reason in shard.omitted):
                self.code.store.put(key, shard)
        self.code.by_content[key] = shard
        return shard


def _file_indexes(
    code: Codebase, paths: Sequence[str], chunk_size: ChunkSize
) -> dict[str, FileIndex]:
    """Only a file whose content is new is read."""
    keys = {path: memo_key("file index", chunk_size, path, code.content(path)) for path in paths}
    found = code.store.get_many(keys.values())
    new = [path for path, key in keys.items() if key not in found]
    for start in range(0, len(new), _FILES_PER_READ):
        for path, source in code.read(new[start : start + _FILES_PER_READ]).items():
            if isinstance(source, Unreadable):
                found[keys[path]] = FileIndex(unreadable=source.reason)
            else:
                found[keys[path]] = _index_file(source, chunk_size)
                code.store.put(keys[path], found[keys[path]])
    if len(new) > _FILES_PER_READ:
        code.store.flush()  # or the first index of a large repository would all wait in memory
    return {path: found[key] for path, key in keys.items()}


def _groups(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of about twice the square root of their number, which end where a path's hash says."""
    size = max(_MIN_SHARD_FILES, 2 << len(paths).bit_length() // 2)
    start = 0
    for end, path in enumerate(paths, 1):
        if end == len(paths) or crc32(path.encode(errors="replace")) % size == 0:
            yield paths[start:end]
            start = end


def _merged(files: dict[str, FileIndex]) -> Shard:
    postings: list[int] = []
    tokens = array("I")
    defines: dict[int, tuple[int, ...]] = {}
    for indexed in files.values():
        first = len(tokens)
        postings += map(first.__add__, memoryview(indexed.postings).cast("Q"))
        tokens.extend(chunk.tokens for chunk in indexed.chunks)
        for identifier, place in indexed.defines:
            defines[identifier] = (*defines.get(identifier, ())[:_MAX_DEFINERS], first + place)
    postings.sort()
    return Shard(
        array("Q", postings).tobytes(),
        tokens.tobytes(),
        tuple(len(indexed.chunks) for indexed in files.values()),
        tuple(uses for indexed in files.values() for uses in indexed.uses),
        defines,
        tuple(Omission(path, d.unreadable) for path, d in files.items() if d.unreadable),
    )
