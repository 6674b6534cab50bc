"""A change as the rules see it. Each file is compared once, whichever targets it is in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from specdrift.code.change import Change
from specdrift.code.checks.copies import FileLine, copies_of
from specdrift.code.checks.guards import Guard
from specdrift.code.data_files import without_data
from specdrift.code.files import searchable
from specdrift.code.literals.values import COMPARISONS
from specdrift.code.pairing import FilePair
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.judges.facts.change.hunks import ParsedHunk, side_on
from specdrift.judges.facts.change.records import WithoutRecords
from specdrift.judges.facts.change.removals import Removal, removals_in
from specdrift.judges.facts.change.revisions import (
    LostName,
    Revision,
    WireName,
    names_lost_in,
    revisions_in,
    wire_names_added,
)
from specdrift.text.words import HTTP_METHODS, pieces, squash, stems


class ParsedChange:
    """All of it, since code may move out of a target."""

    def __init__(self, change: Change, after: ParsedFiles) -> None:
        self.change = change
        self.before = WithoutRecords(change.before)
        self.after = after
        self.paths = frozenset(change.paths)
        self.product_paths = change.product_paths
        self._hunks: dict[FilePair, list[ParsedHunk]] = {}

    def hunks(self, paths: Sequence[str]) -> list[ParsedHunk]:
        """Those of these files, and of the code that moved into or out of them."""
        pairs = self.change.pairs(paths)
        for pair in pairs:
            if pair not in self._hunks:
                self._hunks[pair] = list(self._parse_hunks(pair))
        return [hunk for pair in pairs for hunk in self._hunks[pair]]

    def origins(self, paths: Sequence[str]) -> list[str]:
        """The files that had the code of these before the change."""
        return sorted({pair.old for pair in self.change.pairs(paths)})

    def _parse_hunks(self, pair: FilePair) -> Iterator[ParsedHunk]:
        old_file, new_file = self.before.get(pair.old), self.after.get(pair.new)
        # What can no longer be read has not been shown to have lost anything.
        if new_file is None and (old_file is None or pair.new in self.after.code.snapshot):
            return
        path = pair.new if new_file else pair.old
        for hunk in self.change.diff(pair):
            old, new = side_on(old_file, hunk.old), side_on(new_file, hunk.new)
            if (old.lines or new.lines) and not hunk.only_reindents:
                yield ParsedHunk(old, new, (path, hunk.shared_name))

    def is_new(self, site: Site) -> bool:
        return self._hunk_at(site) is not None

    def _hunk_at(self, site: Site) -> ParsedHunk | None:
        file = site.file
        hunks = self.hunks([file.path]) if file.path in self.paths else ()
        return next((h for h in hunks if h.new.file is file and site.line in h.new.lines), None)

    def brought_in(self, site: Site) -> bool:
        """Whether it is new itself, and not merely on a line where another value was replaced."""
        if (hunk := self._hunk_at(site)) is None:
            return False
        stayed = hunk.edits and hunk.only_swaps_values
        return not stayed or any(come[0].start == site.start for _, come in hunk.edits)

    @cached_property
    def additions(self) -> list[ParsedHunk]:
        return [hunk for hunk in self.hunks(self.product_paths) if hunk.new.lines]

    @cached_property
    def added_words(self) -> frozenset[str]:
        return frozenset(word for hunk in self.additions for word in pieces(hunk.new.text))

    @cached_property
    def lost_words(self) -> frozenset[str]:
        """Those that the code has fewer of than it had, and did not bring in on a new line."""
        hunks = self.hunks(self.product_paths)
        old = Counter(word for hunk in hunks for word in pieces(hunk.old.text))
        new = Counter(word for hunk in hunks for word in pieces(hunk.new.text))
        inserted = (hunk for hunk in hunks if len(hunk.new.lines) > len(hunk.old.lines))
        return frozenset(old - new).difference(*(pieces(hunk.new.text) for hunk in inserted))

    @cached_property
    def gained_stems(self) -> dict[object, set[str]]:
        """What each definition has more of than it had."""
        gained: dict[object, set[str]] = defaultdict(set)
        for hunk in self.additions:
            more = Counter(stems(hunk.new.text)) - Counter(stems(hunk.old.text))
            gained[hunk.definition].update(more)
        return gained

    @cached_property
    def gains_code(self) -> bool:
        return any(self.gained_stems.values())

    @cached_property
    def everything(self) -> FileSet:
        code = self.after.code
        paths = {*without_data(code, searchable(code.snapshot.paths)), *self.product_paths}
        return FileSet(self.after, sorted(paths))


class TargetChange:
    """The part of a change that lies in one target's code, indexed by what it took away."""

    def __init__(self, whole: ParsedChange, paths: Sequence[str]) -> None:
        self.whole = whole
        self.touched = FileSet(whole.after, [path for path in paths if path in whole.paths])
        self.before = FileSet(whole.before, paths)
        self._paths = paths
        self._copies: dict[Guard, list[FileLine]] = {}

    @cached_property
    def after(self) -> FileSet:
        return FileSet(self.whole.after, sorted({*self._paths, *self.whole.product_paths}))

    def outward(self) -> Iterator[FileSet]:
        """Where to look for what was removed. The whole repository is the last resort."""
        yield self.after
        yield self.whole.everything

    @cached_property
    def hunks(self) -> list[ParsedHunk]:
        return self.whole.hunks(self.touched.paths)

    @cached_property
    def revisions(self) -> list[Revision]:
        return [revision for hunk in self.hunks for revision in revisions_in(hunk)]

    def revised_texts(self, text: str) -> list[Revision]:
        """Those whose old string has a word in common with `text`."""
        index = self._revisions_by_word
        found = {i for word in _keys(text) for i in index.get(word, ())} if index else ()
        return [self.revisions[position] for position in sorted(found)]

    @cached_property
    def dropped_arguments(self) -> list[Revision]:
        """Numbers that were passed to something, in a definition that is still there."""
        gone = (r for r in self.revisions if r.old.amount and not r.new and r.hunk.definition[1])
        return [r for r in gone if r.old.use.role == "argument" or r.old.use.wider]

    @cached_property
    def turned_words(self) -> set[str]:
        """The tokens of the lines on which a comparison was changed."""
        hunks = (
            h for h in self.hunks if any(a.key in COMPARISONS for run, _ in h.edits for a in run)
        )
        return {token for hunk in hunks for token in hunk.old.tokens}

    @cached_property
    def removals(self) -> list[Removal]:
        return list(removals_in(self.hunks))

    def copies(self, guard: Guard) -> list[FileLine]:
        """Found once for all the targets that share this code."""
        if guard not in self._copies:
            self._copies[guard] = list(copies_of(guard, self.after))
        return self._copies[guard]

    @cached_property
    def lost_names(self) -> dict[str, list[LostName]]:
        """By their squashed form."""
        lost = defaultdict(list)
        for hunk in self.hunks:
            for name in names_lost_in(hunk):
                lost[squash(name.name)].append(name)
        return dict(lost)

    @cached_property
    def swapped_methods(self) -> list[tuple[LostName, str, str]]:
        """Names such as `put` or `PutMapping` that gave way to one of another HTTP method."""
        found = []
        for name in (n for names in self.lost_names.values() for n in names if n.successor):
            old, new = set(pieces(name.name)), set(pieces(name.successor))
            if len(old - new) == len(new - old) == 1 and old ^ new <= HTTP_METHODS:
                found.append((name, min(old - new), min(new - old)))
        return found

    @cached_property
    def renamed_fields(self) -> dict[str, list[WireName]]:
        """Old fields that were given a name for the wire, by their squashed form."""
        found = defaultdict(list)
        for hunk in self.hunks:
            for renamed in wire_names_added(hunk):
                found[squash(renamed.field.written)].append(renamed)
        return dict(found)

    @cached_property
    def _revisions_by_word(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, revision in enumerate(self.revisions):
            for word in _keys(revision.old.text) if revision.old.text else ():
                found[word].append(index)
        return found


@lru_cache(maxsize=4096)
def _keys(text: str) -> frozenset[str]:
    return frozenset(pieces(text) or [text])
