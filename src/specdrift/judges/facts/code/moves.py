"""Where changed code came from: a renamed file, or a definition of another file."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.evidence.edits import Changed, Edit
from specdrift.evidence.source import Definition
from specdrift.judges.facts.code.hunks import tokens
from specdrift.judges.facts.code.shelves import Library, Shelf

_MAX_HOLDERS = 40  # a name in more of the changed files is no one definition's
_ALIKE = 0.5  # the share of their words that two versions of a definition have in common


class Files(NamedTuple):
    """Two files to compare, which have one path unless code moved from one to the other."""

    old: str
    new: str


class Moves:
    def __init__(self, edit: Edit, before: Library, after: Library, paths: Sequence[str]) -> None:
        """`paths` are the changed files that code may move between."""
        self._edit = edit
        self._paths = frozenset(paths)
        self._before, self._after = Shelf(before, paths), Shelf(after, paths)
        self._unpaired: dict[Files, tuple[set[str], set[str]]] = {}
        self._moves: dict[str, Files | None] = {}

    def comparisons(self, path: str) -> list[Files]:
        """The file with its other version, and with each file that it traded definitions with."""
        own = self._versions(path)
        moves = self._moved(own).values() if path in self._paths else ()
        return list(dict.fromkeys([own, *moves]))

    def definitions(self, files: Files) -> Changed:
        """Those that differ between the two. One that moved is compared where it went."""
        leaving, arriving = self._versions(files.old), self._versions(files.new)
        old, new = self._changed(leaving).before, self._changed(arriving).after
        moved = self._moved(leaving) if files.old in self._paths else {}
        if leaving == arriving:
            names = {found.name for found in (*old, *new)}.difference(moved)
        else:
            names = {name for name, move in moved.items() if move == files}
        return Changed(_named(old, names), _named(new, names))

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
        if self._paths.issubset(files):
            return {}
        gone, come = self._gone_and_come(files)
        moves = ((name, self._move_of(name)) for name in sorted(gone | come))
        return {name: move for name, move in moves if move}

    def _move_of(self, name: str) -> Files | None:
        if name not in self._moves:
            self._moves[name] = None
            left = [
                f for f in self._holders(self._before, name) if name in self._gone_and_come(f)[0]
            ]
            came = [
                f for f in self._holders(self._after, name) if name in self._gone_and_come(f)[1]
            ]
            if len(left) == len(came) == 1 and self._are_alike(name, left[0], came[0]):
                self._moves[name] = Files(left[0].old, came[0].new)
        return self._moves[name]

    def _holders(self, shelf: Shelf, name: str) -> Iterator[Files]:
        """Found by their text, so that files which cannot have it are not parsed."""
        paths = shelf.words.get(name.rpartition(".")[2], [])
        return map(self._versions, paths if len(paths) <= _MAX_HOLDERS else ())

    def _are_alike(self, name: str, left: Files, came: Files) -> bool:
        """Two programs may each have a `main`. A constant has little but its name."""
        old = _named(self._changed(left).before, {name})
        new = _named(self._changed(came).after, {name})
        ours, theirs = _words(self._before, old), _words(self._after, new)
        return len(ours & theirs) >= _ALIKE * min(len(ours), len(theirs))


def _named(definitions: Sequence[Definition], names: set[str]) -> tuple[Definition, ...]:
    return tuple(found for found in definitions if found.name in names)


def _words(shelf: Shelf, definitions: Sequence[Definition]) -> set[str]:
    code = shelf.library.code
    text = "".join(code.source(span.path).excerpt(span) for _, span in definitions)
    return {token for token in tokens(text) if token.isidentifier()}
