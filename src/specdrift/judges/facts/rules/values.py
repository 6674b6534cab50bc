"""A stated number or string that the code had, and that a change replaced with another."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from specdrift.code.literals.folding import status_named
from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.revisions import Revision
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.equivalents import comes_to_the_same, may_be_respelled, plain_form
from specdrift.judges.facts.rules.features import CERTAIN, LEAD, SUSPECT
from specdrift.judges.facts.rules.links import link_score, names_key
from specdrift.judges.facts.rules.matching import (
    Match,
    is_quoted_at,
    match,
    path_parts,
)
from specdrift.judges.facts.rules.occurrences import (
    echoes,
    identifiers,
    occurrences,
    occurrences_in,
)
from specdrift.judges.facts.rules.phrases import place_of_loss, said, shown
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, QUALIFIERS, pieces, stems

_LEAD_OVER_MOVED = 0.6  # with less, an equal value that the change adds is the old one, moved
_FEW_CANDIDATES = 3  # with more close behind, a small lead is chance
_FAR_AHEAD = 1.0  # with this lead over every other place, the value was in one place only


class Replacements:
    def __init__(self, change: TargetChange, claims: Sequence[ParsedClaim]) -> None:
        self._change = change
        self._claims = claims
        self._numbers: list[Revision] = []
        self._texts: list[Revision] = []  # those whose old value had to be looked up
        self._by_form: dict[str, list[Revision]] = {}
        for revision in change.revisions:
            if revision.old.text and revision.new and revision.hunk.only_swaps_values:
                self._by_form.setdefault(plain_form(revision.old.text), []).append(revision)
        for revision in filter(_may_be_constants, change.revisions):
            old = self._resolved(revision.old, before=True)
            if old.amount:
                self._numbers.append(revision._replace(old=old))
            if old.text and revision.old.text is None:
                self._texts.append(revision._replace(old=old))

    def findings(self, claim: ParsedClaim) -> Iterator[Finding]:
        for fact in [*claim.facts, *self._as_the_code_spelled(claim)]:
            revised = self._numbers if fact.kind == "number" else self._revised_texts(fact)
            lost = [
                (link_score(claim, fact, r.old), r)
                for r in revised
                if match(fact, r.old) > Match.MENTION
            ]
            for link, revision in sorted(lost, key=lambda pair: -pair[0])[:3]:
                if link + _sole_weight(claim, fact) >= SUSPECT and (
                    finding := self._examine(claim, fact, revision, link)
                ):
                    yield finding

    def _as_the_code_spelled(self, claim: ParsedClaim) -> Iterator[Fact]:
        """Each fact that a replaced string had in another spelling, if no string has the spec's."""
        for fact in claim.facts if self._by_form else ():
            for old, new, _ in self._by_form.get(plain_form(fact.text), ())[:1]:
                assert old.text
                is_gone = new and plain_form(new.text or "") != plain_form(old.text)
                if is_gone and may_be_respelled(fact) and not match(fact, old):
                    spelled = occurrences(claim, fact, self._change.after, old.file.path)
                    if not any(link_score(claim, fact, site) >= CERTAIN for site in spelled):
                        yield fact._replace(text=old.text, distinct=False)

    def _revised_texts(self, fact: Fact) -> list[Revision]:
        revised = self._change.revised_texts(fact.text) if fact.text else ()
        return [*(revision for revision in revised if revision.new), *self._texts]

    def _resolved(self, site: Site, before: bool = False) -> Site:
        if site.text and site.written.startswith(":"):
            return site._replace(amount=status_named(site.written))
        if site.amount or site.text is not None:
            return site
        return (self._change.before if before else self._change.after).resolved(site)

    def _examine(
        self, claim: ParsedClaim, fact: Fact, revision: Revision, link: float
    ) -> Finding | None:
        assert revision.new
        old, new = revision.old, self._resolved(revision.new)
        if (new.amount if fact.kind == "number" else new.text) is None:
            return None
        if comes_to_the_same(fact, old, new, self._change) or self._is_stated(old, new, link, fact):
            return None
        leads = self._leads(claim, fact, revision, link)
        if leads is None:
            return None
        is_alone = min(leads, default=inf) >= _FAR_AHEAD
        if is_alone and link < CERTAIN and not any(self._namesakes(fact, old)):
            link += _sole_weight(claim, fact)
        if link < SUSPECT:
            return None
        certain = _is_clear(fact, revision, link, leads)
        message = f"the spec says {shown(fact)}, the code now says {said(fact, new, old)}"
        return claim.finding(
            fact, certain, message, place_of_loss(revision.hunk, old.line, new.line), new
        )

    def _leads(
        self, claim: ParsedClaim, fact: Fact, revision: Revision, link: float
    ) -> list[float] | None:
        """The lead over each place that still has the value, or None if one of those is meant."""
        leads = {}
        for other in self._other_candidates(claim, fact, revision.old):
            is_new = self._change.whole.brought_in(other)
            if _depends_on(other, revision.old, fact, is_new):
                continue
            lead = link - link_score(claim, fact, other)
            swapped = lead >= _LEAD_OVER_MOVED and revision.hunk.only_swaps_values
            if is_new and not swapped:
                return None
            if _are_twins(fact, revision, other, lead):
                continue
            if lead < -LEAD:
                return None
            leads[other] = lead
        return list(leads.values())

    def _other_candidates(self, claim: ParsedClaim, fact: Fact, old: Site) -> Iterator[Site]:
        """Where else the code has the stated value now."""
        whole = self._change.whole
        changed = dict.fromkeys(hunk.new.file for hunk in whole.additions if hunk.new.file)
        yield from filter(whole.is_new, occurrences_in(fact, changed))
        found = occurrences(claim, fact, self._change.after, old.file.path)
        yield from (site for site in found if not echoes(site, old))

    def _namesakes(self, fact: Fact, old: Site) -> Iterator[Site]:
        """The identifiers that the spec may have meant, and not the string."""
        found = identifiers(fact, self._change.after, old.file.path) if fact.text else ()
        exact = (site for site in found if site.text == fact.text and declares(site))
        return (site for site in exact if site.file.reader.standing(site.start) != "parameter")

    def _is_stated(self, old: Site, new: Site, link: float, lost: Fact) -> bool:
        """Whether the spec asks for the new value there: it moved too, or the code is a fix."""
        for claim in self._claims:
            for fact in claim.facts:
                alike = _is_alike(fact, lost, claim.newly_states(fact))
                needed = SUSPECT if claim.newly_states(fact) else link
                # A string may hold several stated names, and those that it kept excuse nothing.
                is_gained = alike and match(fact, new) > max(Match.MENTION, match(fact, old))
                if is_gained and link_score(claim, fact, new) >= needed:
                    return True
        return False


def _is_alike(fact: Fact, lost: Fact, is_new: bool) -> bool:
    """Whether it could be stated of the same thing. A limit of 500 is no status."""
    if (fact.kind == "number") != (lost.kind == "number"):
        return False
    if is_new:
        return True
    if lost.role == "default":
        return fact.role == "default" and (lost.kind != "path" or fact.kind == "path")
    return {fact.role, lost.role} not in ({"", "status"}, {"", "exit"})


def _sole_weight(claim: ParsedClaim, fact: Fact) -> float:
    """What it adds that a word or a measure which the spec gives was in one place only."""
    if fact.prose or fact.example or fact.text in ("true", "false"):
        return 0
    if fact.kind == "number":
        return 0.4 * bool(fact.unit.dimension or fact.role == "default")
    return 0.9 if claim.mapped else 0.4


def _depends_on(other: Site, old: Site, fact: Fact, is_new: bool) -> bool:
    """Whether it only reads what the replaced value supplied, and so cannot stand in for it."""
    if fact.kind == "flag":
        return match(fact, other) < match(fact, old)
    if fact.kind == "path":
        is_another_part = path_parts(other.text or "").isdisjoint(path_parts(old.text or ""))
        is_only_a_name = "/" in (old.text or "") and "/" not in (other.text or "")
        is_weaker = is_only_a_name or match(fact, other) < match(fact, old)
        return is_another_part or (is_weaker and not is_new)
    if other.use.comparison not in ("==", "!=") or old.use.comparison:
        return False
    same_subject = pieces(other.use.label)[-1:] == pieces(old.use.label)[-1:]
    supplies = old.use.whole or old.use.role == "fallback"
    return fact.role == "default" or (bool(old.text) and supplies and same_subject)


def _are_twins(fact: Fact, revision: Revision, other: Site, lead: float) -> bool:
    """Whether both give the value to the same thing, so that the sentence holds for each."""
    old = revision.old
    if not revision.hunk.only_swaps_values:
        return False
    if fact.role == "default" and names_key(fact, old) and _gives_default(old):
        return lead >= -LEAD
    if not (old.use.whole and other.use.whole):
        return False
    if fact.kind == "number":
        ours, theirs = (set(stems(site.use.label)) - QUALIFIERS for site in (old, other))
        is_constant = old.use.label.isupper() and other.use.label.isupper()
        return (
            is_constant and bool(ours and fact.unit.dimension) and ours == theirs and lead >= -LEAD
        )
    is_quoted = not fact.prose and fact.text not in ("true", "false")
    return is_quoted and old.use.label == other.use.label and lead >= 0


def _gives_default(site: Site) -> bool:
    use = site.use
    return use.role in ("fallback", "argument") or "default" in use.label.lower()


def _is_clear(fact: Fact, revision: Revision, link: float, leads: list[float]) -> bool:
    if fact.example and fact.kind in ("number", "message") and not is_quoted_at(fact, revision.old):
        return False
    in_place = revision.hunk.only_swaps_values
    is_plain_word = fact.kind != "number" and not fact.distinct
    if is_plain_word and not in_place and not revision.old.use.whole:
        return False
    # What the spec calls by name is wrong wherever it is changed, even if a twin stays.
    subject = set(stems(revision.old.use.label)) - COMMON
    is_default = fact.role == "default" and bool(subject) and subject.issubset(fact.near)
    is_named = fact.distinct or is_default or names_key(fact, revision.old)
    # Among many equal values, one leads a little by chance.
    steps = (not (is_named and in_place)) + (
        sum(lead < 3 * LEAD for lead in leads) > _FEW_CANDIDATES
    )
    return link >= CERTAIN and min(leads, default=inf) >= steps * LEAD


def _may_be_constants(revision: Revision) -> bool:
    """Looking a name up may read the whole target, which a renamed variable is not worth."""
    old, new = revision.old, revision.new
    if new is None or old.amount:
        return new is not None
    if old.text is not None:
        return old.written.startswith(":")
    name = re.split(r"[.:]", old.written)[-1]
    if name.endswith("Exception"):
        return status_named(name) is not None
    is_called = old.file.code.startswith("(", old.end) and old.use.role != "return"
    is_defined = old.file.constant_at(name) is not None
    return bool(old.use.role) and not is_called and (not name.islower() or is_defined)
