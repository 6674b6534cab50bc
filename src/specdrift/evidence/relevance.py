"""Which changed chunks are relevant to which queries. `find_relevant` is the way in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specdrift.evidence.changes import ChunkChanges
from specdrift.evidence.requests import Query
from specdrift.evidence.search.index import chunk_weights
from specdrift.evidence.search.queries import SearchTerms
from specdrift.evidence.search.ranking import FILE_SHARE, LINK_SHARE, SMALL_TOKENS, Ranker, Search
from specdrift.model.evidence import Chunk

# A chunk concerns a query if it is so near the top of its ranking, in tokens and in score.
_NEAR_TOKENS = 5000
_NEAR_SHARE = 0.45
# In rare words shared. Code that carries the query's ID sets the top of its ranking far higher.
_FAINT, _FAINT_BESIDE_TAG = 0.9, 2.5


class RelevantChunks(NamedTuple):
    """The changed chunks that concern a query, best first."""

    added: tuple[Chunk, ...] = ()
    removed: tuple[Chunk, ...] = ()


class ChangedChunk(NamedTuple):
    chunk: Chunk
    removed: bool


class ChangedChunks:
    """A small index of only the chunks that a change removed or added."""

    def __init__(self, ranker: Ranker, changes: ChunkChanges) -> None:
        self._ranker = ranker
        self._changes = changes
        index = ranker.index
        self.all = [
            *(ChangedChunk(chunk, False) for chunk in changes.added),
            *(ChangedChunk(chunk, True) for chunk in changes.removed),
        ]
        self.by_number = {
            number: ChangedChunk(chunk, False)
            for path in changes.files
            for number in index.numbers(path)
            if (chunk := index.chunk(number)) in changes.added
        }
        self._names = {name for number in self.by_number for name in index.defines(number)}
        places = {changed: place for place, changed in enumerate(self.all)}
        self._postings: dict[int, list[tuple[int, int]]] = {}
        for changed, weights in self._weights():
            place = places[changed]
            for term, weight in weights.items():
                self._postings.setdefault(term, []).append((place, weight))
        self._gains: dict[int, list[tuple[int, float]]] = {}

    @classmethod
    def shared(cls, ranker: Ranker, changes: ChunkChanges) -> "ChangedChunks":
        return ranker.code.once((cls, ranker, changes), lambda: cls(ranker, changes))

    def likeness(self, wanted: SearchTerms) -> dict[ChangedChunk, float]:
        """About what each would score in a ranking, which a removed one has no place in."""
        scores: dict[int, float] = {}
        for term in filter(self._postings.__contains__, wanted.whole):
            for place, gain in self._gains_from(term):
                scores[place] = scores.get(place, 0) + wanted.whole[term] * gain
        return {self.all[place]: score for place, score in scores.items()}

    def is_used_by(self, number: int) -> bool:
        """Whether that chunk names something that an added one defines."""
        names_one = not self._names.isdisjoint(self._ranker.index.uses(number))
        return names_one and not self.by_number.keys().isdisjoint(self._ranker.linked(number))

    def _gains_from(self, term: int) -> list[tuple[int, float]]:
        """As in a ranking, a term counts only where it is among the strongest."""
        if term not in self._gains:
            ranker = self._ranker
            others = ranker.postings(term)
            least = others[-1][1] if len(others) == ranker.postings_limit else 0
            ours = sorted(self._postings[term], key=lambda posting: -posting[1])
            self._gains[term] = [
                (place, strength * ranker.rarity(term) * (1 + FILE_SHARE))
                for place, strength in ours[: ranker.postings_limit]
                if strength >= least
            ]
        return self._gains[term]

    def _weights(self) -> Iterator[tuple[ChangedChunk, dict[int, int]]]:
        for path, file in self._changes.files.items():
            old, new = self._changes.change.sources(path)
            if old and file.removed:
                for chunk, weights in chunk_weights(old, file.removed).items():
                    yield ChangedChunk(chunk, True), weights
            if new and file.added:
                users = self._users(path)
                wanted = {*file.added, *(user for some in users.values() for user in some)}
                found = chunk_weights(new, {p: v for p, v in file.new.items() if p in wanted})
                for chunk in file.added:
                    lent = {
                        term: int(weight * LINK_SHARE)
                        for user in users.get(chunk, ())
                        for term, weight in found[user].items()
                    }
                    yield ChangedChunk(chunk, False), lent | found[chunk]

    def _users(self, path: str) -> dict[Chunk, list[Chunk]]:
        """A constant says little itself, so it borrows the words of the code that uses it."""
        index, users = self._ranker.index, dict[Chunk, list[Chunk]]()
        numbers = index.numbers(path)
        small = {n for n in numbers if n in self.by_number and index.tokens[n] <= 2 * SMALL_TOKENS}
        for user in filter(self.is_used_by, numbers if small else ()):
            for used in small.intersection(self._ranker.linked(user)):
                users.setdefault(index.chunk(used), []).append(index.chunk(user))
        return users


def find_relevant(search: Search, changes: ChunkChanges) -> dict[str, RelevantChunks]:
    """By the key of each query that the change concerns."""
    if not (changes.added or changes.removed):
        return {}
    request, changed_chunks = search.request, ChangedChunks.shared(search.ranker, changes)
    beside = [
        changed for changed in changed_chunks.all if changed.chunk.span.path in request.beside
    ]
    found: dict[str, list[ChangedChunk]] = {}
    likest: dict[ChangedChunk, tuple[float, str]] = {}
    for query in request.queries:
        likeness = changed_chunks.likeness(search.terms[query.key])
        found[query.key] = [*_near(search, query, changed_chunks, likeness), *beside]
        # Mapped code implements the spec, so each change to it concerns at least one query.
        for changed, score in likeness.items() if request.mapped else ():
            likest[changed] = max(likest.get(changed, (0, "")), (score, query.key))
    for changed, (_, key) in likest.items():
        found[key].append(changed)
    return {key: _relevance(near, changes) for key, near in found.items() if near}


def _near(
    search: Search, query: Query, changed_chunks: ChangedChunks, likeness: dict[ChangedChunk, float]
) -> list[ChangedChunk]:
    ranker = search.ranker
    if search.takes_any_code(query):
        return changed_chunks.all
    if not search.is_narrow and _is_faint(ranker, query, changed_chunks, likeness):
        return []
    least = search.top_score(query) * _NEAR_SHARE
    near, room = [], _NEAR_TOKENS
    for number, score in search.scores(query).items():
        if room < 0 or score < least:
            least = max(least, score)
            break
        room -= ranker.index.tokens[number]
        if number in changed_chunks.by_number:
            near.append(changed_chunks.by_number[number])
    return near + [old for old, score in likeness.items() if old.removed and score > least]


def _is_faint(
    ranker: Ranker, query: Query, changed_chunks: ChangedChunks, likeness: dict[ChangedChunk, float]
) -> bool:
    """Whether the change is too unlike the query to be worth a ranking, which takes time."""
    rare_words = max(likeness.values(), default=0) / ranker.rare_word
    if not _FAINT <= rare_words < _FAINT_BESIDE_TAG:
        return rare_words < _FAINT
    tagged = ranker.tagged(query.requirement) if query.requirement else []
    return bool(tagged) and not any(map(changed_chunks.is_used_by, tagged))


def _relevance(near: Iterable[ChangedChunk], changes: ChunkChanges) -> RelevantChunks:
    added = [chunk for chunk, removed in near if not removed]
    removed = [chunk for chunk, removed in near if removed]
    added += [later for chunk in removed for later in changes.later(chunk)]
    return RelevantChunks(tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed)))
