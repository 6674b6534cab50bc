"""Which requirement a check carries, judged by the words that the two have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from specdrift.judges.facts.code.removals import Guard
from specdrift.judges.facts.code.sites import Site
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.rules.ties import (
    Weights,
    best_sum,
    passage_weights,
    shared,
    surroundings,
    tag_worth,
    weigh,
)
from specdrift.judges.facts.stated.facts import Fact, Passage
from specdrift.text.words import COMMON, stems

CARRIES = 2.0
MAY_CARRY = 1.5

_COUNTED_STEMS = 7
_NEXT_LINES = 2
_SHORT_PASSAGE = 10  # stems
_NOT_DEMANDED = 0.6
_SPECIAL_CASE = 0.85
_DESCRIBED = 0.4
_HELD_FACT = 0.6
# The share of a sentence's words that a check and its surroundings must have, by whether the code
# is mapped. Where it is not, every spec in the repository has its chance to fit by accident.
_PASSAGE_SHARE = {True: 0.2, False: 0.33}


class Bearing(NamedTuple):
    tie: float
    case: Case
    passage: Passage
    described: bool  # the sentence and the check are each largely about the other
    touches: bool  # the sentence has a telling word of the check itself, not just of its setting


class _Check(NamedTuple):
    """A guard, read once for all the requirements."""

    guard: Guard
    words: Weights
    own: set[str]
    subjects: list[set[str]]
    sites: list[Site]
    remarks: str


class Bearings:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases

    def of(self, guard: Guard) -> list[Bearing]:
        """The requirements that it may carry, best first."""
        remarks = guard.page.remarks(guard.lines[0], guard.lines[-1])
        own = set(stems(f"{guard.text} {remarks}")) - COMMON
        check = _Check(guard, _words(guard, remarks), own, guard.subjects(), guard.sites(), remarks)
        found = (max(self._on(case, check), key=_rank, default=None) for case in self._cases)
        return sorted((b for b in found if b and b.tie >= MAY_CARRY), key=_rank, reverse=True)

    def _on(self, case: Case, check: _Check) -> Iterator[Bearing]:
        """Its bearing on each sentence of one requirement."""
        facts = [fact for fact in case.facts if _holds(fact, check.guard, check.sites)]
        held = {fact.passage for fact in facts}
        measured = {fact.passage for fact in facts if _is_measure(fact)}
        cited = tag_worth(case, check.remarks)
        for index, passage in enumerate(case.reading.passages):
            tie = self._tie(passage_weights(case, passage, passage.words), check.words)
            tie *= _agreement(check.guard, passage)
            tie += _HELD_FACT * ((index in held) + (index in measured)) + cited
            described = tie >= MAY_CARRY and bool(
                cited or index in measured or _describes(case, passage, check, index in held)
            )
            yield Bearing(tie, case, passage, described, not check.own.isdisjoint(passage.words))

    def _tie(self, spec: Weights, code: Weights) -> float:
        """A word that most of the spec uses points at no one requirement."""
        count = len(self._cases) + 4
        worths = (
            worth * 1.1 / (1 + log(1 + 4 * max(0, self._spread[stem] - 1) / count))
            for stem, worth in shared(spec, code).items()
        )
        return best_sum(worths, _COUNTED_STEMS)

    @cached_property
    def _spread(self) -> Counter[str]:
        """How many requirements have each stem."""
        readings = (case.reading for case in self._cases)
        return Counter(s for r in readings for s in {w for p in r.passages for w in p.words})


def _rank(bearing: Bearing) -> float:
    return bearing.tie + _DESCRIBED * bearing.described


def _words(guard: Guard, remarks: str) -> Weights:
    """Its own words count most. The lines next to it say what it was there to protect."""
    page, first, last = guard.page, guard.lines[0], guard.lines[-1]
    start = max(page.definition_at(first).span.line, first - _NEXT_LINES)
    return weigh(
        (1, stems(guard.text)),
        (0.8, stems(remarks)),
        (0.6, stems(" ".join(page.lines[first - 1 : last]))),
        (0.4, stems(" ".join(page.lines[start - 1 : last + _NEXT_LINES]))),
        (0.4, stems("refuse error") if guard.refuses else []),
        *surroundings(page, first),
    )


def _agreement(guard: Guard, passage: Passage) -> float:
    """An error path goes with a sentence that demands one, and a long sentence fits anything."""
    kind = _SPECIAL_CASE if not guard.refuses else 1 if passage.demands else _NOT_DEMANDED
    return kind * float(min(1, _SHORT_PASSAGE / (len(passage.words) or 1)) ** 0.3)


def _describes(case: Case, passage: Passage, check: _Check, holds_fact: bool) -> bool:
    """Each must be largely about the other: long texts have a few words in common by chance."""
    needed = _PASSAGE_SHARE[case.mapped] * len(passage.words)
    if sum(word in check.words for word in passage.words) < needed:
        return False
    said = {*passage.words, *passage.around}
    for subject in check.subjects:
        common = subject & said
        telling = len(common - COMMON)
        is_much = 2 * len(common) >= len(subject) or (case.mapped and telling > 2)
        if common.isdisjoint(passage.words) or not is_much:
            continue
        nearly_all = len(common) > 1 and (case.mapped or 4 * len(common) >= 3 * len(subject))
        if holds_fact or telling > 1 or (telling and nearly_all):
            return True
    return False


def _is_measure(fact: Fact) -> bool:
    """A check against the very duration, size or limit that is stated needs few words more."""
    return not fact.example and bool(fact.unit.dimension or (fact.bound and fact.number >= 10))


def _holds(fact: Fact, guard: Guard, sites: list[Site]) -> bool:
    if not fact.distinct and fact.number <= 2:
        return False
    function = guard.page.definition_at(guard.head).name.rpartition(".")[2]
    tested = guard.page.lines[guard.head - 1] if guard.refuses else guard.text
    is_named = fact.kind == "name" and (
        fact.text in tested or (guard.refuses and fact.text == function)
    )
    return is_named or any(match(fact, site) == Match.WHOLE for site in sites)
