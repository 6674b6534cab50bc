"""The very thing that the spec names has another value, whatever the code had before."""

from collections.abc import Sequence

from specdrift.judges.facts.code.folding import fold
from specdrift.judges.facts.code.shelves import Shelf
from specdrift.judges.facts.code.sites import Site
from specdrift.judges.facts.rules.carriers import carriers
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.matching import Match, match, possible_scales
from specdrift.judges.facts.rules.phrases import place, said, shown
from specdrift.judges.facts.rules.ties import score
from specdrift.judges.facts.rules.worth import CERTAIN, SUSPECT
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.units import Amount
from specdrift.model.evidence import Finding
from specdrift.text.words import is_compound


def mismatch(
    case: Case, fact: Fact, sites: list[Site], code: Shelf, cases: Sequence[Case]
) -> tuple[Finding, Site] | None:
    """`sites` are what the fact names, and `code` is where its value might be after all."""
    if not sites or any(match(fact, site) for site in sites):
        return None
    sites = [s for s in sites if not _is_placeholder(fact, s) and not _claimed(case, s)]
    if fact.kind == "number":
        sites = [site for site in sites if possible_scales(fact, site)]
    if not sites:
        return None
    sites = [site for site in sites if not _is_accounted_for(site, cases)] or sites
    site = min(sites, key=lambda s: (s.page.is_config, _is_derived(s), -score(case, fact, s)))
    if any(_could_be_meant(case, fact, s) for s in carriers(case, fact, code, site.page.path)):
        return None
    if _is_one_off_with_its_comparison(fact, site, code):
        return None
    values = {said(fact, other) for other in sites if not other.page.is_config}
    if fact.kind == "number":
        # Retries may be counted with or without the first attempt.
        recounted = "retry" in fact.near and site.amount == Amount(fact.number + 1)
        is_clear = not recounted and (is_compound(fact.key) or score(case, fact, site) >= CERTAIN)
    else:
        is_clear = is_compound(fact.key) and fact.distinct and "{" not in site.written
    # A config file may be one deployment's choice.
    certain = len(values) == 1 and is_clear and not site.page.is_config
    message = f"the spec says {shown(fact)}, the code says {said(fact, site)}"
    return case.finding(fact, certain, message, place(site.page, site.line), site), site


def _could_be_meant(case: Case, fact: Fact, site: Site) -> bool:
    """A bare 10 is everywhere, while 10 * 1024 * 1024 is hardly a coincidence."""
    if fact.kind != "number" or (site.amount and site.amount != Amount(fact.number)):
        return True
    return score(case, fact, site) >= SUSPECT


def _is_one_off_with_its_comparison(fact: Fact, site: Site, code: Shelf) -> bool:
    """A limit of 51 is "at most 50" where whatever reaches it is refused."""
    if not (fact.bound and site.amount and abs(site.amount.value - fact.number) == 1):
        return False
    name = site.use.label.rpartition(".")[2]
    uses = (
        page.mention(start, start + len(name)).use
        for page in code.likeliest([name], site.page.path)
        for start in page.whole_words(name)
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


def _is_accounted_for(site: Site, cases: Sequence[Case]) -> bool:
    """Whether it is the setting of another requirement, and agrees with that one."""
    return any(
        match(fact, site) > Match.MENTION and score(case, fact, site) >= CERTAIN
        for case in cases
        for fact in case.facts
    )


def _claimed(case: Case, site: Site) -> bool:
    """Whether it has a value that the requirement states too, perhaps for another case."""
    return any(match(fact, site) > Match.MENTION for fact in case.facts)
