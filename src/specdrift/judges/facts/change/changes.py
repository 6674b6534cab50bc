"""A change as the rules see it. Each file is compared once, whichever targets it is in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from os.path import splitext

from specdrift.code.change import Change
from specdrift.code.checks.copies import FileLine, copies_of
from specdrift.code.checks.guards import Guard
from specdrift.code.data_files import without_data
from specdrift.code.diff import FilePair
from specdrift.code.files import is_document, is_source, is_test, searchable
from specdrift.code.literals.values import COMPARISONS
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.code.surface.routes import route_of
from specdrift.judges.facts.change.deletions import Deletion, deletions_in
from specdrift.judges.facts.change.handlers import Handler, handlers_in, lost_handlers
from specdrift.judges.facts.change.hunks import ParsedHunk, side_on
from specdrift.judges.facts.change.migrations import is_migration, takes_away
from specdrift.judges.facts.change.records import WithoutRecords
from specdrift.judges.facts.change.removals import Removal, only_deletes, removals_in
from specdrift.judges.facts.change.revisions import LostName, Revision, names_lost_in, revisions_in
from specdrift.judges.facts.matching import is_same_route
from specdrift.judges.facts.occurrences import needles, times_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.text.words import pieces, squash, stems

_SMALL = 12  # changed lines
_MANY_USES = 40  # of one name in one hunk; the first stand for the rest
_MANY_STRINGS = 40  # a word that more of one hunk's strings have tells none of them apart


class ParsedChange:
    """All of it, since code may move out of a target."""

    def __init__(self, change: Change, after: ParsedFiles) -> None:
        self.change = change
        self.before = WithoutRecords(change.before)
        self.after = after
        self.paths = frozenset(change.paths)
        self.product_paths = change.product_paths
        self._hunks: dict[FilePair, list[ParsedHunk]] = {}
        self._taken: dict[str, int] = {}
        self._dropped_by_tests: dict[str, bool] = {}
        self._by_line: dict[ParsedFile, dict[int, ParsedHunk]] = {}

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
        if file not in self._by_line:
            hunks = self.hunks([file.path]) if file.path in self.paths else ()
            own = (hunk for hunk in hunks if hunk.new.file is file)
            self._by_line[file] = {line: hunk for hunk in own for line in hunk.new.lines}
        return self._by_line[file].get(site.line)

    def brought_in(self, site: Site) -> bool:
        """Whether it is new itself, and not merely on a line where another value was replaced."""
        if (hunk := self._hunk_at(site)) is None:
            return False
        stayed = hunk.only_swaps_values and hunk.edits
        return not stayed or any(come[0].start == site.start for _, come in hunk.edits)

    @cached_property
    def additions(self) -> list[ParsedHunk]:
        return [hunk for hunk in self.hunks(self.product_paths) if hunk.new.lines]

    @cached_property
    def added_tokens(self) -> frozenset[str]:
        return frozenset(token for hunk in self.additions for token in hunk.new.tokens)

    @cached_property
    def files_added_to(self) -> list[ParsedFile]:
        return list(dict.fromkeys(hunk.new.file for hunk in self.additions if hunk.new.file))

    @cached_property
    def lost_words(self) -> frozenset[str]:
        """Those that some lines lost, and no others gained."""
        lost: set[str] = set()
        brought: set[str] = set()
        for hunk in self.hunks(self.product_paths):
            old, new = Counter(pieces(hunk.old.text)), Counter(pieces(hunk.new.text))
            lost.update(old - new)
            brought.update(new if len(hunk.new.lines) > len(hunk.old.lines) else new - old)
        return frozenset(lost - brought)

    @cached_property
    def gained_stems(self) -> dict[object, set[str]]:
        """What each definition has more of than it had."""
        gained: dict[object, set[str]] = defaultdict(set)
        for hunk in self.additions:
            more = Counter(stems(hunk.new.text)) - Counter(stems(hunk.old.text))
            gained[hunk.definition].update(more)
        return gained

    def adds(self, text: str) -> bool:
        """Whether an added line has it, in any style."""
        return squash(text) in self._squashed[1]

    def times_taken(self, text: str) -> int:
        """How much more often the removed lines have it than the added ones."""
        if text not in self._taken:
            old, new = (times_in(side, text) for side in self._squashed)
            self._taken[text] = old - new
        return self._taken[text]

    def keeps(self, text: str) -> bool:
        """Whether the added lines have it at least as often as the removed ones."""
        return self.adds(text) and self.times_taken(text) <= 0

    def drops(self, text: str) -> bool:
        """Whether a removed line has it, and no added one."""
        return squash(text) in self._squashed[0] and not self.adds(text)

    def deletes_unused(self, path: str) -> bool:
        """Whether a source file went, and no file that stays had to stop naming it."""
        if path in self.after.code.snapshot or path in self.lost_routes or not is_source(path):
            return False
        return squash(path.rpartition("/")[2].partition(".")[0]) not in self._lost_by_the_rest

    @cached_property
    def _lost_by_the_rest(self) -> str:
        return squash("\n".join(h.old.text for h in self.hunks(self.product_paths) if h.new.file))

    def tests_drop(self, text: str) -> bool:
        if text not in self._dropped_by_tests:
            old, new = self._test_texts
            times = times_in(old, text)
            self._dropped_by_tests[text] = times > 0 and times > times_in(new, text)
        return self._dropped_by_tests[text]

    @cached_property
    def is_small(self) -> bool:
        found: set[ParsedHunk] = set()
        for path in self.product_paths:
            found.update(self.hunks([path]))
            if sum(len(hunk.old.lines) + len(hunk.new.lines) for hunk in found) > _SMALL:
                return False
        return True

    @cached_property
    def lost_routes(self) -> dict[str, str]:
        """By a file's old path, the route that it was and that no file is now."""
        before, after = self.before.code.snapshot, self.after.code.snapshot
        gone = {path: route_of(path) for path in self.product_paths if path not in after}
        added = {route_of(path) for path in self.product_paths if gone and path not in before}
        return {path: route for path, route in gone.items() if route and route not in added}

    @cached_property
    def lost_handlers(self) -> dict[Handler, ParsedHunk]:
        return lost_handlers(self.hunks(self.product_paths))

    @cached_property
    def added_beside_handlers(self) -> dict[ParsedFile, str]:
        """The added lines of each file, less those of the handlers that we can read."""
        lines: dict[ParsedFile, list[str]] = defaultdict(list)
        for file, numbers in ((h.new.file, h.new.lines) for h in self.additions if h.new.file):
            lines[file] += (file.lines[n - 1] for n in numbers if not handlers_in(file).on([n]))
        return {file: "\n".join(own) for file, own in lines.items()}

    def serves(self, route: str) -> bool:
        """Whether a file is that route, after the change."""
        return route.startswith("/") and any(is_same_route(route, own) for own in self._routes)

    @cached_property
    def _routes(self) -> list[str]:
        return list(filter(None, map(route_of, self.after.code.snapshot.paths)))

    @cached_property
    def only_adds_files(self) -> bool:
        return not any(path in self.before.code.snapshot for path in self.product_paths)

    @cached_property
    def only_deletes(self) -> bool:
        """Whether a deletion is all that happened: no code came, and no document explains it."""
        return not self._documents and only_deletes(self.hunks(self.product_paths))

    def edits_specs_beside(self, path: str) -> bool:
        """Whether a document changed under the same top folder."""
        folder = path[: path.find("/") + 1]
        return bool(folder) and any(other.startswith(folder) for other in self._documents)

    @cached_property
    def _documents(self) -> list[str]:
        return list(filter(is_document, self.paths))

    @cached_property
    def _squashed(self) -> list[str]:
        hunks = self.hunks(self.product_paths)
        added = (hunk for hunk in hunks if hunk not in self._migrations)
        sides = "\n".join(h.old.text for h in hunks), "\n".join(h.new.text for h in added)
        return list(map(squash, sides))

    @cached_property
    def _migrations(self) -> set[ParsedHunk]:
        """New ones, which have to name whatever they take away."""
        before = self.before.code.snapshot
        paths = [path for path in self.product_paths if path not in before and is_migration(path)]
        return {hunk for hunk in self.hunks(paths) if not hunk.old.lines}

    def migrates_away(self, name: str) -> bool:
        """Whether a new migration drops or renames it."""
        return times_in(self._migrated_away, name) > 0

    @cached_property
    def _migrated_away(self) -> str:
        return squash("\n".join(line for hunk in self._migrations for line in takes_away(hunk)))

    @cached_property
    def _test_texts(self) -> list[str]:
        hunks = self.change.hunks(sorted(filter(is_test, self.paths)))
        sides = "".join(h.old.text for h in hunks), "".join(h.new.text for h in hunks)
        return list(map(squash, sides))

    @cached_property
    def everything(self) -> FileSet:
        code = self.after.code
        paths = {*without_data(code, searchable(code.snapshot.paths)), *self.product_paths}
        # A file of a type that we do not know is searched for what another of its type lost.
        losers = (h.old.file for h in self.hunks(self.product_paths) if h.old.lines)
        unknown = tuple({splitext(f.path)[1] for f in losers if f and not f.source.language} - {""})
        alike = (path for path in code.snapshot.paths if path.endswith(unknown))
        paths.update(filter(self.change.is_product, alike))
        return FileSet(self.after, sorted(paths))


class TargetChange:
    """The part of a change that lies in one target's code, indexed by what it took away."""

    def __init__(self, whole: ParsedChange, paths: Sequence[str]) -> None:
        self.whole = whole
        self.touched = FileSet(whole.after, [path for path in paths if path in whole.paths])
        self.before = FileSet(whole.before, paths)
        self._paths = paths
        self._copies: dict[Guard, list[FileLine]] = {}
        self._revisions: dict[ParsedHunk, list[Revision]] = {}
        self._names: dict[ParsedHunk, dict[str, list[LostName]]] = {}
        self._strings: dict[ParsedHunk, list[str]] = {}
        self._places: dict[tuple[ParsedHunk, str], list[int]] = {}
        self._holders: dict[str, list[ParsedHunk]] = {}
        self._added_stems: dict[str, set[str]] = {}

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

    def hunks_with(self, fact: Fact) -> list[ParsedHunk]:
        """Those whose old lines may hold the fact, told from their text so that few are parsed."""
        words = needles(fact)
        for word in words:
            if word not in self._holders:
                texts = self._old_texts if word in self._old_text else ()
                self._holders[word] = [hunk for hunk, text in texts if word in text]
        return list(dict.fromkeys(hunk for word in words for hunk in self._holders[word]))

    @cached_property
    def _old_texts(self) -> list[tuple[ParsedHunk, str]]:
        return [(hunk, squash(hunk.old.text)) for hunk in self.hunks if hunk.old.lines]

    @cached_property
    def _old_text(self) -> str:
        return "\n".join(text for _, text in self._old_texts)

    def revisions_in(self, hunk: ParsedHunk) -> list[Revision]:
        if hunk not in self._revisions:
            self._revisions[hunk] = list(revisions_in(hunk))
        return self._revisions[hunk]

    def strings_lost_in(self, hunk: ParsedHunk, fact: Fact) -> Iterator[Revision]:
        """Those that may hold the fact. A hunk of data has too many to match each with each."""
        revisions = self.revisions_in(hunk)
        if hunk not in self._strings:
            self._strings[hunk] = [squash(as_typed(r.old.text or "")) for r in revisions]
        found = [self._places_with(hunk, word) for word in needles(fact)]
        most = max(_MANY_STRINGS, min(map(len, found), default=0))
        places = {place for own in found if len(own) <= most for place in own}
        return map(revisions.__getitem__, sorted(places))

    def _places_with(self, hunk: ParsedHunk, word: str) -> list[int]:
        if (hunk, word) not in self._places:
            self._places[hunk, word] = [
                n for n, text in enumerate(self._strings[hunk]) if word in text
            ]
        return self._places[hunk, word]

    def names_lost_in(self, hunk: ParsedHunk) -> dict[str, list[LostName]]:
        """By their squashed form."""
        if hunk not in self._names:
            lost = self._names[hunk] = {}
            for name in names_lost_in(hunk):
                if len(own := lost.setdefault(squash(name.name), [])) < _MANY_USES:
                    own.append(name)
        return self._names[hunk]

    def stems_added_to(self, path: str) -> set[str]:
        if path not in self._added_stems:
            added = " ".join(hunk.new.text for hunk in self.hunks if hunk.definition[0] == path)
            self._added_stems[path] = set(stems(added))
        return self._added_stems[path]

    @cached_property
    def deletions(self) -> list[Deletion]:
        return [deletion for hunk in self.hunks for deletion in deletions_in(hunk)]

    @cached_property
    def turned_words(self) -> set[str]:
        """The tokens of the lines on which a comparison was changed."""
        hunks = (
            h
            for h in self.hunks
            if h.is_one_for_one and any(a.key in COMPARISONS for run, _ in h.edits for a in run)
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
