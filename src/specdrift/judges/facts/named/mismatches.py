"""The very thing that the spec names has another value, whatever the code had before."""

from math import inf

from specdrift.code.literals.folding import fold
from specdrift.code.literals.units import Amount
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.phrases import place, said, shown, value_at
from specdrift.judges.facts.link.scores import BLOCKS, PLAUSIBLE
from specdrift.judges.facts.link.words import site_words
from specdrift.judges.facts.matching import Match, match, possible_scales
from specdrift.judges.facts.named.stated_values import StatedValues
from specdrift.judges.facts.named.values import has_sibling, is_fallback
from specdrift.judges.facts.occurrences import occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, is_compound, stems

_GENERAL = COMMON | frozenset(
    stems("retry rate per second minute hour constants consts utils common shared")
)
_FAR_APART = 20  # times; a setting is seldom changed by more


def mismatch(
    claim: ParsedClaim,
    fact: Fact,
    sites: list[Site],
    code: FileSet,
    stated: StatedValues,
    least: float = -inf,
) -> tuple[Finding, Site] | None:
    """`sites` are what the fact names, and `code` is where its value might be after all.

    One that is not certain needs the `least` score.
    """
    if not sites or any(match(fact, site) for site in sites):
        return None
    sites = [s for s in sites if not _is_placeholder(fact, s) and not _claimed(claim, s)]
    if fact.key and not claim.mapped and not is_compound(fact.own_key):
        sites = [site for site in sites if not site.file.is_config]  # each has a `name` or an `id`
    if fact.kind == "number":
        sites = [site for site in sites if possible_scales(fact, site)]
    if not sites:
        return None
    if len(sites) > 1:
        sites = [site for site in sites if not _is_accounted_for(site, stated)] or sites
    site = min(
        sites, key=lambda s: (s.file.is_config, _is_derived(s), -score_if_replaced(claim, fact, s))
    )
    # An enum has the stated value whichever member is chosen.
    is_choice = fact.kind != "number" and has_sibling(site, fact.text, code)
    # A config file may be one deployment's choice.
    values = {value_at(fact, other) for other in sites if not other.file.is_config}
    is_settled = len(values) == 1 and not site.file.is_config
    certain = is_settled and (is_choice or _is_clear(claim, fact, site))
    if not certain and score_if_replaced(claim, fact, site) < least:
        return None
    others = () if is_choice else occurrences(claim, fact, code, site.file.path)
    if any(_could_be_meant(claim, fact, other) for other in others):
        return None
    if _is_one_off_with_its_comparison(fact, site, code):
        return None
    message = f"the spec says {shown(fact)}, the code says {said(fact, site)}"
    return claim.finding(fact, certain, message, place(site.file, site.line), site), site


def _is_clear(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    if fact.kind != "number":
        is_literal = fact.distinct and "{" not in site.written and not site.is_name
        return _is_named_in_full(fact, site) and is_literal
    if "retry" in fact.near and site.amount == Amount(fact.number + 1):
        return False  # retries may be counted with or without the first attempt
    if _is_named_in_full(fact, site):
        return True
    return score_if_replaced(claim, fact, site) >= BLOCKS and not _may_be_another(claim, fact, site)


def left_behind(
    claim: ParsedClaim, fact: Fact, sites: list[Site], is_full_run: bool
) -> Finding | None:
    """A second copy of a default, which has another value while the first is right."""
    if fact.role != "default" or not fact.key:
        return None
    for site in sites:
        if match(fact, site) or _claimed(claim, site) or site.file.is_config:
            continue
        if is_full_run:
            is_default = is_fallback(site) or site.file.reader.standing(site.start) == "parameter"
            is_stale = (
                is_default and _is_same_setting(fact, site) and not _is_placeholder(fact, site)
            )
        else:
            is_stale = any(old.key == fact.key and match(old, site) for old in claim.earlier_facts)
        if is_stale:
            message = f"the spec says {shown(fact)}, another default says {said(fact, site)}"
            # With no old value to go by, or as a parameter, it may be another feature's own.
            certain = not is_full_run and is_fallback(site) and _is_same_setting(fact, site)
            return claim.finding(fact, certain, message, place(site.file, site.line), site)
    return None


def _is_in_section(fact: Fact, site: Site) -> bool:
    section = stems(fact.key.rpartition(".")[0])
    return not site_words(site)[1].keys().isdisjoint(section)


def _is_named_in_full(fact: Fact, site: Site) -> bool:
    """`timeout` names many things, and the `retries` of `fetcher.retries` is not every module's."""
    return is_compound(fact.own_key) or _is_in_section(fact, site)


def _is_same_setting(fact: Fact, site: Site) -> bool:
    """Where another place is right already, so that two sections may have the key."""
    is_named = _is_in_section(fact, site) if "." in fact.key else is_compound(fact.key)
    return is_named and not is_incidental(site.file.path)


def _may_be_another(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    """A repository has many a `DAILY_LIMIT`. So short a name counts only in the spec's module."""
    module = set(stems(site.file.path.rpartition("/")[2].partition(".")[0])) - _GENERAL
    if claim.mapped or module.intersection([*stems(claim.requirement.text), *claim.stated.topic]):
        return False
    if claim.names_other_files(site.file.path):
        return True
    held = site.amount.value if site.amount else 0
    stated = (fact.number * scale for scale in possible_scales(fact, site))
    if held and not any(held / _FAR_APART <= number <= held * _FAR_APART for number in stated):
        return True
    words = set(stems(site.use.label))
    # `MIN_PASSWORD_LENGTH` says enough, and `RETRY_DELAY_MS` does not.
    return bool(module) and len(words - _GENERAL) < (1 if len(words) > 2 else 2)


def _could_be_meant(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    """A bare 10 is everywhere, while 10 * 1024 * 1024 is hardly a coincidence."""
    if fact.kind != "number" or (site.amount and site.amount != Amount(fact.number)):
        return True
    return score_if_replaced(claim, fact, site) >= PLAUSIBLE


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


def _is_accounted_for(site: Site, stated: StatedValues) -> bool:
    """Whether it is the setting of another requirement, and agrees with that one."""
    return any(
        score_if_replaced(claim, fact, site) >= BLOCKS for claim, fact in stated.held_at(site)
    )


def _claimed(claim: ParsedClaim, site: Site) -> bool:
    """Whether it has a value that the requirement states too, perhaps for another case."""
    return any(match(fact, site) > Match.MENTION for fact in claim.facts)
