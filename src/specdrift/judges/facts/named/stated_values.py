"""The facts of a target's requirements, found by a value in the code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import Match, match, number_key, number_keys, unit_key
from specdrift.judges.facts.stated.facts import Fact

Stated = tuple[ParsedClaim, Fact]


class StatedValues:
    def __init__(self, claims: Sequence[ParsedClaim]) -> None:
        self._claims = claims
        self._numbers: dict[object, dict[str, list[Stated]]] = {}

    def held_at(self, site: Site) -> Iterator[Stated]:
        numbers = self._in_unit_of(site).get(number_key(site), []) if site.amount else []
        texts = [(claim, fact) for claim, fact in self._all() if fact.text] if site.text else []
        return (pair for pair in (*numbers, *texts) if match(pair[1], site) > Match.MENTION)

    def _all(self) -> Iterator[Stated]:
        return ((claim, fact) for claim in self._claims for fact in claim.facts)

    def _in_unit_of(self, site: Site) -> dict[str, list[Stated]]:
        unit = unit_key(site)
        if unit not in self._numbers:
            index = self._numbers[unit] = defaultdict(list)
            for claim, fact in self._all():
                for key in number_keys(fact, site) if fact.kind == "number" else ():
                    index[key].append((claim, fact))
        return self._numbers[unit]
