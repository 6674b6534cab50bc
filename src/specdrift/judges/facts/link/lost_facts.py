"""Links from a value, a name or a bound that a change took away to the facts that state it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from math import log
from typing import NamedTuple

from specdrift.code.parsed.declarations import declares, is_imported, is_private
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.events import Event, Events
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.equivalents import changes_nothing
from specdrift.judges.facts.link.phrases import finding_of
from specdrift.judges.facts.link.place import fact_features, file_features, place_features
from specdrift.judges.facts.link.rivals import fit, rival_features
from specdrift.judges.facts.link.scores import (
    DOUBTS,
    UNUSED,
    Features,
    Link,
    Weights,
    claim_features,
    present,
    score,
)
from specdrift.judges.facts.matching import Match, gives_default, is_a_limit, match, scale_of
from specdrift.judges.facts.occurrences import occurrences_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import squash

_COMPARED = 30  # events for one fact, of which the best fitting few are weighed
_WEIGHED = 2
_ASIDE = 2  # outweighs a definition, and a word in common
_FEW_VALUES = 4


class _Pair(NamedTuple):
    claim: ParsedClaim
    fact: Fact
    event: Event
    features: Features
    fit: float


def lost_facts(claims: Sequence[ParsedClaim], events: Events, weights: Weights) -> Iterator[Link]:
    change = events.change
    listed = [claim for claim in claims if claim.place is not None]
    for claim in claims:
        for stated, now in [*zip(claim.facts, repeat(None)), *claim.revised]:
            for pair in _pairs(claim, stated, events):
                fact, event = pair.fact, pair.event
                if now and not _parts_ways(now, event, change):
                    continue
                features = pair.features | fact_features(claim, fact) | claim_features(claim)
                features |= _event_features(pair, change)
                features |= file_features(claim, event.old.file, now or fact)
                features |= {} if now else _spec_features(pair, listed, change)
                if event.has_rivals:
                    least = DOUBTS - score(features, weights)
                    features |= rival_features(claim, fact, event, pair.fit, change, weights, least)
                if score(features, weights) >= DOUBTS:
                    cause = None if now else (fact, event)
                    yield Link(claim, features, finding_of(claim, now or fact, event), cause)


def _pairs(claim: ParsedClaim, stated: Fact, events: Events) -> list[_Pair]:
    # A plain word or number is all over a large change, so that takes the shortlist's word.
    is_listed = claim.place is not None
    found: list[_Pair] = []
    for fact, event in events.about(stated, only_swaps=not (is_listed or stated.distinct)):
        if len(found) == _COMPARED:
            break
        if not changes_nothing(fact, event, events.change):
            features = place_features(claim, fact, event.place)
            found.append(_Pair(claim, fact, event, features, fit(features)))
    return sorted(found, key=_promise, reverse=True)[:_WEIGHED] if found[1:] else found


def _promise(pair: _Pair) -> float:
    """A rename reaches many places, and the public definition in the source speaks for them."""
    old = pair.event.old
    is_definition = declares(old) if old.is_name else old.use.whole
    return pair.fit + is_definition + _ASIDE * sum(_aside_features(old).values())


def _parts_ways(now: Fact, event: Event, change: TargetChange) -> bool:
    """The spec and the code both leave the old value, and the code has the spec's nowhere."""
    if event.kind not in ("replaced", "renamed") or not event.hunk.is_one_for_one:
        return False
    if event.new and (match(now, event.new) or (event.new.text or "\n") in now.text):
        return False
    added = filter(change.whole.is_new, occurrences_in(now, change.whole.files_added_to))
    return not (any(added) or (now.text and change.after.has(now.text)))


def _aside_features(old: Site) -> Features:
    """Signs that the place is not where the product offers the name or the value."""
    is_declared = old.is_name and declares(old)
    is_parameter = is_declared and old.file.reader.standing(old.start) == "parameter"
    return {
        "only an import changed": -is_imported(old),
        "the name is private": -(is_declared and is_private(old)),
        "the name is a parameter": -is_parameter,
        "it is in a config file": -old.file.is_config,
        "it is not in the product's own code": -is_incidental(old.file.path),
    }


def _event_features(pair: _Pair, change: TargetChange) -> Features:
    fact, event = pair.fact, pair.event
    old, hunk, whole = event.old, event.hunk, change.whole
    is_tagged = f':"{fact.text}' in (old.text or "")  # as in Go's `json:"name,omitempty"`
    is_short = len(old.text or "") > 2 * len(fact.text) > 0
    is_excerpt = is_short and fact.kind != "flag" and not is_tagged
    is_spelled_so = fact.text and squash(fact.text) in squash(old.text or "")
    spelling = fact.text if is_spelled_so else old.text or old.written
    beside = len(old.file.sites(old.line, old.line))
    return present(
        {
            f"base score: what is stated was {event.kind}": -1,
            "a number was removed": -(event.kind == "removed" and fact.kind == "number"),
            UNUSED: -whole.deletes_unused(old.file.path),
            "it is one of many values on its line": -max(0, log((beside + 1) / _FEW_VALUES)),
            "a small change only swaps values": whole.is_small and hunk.only_swaps_values,
            "one name changed there": event.kind == "renamed" and len(hunk.edits) == 1,
            **_aside_features(old),
            "it was a small part of a longer string": -is_excerpt,
            "a longer message only mentioned it": -(is_excerpt and 0 < fact.text.count(" ") < 3),
            "the tests drop it too": whole.tests_drop(spelling),
            "the new value is still in the stated range": -_is_still_in_range(pair),
            "the new comparison may be the right one": -event.may_be_a_fix(fact),
        }
    )


def _spec_features(pair: _Pair, listed: list[ParsedClaim], change: TargetChange) -> Features:
    """Signs that the specs have kept up with the change."""
    claim, whole = pair.claim, change.whole
    edits_specs = whole.edits_specs_beside(claim.requirement.span.path)
    return _asked_for(pair, dict.fromkeys([claim, *listed])) | present(
        {
            "a large change edits specs near it": -(edits_specs and not whole.is_small),
            "the change rewords the requirement": -claim.reworded,
        }
    )


def _is_still_in_range(pair: _Pair) -> bool:
    """ "Kept for at least 90 days" allows 365, where "at least 8 characters" sets `MIN_LENGTH`."""
    fact, new = pair.fact, pair.event.new
    if not (fact.is_range and new and new.amount and new.use.whole) or is_a_limit(new):
        return False
    value = new.amount.value / (scale_of(fact, pair.event.old) or 1)
    ends = (f for f in pair.claim.facts if (f.statement, f.offset) == (fact.statement, fact.offset))
    return all(value <= end.number if end.bound == "<=" else value >= end.number for end in ends)


def _asked_for(pair: _Pair, claims: Iterable[ParsedClaim]) -> Features:
    """Whether the spec wants the new value there: it moved too, or the code is being fixed."""
    old, new, lost = pair.event.old, pair.event.new, pair.fact
    if new is None or pair.event.kind not in ("replaced", "renamed"):
        return {}
    if lost.kind == "path" and match(lost, new):
        return {}  # to name a folder is not to ask for this path to move into it
    found: Features = {}
    for claim, fact in ((c, f) for c in claims for f in c.facts if _is_alike(f, lost)):
        # A string may hold several stated names, and those that it kept excuse nothing.
        if match(fact, new) <= max(Match.MENTION, match(fact, old)):
            continue
        is_own = claim is pair.claim
        if claim.newly_states(fact):
            found[f"{'the' if is_own else 'another'} requirement gains the new value"] = -1
        elif lost.role == "default" and fact.role != "default":
            continue  # to offer a value, or to set it in a scenario, does not make it the default
        elif is_own and fact.role == "default" != lost.role and gives_default(old):
            found["the spec asks for the new value there"] = -1  # and the old one is only a choice
        elif (fact.distinct, fact.prose) == (lost.distinct, lost.prose):
            lead = fit(place_features(claim, fact, new)) - pair.fit
            # Within one sentence, the words around two values cannot tell them apart.
            if lead > 0 or (lead == 0 and is_own):
                found["the spec asks for the new value there"] = -1
    return found


def _is_alike(fact: Fact, lost: Fact) -> bool:
    """Whether it could be stated of the same thing. A limit of 500 is no status."""
    if (fact.kind == "number") != (lost.kind == "number") or fact.example:
        return False
    if fact.may_be_a_brand and not lost.may_be_a_brand:
        return False  # to speak of GitHub does not make that its label
    return {fact.role, lost.role} not in ({"", "status"}, {"", "exit"})
