"""What a change did to the code: files paired across renames, definitions across moves, hunks."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.code.codebase import Codebase
from specdrift.code.diff import (
    Changed,
    FilePair,
    Hunk,
    Line,
    by_definition,
    differing_middle,
    hunks_between,
    lines_of,
    without_equal,
)
from specdrift.code.files import is_design, is_document, is_test, is_vendored
from specdrift.code.source import Definition, Source
from specdrift.model.evidence import Location
from specdrift.model.text import Span
from specdrift.repo.snapshot import Unreadable

if TYPE_CHECKING:
    from specdrift.code.pairing import Pairing

_QUOTED_CHARS = 240


class Change:
    """`paths` are the files that were added, edited or deleted.

    Those in `also_product` count as the product's code, though their names say otherwise.
    """

    def __init__(
        self,
        before: Codebase,
        after: Codebase,
        paths: Sequence[str],
        also_product: Iterable[str] = (),
    ) -> None:
        self.before = before
        self.after = after
        self.paths = paths
        self._paths = frozenset(paths)
        self._also_product = frozenset(also_product)
        self._changed: dict[tuple[FilePair, bool], Changed] = {}
        self._pairs: dict[str, list[FilePair]] = {}
        self._diffs: dict[tuple[FilePair, bool], list[Hunk]] = {}
        self._reformatted: dict[FilePair, set[str | None]] = {}

    @cached_property
    def product_paths(self) -> list[str]:
        """Those of `paths`, of any type, that are not tests, documents or vendored code."""
        return [path for path in sorted(self.paths) if self.is_product(path)]

    def is_product(self, path: str) -> bool:
        is_other = is_test(path) or is_vendored(path) or is_document(path) or is_design(path)
        return not is_other or path in self._also_product

    @cached_property
    def renames(self) -> dict[str, str]:
        """The old path of each renamed file by its new one, even if it was edited too."""
        before, after = self.before.snapshot, self.after.snapshot
        deleted = [path for path in self.paths if path not in after and before.is_file(path)]
        added = [path for path in self.paths if path not in before and after.is_file(path)]
        if not (deleted and added):
            return {}
        from specdrift.code.renames import find_renames

        return find_renames(before, deleted, after, added)

    def among(self, *paths: Sequence[str]) -> list[str]:
        """Those that changed, read on both sides."""
        sets = tuple(self.after.path_set(some) for some in paths if some)
        return self.after.once((self, sets), lambda: self._read(sets))

    def _read(self, sets: Iterable[frozenset[str]]) -> list[str]:
        changed = sorted({path for some in sets for path in self._paths & some})
        self.before.load(changed)
        self.after.load(changed)
        return changed

    def sources(self, path: str) -> tuple[Source | None, Source | None]:
        """The file before and after, or None where it is absent or may not be read."""
        return _source(self.before, path), _source(self.after, path)

    def alters(self, path: str, comments: bool = False) -> bool:
        """Whether a judge would see any difference in the file."""
        old, new = ("".join(side.lines(comments)) if side else "" for side in self.sources(path))
        return old != new

    def hunks(self, paths: Sequence[str], comments: bool = False) -> list[Hunk]:
        """Those of these files, and of the code that moved into or out of them.

        Each lies in one definition. A file or definition that only moved has none.
        """
        whole = (hunk for files in self.pairs(paths) for hunk in self.diff(files, comments))
        return [part for hunk in whole for part in by_definition(hunk)]

    def only_reformats(self, hunk: Hunk) -> bool:
        """Whether its definition, or its whole file, was only wrapped, spaced or quoted anew."""
        files = FilePair(hunk.old.path, hunk.new.path)
        if files not in self._reformatted:
            from specdrift.code.formatting import only_reformatted

            old, new = _source(self.before, files.old), _source(self.after, files.new)
            names = (each.shared_name for each in self.diff(files))
            found = only_reformatted(old, new, names, self.after.store) if old and new else set()
            self._reformatted[files] = found
        return not self._reformatted[files].isdisjoint([None, hunk.shared_name])

    def pairs(self, paths: Sequence[str]) -> list[FilePair]:
        """Each changed file with its other version, and with those it traded definitions with."""
        changed = [path for path in paths if path in self._paths]
        if unread := [path for path in changed if path not in self._pairs]:
            self.before.load(unread)
            self.after.load(unread)
            for path in unread:
                own = self.versions(path)
                self._pairs[path] = [own, *self.moved(path).values()]
        return list(dict.fromkeys(files for path in changed for files in self._pairs[path]))

    def versions(self, path: str) -> FilePair:
        """The old and the new name of a changed file, given either."""
        return self._pairing(path).versions(path)

    def moved(self, path: str) -> dict[str, FilePair]:
        """By name, the definitions that left or entered a changed file, with both their homes."""
        return self._pairing(path).moved(self.versions(path))

    def _pairing(self, path: str) -> "Pairing":
        """Code that becomes a test or a document is gone, and the reverse is new."""
        return self._product_pairing if self.is_product(path) else self._other_pairing

    @cached_property
    def _product_pairing(self) -> "Pairing":
        return self._pairing_of(self.product_paths)

    @cached_property
    def _other_pairing(self) -> "Pairing":
        return self._pairing_of(sorted(self._paths.difference(self.product_paths)))

    def _pairing_of(self, paths: Sequence[str]) -> "Pairing":
        from specdrift.code.pairing import Pairing

        return Pairing((self.before, self.after), paths, self.renames, self._compare)

    def diff(self, files: FilePair, comments: bool = False) -> list[Hunk]:
        """The hunks of one of `pairs`. One may run over several added or deleted definitions."""
        if (files, comments) not in self._diffs:
            old, new = _source(self.before, files.old), _source(self.after, files.new)
            hunks = []
            # What can no longer be read has not been shown to have lost anything.
            if new or files.new not in self.after.snapshot:
                leaving = self._compare(self.versions(files.old), comments).before
                arriving = self._compare(self.versions(files.new), comments).after
                was = _lines(old, self._compared_in(files, files.old, leaving), comments)
                now = _lines(new, self._compared_in(files, files.new, arriving), comments)
                hunks = list(hunks_between(files.old, was, files.new, now))
            self._diffs[files, comments] = hunks
        return self._diffs[files, comments]

    def _compared_in(
        self, files: FilePair, home: str, definitions: Sequence[Definition]
    ) -> list[Definition]:
        """A definition that moved is compared where it went, and any other within its `home`."""
        own, moved = self.versions(home), self.moved(home)
        return [found for found in definitions if moved.get(found.name, own) == files]

    def definitions(self, path: str, comments: bool = False) -> Changed:
        """Those that differ between the two files of this name."""
        return self._compare(FilePair(path, path), comments)

    def _compare(self, files: FilePair, comments: bool = False) -> Changed:
        if (files, comments) not in self._changed:
            old = _texts(_source(self.before, files.old), comments)
            new = _texts(_source(self.after, files.new), comments)
            self._changed[files, comments] = Changed(_unmatched(old, new), _unmatched(new, old))
        return self._changed[files, comments]

    def locations(self, paths: Sequence[str], comments: bool = False) -> list[Location]:
        """The changed lines of each changed definition among `paths`, with the first quoted."""
        return [location for path in self.among(paths) for location in self._locate(path, comments)]

    def _locate(self, path: str, comments: bool) -> Iterable[Location]:
        old_source, new_source = self.sources(path)
        for old, new in _paired(self.definitions(path, comments)):
            was = _lines(old_source, [old] if old else [], comments)
            now = _lines(new_source, [new] if new else [], comments)
            gone, come = differing_middle([line.text for line in was], [line.text for line in now])
            removed, added = was[gone], now[come]
            if added or not removed:
                first, last = (added or now)[0].number, (added or now)[-1].number
            elif now:  # the line that now stands where they stood
                first = last = now[min(gone.start, len(now) - 1)].number
            elif new_source:
                first = last = min(removed[0].number, new_source.line_count)
            else:
                first, last = removed[0].number, removed[-1].number
            name = (now or was)[0].definition
            quotes = [quoted(lines[0].text) if lines else None for lines in (removed, added)]
            yield Location(Span(path, first, last), name, *quotes)


def quoted(line: str) -> str:
    return line.strip()[:_QUOTED_CHARS]


def _source(code: Codebase, path: str) -> Source | None:
    try:
        return code.source(path)
    except Unreadable:
        return None


def _lines(source: Source | None, definitions: Sequence[Definition], comments: bool) -> list[Line]:
    return lines_of(definitions, source.lines(comments)) if source else []


Texts = dict[Definition, tuple[str, str]]  # the name and text of each


def _texts(source: Source | None, comments: bool) -> Texts:
    if source is None:
        return {}
    texts = ((found, source.excerpt(found.span, comments)) for found in source.definitions)
    return {found: (found.name, text) for found, text in texts if text}


def _unmatched(ours: Texts, theirs: Texts) -> tuple[Definition, ...]:
    unmatched = without_equal(ours, theirs.values())
    if unmatched or len(ours) != len(theirs):
        return tuple(unmatched)
    # Only the order changed, which matters to routes, middleware and match clauses.
    return tuple(a for a, b in zip(ours, theirs, strict=True) if ours[a][1] != theirs[b][1])


def _paired(changed: Changed) -> list[tuple[Definition | None, Definition | None]]:
    """By name, and then, if as many are left on each side, in order: those were renamed."""
    by_name: dict[str, list[Definition]] = {}
    for old in reversed(changed.before):
        by_name.setdefault(old.name, []).append(old)
    olds = [by_name[new.name].pop() if by_name.get(new.name) else None for new in changed.after]
    gone = sorted((old for left in by_name.values() for old in left), key=lambda old: old.span)
    if len(gone) == olds.count(None):
        renamed = iter(gone)
        olds, gone = [old or next(renamed) for old in olds], []
    return [*zip(olds, changed.after, strict=True), *((old, None) for old in gone)]
