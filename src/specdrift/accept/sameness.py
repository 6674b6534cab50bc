"""Whether a mention of an old value is about the thing that changed. Doubt leaves it alone."""

import re
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from specdrift.accept.mentions import Mention
from specdrift.accept.names import as_written
from specdrift.accept.swaps import Swap
from specdrift.code.literals.units import UNITS
from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.place import place_features
from specdrift.judges.facts.link.rivals import fit
from specdrift.judges.facts.link.scores import BLOCKS
from specdrift.judges.facts.link.words import site_words
from specdrift.judges.facts.matching import names_key
from specdrift.judges.facts.occurrences import echoes, identifiers, occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import COMMON, QUALIFIERS, stems

Sameness = Literal["same", "doubtful", "other"]

_RIVALS = 40
_NEAR = 50  # characters
_UNIT_STEMS = frozenset(stems(" ".join(UNITS)))
# A sentence about the past is still true of the old value.
_PAST = re.compile(
    r"(?i)~~|\b(?:previous(?:ly)?|formerly|originally|used to|no longer|legacy|deprecated|renamed"
    r"|(?:raised|lowered|changed|increased|reduced|up|down|migrat\w+) from|instead of"
    r"|old)\b|^\W*(?:input|q)\W*:"
)
_DECLARES = re.compile(r"(?i)\b(?:provide|define|declare|expose|export)s?\b[^.,;]{0,60}$")
_HISTORY = re.compile(r"(?i)change ?log|history|clarifications|alternatives|out of scope")


class Subject:
    """What a swap is about, as the code and the statement that it contradicts have it."""

    def __init__(self, swap: Swap) -> None:
        self._swap = swap
        self._value = {*stems(swap.fact.written), *_UNIT_STEMS}

    def compare(self, mention: Mention, is_blocked: bool) -> Sameness:
        """`is_blocked`: the judge finds it contradicted by the same code."""
        swap, fact, claim = self._swap, mention.fact, mention.claim
        is_own = claim.requirement == swap.claim.requirement
        if _is_a_reference(mention):
            return "other"
        if fact and _is_an_input(mention, fact) and not self._is_gone:
            return "doubtful" if is_own or is_blocked or fact.distinct else "other"
        if self._is_still_declared and _DECLARES.search(mention.text, 0, mention.column):
            return "doubtful"  # only a use of it changed
        if is_own and fact and _position(fact) == _position(swap.fact):
            return "same"
        sameness = self._by_meaning(mention, is_own, is_blocked)
        return (
            "doubtful" if sameness == "same" and is_past(mention) and not is_blocked else sameness
        )

    def repeats(self, mention: Mention, same: Mention) -> bool:
        """Whether it says again what another mention in its spec says of the thing that changed."""
        if not mention.fact or mention.fact.kind != "number" or is_past(mention):
            return False
        is_same_phrase = len(mention.counted) > 2 and mention.counted == same.counted
        return is_same_phrase and self._lead(mention.claim, mention.fact) >= 0

    def _by_meaning(self, mention: Mention, is_own: bool, is_blocked: bool) -> Sameness:
        swap, fact, claim = self._swap, mention.fact, mention.claim
        if swap.fact.distinct and self._is_gone and not _extends_a_path(mention, swap.fact):
            return "same"
        if fact is None:
            return "doubtful" if swap.fact.distinct or is_own else "other"
        if not _is_same_kind(fact, swap.fact):
            return "other"
        lead = self._lead(claim, fact)
        shared = self._telling(claim, fact) & self._words
        # A scenario leans on its spec, and names a thing more briefly.
        is_scene = claim.stated.statements[fact.statement].supposes
        is_brief = is_scene and mention.path == swap.claim.requirement.span.path
        is_named = self._has_name(claim, fact) or (len(shared) > 2 and bool(shared & self._name))
        is_about_it = (is_named and len(shared) > 1) or (is_brief and self._name & set(fact.near))
        if is_blocked and lead > 0 and (is_about_it or fact.distinct or names_key(fact, swap.old)):
            return "same"
        is_choice = fact.kind == "name" and (swap.fact.role == "default" or not self._is_gone)
        if is_choice and not (is_blocked or fact.role == "default" or is_own):
            return "doubtful" if shared else "other"
        if lead < 0 or not (shared or is_own or is_blocked):
            return "doubtful" if is_own or is_blocked else "other"
        if lead == 0 or not is_named:
            return "doubtful"
        if is_own:
            is_beside = fact.statement == swap.fact.statement
            is_code = fact.role in ("exit", "status")
            return "same" if len(shared) > is_code and not is_beside else "doubtful"
        if fact.key and names_key(fact, swap.old):
            return "same"
        is_likely = score_if_replaced(claim, fact, swap.old) >= BLOCKS or fact.unit.dimension
        needed = 2 if self._name and fact.role not in ("exit", "status") else 4
        return "same" if is_likely and len(shared) >= needed else "doubtful"

    def _telling(self, claim: ParsedClaim, fact: Fact) -> set[str]:
        words = {*claim.stated.statements[fact.statement].words, *fact.near}
        return {word for word in words - (COMMON - self._label) - self._value if not word.isdigit()}

    @cached_property
    def _words(self) -> set[str]:
        claim, fact = self._swap.claim, self._swap.fact
        # A heading or a scenario says less of the value than the rest of its requirement.
        alike = (other for other in claim.facts if other.identity == fact.identity)
        return self._label.union(*(self._telling(claim, each) for each in (fact, *alike)))

    @cached_property
    def _label(self) -> set[str]:
        return set(stems(self._swap.old.use.label)) - self._value

    @cached_property
    def _name(self) -> set[str]:
        """The words by which the contradicted statement names the place in the code."""
        swap = self._swap
        said = {*swap.claim.stated.statements[swap.fact.statement].words, *swap.fact.near}
        named = (self._label - QUALIFIERS) & said
        return named or (said & site_words(swap.old)[0]) - COMMON - self._value

    def _has_name(self, claim: ParsedClaim, fact: Fact) -> bool:
        statement = claim.stated.statements[fact.statement]
        said = {*statement.words, *fact.near}
        around = {*said, *statement.around, *claim.stated.topic}
        return not self._name or (self._name <= around and not self._name.isdisjoint(said))

    def _lead(self, claim: ParsedClaim, fact: Fact) -> float:
        """By how much the changed place fits better than any that still has the old value."""
        swap = self._swap
        rivals = islice(occurrences(claim, fact, swap.code, swap.new.file.path), _RIVALS)
        fits = [fit(place_features(claim, fact, site)) for site in rivals if self._is_rival(site)]
        return fit(place_features(claim, fact, swap.old)) - max(fits) if fits else 1

    def _is_rival(self, site: Site) -> bool:
        return not echoes(site, self._swap.old)

    @cached_property
    def _is_still_declared(self) -> bool:
        _, fact, old, new, code = self._swap
        if fact.kind != "name" or not old.is_name or declares(old):
            return False
        named = identifiers(fact, code, new.file.path)
        return any(site.text == old.text and declares(site) for site in named)

    @cached_property
    def _is_gone(self) -> bool:
        claim, fact, _, new, code = self._swap
        # A word that its file still has, if only in help text, may still be a choice.
        if not fact.distinct and new.file.matches(rf"\b{re.escape(fact.text or fact.written)}\b"):
            return False
        left = occurrences(claim, fact, code, new.file.path)
        if fact.kind == "name":
            named = identifiers(fact, code, new.file.path)
            left = chain(left, (site for site in named if site.text == fact.text))
        return not any(map(self._is_rival, left))


def is_past(mention: Mention) -> bool:
    near = mention.text[max(0, mention.column - _NEAR) : mention.column + _NEAR]
    headings = " ".join(mention.claim.requirement.headings)
    return bool(
        _PAST.search(mention.text) or re.search(r"(?i)\bwas\b", near) or _HISTORY.search(headings)
    )


def _is_a_reference(mention: Mention) -> bool:
    """Code and other documents cite an ID or an address by its spelling."""
    name, is_written = mention.claim.requirement.id, mention.claim.requirement.explicit_id
    pattern = r"\w\[[\w.+~-]+[\] ]|\]\([^)]*\)|\w+~[\w.-]+~\d+"
    if is_written and " " not in name and "Requirement:" not in mention.text:
        pattern += rf"|^\W*{re.escape(name)}"
    spans = (found.span() for found in re.finditer(pattern, mention.text))
    return any(start <= mention.column < end for start, end in spans)


def _is_an_input(mention: Mention, fact: Fact) -> bool:
    """`GIVEN --format json` holds as it is when json stops being the default."""
    claim, statements = mention.claim, mention.claim.stated.statements
    own = statements[fact.statement]
    is_argument = re.search(r"--[\w-]+[ =]$", mention.text[: mention.column])
    if fact.kind != "name" or (fact.role and not is_argument):
        return False
    # What follows from it, in the same scenario, holds too.
    alike = (statements[other.statement] for other in claim.facts if other.text == fact.text)
    return any(each.supposes and each.around == own.around for each in alike)


def _position(fact: Fact) -> tuple[int, int, float]:
    return fact.statement, fact.offset, fact.number


def _is_same_kind(fact: Fact, other: Fact) -> bool:
    codes = [each.role if each.role in ("exit", "status") else "" for each in (fact, other)]
    has_same_unit = fact.unit.dimension == other.unit.dimension or bool(fact.key or other.key)
    return codes[0] == codes[1] and has_same_unit


def _extends_a_path(mention: Mention, fact: Fact) -> bool:
    """`/users` is not the end of `/admin/users`, unless the statement had it so too."""
    before = mention.text[: mention.column]
    return as_written(fact).startswith("/") and re.search(r"/[\w}]+$", before) is not None
