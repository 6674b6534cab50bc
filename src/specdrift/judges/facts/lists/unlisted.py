"""Members that a change adds to a set which a requirement lists without them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from specdrift.code.parsed.file import ParsedFile
from specdrift.code.surface.sets import (
    Member,
    NameSet,
    events_in,
    may_emit,
    member_key,
    sets_on,
    sets_under,
)
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.lists.reader import ListedSet, item_key, lists_in
from specdrift.model.evidence import Finding, Location
from specdrift.model.text import Span

# A list is a set's if most of the list is in the set, and most of the set is in the list.
_OF_THE_LIST = 0.6
_OF_THE_SET = 0.6
_OF_THE_SET_IF_SCATTERED = 0.7
_CLOSE_PLACES = 8  # of the shortlist
_MOST_FINDINGS = 5  # for one requirement
_MOST_HOLDERS = 50  # a name that more sets have tells none of them apart


class _Growth(NamedTuple):
    file: ParsedFile
    old: frozenset[str]
    added: list[Member]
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
    def _growths(self) -> list[_Growth]:
        return [*_growths(self._change), *_new_events(self._change)]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        """For each key, the numbers of the growths whose set had it."""
        holders = defaultdict(list)
        for number, growth in enumerate(self._growths):
            for key in growth.old:
                holders[key].append(number)
        return {key: numbers[:_MOST_HOLDERS] for key, numbers in holders.items()}

    def _may_list_one(self, claim: ParsedClaim) -> bool:
        """Off the shortlist, it takes several code spans that are members of a set."""
        text = claim.requirement.text
        if claim.mapped or claim.place is not None:
            return bool(self._holders)
        spans = text.split("`")[1::2]
        return len(spans) > 2 and len(self._holders.keys() & map(item_key, spans)) > 1

    def _findings(
        self, claim: ParsedClaim, lists: Sequence[ListedSet], edited: str
    ) -> Iterator[Finding]:
        """`edited` is the text of the requirements that the change adds or rewords."""
        reported = set()
        for listed in lists:
            numbers = {number for key in listed.lines for number in self._holders.get(key, ())}
            for growth in (self._growths[number] for number in sorted(numbers)):
                for member in growth.added if _is_list_of(listed, growth, claim) else ():
                    key = member_key(member.name)
                    if key not in reported and not _mentions(claim, key, listed, edited):
                        reported.add(key)
                        yield _finding(claim, listed, growth, member)


def _is_list_of(listed: ListedSet, growth: _Growth, claim: ParsedClaim) -> bool:
    """The less a list looks like one of names, the closer the change must be to it."""
    is_close = claim.mapped or (claim.place is not None and claim.place < _CLOSE_PLACES)
    if not (is_close or growth.is_of_events or (listed.is_code and not listed.is_scattered)):
        return False
    members = growth.old
    shared = len(members.intersection(listed.lines))
    if listed.is_scattered:
        return shared >= 3 and shared >= _OF_THE_SET_IF_SCATTERED * len(members)
    if shared < 3:  # two names meet by chance, unless they are all that there is
        return shared == len(members) == len(listed.lines)
    return shared >= _OF_THE_LIST * len(listed.lines) and shared >= _OF_THE_SET * len(members)


def _mentions(claim: ParsedClaim, key: str, listed: ListedSet, edited: str) -> bool:
    """In any naming convention. Beside members that are marked as code, prose does not count."""
    requirement = claim.requirement
    text = " ".join([requirement.text, *(excerpt.text for excerpt in requirement.context)])
    if listed.is_code and not listed.is_scattered:
        text = " ".join(re.findall(r"""`[^`]+`|"[^"\n]+"|\w+_\w+|\b[a-z]+[A-Z]\w+""", text))
    else:  # it may not be meant as the whole set, so describing the member elsewhere will do
        text += f" {edited}"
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
        if old and new and not is_incidental(new.path):
            hunks[old, new].append(hunk)
    for (old, new), own in hunks.items():
        lines = {line for hunk in own for line in hunk.new.lines}
        inserted = {line for hunk in own if not hunk.old.lines for line in hunk.new.lines}
        yield from _grown(old, new, sets_on(new, lines, inserted, old), lines)


def _new_events(change: TargetChange) -> Iterator[_Growth]:
    added: dict[ParsedFile, set[int]] = defaultdict(set)
    for hunk in change.hunks:
        if hunk.new.file and may_emit(hunk.new.text) and not may_emit(hunk.old.text):
            added[hunk.new.file].update(hunk.new.lines)
    known: dict[str, frozenset[str]] = {}
    for file, lines in added.items():
        for function, event in () if is_incidental(file.path) else events_in(file):
            if event.line not in lines:
                continue
            if function not in known:
                needles = [f'{function}("', f"{function}('", f"{function}(\n"]
                files = change.before.likeliest(needles, file.path)
                events = (e for old in files for name, e in events_in(old) if name == function)
                known[function] = frozenset(member_key(old.name) for old in events)
            if member_key(event.name) not in known[function]:
                yield _Growth(file, known[function], [event], is_of_events=True)


def _grown(
    old: ParsedFile, new: ParsedFile, touched: list[NameSet], lines: set[int]
) -> Iterator[_Growth]:
    headings = dict.fromkeys(now.heading for now in touched)
    earlier = [each for heading in headings for each in sets_under(old, heading)]
    holders = defaultdict(list)
    for number, before in enumerate(earlier):
        for key in before.members:
            holders[key].append(number)
    for now in touched:
        shared = Counter(n for key in now.members for n in holders[key][:_MOST_HOLDERS])
        alike = [earlier[number] for number in shared if earlier[number].heading == now.heading]
        if alike and (members := _added(before := _closest(alike, now), now, lines)):
            yield _Growth(new, frozenset(before.members), members)


def _closest(sets: list[NameSet], now: NameSet) -> NameSet:
    return min(sets, key=lambda before: len(before.members.keys() ^ now.members.keys()))


def _added(before: NameSet, now: NameSet, lines: set[int]) -> list[Member]:
    """None if as many went, since those were renamed."""
    new = [m for key, m in now.members.items() if key not in before.members and m.line in lines]
    new = [member for member in new if not member.name.startswith("_")]
    return new if len(now.members) > len(before.members) else []
