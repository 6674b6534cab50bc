"""Links from a value, a name or a bound that a change took away to the facts that state it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from specdrift.code.parsed.declarations import declares, is_imported, is_private
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.events import Event, Events
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.equivalents import changes_nothing
from specdrift.judges.facts.link.phrases import finding_of
from specdrift.judges.facts.link.place import fact_features, place_features
from specdrift.judges.facts.link.rivals import fit, rival_features
from specdrift.judges.facts.link.scores import (
    DOUBTS,
    Features,
    Link,
    Weights,
    claim_features,
    present,
    score,
)
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import pieces, squash

_COMPARED = 30  # events for one fact, of which the best fitting few are weighed
_WEIGHED = 2


class _Pair(NamedTuple):
    claim: ParsedClaim
    fact: Fact
    event: Event
    features: Features
    fit: float


def lost_facts(claims: Sequence[ParsedClaim], events: Events, weights: Weights) -> Iterator[Link]:
    change = events.change
    pairs = [pair for claim in claims for pair in _pairs(claim, events)]
    best_fits: dict[object, dict[ParsedClaim, float]] = defaultdict(dict)
    dropped: dict[ParsedClaim, set[str]] = defaultdict(set)
    for pair in pairs:
        fits = best_fits[pair.event.cause]
        fits[pair.claim] = max(pair.fit, fits.get(pair.claim, pair.fit))
        if pair.fact.distinct and _is_dropped(pair, change):
            dropped[pair.claim].add(pair.fact.written)
    for pair in pairs:
        claim, fact, event = pair[:3]
        fits = best_fits[event.cause]
        features = {
            **pair.features,
            **fact_features(claim, fact),
            **claim_features(claim),
            **_event_features(pair, change),
            **present(
                {
                    "another requirement fits the event better": max(
                        fits[claim] - max(fits.values()), -1
                    ),
                    "many requirements state it": -log(len(fits)),
                    "the requirement loses other names too": bool(dropped[claim] - {fact.written}),
                }
            ),
        }
        features |= _asked_for(pair, claims)
        if event.has_rivals:
            least = DOUBTS - score(features, weights)
            features |= rival_features(claim, fact, event, pair.fit, change, weights, least)
        if score(features, weights) >= DOUBTS:
            yield Link(claim, features, finding_of(claim, fact, event))


def _pairs(claim: ParsedClaim, events: Events) -> Iterator[_Pair]:
    # A plain word or number is all over a large change, so that takes the shortlist's word.
    is_listed = claim.place is not None
    for stated in claim.facts:
        found: list[_Pair] = []
        for fact, event in events.about(stated, only_swaps=not (is_listed or stated.distinct)):
            if len(found) == _COMPARED:
                break
            if not changes_nothing(fact, event, events.change):
                features = place_features(claim, fact, event.place)
                found.append(_Pair(claim, fact, event, features, fit(features)))
        found.sort(key=lambda pair: -pair.fit - _is_definition(pair.event))
        yield from found[:_WEIGHED]


def _is_definition(event: Event) -> bool:
    return declares(event.old) if event.old.is_name else event.old.use.whole


def _event_features(pair: _Pair, change: TargetChange) -> Features:
    claim, fact, event = pair[:3]
    old, hunk, whole = event.old, event.hunk, change.whole
    is_removed, is_definition = event.kind == "removed", _is_definition(event)
    is_name_defined = old.is_name and is_definition
    is_plain, is_use = not (fact.distinct or fact.role), old.is_name and not is_definition
    is_large = not whole.is_small
    taken = whole.times_taken(_spelling(pair))
    words = set(pieces(fact.text)) & set(pieces(old.text or ""))
    return present(
        {
            f"what is stated was {event.kind}": -1,
            "a plain value went in a large change": -(is_plain and is_large),
            "a plain value was removed": -(is_plain and is_removed),
            "only a call changed": -(is_use and old.file.code.startswith("(", old.end)),
            "the change adds it as often as it removes it": -(bool(fact.text) and taken <= 0),
            "a number was removed": -(is_removed and fact.kind == "number"),
            "only values changed there": event.kind == "replaced" and hunk.only_swaps_values,
            "one name changed there": event.kind == "renamed" and len(hunk.edits) == 1,
            "nothing came in its place": is_removed and not hunk.new.lines,
            "its file was deleted": hunk.new.file is None,
            "its definition changed": is_definition,
            "only an import changed": -(old.is_name and is_imported(old)),
            "only a use of the name changed": -is_use,
            "the name is private": -(is_name_defined and is_private(old)),
            "the name is a parameter": -(
                is_name_defined and old.file.reader.standing(old.start) == "parameter"
            ),
            "the name is in another style": -(old.is_name and old.text != fact.text),
            "it is not in the product's own code": -is_incidental(old.file.path),
            "it was a small part of a longer string": -(
                len(old.text or "") > 2 * len(fact.text) > 0 and fact.kind != "flag"
            ),
            "a large change edits its spec": -(
                is_large and change.edits_spec_of(claim.requirement)
            ),
            "a large change edits specs near it": -(
                is_large and whole.edits_specs_beside(claim.requirement.span.path)
            ),
            "it is in a config file": -old.file.is_config,
            "no added line has it": _is_dropped(pair, change),
            "its words are in the added lines": -(
                is_removed and bool(words) and words <= whole.added_words
            ),
            "what took its place may work it out": -(is_removed and event.new is not None),
            "the tests drop it too": whole.tests_drop(_spelling(pair)),
            "the change is small": whole.is_small,
            "the change adds no code": is_removed and not whole.gains_code,
            "the change rewords the requirement": -claim.reworded,
            "a reworded requirement keeps it": -(claim.reworded and is_removed),
            "the change brings it into the spec": -claim.newly_states(fact),
            "the new comparison may be the right one": -event.may_be_a_fix(fact),
        }
    )


def _spelling(pair: _Pair) -> str:
    old = pair.event.old
    is_whole = pair.fact.text and squash(pair.fact.text) in squash(old.text or "")
    return pair.fact.text if is_whole else old.text or old.written


def _is_dropped(pair: _Pair, change: TargetChange) -> bool:
    return bool(pair.fact.text) and not change.whole.adds(_spelling(pair))


def _asked_for(pair: _Pair, claims: Sequence[ParsedClaim]) -> Features:
    """Whether the spec wants the new value there: it moved too, or the code is being fixed."""
    old, new = pair.event.old, pair.event.new
    found: Counter[str] = Counter()
    for claim in claims if new and pair.event.kind in ("replaced", "renamed") else ():
        assert new
        for fact in claim.facts:
            # A string may hold several stated names, and those that it kept excuse nothing.
            if _is_alike(fact, pair.fact) and match(fact, new) > max(
                Match.MENTION, match(fact, old)
            ):
                is_new = claim.newly_states(fact)
                is_same_sort = (fact.distinct, fact.prose) == (pair.fact.distinct, pair.fact.prose)
                lead = fit(place_features(claim, fact, new)) - pair.fit
                # Within one sentence, the words around two values cannot tell them apart.
                fits = is_same_sort and (lead > 0 or (lead == 0 and claim is pair.claim))
                found["the change puts the new value in the spec"] |= is_new
                found["the spec asks for the new value there"] |= fits and not is_new
    return present({name: -value for name, value in found.items()})


def _is_alike(fact: Fact, lost: Fact) -> bool:
    """Whether it could be stated of the same thing. A limit of 500 is no status."""
    if (fact.kind == "number") != (lost.kind == "number") or fact.example:
        return False
    return {fact.role, lost.role} not in ({"", "status"}, {"", "exit"})
