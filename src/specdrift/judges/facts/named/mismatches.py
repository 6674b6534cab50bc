"""The very thing that the spec names has another value, whatever the code had before."""

from collections.abc import Sequence

from specdrift.code.literals.folding import fold
from specdrift.code.literals.units import Amount
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.phrases import place, said, shown
from specdrift.judges.facts.link.scores import BLOCKS, DOUBTS
from specdrift.judges.facts.matching import Match, match, possible_scales
from specdrift.judges.facts.occurrences import occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import is_compound


def mismatch(
    claim: ParsedClaim, fact: Fact, sites: list[Site], code: FileSet, claims: Sequence[ParsedClaim]
) -> tuple[Finding, Site] | None:
    """`sites` are what the fact names, and `code` is where its value might be after all."""
    if not sites or any(match(fact, site) for site in sites):
        return None
    sites = [s for s in sites if not _is_placeholder(fact, s) and not _claimed(claim, s)]
    if fact.kind == "number":
        sites = [site for site in sites if possible_scales(fact, site)]
    if not sites:
        return None
    sites = [site for site in sites if not _is_accounted_for(site, claims)] or sites
    site = min(
        sites, key=lambda s: (s.file.is_config, _is_derived(s), -score_if_replaced(claim, fact, s))
    )
    if any(_could_be_meant(claim, fact, s) for s in occurrences(claim, fact, code, site.file.path)):
        return None
    if _is_one_off_with_its_comparison(fact, site, code):
        return None
    values = {said(fact, other) for other in sites if not other.file.is_config}
    if fact.kind == "number":
        # Retries may be counted with or without the first attempt.
        recounted = "retry" in fact.near and site.amount == Amount(fact.number + 1)
        is_clear = not recounted and (
            is_compound(fact.key) or score_if_replaced(claim, fact, site) >= BLOCKS
        )
    else:
        is_clear = is_compound(fact.key) and fact.distinct and "{" not in site.written
    # A config file may be one deployment's choice.
    certain = len(values) == 1 and is_clear and not site.file.is_config
    message = f"the spec says {shown(fact)}, the code says {said(fact, site)}"
    return claim.finding(fact, certain, message, place(site.file, site.line), site), site


def _could_be_meant(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    """A bare 10 is everywhere, while 10 * 1024 * 1024 is hardly a coincidence."""
    if fact.kind != "number" or (site.amount and site.amount != Amount(fact.number)):
        return True
    return score_if_replaced(claim, fact, site) >= DOUBTS


def _is_one_off_with_its_comparison(fact: Fact, site: Site, code: FileSet) -> bool:
    """A limit of 51 is "at most 50" where whatever reaches it is refused."""
    if not (fact.bound and site.amount and abs(site.amount.value - fact.number) == 1):
        return False
    name = site.use.label.rpartition(".")[2]
    uses = (
        file.mention(start, start + len(name)).use
        for file in code.likeliest([name], site.file.path)
        for start in file.uses_of(name)
    )
    symbols = {use.comparison for use in uses if use.comparison}
    compared = [site._replace(use=site.use._replace(comparison=symbol)) for symbol in symbols]
    return bool(compared) and all(match(fact, limit) for limit in compared)


def _is_derived(site: Site) -> bool:
    return site.amount is not None and site.text is None and fold(site.written) is None


def _is_placeholder(fact: Fact, site: Site) -> bool:
    """Zero often means that nothing was given, and that the real default is applied later."""
    if site.amount and site.use.label.isupper() and fact.bound and fact.role != "default":
        return False  # nothing is applied to a constant
    return site.amount.value <= 0 if site.amount else site.text == "false"


def _is_accounted_for(site: Site, claims: Sequence[ParsedClaim]) -> bool:
    """Whether it is the setting of another requirement, and agrees with that one."""
    return any(
        match(fact, site) > Match.MENTION and score_if_replaced(claim, fact, site) >= BLOCKS
        for claim in claims
        for fact in claim.facts
    )


def _claimed(claim: ParsedClaim, site: Site) -> bool:
    """Whether it has a value that the requirement states too, perhaps for another case."""
    return any(match(fact, site) > Match.MENTION for fact in claim.facts)
