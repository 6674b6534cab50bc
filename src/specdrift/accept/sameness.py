"""Whether a mention of an old value is about the thing that changed. Doubt leaves it alone."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from specdrift.accept.defaults import is_among_marked_choices
from specdrift.accept.mentions import Mention
from specdrift.accept.names import as_written, whole_word
from specdrift.accept.swaps import Swap
from specdrift.code.literals.units import UNITS
from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import Site
from specdrift.code.surface.routes import ROUTE
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.place import place_features
from specdrift.judges.facts.link.rivals import fit
from specdrift.judges.facts.link.scores import BLOCKS
from specdrift.judges.facts.link.words import home_of, site_words
from specdrift.judges.facts.matching import gives_default, is_another_tools, names_key, path_parts
from specdrift.judges.facts.occurrences import echoes, identifiers, occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.quantities import NUMBER
from specdrift.text.words import COMMON, QUALIFIERS, stems

Sameness = Literal["same", "doubtful", "other"]

# A finding blocks at even odds. Numbers are often equal by chance, so an edit takes nine to one.
_SURE = 2.2
_RIVALS = 40
# "Bytes", "characters" and "mins" have the stems of words that do tell what a setting is.
_UNIT_STEMS = set(stems(" ".join(UNITS))) - set(stems("size length minimum"))
# A value that held in the past is still rightly stated. The first cue is sure, and the rest likely.
_PREVIOUSLY = r"(?i)(?:^|[(,;.])\W*(?:previously|formerly|originally)\b(?:(?!must|shall)[^;)])*$"
_PAST = r"""(?ix) ^\W*(?:input|q)\W*: | \b(?:previously|formerly|originally|used\ to)\b
    | \b(?: previous\ \w+ | legacy | old | was | instead\ of
        | (?:raised|lowered|changed|increased|reduced|up|down|migrat\w+)\ from )\b[^.;]{0,50}$"""
_ENDED = r"(?i)~~|\b(?:no longer|deprecated|renamed)\b"
_HISTORY = r"(?i)change ?log|history|clarifications|alternatives|out of scope"
_DECLARES = r"(?i)\b(?:provide|define|declare|expose|export)s?\b[^.,;]{0,60}$"
_SELECTS = r"(?i)\b(?:last|latest|first|top|recent|oldest) $"
_CODE_WORDS = set(stems("exit status code http"))
_CODES = ("exit", "status")


class Subject:
    """What a swap is about, as the code and the statement that it contradicts have it."""

    def __init__(self, swap: Swap) -> None:
        self._swap = swap
        self._value = {*stems(swap.fact.written), *_UNIT_STEMS}
        self._label = set(stems(swap.old.use.label)) - self._value

    @property
    def is_sure(self) -> bool:
        """Whether the finding is enough to edit on."""
        swap, fact, finding = self._swap, self._swap.fact, self._swap.finding
        if fact.kind != "number":
            # What a scenario types in does not follow a string that the code shows.
            is_input = swap.claim.stated.statements[fact.statement].supposes
            return not (fact.kind == "message" and is_input)
        # A finding has no score where the spec names the setting.
        if not finding.features or finding.score >= _SURE or names_key(fact, swap.old):
            return True
        return bool(self._name & self._label) and self._lead(swap.claim, fact) > 0

    def compare(self, mention: Mention, is_blocked: bool) -> Sameness:
        """`is_blocked`: the judge finds it contradicted by the same code."""
        swap, before = self._swap, mention.text[: mention.column]
        is_own = mention.claim.requirement == swap.claim.requirement
        if is_foreign(mention, swap) or self._is_another_route(mention):
            return "other"
        if self._is_a_marked_choice(mention) or self._is_in_a_fixed_message(mention):
            return "doubtful"
        if _is_an_input(mention) and not self._is_gone:
            return "doubtful" if is_own or is_blocked else "other"
        if self._is_still_declared and not (mention.is_stated and self._is_of_the_use(mention)):
            return "doubtful"
        is_blamed = is_own and is_blocked and mention.fact.statement == swap.fact.statement
        if is_blamed and (mention.fact.text or mention.fact == swap.fact):
            sameness: Sameness = "same"
        else:
            sameness = self._by_meaning(mention, is_own, is_blocked)
        if not is_blamed and re.search(_SELECTS, before) and sameness == "same":
            return "same" if self._is_a_selection else "doubtful"
        is_history = re.search(_PREVIOUSLY, before) or (is_past(mention) and not is_blocked)
        return "doubtful" if sameness == "same" and is_history else sameness

    def repeats(self, mention: Mention, same: Mention, is_blocked: bool) -> bool:
        """Whether it says again what another in its spec says of the thing that changed."""
        if _is_a_reference(mention) or is_past(mention):
            return False
        if mention.fact.kind != "number":
            # Within one scenario, a file's name is of one file.
            is_alone = not any(each.text[: each.column].endswith("/") for each in (mention, same))
            is_beside = same.scenario is not None and mention.scenario == same.scenario
            return same.fact.kind == "path" and is_alone and is_beside
        is_selection = re.search(_SELECTS, mention.text[: mention.column])
        if self._is_in_a_fixed_message(mention) or (is_selection and not self._is_a_selection):
            return False
        is_same_phrase = len(mention.counted) > 2 and mention.counted == same.counted
        # A scenario shows its requirement at work, and need not say again what the number is.
        is_its_scenario = bool(mention.scenario and not same.scenario)
        is_its_scenario &= mention.claim.requirement == same.claim.requirement
        is_repeat = (is_its_scenario or is_blocked) and self._is_like(mention, same)
        return (is_same_phrase or is_repeat) and self._lead(mention.claim, mention.fact) >= 0

    def _is_of_the_use(self, mention: Mention) -> bool:
        """Where only a use of a name changed, what is said of the thing itself still holds."""
        old, claim = self._swap.old, mention.claim
        users = set(home_of(old.file, old.line)) - COMMON - set(stems(old.written))
        said = {*_said(claim, mention.fact), *mention.statement.around, *claim.stated.topic}
        is_declaring = re.search(_DECLARES, mention.text[: mention.column])
        return not is_declaring and not (users and users.isdisjoint(said))

    def _is_a_marked_choice(self, mention: Mention) -> bool:
        """In "`fast` (default) or `safe`" it is the mark that must move, and not the name."""
        new = self._swap.new
        is_marked = new.text and is_among_marked_choices(mention, new.text)
        return bool(is_marked and whole_word(mention.fact).search(new.file.code))

    def _is_in_a_fixed_message(self, mention: Mention) -> bool:
        """The spec quotes a message, and the code still has the old number in it."""
        number, swap = mention.fact, self._swap
        if number.kind != "number":
            return False
        messages = (
            fact
            for fact in mention.claim.facts
            if fact.kind == "message"
            and fact.statement == number.statement
            and fact.offset <= number.offset < fact.offset + len(fact.written)
        )
        sites = (site for fact in messages for site in occurrences(mention.claim, fact, swap.code))
        return any(number.written in (site.text or "") for site in islice(sites, _RIVALS))

    @cached_property
    def _is_a_selection(self) -> bool:
        """Whether the number says how many are picked, as in "the last 5 attempts"."""
        swap = self._swap
        selecting = set(stems("last latest first top recent oldest"))
        return not selecting.isdisjoint({*swap.fact.near, *self._label})

    def _is_like(self, mention: Mention, same: Mention) -> bool:
        fact, is_alike = mention.fact, mention.measures_the_same(same)
        if is_rare(fact):
            return is_alike or not (mention.counted or fact.unit.dimension)
        words = self._telling(same.claim, same.fact)
        shared = words & self._telling(mention.claim, fact)
        scenario = mention.statement.around if mention.scenario else ()
        return is_alike and bool(shared) and len(shared | words.intersection(scenario)) > 1

    def _by_meaning(self, mention: Mention, is_own: bool, is_blocked: bool) -> Sameness:
        swap, fact, claim = self._swap, mention.fact, mention.claim
        if swap.fact.distinct and self._is_gone and not _extends_a_path(mention, swap.fact):
            return "same"
        if not mention.is_stated:
            return "doubtful" if is_own else "other"
        if not (names_key(fact, swap.old) or _is_same_kind(fact, swap.fact)):
            return "other"
        lead = self._lead(claim, fact)
        shared = self._telling(claim, fact) & self._words
        if lead < 0 or not (shared or is_own or is_blocked or is_rare(fact)):
            # Where another place still has the value, the two may have to change together.
            is_named = not self._name.isdisjoint(shared - _CODE_WORDS)
            return "doubtful" if is_own or is_blocked or is_named else "other"
        # A scenario shows its own requirement at work.
        is_its_scenario = is_own and mention.scenario and fact.kind == "flag"
        if is_its_scenario and not _is_part_of_more(mention, swap):
            return "same"
        if lead == 0 or _is_part_of_more(mention, swap):
            return "doubtful"
        return "same" if self._is_about_it(mention, shared, is_own, is_blocked) else "doubtful"

    def _is_about_it(
        self, mention: Mention, shared: set[str], is_own: bool, is_blocked: bool
    ) -> bool:
        """A mention that is neither blocked nor in the same requirement needs more shared words."""
        swap, fact = self._swap, mention.fact
        has_key = names_key(fact, swap.old)
        own_words = shared - _CODE_WORDS if fact.role in _CODES else shared
        is_named = self._has_name(mention) or (len(own_words) > 2 and bool(shared & self._name))
        if (is_blocked or is_own) and fact.text and not fact.prose and self._is_gone:
            return True
        if is_blocked:
            # A scenario leans on its spec, and names a thing more briefly.
            is_brief = mention.statement.supposes and not self._name.isdisjoint(fact.near)
            is_brief &= mention.path == swap.claim.requirement.span.path
            if is_brief or fact.distinct or has_key or (is_named and len(own_words) > 1):
                return True
        if is_own:
            # Two equal values in one sentence are of two things, and so are most codes.
            needed = 2 if fact.role in _CODES else 1
            return is_named and len(shared) >= needed and fact.statement != swap.fact.statement
        is_choice = fact.kind == "name" and (swap.fact.role == "default" or not self._is_gone)
        if not is_named or (is_choice and not is_blocked and fact.role != "default"):
            return False
        needed = 2 if self._name and fact.role not in _CODES else 4
        is_likely = score_if_replaced(mention.claim, fact, swap.old) >= BLOCKS
        return has_key or (len(shared) >= needed and (is_likely or bool(fact.unit.dimension)))

    def _telling(self, claim: ParsedClaim, fact: Fact) -> set[str]:
        words = _said(claim, fact) - (COMMON - self._label) - self._value
        words -= set(stems(fact.written))
        return {word for word in words if not word.isdigit()}

    @cached_property
    def _words(self) -> set[str]:
        claim, fact = self._swap.claim, self._swap.fact
        # A heading or a scenario says less of the value than the rest of its requirement.
        alike = (other for other in claim.facts if other.identity == fact.identity)
        return self._label.union(*(self._telling(claim, each) for each in (fact, *alike)))

    @cached_property
    def _name(self) -> set[str]:
        """The words by which the contradicted statement names the place in the code."""
        said = _said(self._swap.claim, self._swap.fact)
        named = (self._label - QUALIFIERS) & said
        return named or (said & site_words(self._swap.old)[0]) - COMMON - self._value

    def _has_name(self, mention: Mention) -> bool:
        said = _said(mention.claim, mention.fact)
        around = {*said, *mention.statement.around, *mention.claim.stated.topic}
        return not self._name or (self._name <= around and not self._name.isdisjoint(said))

    def _lead(self, claim: ParsedClaim, fact: Fact) -> float:
        """By how much the changed place fits better than any that still has the old value."""
        swap = self._swap
        sites = islice(occurrences(claim, fact, swap.code, swap.new.file.path), _RIVALS)
        fits = [fit(place_features(claim, fact, s)) for s in sites if self._is_rival(s)]
        return fit(place_features(claim, fact, swap.old)) - max(fits) if fits else 1

    def _is_rival(self, site: Site) -> bool:
        """The pieces of a path that did not change are still in the code, and prove nothing."""
        swap = self._swap
        old, new = (path_parts(each.text or "") for each in (swap.old, swap.new))
        has_piece = any(piece.strip("*") in (site.text or "") for piece in old - new or old)
        return (has_piece or swap.fact.kind != "path") and not echoes(site, swap.old)

    @cached_property
    def _is_still_declared(self) -> bool:
        old = self._swap.old
        if not old.is_name or declares(old):
            return False
        return any(site.text == old.text and declares(site) for site in self._identifiers())

    def _is_another_route(self, mention: Mention) -> bool:
        """One handler's new path says nothing of the others."""
        swap, fact = self._swap, mention.fact
        if swap.old.use != ROUTE or not fact.method:
            return False
        return fact.method != swap.fact.method or _extends_a_path(mention, swap.fact)

    @cached_property
    def _is_gone(self) -> bool:
        swap, fact, file = self._swap, self._swap.fact, self._swap.new.file
        # A word may still be a choice: if it was only the default, or if its file still has it.
        was_default = fact.role == "default" and (swap.old.use.whole or gives_default(swap.old))
        if not fact.distinct and (was_default or whole_word(fact).search(file.code)):
            return False
        named = (s for s in self._identifiers() if s.text == fact.text or not fact.distinct)
        # Its path may still be that of another method.
        left = chain(occurrences(swap.claim, fact._replace(method=""), swap.code, file.path), named)
        return not any(map(self._is_rival, left))

    def _identifiers(self) -> Iterator[Site]:
        swap = self._swap
        if swap.fact.kind == "name":
            yield from identifiers(swap.fact, swap.code, swap.new.file.path)


def is_foreign(mention: Mention, swap: Swap) -> bool:
    return _is_a_reference(mention) or is_another_tools(mention.fact, swap.old)


def is_past(mention: Mention) -> bool:
    before, headings = mention.text[: mention.column], " ".join(mention.claim.requirement.headings)
    return bool(
        re.search(_PAST, before) or re.search(_ENDED, mention.text) or re.search(_HISTORY, headings)
    )


def _said(claim: ParsedClaim, fact: Fact) -> set[str]:
    return {*claim.stated.statements[fact.statement].words, *fact.near}


def _is_a_reference(mention: Mention) -> bool:
    """Code and other documents cite an ID, an address or a heading's number as it is."""
    name, is_written = mention.claim.requirement.id, mention.claim.requirement.explicit_id
    pattern = r"\w\[[\w.+~-]+[\] ]|\]\([^)]*\)|\w+~[\w.-]+~\d+|^#+ +\d[\d.]*[.)]"
    if is_written and " " not in name and "Requirement:" not in mention.text:
        pattern += rf"|^\W*{re.escape(name)}"
    spans = (found.span() for found in re.finditer(pattern, mention.text))
    return any(start <= mention.column < end for start, end in spans)


def _is_an_input(mention: Mention) -> bool:
    """`GIVEN --format json` holds as it is when json stops being the default."""
    fact, claim = mention.fact, mention.claim
    if not mention.is_stated or fact.kind != "name":
        return False
    # What follows from it, in the same scenario, holds too.
    alike = (claim.stated.statements[f.statement] for f in claim.facts if f.text == fact.text)
    return any(each.supposes and each.around == mention.statement.around for each in alike)


def _is_part_of_more(mention: Mention, swap: Swap) -> bool:
    """`out.csv` is not the format `csv`. A recommended "3-5" follows a limit, but no default."""
    fact, use = mention.fact, swap.old.use
    if fact.text:
        return not fact.distinct and "." in fact.written and fact.written != swap.fact.written
    number = NUMBER.match(mention.text, mention.column)
    is_limit = swap.fact.bound or use.comparison or re.search("(?i)max|min|limit", use.label)
    return bool(number and number["upper"] and not is_limit)


def is_rare(fact: Fact) -> bool:
    """A port or a file mode is seldom equal by chance, unlike a time in milliseconds."""
    digits = sum(map(str.isdigit, fact.written))
    return fact.kind == "number" and fact.unit.dimension != "time" and digits > 3


def _is_same_kind(fact: Fact, other: Fact) -> bool:
    codes = [each.role if each.role in _CODES else "" for each in (fact, other)]
    units = {fact.unit.dimension, other.unit.dimension}
    has_same_unit = len(units) == 1 or units == {"", "ratio"} or bool(fact.key or other.key)
    return codes[0] == codes[1] and has_same_unit


def _extends_a_path(mention: Mention, fact: Fact) -> bool:
    """`/users` is not the end of `/admin/users`, unless the statement had it so too."""
    before = mention.text[: mention.column]
    return as_written(fact).startswith("/") and re.search(r"/[\w}]+$", before) is not None
