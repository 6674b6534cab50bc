"""An inverted index of requirements. They seldom change, so it is nearly always cached."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

from specdrift.model.specs import Requirement
from specdrift.store import Store, memo_key
from specdrift.text import terms

# A posting is one number: a term, a requirement and a count. Sorting them inverts them.
_TERM_SHIFT, _NUMBER_SHIFT, _NUMBER_MASK, _MOST_COUNTED = 32, 8, 0xFFFFFF, 0xFF
# BM25. A scenario that repeats a name is truly more about it, so counts saturate slowly.
_SATURATION, _LENGTH_EFFECT = 2.5, 0.85


class Postings(NamedTuple):
    packed: bytes
    lengths: tuple[int, ...]  # of each requirement, in terms


class RequirementIndex:
    """Requirements are numbered in the order given."""

    def __init__(self, requirements: Sequence[Requirement], store: Store) -> None:
        by_spec = [list(own) for _, own in groupby(requirements, lambda r: r.span.path)]
        keys = list(map(_key, by_spec))
        packed, lengths = store.memo(
            ("requirement index", keys), lambda: _merged(by_spec, keys, store)
        )
        self.size = len(requirements)
        self._postings = memoryview(packed).cast("Q")
        mean = sum(lengths) / len(lengths) or 1
        self._damping = [
            _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / mean)
            for length in lengths
        ]
        self._found: dict[int, dict[int, float]] = {}

    def gains(self, term: int) -> dict[int, float]:
        """What the term adds to each requirement that has it. One rare use gives about 1."""
        if term not in self._found:
            self._found[term] = self._look_up(term)
        return self._found[term]

    def _look_up(self, term: int) -> dict[int, float]:
        postings, end_of_term = self._postings, (term + 1) << _TERM_SHIFT
        start = bisect_left(postings, term << _TERM_SHIFT)
        if start == len(postings) or postings[start] >= end_of_term:
            return {}
        own = postings[start : bisect_left(postings, end_of_term, start)]
        scale = (_SATURATION + 1) * self._rarity(len(own)) / self._rarity(1)
        found = {}
        for posting in own:
            number, count = posting >> _NUMBER_SHIFT & _NUMBER_MASK, posting & _MOST_COUNTED
            found[number] = scale * count / (count + self._damping[number])
        return found

    def _rarity(self, holders: int) -> float:
        return log(1 + (self.size - holders + 0.5) / (holders + 0.5))


def postings_of(requirements: Sequence[Requirement], store: Store) -> Postings:
    """Those of one spec, which are put in the store."""
    postings = _of_spec(requirements)
    store.put(_key(requirements), postings)
    return postings


def _key(requirements: Sequence[Requirement]) -> str:
    """Names all that is indexed of one spec's requirements."""
    names = (f"{r.fingerprint} {r.id} {r.headings[-1:]}" for r in requirements)
    return memo_key("requirement terms", "\n".join([requirements[0].span.path, *names]))


def _merged(by_spec: list[list[Requirement]], keys: list[str], store: Store) -> Postings:
    """Only a spec that was edited is read again."""
    cached: dict[str, Postings] = store.get_many(keys)
    postings: list[int] = []
    lengths: list[int] = []
    for key, requirements in zip(keys, by_spec, strict=True):
        if key not in cached:
            cached[key] = postings_of(requirements, store)
        first = len(lengths) << _NUMBER_SHIFT
        postings += map(first.__add__, memoryview(cached[key].packed).cast("Q"))
        lengths += cached[key].lengths
    postings.sort()
    return Postings(array("Q", postings).tobytes(), tuple(lengths))


def _of_spec(requirements: Sequence[Requirement]) -> Postings:
    in_path = terms.counted(terms.path_words(requirements[0].span.path, folders=1))
    postings, lengths = [], []
    for number, requirement in enumerate(requirements):
        counts = _terms(requirement)
        lengths.append(counts.total())
        counts.update(in_path)
        place = number << _NUMBER_SHIFT
        postings += [
            term << _TERM_SHIFT | place | (count if count < _MOST_COUNTED else _MOST_COUNTED)
            for term, count in counts.items()
        ]
    postings.sort()
    return Postings(array("Q", postings).tobytes(), tuple(lengths))


def _terms(requirement: Requirement) -> Counter[int]:
    from specdrift.text.translation import in_english, is_foreign

    # An ID such as `config.file.name` says what it is about, while REQ-12 does not.
    is_worded = "~" in requirement.id or not any(map(str.isdigit, requirement.id))
    text = "\n".join([requirement.text, requirement.id * is_worded, *requirement.headings[-1:]])
    if is_foreign(requirement.statement):
        text += f"\n{in_english(text)}"
    return terms.counted(text)
