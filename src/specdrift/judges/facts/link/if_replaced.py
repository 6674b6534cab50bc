"""How surely a place in the code is the one that a fact is about, where no event says so."""

from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.place import fact_features, place_features
from specdrift.judges.facts.link.scores import score
from specdrift.judges.facts.link.weights import WEIGHTS
from specdrift.judges.facts.stated.facts import Fact

_PLAINEST_EDIT = {
    "base score: what is stated was replaced": -1.0,
    "in the shortlist's top three": 1.0,
    "the change has much in common with it": 0.8,
    "no other requirement comes close": 0.3,
}


def score_if_replaced(claim: ParsedClaim, fact: Fact, site: Site) -> float:
    """The score that a change would get if it did nothing but replace the value there."""
    features = place_features(claim, fact, site) | fact_features(claim, fact)
    return score(features | _PLAINEST_EDIT, WEIGHTS)
