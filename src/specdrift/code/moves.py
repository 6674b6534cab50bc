"""Code that a change takes out of some files, and puts in others.

`Change.moved` pairs only what it is sure of. Here an equal name is enough, since code that is
rewritten on its way out of a target has left it all the same.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specdrift.code.change import Change
from specdrift.code.files import is_document, is_test
from specdrift.code.languages import language_of
from specdrift.code.source import Source


class Move(NamedTuple):
    old_path: str
    new_path: str
    names: tuple[str, ...] = ()  # of the definitions; none where the whole file was renamed


def moves_out_of(change: Change, paths: Sequence[str]) -> Iterator[Move]:
    own = change.after.path_set(paths)
    outside = [path for path in change.paths if path not in own and path in change.after.snapshot]
    if not outside:
        return
    inside = change.among(paths)
    renamed = set()
    if any(path not in change.after.snapshot for path in inside):
        for new, old in change.renames.items():
            if old in own and new not in own:
                renamed.add(old)
                yield Move(old, new)

    homes = [p for p in outside if language_of(p) and not (is_test(p) or is_document(p))]
    if not homes:
        return
    sources = {path: change.sources(path) for path in inside if path not in renamed}
    kept = {name for _, new in sources.values() for name in _names(new)}
    lost = {path: _names(old) - kept for path, (old, _) in sources.items()}
    for new_path in change.among(homes) if any(lost.values()) else ():
        before, after = change.sources(new_path)
        gained = _names(after) - _names(before)
        for old_path, names in lost.items():
            if moved := names & gained:
                yield Move(old_path, new_path, tuple(sorted(moved)))


def _names(source: Source | None) -> set[str]:
    """Without their classes, since a method may move to another, or become a function."""
    names = (name.rpartition(".")[2] for name, _ in (source.definitions if source else ()))
    return {name for name in names if name and not name.startswith("__")}
