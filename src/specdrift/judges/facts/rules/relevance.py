"""Which requirement a check carries, judged by the words that the two have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from specdrift.code.checks.guards import Guard
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.links import (
    Weights,
    best_sum,
    shared,
    statement_weights,
    surroundings,
    tag_weight,
    weigh,
)
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.text.words import COMMON, stems

CARRIES = 2.0  # the link score from which a check is taken to be what a requirement asks for
MAY_CARRY = 1.5  # below this it is not considered

_COUNTED_STEMS = 7
_NEXT_LINES = 2
_SHORT_STATEMENT = 10  # stems
_NOT_DEMANDED = 0.6  # a factor, where the code refuses and the sentence speaks of no refusal
_SPECIAL_CASE = 0.85  # a factor, where the check does not end in an error
_DESCRIBED = 0.4  # added in ranking, where each is largely about the other
_HELD_FACT = 0.6  # added where the check holds a stated value, and again if that is a measure
# The share of a sentence's words that a check and its surroundings must have, by whether the code
# is mapped. Where it is not, every spec in the repository has its chance to fit by accident.
_STATEMENT_SHARE = {True: 0.2, False: 0.33}


class Relevance(NamedTuple):
    link: float
    claim: ParsedClaim
    statement: Statement
    described: bool  # the sentence and the check are each largely about the other
    touches: bool  # the sentence has a telling word of the check itself, not just of its setting


class _GuardWords(NamedTuple):
    """A guard, read once for all the requirements."""

    guard: Guard
    words: Weights
    own: set[str]
    subjects: list[set[str]]
    sites: list[Site]
    remarks: str


class RelevanceRanker:
    def __init__(self, claims: Sequence[ParsedClaim]) -> None:
        self._claims = claims

    def of(self, guard: Guard) -> list[Relevance]:
        """The requirements that it may carry, best first."""
        remarks = guard.file.remarks(guard.lines[0], guard.lines[-1])
        own = set(stems(f"{guard.text} {remarks}")) - COMMON
        check = _GuardWords(
            guard, _words(guard, remarks), own, guard.subjects(), guard.sites(), remarks
        )
        found = (max(self._on(claim, check), key=_rank, default=None) for claim in self._claims)
        return sorted((b for b in found if b and b.link >= MAY_CARRY), key=_rank, reverse=True)

    def _on(self, claim: ParsedClaim, check: _GuardWords) -> Iterator[Relevance]:
        """Its relevance to each sentence of one requirement."""
        facts = [fact for fact in claim.facts if _holds(fact, check.guard, check.sites)]
        held = {fact.statement for fact in facts}
        measured = {fact.statement for fact in facts if _is_measure(fact)}
        cited = tag_weight(claim, check.remarks)
        for index, statement in enumerate(claim.stated.statements):
            link = self._link(statement_weights(claim, statement, statement.words), check.words)
            link *= _agreement(check.guard, statement)
            link += _HELD_FACT * ((index in held) + (index in measured)) + cited
            described = link >= MAY_CARRY and bool(
                cited or index in measured or _describes(claim, statement, check, index in held)
            )
            yield Relevance(
                link, claim, statement, described, not check.own.isdisjoint(statement.words)
            )

    def _link(self, spec: Weights, code: Weights) -> float:
        """A word that most of the spec uses points at no one requirement."""
        count = len(self._claims) + 4
        weights = (
            weight * 1.1 / (1 + log(1 + 4 * max(0, self._spread[stem] - 1) / count))
            for stem, weight in shared(spec, code).items()
        )
        return best_sum(weights, _COUNTED_STEMS)

    @cached_property
    def _spread(self) -> Counter[str]:
        """How many requirements have each stem."""
        readings = (claim.stated for claim in self._claims)
        return Counter(s for r in readings for s in {w for p in r.statements for w in p.words})


def _rank(relevance: Relevance) -> float:
    return relevance.link + _DESCRIBED * relevance.described


def _words(guard: Guard, remarks: str) -> Weights:
    """Its own words count most. The lines next to it say what it was there to protect."""
    file, first, last = guard.file, guard.lines[0], guard.lines[-1]
    start = max(file.definition_at(first).span.line, first - _NEXT_LINES)
    return weigh(
        (1, stems(guard.text)),
        (0.8, stems(remarks)),
        (0.6, stems(" ".join(file.lines[first - 1 : last]))),
        (0.4, stems(" ".join(file.lines[start - 1 : last + _NEXT_LINES]))),
        (0.4, stems("refuse error") if guard.refuses else []),
        *surroundings(file, first),
    )


def _agreement(guard: Guard, statement: Statement) -> float:
    """An error path goes with a sentence that demands one, and a long sentence fits anything."""
    kind = _SPECIAL_CASE if not guard.refuses else 1 if statement.demands else _NOT_DEMANDED
    return kind * float(min(1, _SHORT_STATEMENT / (len(statement.words) or 1)) ** 0.3)


def _describes(
    claim: ParsedClaim, statement: Statement, check: _GuardWords, holds_fact: bool
) -> bool:
    """Each must be largely about the other: long texts have a few words in common by chance."""
    needed = _STATEMENT_SHARE[claim.mapped] * len(statement.words)
    if sum(word in check.words for word in statement.words) < needed:
        return False
    said = {*statement.words, *statement.around}
    for subject in check.subjects:
        common = subject & said
        telling = len(common - COMMON)
        is_much = 2 * len(common) >= len(subject) or (claim.mapped and telling > 2)
        if common.isdisjoint(statement.words) or not is_much:
            continue
        nearly_all = len(common) > 1 and (claim.mapped or 4 * len(common) >= 3 * len(subject))
        if holds_fact or telling > 1 or (telling and nearly_all):
            return True
    return False


def _is_measure(fact: Fact) -> bool:
    """A check against the very duration, size or limit that is stated needs few words more."""
    return not fact.example and bool(fact.unit.dimension or (fact.bound and fact.number >= 10))


def _holds(fact: Fact, guard: Guard, sites: list[Site]) -> bool:
    if not fact.distinct and fact.number <= 2:
        return False
    function = guard.file.definition_at(guard.head).name.rpartition(".")[2]
    tested = guard.file.lines[guard.head - 1] if guard.refuses else guard.text
    is_named = fact.kind == "name" and (
        fact.text in tested or (guard.refuses and fact.text == function)
    )
    return is_named or any(match(fact, site) == Match.WHOLE for site in sites)
