"""Ranking passages for a subject: by its words, its ID in comments, and the names that they use."""

from collections.abc import Sequence
from itertools import islice
from math import log, log2

from specdrift.code.codebase import Codebase
from specdrift.evidence.passages import Grain
from specdrift.evidence.requests import Query
from specdrift.evidence.search.index import Index
from specdrift.evidence.search.postings import FULL_WEIGHT
from specdrift.evidence.search.queries import SearchTerms, Weights, query_for
from specdrift.model.specs import Requirement
from specdrift.text import terms

Scores = dict[int, float]  # by passage number

_DEPTH = 100
# Only a term's strongest postings count, so that a search costs about the same in any repository.
_FEWEST_POSTINGS, _MOST_POSTINGS, _PASSAGES_PER_POSTING = 64, 512, 16
_PART_SHARE = 0.5  # of the best score, for the best match of one scenario
FILE_SHARE = 0.4  # of the best score in its file
LINK_SHARE = 0.3  # of a leader's score, for a small definition that it uses
_LEADERS = 8
SMALL_TOKENS = 100
_NEAR_COUNT = 10
_NEAR_SHARE = 0.5
_MAX_DEFINERS = 3  # a name with more says nothing about which is meant


class Ranker:
    def __init__(self, code: Codebase, paths: Sequence[str], grain: Grain | None = None) -> None:
        self.code = code
        self.index = Index(code, paths, grain or Grain())
        self._passages = 1 << len(self.index.tokens).bit_length()
        self.rare_word = log(1 + self._passages) * FULL_WEIGHT  # the most that one word scores
        wanted = self._passages // _PASSAGES_PER_POSTING
        self.postings_limit = min(max(_FEWEST_POSTINGS, wanted), _MOST_POSTINGS)
        self._terms: dict[int, tuple[float, list[tuple[int, int]]]] = {}
        self._links: dict[int, list[int]] = {}

    @classmethod
    def shared(cls, code: Codebase, paths: Sequence[str], grain: Grain | None = None) -> "Ranker":
        """One for all the briefs of a run that look in the same paths."""
        grain = grain or Grain()
        return code.once((cls, code.path_set(paths), grain), lambda: cls(code, paths, grain))

    def files(self, subject: Query) -> list[str]:
        """The files of the definitions that score near the best, best first."""
        best = list(self.scores(query_for(subject)).items())[:_NEAR_COUNT]
        near = (number for number, score in best if score >= best[0][1] * _NEAR_SHARE)
        return list(dict.fromkeys(self.index.passage(number).span.path for number in near))

    def scores(self, query: SearchTerms) -> Scores:
        """Best first."""
        matched = self._matches(query.whole)
        bonus = _PART_SHARE * max(matched.values(), default=0)
        closest: Scores = {}
        for found in map(self._matches, query.parts):
            best = max(found.values(), default=0)
            for number, score in found.items():
                if score > best / 2:
                    closest[number] = max(closest.get(number, 0), (score / best) ** 2)
        for number, closeness in closest.items():
            matched[number] = matched.get(number, 0) + bonus * closeness
        return self._with_surroundings(_best_first(matched))

    def tagged(self, requirement: Requirement) -> list[int]:
        """The passages whose comments cite its ID."""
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
            self._terms[term] = log(1 + self._passages / rounded), postings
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
        """Code gains from the best passages that use it, and from the best in its file."""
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
        """The passages that define the names which this one uses."""
        if number not in self._links:
            files = self.index.files
            found = set()
            for definers in self.index.definers(number).values():
                meant = [other for other in definers if files[other] == files[number]] or definers
                if len(meant) <= _MAX_DEFINERS:
                    found.update(meant)
            self._links[number] = sorted(found - {number})
        return self._links[number]


def _best_first(scores: Scores) -> Scores:
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_DEPTH]
    return {number: scores[number] for number in best}
