"""The one diff: how two sequences differ, and the hunks between two versions of a file."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple, TypeVar

from specdrift.code.source import Definition

K = TypeVar("K")
V = TypeVar("V")

# A word or an operator, such as `>=`, `&&`, `=>` or the shell's `-lt`.
TOKEN = r"\w+|[<>=!]=+|&&|\|\||[-=]>|::|(?<= )-(?:[lg][te]|eq|ne)\b|\S"
# Aligning is quadratic at worst, and a rewrite this large has no one-for-one edits in it.
_MAX_PAIRS = 1_000_000


class Line(NamedTuple):
    number: int
    text: str
    definition: str  # the name of the one that it is in, or ""


class Side(NamedTuple):
    """The lines that a hunk removed, or those that it added. There may be none."""

    path: str
    definition: str  # the name of the enclosing one, or ""
    line: int  # where they start, or would have started
    lines: tuple[Line, ...] = ()

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(line.number for line in self.lines)

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)


class Hunk(NamedTuple):
    """A run of lines that differ. Blank lines of code are left out, and comments unless wanted."""

    old: Side
    new: Side
    shared_name: str | None  # that of its definition, if both sides have one of that name

    @property
    def only_reindents(self) -> bool:
        return _stripped(self.old.lines) == _stripped(self.new.lines)


class FilePair(NamedTuple):
    """Two files to compare, which have one path unless code moved from one to the other."""

    old: str
    new: str


class Changed(NamedTuple):
    """The definitions of a pair of files that have no equal on the other side."""

    before: tuple[Definition, ...]
    after: tuple[Definition, ...]


def tokens(text: str) -> list[str]:
    return re.findall(TOKEN, text)


def without_equal(ours: Mapping[K, V], theirs: Iterable[V]) -> dict[K, V]:
    """Ours that are left when each of theirs has taken one with an equal value."""
    spare = Counter(theirs)
    left = {}
    for key, value in ours.items():
        spare[value] -= 1
        if spare[value] < 0:
            left[key] = value
    return left


def differing_middle(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[slice, slice]:
    """What is left of each without their common start and end."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return slice(start, old_end), slice(start, new_end)


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[slice, slice]]:
    """Each run of `old` that went, with the run of `new` that took its place."""
    gone, come = differing_middle(old, new)
    old, new, start = old[gone], new[come], gone.start
    if not old and not new:
        return []
    if not 1 < len(old) * len(new) <= _MAX_PAIRS:
        return [(gone, come)]
    if _ends_traded_places(old, new):
        ends = slice(start, start + 1), slice(gone.stop - 1, gone.stop)
        return [(end, end) for end in ends]
    from difflib import SequenceMatcher

    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [
        (slice(start + old_start, start + old_end), slice(start + new_start, start + new_end))
        for tag, old_start, old_end, new_start, new_end in opcodes
        if tag != "equal"
    ]


def _ends_traded_places(old: Sequence[Hashable], new: Sequence[Hashable]) -> bool:
    """Two values that trade places can as well be read as one that moved, which hides both."""
    return len(old) > 1 and [old[-1], *old[1:-1], old[0]] == list(new)


def lines_of(definitions: Iterable[Definition], texts: Sequence[str]) -> list[Line]:
    """Given `Source.lines` of their file, where a line that is not sent is empty."""
    return [
        Line(number, text, name)
        for name, span in definitions
        for number, text in enumerate(texts[span.line - 1 : span.end_line], span.line)
        if text
    ]


def hunks_between(
    old_path: str, old: Sequence[Line], new_path: str, new: Sequence[Line]
) -> Iterator[Hunk]:
    """Definitions are matched by name. The rest are compared in order, as they may be renamed."""
    shared = {line.definition for line in old} & {line.definition for line in new}
    groups: dict[str | None, tuple[list[Line], list[Line]]] = {}
    for side, lines in enumerate((old, new)):
        for line in lines:
            key = line.definition if line.definition in shared else None
            groups.setdefault(key, ([], []))[side].append(line)
    groups[None] = groups.pop(None, ([], []))  # these come last
    for name, (was, now) in groups.items():
        # Wrapping lines in a block indents them all, and changes none of them.
        runs = differences(_stripped(was), _stripped(now))
        runs = runs or differences([line.text for line in was], [line.text for line in now])
        for gone, come in runs:
            removed = _side(old_path, was, gone, name, 1)
            yield Hunk(removed, _side(new_path, now, come, name, removed.line), name)


def by_definition(hunk: Hunk) -> Iterator[Hunk]:
    """A hunk that runs over several definitions, as a new file's does, cut into one for each."""
    for old, new in zip_longest(_cut(hunk.old), _cut(hunk.new)):
        yield Hunk(old or _after(hunk.old), new or _after(hunk.new), hunk.shared_name)


def _cut(side: Side) -> Iterator[Side]:
    for name, group in groupby(side.lines, lambda line: line.definition):
        lines = tuple(group)
        yield Side(side.path, name, lines[0].number, lines)


def _after(side: Side) -> Side:
    return Side(side.path, "", side.lines[-1].number) if side.lines else side


def _side(path: str, lines: list[Line], run: slice, name: str | None, otherwise: int) -> Side:
    if not lines:
        return Side(path, "", otherwise)
    first, taken = lines[min(run.start, len(lines) - 1)], tuple(lines[run])
    return Side(path, first.definition if taken else name or "", first.number, taken)


def _stripped(lines: Iterable[Line]) -> list[str]:
    return [line.text.strip() for line in lines]
