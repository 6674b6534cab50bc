"""Ranking chunks for a query: by its words, its ID in comments, and the names that they use."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import log, log2

from specdrift.code.codebase import Codebase
from specdrift.evidence.chunks import ChunkSize
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.search.index import Index
from specdrift.evidence.search.queries import SearchTerms, Weights, terms_for, terms_for_all
from specdrift.model.evidence import Chunk
from specdrift.model.specs import Requirement
from specdrift.text import terms

Scores = dict[int, float]  # by chunk number

_DEPTH = 100  # chunks in a ranking, which is more than a slice holds
# Only a term's strongest postings count, so that a search costs about the same in any repository.
_FEWEST_POSTINGS, _MOST_POSTINGS, _CHUNKS_PER_POSTING = 64, 512, 16
_PART_SHARE = 0.5  # of the best score, for the best match of one scenario
FILE_SHARE = 0.4  # of the best score in its file
LINK_SHARE = 0.3  # of a leader's score, for a small definition that it uses
_LEADERS = 8  # the best chunks, whose names are followed to their definitions
SMALL_TOKENS = 100  # a larger definition has words enough to rank by itself
# A query rests on the files of its first few chunks that reach this share of the best score.
_NEAR_COUNT = 10
_NEAR_SHARE = 0.5
_MAX_DEFINERS = 3  # a name with more says nothing about which is meant

_LITTLE_CODE = 4000  # tokens; so little goes whole with every slice
_TOP = 3


class Ranker:
    """Scores the chunks of some files."""

    def __init__(
        self, code: Codebase, paths: Sequence[str], chunk_size: ChunkSize | None = None
    ) -> None:
        self.code = code
        self.index = Index(code, paths, chunk_size or ChunkSize())
        # Rounded up to a power of two, so that most edits move no score.
        self._chunk_count = 1 << len(self.index.tokens).bit_length()
        wanted = self._chunk_count // _CHUNKS_PER_POSTING
        self.postings_limit = min(max(_FEWEST_POSTINGS, wanted), _MOST_POSTINGS)
        self._terms: dict[int, tuple[float, list[tuple[int, int]]]] = {}
        self._links: dict[int, list[int]] = {}

    @classmethod
    def shared(
        cls, code: Codebase, paths: Sequence[str], chunk_size: ChunkSize | None = None
    ) -> "Ranker":
        """One for all the requests of a run that look in the same paths."""
        chunk_size = chunk_size or ChunkSize()
        return code.once(
            (cls, code.path_set(paths), chunk_size), lambda: cls(code, paths, chunk_size)
        )

    def files(self, query: Query) -> list[str]:
        """The files of the definitions that score near the best, best first."""
        best = list(self.scores(terms_for(query)).items())[:_NEAR_COUNT]
        near = (number for number, score in best if score >= best[0][1] * _NEAR_SHARE)
        return list(dict.fromkeys(self.index.chunk(number).span.path for number in near))

    def scores(self, wanted: SearchTerms) -> Scores:
        """Best first."""
        matched = self._matches(wanted.whole)
        bonus = _PART_SHARE * max(matched.values(), default=0)
        closest: Scores = {}
        for found in map(self._matches, wanted.parts):
            best = max(found.values(), default=0)
            for number, score in found.items():
                if score > best / 2:  # a weak match of one scenario earns nothing
                    closest[number] = max(closest.get(number, 0), (score / best) ** 2)
        for number, closeness in closest.items():
            matched[number] = matched.get(number, 0) + bonus * closeness
        return self._with_surroundings(_best_first(matched))

    def tagged(self, requirement: Requirement) -> list[int]:
        """The chunks whose comments cite its ID."""
        postings = self.postings(terms.tag(requirement.id)) if requirement.explicit_id else []
        return [number for number, _ in postings]

    def rarity(self, term: int) -> float:
        return self._look_up(term)[0]

    def postings(self, term: int) -> list[tuple[int, int]]:
        return self._look_up(term)[1]

    def _look_up(self, term: int) -> tuple[float, list[tuple[int, int]]]:
        if term not in self._terms:
            frequency, postings = self.index.search(term, self.postings_limit)
            # Inverse document frequency goes in steps, so that most edits leave it as it was.
            rounded = 2 ** (round(2 * log2(frequency or 1)) / 2)
            self._terms[term] = log(1 + self._chunk_count / rounded), postings
        return self._terms[term]

    def _matches(self, weights: Weights) -> Scores:
        matched: Scores = {}
        so_far = matched.get
        for term, weight in weights.items():
            rarity, postings = self._look_up(term)
            weight *= rarity
            for number, strength in postings:
                matched[number] = so_far(number, 0.0) + weight * strength
        return matched

    def _with_surroundings(self, matched: Scores) -> Scores:
        """Code gains from the best chunks that use it, and from the best in its file."""
        scores = dict(matched)
        for leader in reversed(list(islice(matched, _LEADERS))):
            for number in self.linked(leader):
                smallness = min(1, SMALL_TOKENS / self.index.tokens[number]) ** 0.5
                scores[number] = matched.get(number, 0) + matched[leader] * LINK_SHARE * smallness
        files = self.index.files
        in_file = {files[number]: score * FILE_SHARE for number, score in reversed(matched.items())}
        scores = {n: score + in_file.get(files[n], 0) for n, score in scores.items()}
        return _best_first(scores)

    def linked(self, number: int) -> list[int]:
        """The chunks that define the names which this one uses."""
        if number not in self._links:
            files = self.index.files
            found = set()
            for definers in self.index.definers(number).values():
                # A definition in the same file hides those elsewhere.
                meant = [other for other in definers if files[other] == files[number]] or definers
                if len(meant) <= _MAX_DEFINERS:
                    found.update(meant)
            self._links[number] = sorted(found - {number})
        return self._links[number]


def _best_first(scores: Scores) -> Scores:
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_DEPTH]
    return {number: scores[number] for number in best}


class Search:
    """The ranking of each query of one request, made when it is first read."""

    def __init__(self, code: Codebase, request: EvidenceRequest) -> None:
        self.code = code
        self.request = request
        self.chunk_size = ChunkSize.for_budget(request.budget, request.comments)
        self._scores: dict[str, Scores] = {}

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker.shared(self.code, self.request.paths, self.chunk_size)

    @cached_property
    def beside_ranker(self) -> Ranker | None:
        beside = self.request.beside
        return Ranker.shared(self.code, beside, self.chunk_size) if beside else None

    @cached_property
    def terms(self) -> dict[str, SearchTerms]:
        return terms_for_all(self.request.queries, self.code.store)

    def scores(self, query: Query) -> Scores:
        if query.key not in self._scores:
            self._scores[query.key] = self.ranker.scores(self.terms[query.key])
        return self._scores[query.key]

    def top_score(self, query: Query) -> float:
        """The mean of the first few, so that one tagged chunk does not dwarf the rest."""
        top = list(islice(self.scores(query).values(), _TOP))
        return sum(top) / len(top) if top else 0

    def ranked(self, query: Query, share: float = 0) -> Iterator[Chunk]:
        """Those that reach `share` of its top score."""
        index, least = self.ranker.index, self.top_score(query) * share
        if self.takes_any_code(query):
            return index.all_chunks()
        return (index.chunk(n) for n, score in self.scores(query).items() if score >= least)

    def takes_any_code(self, query: Query) -> bool:
        """It shares no word with any code, but the code is mapped to it or is all there is."""
        return self.is_narrow and not self.scores(query)

    @property
    def is_narrow(self) -> bool:
        """Whether any of the code is likely to be about the spec."""
        return self.request.mapped or self.is_little

    @cached_property
    def is_little(self) -> bool:
        # Each chunk has a token at least, so there is no need to add up more of them.
        return sum(self.ranker.index.tokens[:_LITTLE_CODE]) <= _LITTLE_CODE

    def beside(self, query: Query) -> Iterator[Chunk]:
        """Every chunk of the files that the request puts first."""
        if ranker := self.beside_ranker:
            numbers = [*ranker.scores(self.terms[query.key]), *range(len(ranker.index.tokens))]
            yield from map(ranker.index.chunk, dict.fromkeys(numbers))
