"""What a change did to the code, definition by definition."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from specdrift.code.codebase import Codebase
from specdrift.code.source import Definition, Source
from specdrift.model.evidence import Location
from specdrift.model.text import Span
from specdrift.repo.snapshot import Unreadable

K = TypeVar("K")
V = TypeVar("V")

_QUOTED_CHARS = 240


class Changed(NamedTuple):
    """The definitions of one file that have no equal on the other side."""

    before: tuple[Definition, ...]
    after: tuple[Definition, ...]


class Change:
    """`paths` are the files that were added, edited or deleted."""

    def __init__(self, before: Codebase, after: Codebase, paths: Sequence[str]) -> None:
        self.before = before
        self.after = after
        self.paths = paths
        self._paths = frozenset(paths)
        self._changed: dict[tuple[str, str, bool], Changed] = {}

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

    def definitions(self, path: str, comments: bool = False, old_path: str = "") -> Changed:
        """`old_path` is the file to compare it with, if that had another name."""
        key = old_path or path, path, comments
        if key not in self._changed:
            old = _texts(_source(self.before, old_path or path), comments)
            new = _texts(_source(self.after, path), comments)
            self._changed[key] = Changed(_unmatched(old, new), _unmatched(new, old))
        return self._changed[key]

    def locations(self, paths: Sequence[str], comments: bool = False) -> list[Location]:
        """The changed lines of each changed definition among `paths`, with the first quoted."""
        return [location for path in self.among(paths) for location in self._locate(path, comments)]

    def _locate(self, path: str, comments: bool) -> Iterable[Location]:
        old_source, new_source = self.sources(path)
        for old, new in _paired(self.definitions(path, comments)):
            was, now = _numbered(old_source, old, comments), _numbered(new_source, new, comments)
            removed, added = _differing(was, now)
            if added or not removed:
                first, last = (added or now)[0][0], (added or now)[-1][0]
            elif now:  # the line that now stands where they stood
                first = last = now[min(was.index(removed[0]), len(now) - 1)][0]
            elif new_source:
                first = last = min(removed[0][0], new_source.line_count)
            else:
                first, last = removed[0][0], removed[-1][0]
            name = new.name if new else old.name if old else ""
            quotes = [quoted(lines[0][1]) if lines else None for lines in (removed, added)]
            yield Location(Span(path, first, last), name, *quotes)


def _source(code: Codebase, path: str) -> Source | None:
    try:
        return code.source(path)
    except Unreadable:
        return None


def without_equal(ours: Mapping[K, V], theirs: Iterable[V]) -> dict[K, V]:
    """Ours that are left when each of theirs has taken one with an equal value."""
    spare = Counter(theirs)
    left = {}
    for key, value in ours.items():
        spare[value] -= 1
        if spare[value] < 0:
            left[key] = value
    return left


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


Lines = list[tuple[int, str]]


def _numbered(source: Source | None, definition: Definition | None, comments: bool) -> Lines:
    if source is None or definition is None:
        return []
    _, first, last = definition.span
    lines = enumerate(source.lines(comments)[first - 1 : last], first)
    return [(number, line) for number, line in lines if line]


def _differing(old: Lines, new: Lines) -> tuple[Lines, Lines]:
    """What is left of each without their common start and end."""
    start, end, shorter = 0, 0, min(len(old), len(new))
    while start < shorter and old[start][1] == new[start][1]:
        start += 1
    while end < shorter - start and old[-1 - end][1] == new[-1 - end][1]:
        end += 1
    return old[start : len(old) - end], new[start : len(new) - end]


def quoted(line: str) -> str:
    return line.strip()[:_QUOTED_CHARS]
