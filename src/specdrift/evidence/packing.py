"""Fitting spec text and chunks into states, so that queries share them and an edit alters few."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, zip_longest
from typing import NamedTuple
from zlib import crc32

from specdrift.evidence.requests import Query
from specdrift.evidence.states import GAP, tokens_in_state
from specdrift.model.evidence import Chunk
from specdrift.model.text import Excerpt, Span
from specdrift.text import terms

SHORT_SPEC = 400  # tokens; a spec within them goes whole with every slice
_EXCERPT_FRAME = 4  # for the blank line between excerpts

STATE_FRAME = 8  # tokens for the JSON around the texts
_FILE_FRAME = 4  # and for the quotes and commas around each file

_RUN_LENGTH = 24  # queries in a usual neighbourhood


def excerpt_size(excerpt: Excerpt) -> int:
    return tokens_in_state(excerpt.text) + _EXCERPT_FRAME


def own_excerpts(query: Query, spec: Sequence[Excerpt], room: int) -> list[Excerpt]:
    """A requirement with its context. Any other query gets the paragraphs nearest its words."""
    if (requirement := query.requirement) is None:
        return closest(spec, query.wording, room)
    own = [*requirement.context, Excerpt(requirement.span, requirement.text)]
    return closest(own, requirement.statement, room)


def closest(spec: Sequence[Excerpt], wording: str, room: int) -> list[Excerpt]:
    """All of `spec` if it fits, or else the paragraphs that share most with `wording`."""
    if sum(map(excerpt_size, spec)) <= room:
        return list(spec)
    wanted = _terms(wording)

    def likeness(paragraph: Excerpt) -> float:
        found = _terms(paragraph.text)
        # Squared, so that a paragraph does not win just by being short.
        return len(found & wanted) ** 2 / (len(found) + 1)

    kept = []
    for paragraph in sorted(_paragraphs(spec, room), key=likeness, reverse=True):
        if (needed := excerpt_size(paragraph)) <= room:
            kept.append(paragraph)
            room -= needed
    return sorted(kept)


def _terms(text: str) -> set[int]:
    words = terms.words(text)
    return {*words, *terms.pairs(words)}


def _paragraphs(spec: Sequence[Excerpt], room: int) -> Iterable[Excerpt]:
    """One that would never fit, such as a long table, comes line by line."""
    for (path, line, _), text in spec:
        for paragraph in text.split("\n\n"):
            last = line + paragraph.count("\n")
            whole = Excerpt(Span(path, line, last), paragraph)
            if excerpt_size(whole) > room:
                for number, row in enumerate(paragraph.split("\n"), line):
                    yield _shortened(Excerpt(Span(path, number, number), row), room)
            elif paragraph.strip():
                yield whole
            line = last + 2


def _shortened(row: Excerpt, room: int) -> Excerpt:
    return row if excerpt_size(row) <= room else row._replace(text=row.text[: room // 2] + GAP)


@lru_cache(maxsize=1 << 12)
def _file_size(path: str) -> int:
    return tokens_in_state(path) + _FILE_FRAME


def _size(chunk: Chunk) -> int:
    """At most what it adds to a state."""
    return chunk.tokens + _file_size(chunk.span.path)


def divide(chunks: Sequence[Chunk], room: int) -> list[Sequence[Chunk]]:
    """Groups that each fit a state.

    They are halved, between files if possible, at the place whose hash is least. So an edit
    moves few of the cuts, and the answers for the other groups stay cached.
    """
    totals = list(accumulate(map(_size, chunks), initial=0))
    cut_ranks = []  # of a cut before each chunk; the least is best
    ordinal = 0  # of a chunk in its file
    for number, chunk in enumerate(chunks):
        path = chunk.span.path
        ordinal = ordinal + 1 if number and chunks[number - 1].span.path == path else 0
        cut_ranks.append((ordinal > 0, crc32(f"{path}:{ordinal}".encode(errors="replace"))))

    def halve(start: int, end: int) -> list[Sequence[Chunk]]:
        total = totals[end] - totals[start]
        if total <= room or end - start == 1:
            return [chunks[start:end]]
        low, high = totals[start] + total / 4, totals[end] - total / 4
        middle = min(
            range(start + 1, end),
            key=lambda n: (max(low - totals[n], totals[n] - high, 0), cut_ranks[n]),
        )
        return halve(start, middle) + halve(middle, end)

    return halve(0, len(chunks)) if chunks else []


def within(chunks: Iterable[Chunk], room: int) -> list[Chunk]:
    """The first of them that fit in a state."""
    taken: dict[Chunk, None] = {}
    paths = set()
    for chunk in chunks:
        if chunk not in taken:
            room -= chunk.tokens if chunk.span.path in paths else _size(chunk)
            if room < 0:
                break
            taken[chunk] = None
            paths.add(chunk.span.path)
    return list(taken)


class Essentials(NamedTuple):
    """What a query must see, whichever slice it goes to."""

    query: Query
    excerpts: Sequence[Excerpt]
    chunks: Sequence[Chunk]


class Slice:
    """A state being filled."""

    def __init__(self) -> None:
        self.queries: list[Query] = []
        self.excerpts: set[Excerpt] = set()
        self.chunks: dict[Chunk, None] = {}
        self.tokens = 0
        self._paths: set[str] = set()

    def cost(self, excerpts: Iterable[Excerpt], chunks: Iterable[Chunk]) -> int:
        new = [chunk for chunk in chunks if chunk not in self.chunks]
        return (
            sum(excerpt_size(excerpt) for excerpt in excerpts if excerpt not in self.excerpts)
            + sum(map(_file_size, {chunk.span.path for chunk in new} - self._paths))
            + sum(chunk.tokens for chunk in new)
        )

    def add(self, excerpts: Sequence[Excerpt], chunks: Sequence[Chunk]) -> None:
        self.tokens += self.cost(excerpts, chunks)
        self.excerpts.update(excerpts)
        self.chunks.update(dict.fromkeys(chunks))
        self._paths.update(chunk.span.path for chunk in chunks)

    def fill(self, rankings: Iterable[Iterable[Chunk]], limit: int) -> None:
        """The rankings take turns to add their next best."""
        for chunk in filter(None, chain.from_iterable(zip_longest(*rankings))):
            if chunk not in self.chunks:
                if self.tokens + self.cost((), [chunk]) > limit:
                    return
                self.add((), [chunk])


def pack(essentials: Iterable[Essentials], limit: int) -> list[Slice]:
    """Each query goes to the slice that it adds least to, or to a new one if none has room."""
    slices: list[Slice] = []
    for query, excerpts, chunks in essentials:
        # Only the latest are tried, or packing would take quadratic time.
        costs = {part: part.cost(excerpts, chunks) for part in slices[-_RUN_LENGTH:]}
        fitting = (part for part, cost in costs.items() if part.tokens + cost <= limit)
        home = min(fitting, key=costs.__getitem__, default=None)
        if home is None:
            slices.append(home := Slice())
        home.queries.append(query)
        home.add(excerpts, chunks)
    return slices


def neighbourhoods(queries: Iterable[Query]) -> dict[str, list[Query]]:
    """Runs of queries, which end where their wording says, and not at a count.

    Each is packed by itself, so that one query's move disturbs few others.
    """
    runs = {}
    run: list[Query] = []
    for query in queries:
        wording = query.requirement.fingerprint if query.requirement else query.wording
        may_end = crc32(wording.encode(errors="replace")) % _RUN_LENGTH == 0
        if len(run) >= (_RUN_LENGTH // 2 if may_end else 4 * _RUN_LENGTH):
            run = []
        run.append(query)
        runs[query.key] = run
    return runs
