"""Members that a change adds to a set which a requirement lists without them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from specdrift.code.parsed.file import ParsedFile
from specdrift.code.surface import sets
from specdrift.code.surface.sets import Member, member_key
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.lists.reader import ListedSet, lists_in
from specdrift.model.evidence import Finding, Location
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.text.words import COMMON, STOP_WORDS, squash, stems

# A list may be a set's if most of the list is in the set, and most of the set is in the list.
_MOST = 0.6
_MOST_IF_SCATTERED = 0.4  # of the list, which then has other code too
_CLOSE_PLACES = 8  # of the shortlist
_MOST_FINDINGS = 5  # for one requirement
_MOST_SETS = 200  # in one file, since each takes a pass over it
_MOST_HOLDERS = 50  # a name that more sets have tells none of them apart


class _Growth(NamedTuple):
    file: ParsedFile
    old: frozenset[str]
    added: list[Member]
    heading: str = ""
    is_of_events: bool = False  # a spec names those one at a time, each where it happens


class GrownSets:
    """The sets that a change adds to, found once for all the targets that share its code."""

    def __init__(self, change: TargetChange) -> None:
        self._change = change
        self._store = change.whole.after.code.store

    def unlisted(self, claims: Sequence[ParsedClaim]) -> dict[ParsedClaim, list[Finding]]:
        edited = "\n".join(claim.requirement.text for claim in claims if claim.reworded)
        # Whoever rewords a requirement has its list before them.
        claims = [claim for claim in claims if not claim.reworded and self._may_list_one(claim)]
        if not claims:
            return {}
        key = ("listed sets", [claim.requirement.text for claim in claims])
        lists = self._store.memo(key, lambda: [lists_in(claim.requirement) for claim in claims])
        return {
            claim: list(islice(self._findings(claim, own, edited), _MOST_FINDINGS))
            for claim, own in zip(claims, lists, strict=True)
        }

    @cached_property
    def growths(self) -> list[_Growth]:
        return [*_growths(self._change), *_new_events(self._change)]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        """For each key, the numbers of the growths whose set had it."""
        holders = defaultdict(list)
        for number, growth in enumerate(self.growths):
            for key in growth.old:
                holders[key].append(number)
        return {key: numbers[:_MOST_HOLDERS] for key, numbers in holders.items()}

    def _may_list_one(self, claim: ParsedClaim) -> bool:
        """Off the shortlist, it takes several code spans that are members of a set."""
        text = claim.requirement.text
        if claim.mapped or claim.place is not None:
            return bool(self._holders)
        is_worth_reading = self._holders and text.count("`") > 5
        names = re.findall(r"`[^`\w/]*([\w./]*)[^`]*`", squash(text)) if is_worth_reading else ()
        return len(self._holders.keys() & names) > 1

    def _findings(
        self, claim: ParsedClaim, lists: Sequence[ListedSet], edited: str
    ) -> Iterator[Finding]:
        """`edited` is the text of the requirements that the change adds or rewords."""
        reported = set()
        for listed in lists:
            numbers = {number for key in listed.lines for number in self._holders.get(key, ())}
            for growth in (self.growths[number] for number in sorted(numbers)):
                for member in growth.added if _is_list_of(listed, growth, claim) else ():
                    key = member_key(member.name)
                    if key not in reported and not _mentions(_known(claim, listed, edited), key):
                        reported.add(key)
                        yield _finding(claim, listed, growth, member)


def _is_list_of(listed: ListedSet, growth: _Growth, claim: ParsedClaim) -> bool:
    """Whether it was the whole set. The less its names prove that, the more else must."""
    shared = growth.old.intersection(listed.lines)
    of_list = _MOST_IF_SCATTERED if listed.is_scattered else _MOST
    if len(shared) < max(2, of_list * len(listed.lines), _MOST * len(growth.old)):
        return False
    others = growth.old - shared
    if growth.is_of_events:
        return len(shared) > 2 and len(others) < 2
    is_close = claim.mapped or (claim.place is not None and claim.place < _CLOSE_PLACES)
    is_code = listed.is_code and not listed.is_scattered
    # The lists in a repository's config files are mostly those of its tools.
    if not (is_close or is_code) or (growth.file.is_config and not claim.mapped):
        return False
    is_named = _names(claim.requirement, min(listed.lines[key] for key in shared), growth.heading)
    if len(shared) == 2:  # two names meet by chance
        is_all = growth.old == listed.lines.keys()
        return is_all and is_close and is_code and (is_named or listed.is_shape)
    if not others:
        return len(shared) > 3 or is_close or is_named
    # One may be hidden, or a fallback such as `unknown`. A list that lacked more was a subset.
    if is_close and is_named:
        return sum(not _mentions(claim.requirement.text, key) for key in others) < 2
    return is_code and len(shared) > 4 and len(others) == 1


def _names(requirement: Requirement, line: int, heading: str) -> bool:
    """Whether the words that lead into a list have one of the set's name."""
    lines = requirement.text.split("\n")
    lead = " ".join([*requirement.headings[-1:], lines[0], *lines[max(0, line - 1) : line + 1]])
    name = re.sub(r"^(?:[a-z]+ )+(?=\w)", "", heading)  # without keywords
    return not (set(stems(name, STOP_WORDS)) - COMMON).isdisjoint(stems(lead, STOP_WORDS))


def _known(claim: ParsedClaim, listed: ListedSet, edited: str) -> str:
    """The text that may name a new member. Beside members marked as code, prose does not count."""
    requirement = claim.requirement
    text = " ".join([requirement.text, *(excerpt.text for excerpt in requirement.context)])
    if listed.is_code and not listed.is_scattered:
        return " ".join(re.findall(r"""`[^`]+`|"[^"\n]+"|\w+_\w+|\b[a-z]+[A-Z]\w+""", text))
    # It may not be meant as the whole set, so describing the member elsewhere will do.
    return f"{text} {edited}"


def _mentions(text: str, key: str) -> bool:
    """In any naming convention."""
    letters = r"[-_\s]?".join(map(re.escape, key))
    return re.search(rf"(?ai)(?<![a-z\d]){letters}s?(?![a-z\d])", text) is not None


def _finding(claim: ParsedClaim, listed: ListedSet, growth: _Growth, member: Member) -> Finding:
    file, (name, line) = growth.file, member
    at = Location(Span(file.path, line, line), file.definition_at(line).name, new=file.quote(line))
    message = f"the code adds `{name}` to a set that the spec lists without it"
    first = min(number for key, number in listed.lines.items() if key in growth.old)
    spec_line = claim.requirement.span.line + first
    return Finding(False, f"list {first}", message, spec_line, at, unlisted=True)


def _growths(change: TargetChange) -> Iterator[_Growth]:
    hunks: dict[tuple[ParsedFile, ParsedFile], list[ParsedHunk]] = defaultdict(list)
    for hunk in change.hunks:
        old, new = hunk.old.file, hunk.new.file
        if old and new and len(hunk.new.text) > len(hunk.old.text) and not is_incidental(new.path):
            hunks[old, new].append(hunk)
    for (old, new), own in hunks.items():
        lines = {line for hunk in own for line in hunk.new.lines}
        inserted = {line for hunk in own if not hunk.old.lines for line in hunk.new.lines}
        for heading in islice(dict.fromkeys(sets.headings_of(new, lines, inserted)), _MOST_SETS):
            yield from _grown(old, new, heading, lines) if heading in old.code else ()


def _new_events(change: TargetChange) -> Iterator[_Growth]:
    added: dict[ParsedFile, set[int]] = defaultdict(set)
    for hunk in change.hunks:
        if hunk.new.file and sets.may_emit(hunk.new.text) and not sets.may_emit(hunk.old.text):
            added[hunk.new.file].update(hunk.new.lines)
    known: dict[str, frozenset[str]] = {}
    for file, lines in added.items():
        for function, event in () if is_incidental(file.path) else sets.events_in(file):
            if event.line not in lines:
                continue
            if function not in known:
                needles = [f'{function}("', f"{function}('", f"{function}(\n"]
                files = change.before.likeliest(needles, file.path)
                events = (e for old in files for name, e in sets.events_in(old) if name == function)
                known[function] = frozenset(member_key(old.name) for old in events)
            if member_key(event.name) not in known[function]:
                yield _Growth(file, known[function], [event], is_of_events=True)


def _grown(old: ParsedFile, new: ParsedFile, heading: str, lines: set[int]) -> Iterator[_Growth]:
    """A set that went, and all of which is in one that came. A copy or a rename is no growth."""
    earlier = Counter(frozenset(each) for each in sets.sets_under(old, heading) if len(each) > 1)
    later = list(sets.sets_under(new, heading)) if earlier else []
    went = defaultdict(list)  # by one of its members
    for before in earlier - Counter(map(frozenset, later)):
        went[min(before)].append(before)
    for now in later:
        parts = [each for key in now for each in went[key][:_MOST_HOLDERS] if each <= now.keys()]
        if before := max(parts, key=len, default=frozenset()):
            added = (member for key, member in now.items() if key not in before)
            if public := [m for m in added if m.line in lines and not m.name.startswith("_")]:
                yield _Growth(new, before, public, heading)
