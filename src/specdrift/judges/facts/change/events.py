"""What a change did to values, names and bounds, found by the fact that would state them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from specdrift.code.checks.guards import refuses
from specdrift.code.literals.folding import status_named
from specdrift.code.literals.values import COMPARISONS, NAMED_COMPARISONS
from specdrift.code.parsed.declarations import is_local
from specdrift.code.parsed.enums import enum_members, is_mapped
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import ENV_PREFIX
from specdrift.code.surface.routes import ROUTE, route_of
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.handlers import Handler, Handlers, handlers_in
from specdrift.judges.facts.change.hunks import ParsedHunk, ParsedSide
from specdrift.judges.facts.change.revisions import LostName, Revision, wire_names_added
from specdrift.judges.facts.change.turns import TurnedComparison, breaks, is_bounded_by, turns_in
from specdrift.judges.facts.matching import (
    Match,
    is_same_route,
    match,
    may_be_respelled,
    number_key,
    number_keys,
    plain_form,
    unit_key,
)
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import HTTP_METHODS, is_standard, pieces, squash, stems

Kind = Literal["replaced", "renamed", "removed", "turned", "overridden", "unserved"]
# For each unit: a site that has it, and the revisions by their old number.
_NumberIndex = dict[object, tuple[Site, dict[str, list[Revision]]]]


class Event(NamedTuple):
    """`overridden`: the old code is still there, but something beside it now says otherwise.

    `unserved`: a route's handler is gone, or has another method or path.
    """

    kind: Kind
    old: Site
    new: Site | None
    hunk: ParsedHunk
    turn: TurnedComparison | None = None
    method: str = ""  # the HTTP method that a route has now

    @property
    def place(self) -> Site:
        """The site whose surroundings say what the event is about."""
        return self.new if self.new and self.kind == "overridden" and self.new.amount else self.old

    @property
    def has_rivals(self) -> bool:
        """Whether it matters where else the code has the old value."""
        return self.kind in ("replaced", "renamed", "removed") or self.renames_on_the_wire

    @property
    def renames_on_the_wire(self) -> bool:
        """Whether a field keeps its name in the code, and is given another outside it."""
        return self.kind == "overridden" and bool(self.new and self.new.text)

    def may_be_a_fix(self, fact: Fact) -> bool:
        return self.turn is not None and not breaks(fact, self.turn)


class Events:
    def __init__(self, change: TargetChange) -> None:
        self.change = change
        self._methods: dict[ParsedHunk, list[tuple[LostName, tuple[str, ...]]]] = {}
        self._number_indexes: dict[bool, _NumberIndex] = {}

    def about(self, fact: Fact, only_swaps: bool) -> Iterator[tuple[Fact, Event]]:
        """Each with the fact as the code spelled it.

        `only_swaps` passes over the code that was rewritten, and so need not read it.
        """
        if fact.kind in ("number", "relation"):
            turns = (turn for turn in self._turns if is_bounded_by(fact, turn))
            yield from ((fact, Event("turned", t.old.site, None, t.hunk, t)) for t in turns)
        if fact.kind == "number":
            yield from ((fact, event) for event in self._numbers(fact, only_swaps))
            if fact.role == "exit" or fact.key:
                found = (r for r in self._renumbered if self._states_position(fact, r.old))
                yield from ((fact, self._event(fact, revision)) for revision in found)
            if fact.role == "exit" and fact.number:
                yield from ((fact, event) for event in self._new_exits)
        elif fact.text:
            yield from self._texts(fact, only_swaps)

    def _numbers(self, fact: Fact, only_swaps: bool) -> Iterator[Event]:
        for index in self._number_index(True), *([] if only_swaps else [self._number_index(False)]):
            for sample, by_value in index.values():
                for value in number_keys(fact, sample):
                    found = (r for r in by_value.get(value, ()) if match(fact, r.old))
                    yield from (self._event(fact, revision) for revision in found)

    def _number_index(self, of_swaps: bool) -> _NumberIndex:
        if of_swaps not in self._number_indexes:
            index: _NumberIndex = {}
            for hunk in self.change.hunks:
                if hunk.is_one_for_one == of_swaps:
                    for revision in self._resolved_in(hunk):
                        if (old := revision.old).amount:
                            _, by_value = index.setdefault(unit_key(old), (old, defaultdict(list)))
                            by_value[number_key(old)].append(revision)
            self._number_indexes[of_swaps] = index
        return self._number_indexes[of_swaps]

    @cached_property
    def _renumbered(self) -> list[Revision]:
        """Members of an enum whose number changed, though their own lines need not have."""
        found = []
        for was, now in dict.fromkeys((h.old.file, h.new.file) for h in self.change.hunks):
            if not (was and now):
                continue
            for key, old in enum_members(was).items():
                new = enum_members(now).get(key)
                if new and new.amount != old.amount:
                    hunk = ParsedHunk(_line_of(old), _line_of(new), (new.file.path, key[0]))
                    found.append(Revision(old, new, hunk))
        return found

    def _states_position(self, fact: Fact, member: Site) -> bool:
        """The order of most enums means nothing."""
        name = member.written
        is_exit = fact.role == "exit" and "exit" in pieces(f"{name} {member.use.wider}")
        is_about_it = is_exit or squash(fact.key).endswith(squash(name))
        return (
            is_about_it and bool(match(fact, member)) and not is_mapped(member, self.change.after)
        )

    def _resolved_in(self, hunk: ParsedHunk) -> Iterator[Revision]:
        """With the value of each constant that gave way to something else."""
        if not (self.change.whole.is_small or _may_lose_a_number(hunk)):
            return
        for revision in self.change.revisions_in(hunk):
            if revision.old.amount:
                yield revision
            elif _may_be_a_constant(revision):
                yield revision._replace(old=self._resolved(revision.old, before=True))

    def _resolved(self, site: Site, before: bool = False) -> Site:
        if site.text and site.written.startswith(":"):
            return site._replace(amount=status_named(site.written))
        if site.amount or site.text is not None:
            return site
        return (self.change.before if before else self.change.after).resolved(site)

    def _event(self, fact: Fact, revision: Revision) -> Event:
        new = revision.new and self._resolved(revision.new)
        has_value = new and (new.amount if fact.kind == "number" else new.text) is not None
        return Event("replaced" if has_value else "removed", revision.old, new, revision.hunk)

    def _texts(self, fact: Fact, only_swaps: bool) -> Iterator[tuple[Fact, Event]]:
        for revision in self._swapped_constants:
            if match(fact, revision.old) > Match.MENTION:
                yield fact, self._event(fact, revision)
        for revision in self._respelled.get(plain_form(fact.text), ()) if self._respelled else ():
            if revision.old.text and may_be_respelled(fact) and not match(fact, revision.old):
                spelled = fact._replace(text=revision.old.text, distinct=False)
                yield spelled, self._event(fact, revision)
        for revision in self._prefixes if fact.text.isupper() else ():
            if _was_prefixed(fact, revision):
                yield fact._replace(text=revision.old.text or ""), self._event(fact, revision)
        for revision in self._file_routes if fact.text.startswith("/") else ():
            if is_same_route(fact.text, revision.old.text or ""):
                yield fact, self._event(fact, revision)
        lost = self._lost_handlers.ending(fact) if fact.method else ()
        if own := [handler for handler in lost if handler.serves(fact)]:
            # What became of its callers is then beside the point.
            yield from ((fact, _unserved(old, self.change.whole.lost_handlers[old])) for old in own)
            return
        hunks = self.change.hunks_with(fact)
        has_moved = bool(hunks) and self.change.whole.keeps(fact.text)
        for hunk in hunks:
            if (only_swaps or has_moved) and not hunk.is_one_for_one:
                continue
            for revision in self.change.strings_lost_in(hunk, fact):
                if match(fact, revision.old) > Match.MENTION:
                    yield fact, self._event(fact, revision)
            if fact.kind in ("name", "flag"):
                names = self.change.names_lost_in(hunk).get(squash(fact.text), ())
                yield from ((fact, _of_name(name)) for name in names if _is_stated(fact, name))
            if fact.method:
                yield from ((fact, event) for event in self._new_methods(fact, hunk))
        yield from ((fact, event) for event in self._wire_names.get(squash(fact.text), ()))

    @cached_property
    def _swaps(self) -> list[ParsedHunk]:
        return [hunk for hunk in self.change.hunks if hunk.is_one_for_one]

    @cached_property
    def _swapped_constants(self) -> list[Revision]:
        revisions = (r for hunk in self._swaps for r in self._resolved_in(hunk))
        return [r for r in revisions if r.old.text and r.old.text not in r.old.written]

    @cached_property
    def _respelled(self) -> dict[str, list[Revision]]:
        """Replaced strings, by what their spellings have in common."""
        found = defaultdict(list)
        for hunk in self._swaps if self.change.whole.is_small else ():
            for revision in self.change.revisions_in(hunk) if hunk.only_swaps_values else ():
                old, new = revision.old.text, revision.new and revision.new.text
                if old and new and plain_form(old) != plain_form(new):
                    found[plain_form(old)].append(revision)
        return found

    @cached_property
    def _prefixes(self) -> list[Revision]:
        """Replaced prefixes, from which a settings library makes the names of its variables."""
        return [
            revision
            for hunk in self._swaps
            for found in re.finditer(ENV_PREFIX, hunk.old.text)
            for revision in self.change.revisions_in(hunk)
            if (revision.old.text or "").rstrip("_") == found[1]
        ]

    @cached_property
    def _file_routes(self) -> list[Revision]:
        """Routes that went with a file's old path, though no line need have changed."""
        whole, found = self.change.whole, []
        for path, route in whole.lost_routes.items():
            moved = whole.change.versions(path).new
            old = _as_route(whole.before.get(path), route)
            new = _as_route(whole.after.get(moved), route_of(moved))
            if old and not {path, moved}.isdisjoint(self.change.touched.paths):
                now = _line_of(new) if new else ParsedSide(None, 1)
                found.append(Revision(old, new, ParsedHunk(_line_of(old), now, (moved, None))))
        return found

    @cached_property
    def _lost_handlers(self) -> Handlers:
        own = set(self.change.hunks)
        return Handlers(old for old, hunk in self.change.whole.lost_handlers.items() if hunk in own)

    def _new_methods(self, fact: Fact, hunk: ParsedHunk) -> Iterator[Event]:
        """A name such as `put` or `PutMapping` gave way to that of another HTTP method."""
        if hunk not in self._methods:
            names = (name for own in self.change.names_lost_in(hunk).values() for name in own)
            self._methods[hunk] = [(n, swap) for n in names if (swap := _methods_swapped(n))]
        for name, (old, new) in self._methods[hunk]:
            line = name.file.line_at(name.start)
            for site in name.file.sites(line, line) if old == fact.method else ():
                if match(fact, site) == Match.WHOLE:
                    yield Event("unserved", site, None, hunk, method=new)

    @cached_property
    def _wire_names(self) -> dict[str, list[Event]]:
        """Old fields that were given another name for the wire, by their squashed form."""
        found = defaultdict(list)
        for hunk in self.change.hunks:
            for field, name in wire_names_added(hunk):
                event = Event("overridden", field, field._replace(text=name), hunk)
                found[squash(field.written)].append(event)
        return found

    @cached_property
    def _new_exits(self) -> list[Event]:
        """Error paths that were given an exit code."""
        found = []
        for hunk in self._swaps:
            old, new, text = hunk.old.file, hunk.new.file, hunk.old.text
            if old and new and "\n" not in text and "exit" not in text.lower() and refuses(text):
                start = old.starts[hunk.old.line - 1]
                for site in new.sites(hunk.new.line, hunk.new.line):
                    if site.amount and site.use.label.lower().endswith("exit"):
                        was = Site(old, start, start, hunk.old.line, site.use)
                        found.append(Event("overridden", was, site, hunk))
        return found

    @cached_property
    def _turns(self) -> list[TurnedComparison]:
        operators = {*COMPARISONS, *NAMED_COMPARISONS}
        hunks = [hunk for hunk in self._swaps if not operators.isdisjoint(hunk.lost_tokens)]
        return turns_in(hunks, self.change)


def _unserved(old: Handler, hunk: ParsedHunk) -> Event:
    """With the handler that took its place, if only the method or only the path differs."""
    line = old.site.line - hunk.old.line + hunk.new.line
    in_place = (
        handlers_in(hunk.new.file).on([line]) if hunk.new.file and hunk.is_one_for_one else []
    )
    stayed = handlers_in(old.site.file)
    new = next((each for each in in_place if not stayed.has(each)), None)
    if new and new.path == old.path:
        return Event("unserved", old.site, None, hunk, method=new.method)
    return Event("unserved", old.site, new.site if new and new.method == old.method else None, hunk)


def _methods_swapped(name: LostName) -> tuple[str, ...]:
    """The old HTTP method and the new, if they are all that changed in it."""
    old, new = set(pieces(name.name)), set(pieces(name.successor))
    is_swap = len(old - new) == len(new - old) == 1 and old ^ new <= HTTP_METHODS
    return (*old - new, *new - old) if is_swap else ()


def _line_of(site: Site) -> ParsedSide:
    return ParsedSide(site.file, site.line, (site.line,))


def _as_route(file: ParsedFile | None, route: str) -> Site | None:
    """At its first handler or component."""
    if not (file and route):
        return None
    start = max(0, file.code.find("export "))
    return Site(file, start, start, file.line_at(start), ROUTE, route)


def _may_lose_a_number(hunk: ParsedHunk) -> bool:
    """Told from its text, so that most of a large change need not be parsed."""
    lost = " ".join(hunk.lost_tokens)
    if hunk.is_one_for_one:  # a unit or a constant may have changed, too
        return bool(re.search(r"\b\d", hunk.old.text) or re.search(r"[A-Z]{3}|Status", lost))
    return re.search(r"\b\d", lost) is not None


def _was_prefixed(fact: Fact, revision: Revision) -> bool:
    """Whether the old prefix and a field made the stated name, which is now not spelled out."""
    old, new, _ = revision
    field = fact.text.removeprefix(f"{(old.text or '').rstrip('_').upper()}_")
    if field == fact.text or not (new and new.text) or fact.text in new.file.code:
        return False
    return squash(new.text) != squash(old.text or "") and any(old.file.lines_with(squash(field)))


def _is_stated(fact: Fact, name: LostName) -> bool:
    if fact.prose:
        is_spelled = bool(fact.key) and name.is_member and _is_under_key(fact, name)
    elif fact.distinct or is_standard(fact.text):
        # A type `LogLevel` that is deleted was not the variable `LOG_LEVEL`.
        is_spelled = bool(name.successor) or fact.text.isupper() == name.name.isupper()
    else:
        # `due_date` shows that DueDate is a name in code, as `github` does not for GitHub.
        is_restyled = len(words := pieces(fact.text)) > 1 and words == pieces(name.name)
        is_choice = (name.is_member or name.is_variant) and _is_under_key(fact, name)
        is_spelled = name.name == fact.text or is_restyled or is_choice
    return is_spelled and not is_local(name.site)


def _is_under_key(fact: Fact, name: LostName) -> bool:
    """ "Status pending" is `Status.Pending`, but `CA=FALSE` is not any enum's `False`."""
    file, line = name.file, name.file.line_at(name.start)
    around = [file.lines[number - 1] for number in (line, *file.headers(line))]
    key = set(stems(fact.key))
    return not key or not key.isdisjoint(stems(" ".join(around)))


def _of_name(name: LostName) -> Event:
    file = name.hunk.new.file
    if name.successor and file and not _moved_up(name.successor, name.hunk):
        return Event("renamed", name.site, file.name_at(name.new_start, name.successor), name.hunk)
    return Event("removed", name.site, None, name.hunk)


def _moved_up(name: str, hunk: ParsedHunk) -> bool:
    """Whether it is the next item of a numbered list that lost one, and so no new name."""
    old, new = hunk.old, hunk.new
    return len(old.lines) > len(new.lines) and old.tokens.count(name) >= new.tokens.count(name)


def _may_be_a_constant(revision: Revision) -> bool:
    """Looking a name up may read the whole target, which a renamed variable is not worth."""
    old = revision.old
    if revision.new is None:
        return False
    if old.text is not None:
        return old.written.startswith(":")
    name = re.split(r"[.:]", old.written)[-1]
    if name.endswith("Exception") or old.file.code.endswith(("raise ", "throw new "), 0, old.start):
        return status_named(name) is not None
    is_called = old.file.code.startswith("(", old.end) and old.use.role != "return"
    is_defined = old.file.constant_at(name) is not None
    return bool(old.use.role) and not is_called and (not name.islower() or is_defined)
