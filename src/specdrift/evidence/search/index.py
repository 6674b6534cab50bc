"""An inverted index of passages. It is cached in shards, so a commit rebuilds only a few."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, repeat
from typing import NamedTuple
from zlib import crc32

from specdrift.code.codebase import Codebase
from specdrift.evidence.passages import Grain
from specdrift.evidence.search.postings import (
    FULL_WEIGHT,
    PASSAGE_MASK,
    TERM_SHIFT,
    WEIGHT_SHIFT,
    FileIndex,
    index_file,
)
from specdrift.model.evidence import Omission, Passage
from specdrift.repo.snapshot import Unreadable
from specdrift.store import memo_key

_MIN_SHARD_FILES = 16
_FILES_PER_READ = 64
_MAX_DEFINERS = 8


class Shard(NamedTuple):
    postings: bytes
    tokens: bytes  # of each passage
    counts: tuple[int, ...]  # of passages in each file
    uses: tuple[bytes, ...]
    defines: dict[int, tuple[int, ...]]
    omitted: tuple[Omission, ...]


class Index:
    """Passages are numbered in the order of their files and lines."""

    def __init__(self, code: Codebase, paths: Sequence[str], grain: Grain) -> None:
        self.code = code
        self.grain = grain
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
        """How many passages hold the term, and those where it weighs most, with its weight."""
        low, high = term << TERM_SHIFT, (term + 1) << TERM_SHIFT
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
            (p & PASSAGE_MASK, ~p >> WEIGHT_SHIFT & FULL_WEIGHT) for p in found[:limit]
        ]

    def numbers(self, path: str) -> range:
        file = bisect_left(self.paths, path)
        if self.paths[file : file + 1] != [path]:
            return range(0)
        return range(self._starts[file], self._starts[file + 1])

    def passage(self, number: int) -> Passage:
        file = self.files[number]
        return self._file(file).passages[number - self._starts[file]]

    def defines(self, number: int) -> list[int]:
        """The identifiers that a passage defines."""
        file = self.files[number]
        place = number - self._starts[file]
        return [identifier for identifier, at in self._file(file).defines if at == place]

    def uses(self, number: int) -> list[int]:
        """The identifiers in a passage."""
        return memoryview(self._uses[number]).cast("I").tolist()

    def definers(self, number: int) -> dict[int, list[int]]:
        """For each name that a passage uses, the passages that define it."""
        identifiers = self.uses(number)
        found: dict[int, list[int]] = {}
        for first, _, defines in self._shards:
            for identifier in filter(defines.__contains__, identifiers):
                found.setdefault(identifier, []).extend(first + n for n in defines[identifier])
        return found

    def _file(self, file: int) -> FileIndex:
        if file not in self._read:
            [self._read[file]] = _file_indexes(self.code, [self.paths[file]], self.grain).values()
        return self._read[file]

    def _shard(self, paths: Sequence[str]) -> Shard:
        key = memo_key("shard", self.grain, paths, [self.code.content(path) for path in paths])
        shard: Shard | None = self.code.by_content.get(key) or self.code.store.get(key)
        if shard is None:
            shard = _merged(_file_indexes(self.code, paths, self.grain))
            # A fetch may yet bring what a partial clone lacks.
            if not any(reason.startswith("missing") for _, reason in shard.omitted):
                self.code.store.put(key, shard)
        self.code.by_content[key] = shard
        return shard


def _file_indexes(code: Codebase, paths: Sequence[str], grain: Grain) -> dict[str, FileIndex]:
    """Only a file whose content is new is read."""
    keys = {path: memo_key("file index", grain, path, code.content(path)) for path in paths}
    found = code.store.get_many(keys.values())
    new = [path for path, key in keys.items() if key not in found]
    for start in range(0, len(new), _FILES_PER_READ):
        for path, source in code.read(new[start : start + _FILES_PER_READ]).items():
            if isinstance(source, Unreadable):
                found[keys[path]] = FileIndex(unreadable=source.reason)
            else:
                found[keys[path]] = index_file(source, grain)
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
        tokens.extend(passage.tokens for passage in indexed.passages)
        for identifier, place in indexed.defines:
            defines[identifier] = (*defines.get(identifier, ())[:_MAX_DEFINERS], first + place)
    postings.sort()
    return Shard(
        array("Q", postings).tobytes(),
        tokens.tobytes(),
        tuple(len(indexed.passages) for indexed in files.values()),
        tuple(uses for indexed in files.values() for uses in indexed.uses),
        defines,
        tuple(Omission(path, d.unreadable) for path, d in files.items() if d.unreadable),
    )
