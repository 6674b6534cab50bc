"""The one function that weighs a link, and the levels at which a link is reported."""

from collections.abc import Mapping
from math import log1p
from typing import TYPE_CHECKING, NamedTuple

from specdrift.judges.facts.claims import ParsedClaim
from specdrift.model.evidence import Finding

if TYPE_CHECKING:
    from specdrift.judges.facts.change.events import Event
    from specdrift.judges.facts.stated.facts import Fact

# By name. One that speaks against a link has a negative value, so that no weight is negative.
Features = dict[str, float]
Weights = Mapping[str, float]

# A score is the logarithm of the odds that the requirement is contradicted.
BLOCKS = 0.0
DOUBTS = -0.75
PLAUSIBLE = -1.5  # too low to report, but a place that scores it may be the one that is meant

UNUSED = "its file is deleted, and no other stops naming it"


class Link(NamedTuple):
    """An event and a statement that it may contradict, with what would be reported."""

    claim: ParsedClaim
    features: Features
    finding: Finding
    cause: "tuple[Fact, Event] | None" = None  # where a stated value or name is at stake


def present(features: Mapping[str, float]) -> Features:
    return {name: float(value) for name, value in features.items() if value}


def score(features: Features, weights: Weights) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items()])


def weighed(link: Link, weights: Weights) -> Finding | None:
    total = score(link.features, weights)
    if total < DOUBTS:
        return None
    shares = ((name, weights.get(name, 0) * value) for name, value in link.features.items())
    counted = sorted((pair for pair in shares if pair[1]), key=lambda pair: -pair[1])
    return link.finding._replace(certain=total >= BLOCKS, features=tuple(counted))


def claim_features(claim: ParsedClaim) -> Features:
    """What every link of a requirement has, whatever the event."""
    if claim.relevance is None:
        return {}
    place, strength, lead = claim.relevance
    return present(
        {
            "in the shortlist's top three": place < 3,
            "the change has much in common with it": log1p(strength) / 2,
            "no other requirement comes close": lead,
        }
    )
