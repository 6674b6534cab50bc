"""Where changed code came from: a renamed file, or a definition of another file."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.code.change import Change, Changed
from specdrift.code.source import Definition
from specdrift.judges.facts.code.hunks import tokens
from specdrift.judges.facts.code.shelves import Library, Shelf

_MAX_HOLDERS = 40  # a name in more of the changed files is no one definition's
_ALIKE = 0.5  # the share of their words that two versions of a definition have in common


class Files(NamedTuple):
    """Two files to compare, which have one path unless code moved from one to the other."""

    old: str
    new: str


class _Held(NamedTuple):
    """A definition that a file lost or gained."""

    files: Files
    name: str


class Moves:
    def __init__(self, edit: Change, before: Library, after: Library, paths: Sequence[str]) -> None:
        """`paths` are the changed files that code may move between."""
        self._edit = edit
        self._paths = frozenset(paths)
        self._shelves = Shelf(before, paths), Shelf(after, paths)
        self._unpaired: dict[Files, tuple[set[str], set[str]]] = {}
        self._moves: dict[str, Files | None] = {}

    def comparisons(self, path: str) -> list[Files]:
        """The file with its other version, and with each file that it traded definitions with."""
        own = self._versions(path)
        return list(dict.fromkeys([own, *self._moved(own).values()]))

    def definitions(self, files: Files) -> Changed:
        """Those that differ between the two. One that moved is compared where it went."""
        leaving, arriving = self._versions(files.old), self._versions(files.new)
        old, new = self._changed(leaving).before, self._changed(arriving).after

        def compared(definitions: Sequence[Definition], home: Files) -> tuple[Definition, ...]:
            moved = self._moved(home)
            return tuple(found for found in definitions if moved.get(found.name, home) == files)

        return Changed(compared(old, leaving), compared(new, arriving))

    def _versions(self, path: str) -> Files:
        return self._renamed.get(path) or Files(path, path)

    @cached_property
    def _renamed(self) -> dict[str, Files]:
        """Code that becomes a test or a document is gone, and the reverse is new."""
        renames = (Files(old, new) for new, old in self._edit.renames.items())
        return {path: files for files in renames if self._paths.issuperset(files) for path in files}

    def _changed(self, files: Files) -> Changed:
        return self._edit.definitions(files.new, old_path=files.old)

    def _gone_and_come(self, files: Files) -> tuple[set[str], set[str]]:
        if files not in self._unpaired:
            old, new = ({found.name for found in side} - {""} for side in self._changed(files))
            self._unpaired[files] = old - new, new - old
        return self._unpaired[files]

    def _moved(self, files: Files) -> dict[str, Files]:
        """By name, the definitions that left or entered these."""
        if files.new not in self._paths or self._paths.issubset(files):
            return {}
        gone, come = self._gone_and_come(files)
        moves = ((name, self._move_of(name)) for name in sorted(gone | come))
        return {name: move for name, move in moves if move}

    def _move_of(self, name: str) -> Files | None:
        """Its own name must be enough to follow it, or else that with its class's."""
        if name not in self._moves:
            self._moves[name] = None
            left, came = self._holders(name, 0), self._holders(name, 1)
            if len(left) > 1 or len(came) > 1:
                left = [held for held in left if held.name == name]
                came = [held for held in came if held.name == name]
            if len(left) == len(came) == 1 and self._is_move(left[0], came[0]):
                self._moves[name] = Files(left[0].files.old, came[0].files.new)
        return self._moves[name]

    def _holders(self, name: str, side: int) -> list[_Held]:
        """Those that lost it (side 0) or gained it. Only files that have the word are parsed."""
        own_name = name.rpartition(".")[2]
        paths = self._shelves[side].words.get(own_name, [])
        return [
            _Held(files, other)
            for files in map(self._versions, paths if len(paths) <= _MAX_HOLDERS else ())
            for other in self._gone_and_come(files)[side]
            if other.rpartition(".")[2] == own_name
        ]

    def _is_move(self, left: _Held, came: _Held) -> bool:
        """Two programs may each have a `main`. A constant has little but its name."""
        ours, theirs = self._words(left, 0), self._words(came, 1)
        is_alike = len(ours & theirs) >= _ALIKE * min(len(ours), len(theirs))
        return left.files != came.files and is_alike

    def _words(self, held: _Held, side: int) -> set[str]:
        code = self._shelves[side].library.code
        spans = (span for name, span in self._changed(held.files)[side] if name == held.name)
        text = "".join(code.source(span.path).excerpt(span) for span in spans)
        return {token for token in tokens(text) if token.isidentifier()}
