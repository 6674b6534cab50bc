"""A small index of only the passages that a change removed or added."""

from collections.abc import Iterator
from typing import NamedTuple

from specdrift.evidence.changes import Changes
from specdrift.evidence.search.postings import passage_weights
from specdrift.evidence.search.queries import SearchTerms
from specdrift.evidence.search.ranking import FILE_SHARE, LINK_SHARE, SMALL_TOKENS, Ranker
from specdrift.model.evidence import Passage


class Suspect(NamedTuple):
    passage: Passage
    removed: bool


class Suspects:
    def __init__(self, ranker: Ranker, changes: Changes) -> None:
        self._ranker = ranker
        self._changes = changes
        index = ranker.index
        self.changed = [
            *(Suspect(passage, False) for passage in changes.added),
            *(Suspect(passage, True) for passage in changes.removed),
        ]
        self.by_number = {
            number: Suspect(passage, False)
            for path in changes.files
            for number in index.numbers(path)
            if (passage := index.passage(number)) in changes.added
        }
        self._names = {name for number in self.by_number for name in index.defines(number)}
        places = {suspect: place for place, suspect in enumerate(self.changed)}
        self._postings: dict[int, list[tuple[int, int]]] = {}
        for suspect, weights in self._weights():
            place = places[suspect]
            for term, weight in weights.items():
                self._postings.setdefault(term, []).append((place, weight))
        self._gains: dict[int, list[tuple[int, float]]] = {}

    @classmethod
    def shared(cls, ranker: Ranker, changes: Changes) -> "Suspects":
        return ranker.code.once((cls, ranker, changes), lambda: cls(ranker, changes))

    def likeness(self, query: SearchTerms) -> dict[Suspect, float]:
        """About what each would score in a ranking, which a removed one has no place in."""
        scores: dict[int, float] = {}
        for term in filter(self._postings.__contains__, query.whole):
            for place, gain in self._gains_from(term):
                scores[place] = scores.get(place, 0) + query.whole[term] * gain
        return {self.changed[place]: score for place, score in scores.items()}

    def is_used_by(self, number: int) -> bool:
        """Whether that passage names something that an added one defines."""
        names_one = not self._names.isdisjoint(self._ranker.index.uses(number))
        return names_one and not self.by_number.keys().isdisjoint(self._ranker.linked(number))

    def _gains_from(self, term: int) -> list[tuple[int, float]]:
        """As in a ranking, a term counts only where it is among the strongest."""
        if term not in self._gains:
            ranker = self._ranker
            rivals = ranker.postings(term)
            least = rivals[-1][1] if len(rivals) == ranker.postings_limit else 0
            ours = sorted(self._postings[term], key=lambda posting: -posting[1])
            self._gains[term] = [
                (place, strength * ranker.rarity(term) * (1 + FILE_SHARE))
                for place, strength in ours[: ranker.postings_limit]
                if strength >= least
            ]
        return self._gains[term]

    def _weights(self) -> Iterator[tuple[Suspect, dict[int, int]]]:
        for path, file in self._changes.files.items():
            old, new = self._changes.edit.sources(path)
            if old and file.removed:
                for passage, weights in passage_weights(old, file.removed).items():
                    yield Suspect(passage, True), weights
            if new and file.added:
                users = self._users(path)
                wanted = {*file.added, *(user for some in users.values() for user in some)}
                found = passage_weights(new, {p: v for p, v in file.new.items() if p in wanted})
                for passage in file.added:
                    lent = {
                        term: int(weight * LINK_SHARE)
                        for user in users.get(passage, ())
                        for term, weight in found[user].items()
                    }
                    yield Suspect(passage, False), lent | found[passage]

    def _users(self, path: str) -> dict[Passage, list[Passage]]:
        """A constant says little itself, so it borrows the words of the code that uses it."""
        index, users = self._ranker.index, dict[Passage, list[Passage]]()
        numbers = index.numbers(path)
        small = {n for n in numbers if n in self.by_number and index.tokens[n] <= 2 * SMALL_TOKENS}
        for user in filter(self.is_used_by, numbers if small else ()):
            for used in small.intersection(self._ranker.linked(user)):
                users.setdefault(index.passage(used), []).append(index.passage(user))
        return users
