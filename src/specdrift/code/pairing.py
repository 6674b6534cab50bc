"""What to compare with what: a file with its other version, and a definition with where it went."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.diff import Changed, FilePair, tokens
from specdrift.code.word_index import word_index

_MAX_HOLDERS = 40  # a name in more of the changed files is no one definition's
_ALIKE = 0.5  # the share of their words that two versions of a definition have in common
_BEFORE, _AFTER = 0, 1


class _Held(NamedTuple):
    """A definition that a file lost or gained."""

    files: FilePair
    name: str


class Pairing:
    """For one group of changed files, `paths`, that code may move between."""

    def __init__(
        self,
        sides: tuple[Codebase, Codebase],
        paths: Sequence[str],
        renames: Mapping[str, str],
        changed: Callable[[FilePair], Changed],
    ) -> None:
        self._sides = sides
        self._paths = paths
        self._changed = changed
        group = set(paths)
        pairs = (FilePair(old, new) for new, old in renames.items())
        self._renamed = {path: pair for pair in pairs if group.issuperset(pair) for path in pair}
        self._unpaired: dict[FilePair, tuple[set[str], set[str]]] = {}
        self._word_indexes: dict[int, dict[str, list[str]]] = {}
        self._moves: dict[str, FilePair | None] = {}

    def versions(self, path: str) -> FilePair:
        """The old and new name of a file, given either."""
        return self._renamed.get(path) or FilePair(path, path)

    def moved(self, files: FilePair) -> dict[str, FilePair]:
        """By name, the definitions that left or entered one file, given its `versions`."""
        if len(self._paths) <= len(set(files)):
            return {}  # there is no other file
        gone, come = self._gone_and_come(files)
        moves = ((name, self._move_of(name)) for name in sorted(gone | come))
        return {name: move for name, move in moves if move}

    def _gone_and_come(self, files: FilePair) -> tuple[set[str], set[str]]:
        if files not in self._unpaired:
            old, new = ({found.name for found in side} - {""} for side in self._changed(files))
            self._unpaired[files] = old - new, new - old
        return self._unpaired[files]

    def _move_of(self, name: str) -> FilePair | None:
        """Its own name must be enough to follow it, or else that with its class's."""
        if name not in self._moves:
            self._moves[name] = None
            left = self._holders(name, _BEFORE)
            came = self._holders(name, _AFTER) if left else []
            if len(left) > 1 or len(came) > 1:
                left = [held for held in left if held.name == name]
                came = [held for held in came if held.name == name]
            if len(left) == len(came) == 1 and self._is_move(left[0], came[0]):
                self._moves[name] = FilePair(left[0].files.old, came[0].files.new)
        return self._moves[name]

    def _holders(self, name: str, side: int) -> list[_Held]:
        """Those that lost it, or gained it. Only files that have the word are parsed."""
        own_name = name.rpartition(".")[2]
        paths = self._word_index(side).get(own_name, [])
        return [
            _Held(files, other)
            for files in map(self.versions, paths if len(paths) <= _MAX_HOLDERS else ())
            for other in self._gone_and_come(files)[side]
            if other.rpartition(".")[2] == own_name
        ]

    def _word_index(self, side: int) -> dict[str, list[str]]:
        if side not in self._word_indexes:
            self._word_indexes[side] = word_index(self._sides[side].snapshot, self._paths)
        return self._word_indexes[side]

    def _is_move(self, left: _Held, came: _Held) -> bool:
        """Two programs may each have a `main`. A constant has little but its name."""
        ours, theirs = self._words(left, _BEFORE), self._words(came, _AFTER)
        is_alike = len(ours & theirs) >= _ALIKE * min(len(ours), len(theirs))
        return left.files != came.files and is_alike

    def _words(self, held: _Held, side: int) -> set[str]:
        spans = (span for name, span in self._changed(held.files)[side] if name == held.name)
        text = "".join(self._sides[side].source(span.path).excerpt(span) for span in spans)
        return {token for token in tokens(text) if token.isidentifier()}
