"""Two exit or status codes that the spec states, and whose constants have each other's values."""

from collections.abc import Iterator, Sequence

from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.phrases import place, said, shown
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding


def swapped_codes(
    claims: Sequence[ParsedClaim], settings: Settings
) -> Iterator[tuple[ParsedClaim, Finding]]:
    """One code alone proves little, since an error may well end in a more general one."""
    differing: list[tuple[ParsedClaim, Fact, Site, float]] = []
    for claim in claims:
        for fact in claim.facts:
            site = settings.code_named_by(fact)
            if site and site.amount and site.amount.value != fact.number:
                differing.append((claim, fact, site, site.amount.value))
    pairs = {(site.file, fact.role, fact.number, held) for _, fact, site, held in differing}
    for claim, fact, site, held in differing:
        if (site.file, fact.role, held, fact.number) in pairs:
            message = f"the spec says {shown(fact)}, the code says {said(fact, site)}"
            yield claim, claim.finding(fact, True, message, place(site.file, site.line), site)
