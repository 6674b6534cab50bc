"""Which file of the repository a name in a patch means. It can mean no other file."""

import os
import posixpath
from bisect import bisect_left

from specdrift.repo.snapshot import Snapshot


def readings(snapshot: Snapshot, folder: str, name: str) -> list[str]:
    """From `folder` and from the root, without its `a/` and with it."""
    if name.startswith("/") or name[1:3] == ":/":
        inside = os.path.realpath(name).removeprefix(snapshot.git.root + os.sep)
        paths = [inside.replace(os.sep, "/")]
    else:
        bare = name.partition("/")[2]
        stripped = [base + bare for base in (folder, "") if bare]
        whole = [base + name for base in (folder, "")]
        if name[1:2] == "/":
            paths = stripped + [p for p in whole if _has_folder(snapshot, p[: -len(bare) - 1])]
        else:
            paths = whole + stripped
        paths = list(map(posixpath.normpath, paths))
    return [path for path in dict.fromkeys(paths) if _is_inside(snapshot, path)]


def existing_files(snapshot: Snapshot, folder: str, names: list[str]) -> list[str]:
    """What the names on a diff's two sides may mean, the likeliest first."""
    # Of `session.py` and `session.py.orig`, the copy has the longer name.
    names = sorted(names, key=lambda name: len(posixpath.basename(name)))
    found = [path for name in names for path in readings(snapshot, folder, name)]
    if present := [path for path in dict.fromkeys(found) if path in snapshot]:
        return present
    # A diff made in a subfolder gives only the end of the path.
    endings = tuple(f"/{path}" for name in names for path in readings(snapshot, "", name)[:1])
    matching = [p for p in snapshot.paths if p.endswith(endings) and p.startswith(folder)]
    return matching if len(matching) == 1 else []


def new_file(snapshot: Snapshot, folder: str, name: str) -> str | None:
    """The reading with the fewest folders that do not exist yet."""

    def missing_folders(path: str) -> int:
        return sum(not _has_folder(snapshot, parent) for parent in _parents(path))

    return min(readings(snapshot, folder, name), key=missing_folders, default=None)


def _is_inside(snapshot: Snapshot, path: str) -> bool:
    parts = path.lower().split("/")
    escapes = not {"", ".", "..", ".git"}.isdisjoint(parts) or ":" in parts[0]
    # An entry above it is a link, a submodule or a file.
    return not escapes and not any(parent in snapshot for parent in _parents(path))


def _parents(path: str) -> list[str]:
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def _has_folder(snapshot: Snapshot, folder: str) -> bool:
    index = bisect_left(snapshot.paths, f"{folder}/")
    return any(path.startswith(f"{folder}/") for path in snapshot.paths[index : index + 1])
