"""Links from a deleted check to the statements that it may have carried."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from specdrift.code.checks.copies import on_one_path
from specdrift.code.checks.guards import Guard
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.removals import Removal
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.phrases import place_of_loss
from specdrift.judges.facts.link.place import file_features
from specdrift.judges.facts.link.scores import DOUBTS, Features, Link, Weights, present, score
from specdrift.judges.facts.link.words import (
    Words,
    blocks_of,
    cites,
    home_of,
    overlap,
    rings,
    sentence_words,
    shared,
)
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, stems

_MESSAGE = "the {} that carried this was deleted, with nothing in its place"
_ABOUT = "the check is about the sentence"
_HOLDS = "the check holds a stated value"
_CITES = "the check cites the requirement"
_COUNTED_STEMS = 7
_MOST_OVERLAP = 4
_NEXT_LINES = 2
_PLACES = 3  # of the shortlist
_WEIGHED = 2  # requirements for one check
_TELLING = frozenset(stems("log warn print report show display output notify"))


class _Check(NamedTuple):
    """A guard, read once for all the requirements."""

    guard: Guard
    words: Words
    subjects: list[set[str]]
    sites: list[Site]
    comments: str
    called: set[str] | None  # the stems of its name, if it is a call


class _Fit(NamedTuple):
    claim: ParsedClaim
    statement: Statement
    features: Features

    def total(self) -> float:
        return sum(self.features.values())


def lost_checks(
    claims: Sequence[ParsedClaim], change: TargetChange, weights: Weights
) -> Iterator[Link]:
    listed = [claim for claim in claims if _may_be_meant(claim, change)]
    if not listed or not change.removals:
        return
    spread = Counter(w for c in claims for w in {w for s in c.stated.statements for w in s.words})
    # A word that most of the spec uses points at no one requirement.
    rarity = {w: 1 / (1 + log(1 + 4 * (n - 1) / (len(claims) + 4))) for w, n in spread.items()}
    for removal in change.removals:
        if _is_written_elsewhere(removal.guard, change):
            continue
        check = _read(removal.guard)
        best = (max(_fits(c, check, rarity), key=_Fit.total, default=None) for c in listed)
        ranked = sorted(filter(None, best), key=_Fit.total, reverse=True)[:_WEIGHED]
        for fit in ranked:
            features = fit.features | _circumstances(fit, removal, change)
            features |= file_features(fit.claim, check.guard.file)
            features |= present(
                {"another requirement fits the check better": fit.total() - ranked[0].total()}
            )
            if score(features, weights) < DOUBTS:
                continue
            copies = change.copies(check.guard)
            if copies and on_one_path(check.guard, copies, change.after):
                break
            line = fit.claim.requirement.span.line + fit.statement.line
            where = place_of_loss(removal.hunk, check.guard.head)
            message = _MESSAGE.format("check" if check.called is None else "call")
            yield Link(fit.claim, features, Finding(False, "check", message, line, where))


def _may_be_meant(claim: ParsedClaim, change: TargetChange) -> bool:
    """With no map, each spec would put forward its best fit, so the shortlist chooses."""
    if claim.reworded:  # whoever edits a requirement has seen what the change does to it
        return False
    if claim.mapped:
        return claim.place is not None or change.whole.only_deletes
    return claim.place is not None and claim.place < _PLACES


def _read(guard: Guard) -> _Check:
    """Its own words count most. The lines next to it say what it was there to protect."""
    file, first, last = guard.file, guard.lines[0], guard.lines[-1]
    comments = file.remarks(first, last)
    start = max(file.definition_at(first).span.line, first - _NEXT_LINES)
    block, *outer = blocks_of(file, first)
    words = rings(
        stems(guard.text),
        stems(comments),
        [*stems(" ".join(file.lines[first - 1 : last])), *block, *home_of(file, first)],
        [
            *stems(" ".join(file.lines[start - 1 : last + _NEXT_LINES])),
            *stems("refuse error" * guard.refuses),
            *(stem for header in outer for stem in header),
        ],
    )
    called = set(stems(guard.text.partition("(")[0])) if guard.is_call else None
    return _Check(guard, words, guard.subjects(), guard.sites(), comments, called)


def _fits(claim: ParsedClaim, check: _Check, rarity: dict[str, float]) -> Iterator[_Fit]:
    held = [fact for fact in claim.facts if _holds(fact, check)]
    is_cited = cites(claim, check.comments)
    for index, statement in enumerate(claim.stated.statements):
        common = shared(sentence_words(claim, statement, statement.words), check.words)
        facts = [fact for fact in held if fact.statement == index]
        if not (common or is_cited or facts):
            continue
        if check.called is not None and not (is_cited or _spells_out(statement, check.called)):
            continue
        words = overlap(
            {w: share * rarity.get(w, 1) for w, share in common.items()}, _COUNTED_STEMS
        )
        said = {*statement.words, *statement.around}
        touched = [s for s in check.subjects if not (s - COMMON).isdisjoint(statement.words)]
        features = {
            "words in common with the check": min(words, _MOST_OVERLAP),
            "the sentence is about the check": sum(w in check.words for w in statement.words)
            / (len(statement.words) + 1),
            _ABOUT: max((len(subject & said) / len(subject) for subject in touched), default=0),
            "the sentence demands no refusal": -0.5
            * (check.guard.refuses and not statement.demands),
            _HOLDS: 0.5 * (bool(facts) + any(map(_is_measure, facts))),
            _CITES: 2 * is_cited,
        }
        yield _Fit(claim, statement, present(features))


def _spells_out(statement: Statement, name: set[str]) -> bool:
    """Most calls carry no requirement, so the sentence must have most words of this one's name."""
    said = name.intersection(statement.words)
    return len(said - COMMON) > 1 and 2 * len(said) > len(name)


def _circumstances(fit: _Fit, removal: Removal, change: TargetChange) -> Features:
    claim, guard, hunk = fit.claim, removal.guard, removal.hunk
    return present(
        {
            "base score: a check was deleted": -1,
            "the check has no telling word of the sentence": -(_ABOUT not in fit.features),
            "the check only stepped round a missing value": -guard.is_routine,
            "a long branch that refuses nothing is mostly about other things": -(
                guard.does_work and not _is_tied(fit)
            ),
            "the check only logged": -(
                guard.only_logs and _TELLING.isdisjoint(fit.statement.words)
            ),
            "the check's file gained code": -(not removal.alone_in_file),
            "the check's lines were rewritten": -(bool(hunk.new.lines) and len(hunk.old.lines) > 1),
            "the change only deletes": change.whole.only_deletes,
            "the check's requirement is first on the shortlist": claim.place == 0,
            "no other requirement comes close to the check": (
                claim.relevance.lead if claim.relevance else 0
            ),
            "the check's spec is edited too": -(claim.requirement.span.path in change.whole.paths),
        }
    )


def _is_tied(fit: _Fit) -> bool:
    """By more than a stray word."""
    return fit.features.get(_ABOUT, 0) >= 0.5 or _HOLDS in fit.features or _CITES in fit.features


def _is_measure(fact: Fact) -> bool:
    return not fact.example and bool(fact.unit.dimension or (fact.bound and fact.number >= 10))


def _holds(fact: Fact, check: _Check) -> bool:
    if not fact.distinct and fact.number <= 2:
        return False
    guard = check.guard
    function = guard.file.definition_at(guard.head).name.rpartition(".")[2]
    tested = guard.file.lines[guard.head - 1] if guard.refuses else guard.text
    is_named = fact.kind == "name" and (
        fact.text in tested or (guard.refuses and fact.text == function)
    )
    return is_named or any(match(fact, site) == Match.WHOLE for site in check.sites)


def _is_written_elsewhere(guard: Guard, change: TargetChange) -> bool:
    """Whether the change adds code about the same thing, be it a helper, a schema or a type."""
    subject = set(stems(guard.text)) - {"error", "null"}
    for words in change.whole.gained_stems.values():
        common = subject & words
        if common - COMMON and len(common) >= min(2, len(subject - COMMON)):
            return True
    return False
