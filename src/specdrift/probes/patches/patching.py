"""What a snapshot's files would hold with a patch applied. A patch can name no other file."""

import os
import posixpath
from contextlib import suppress

from specdrift.model.globs import starting_with
from specdrift.model.problems import SpecdriftError
from specdrift.probes.patches.diffs import FileDiff, parse_patch
from specdrift.repo.hunks import Rejected, apply_hunks
from specdrift.repo.snapshot import Snapshot

Contents = dict[str, bytes | None]  # None: deleted

MAX_FILES = 100
_MAX_NAME_CHARS = 4096
_REMAKE = "Make the edit again, save `git diff` over the patch, and undo the edit."


def patched_contents(snapshot: Snapshot, path: str, folder: str) -> Contents:
    """Only the files that the patch at `path` changes. `folder` is its config's."""
    diffs = parse_patch(path, snapshot.text(path))
    if len(diffs) > MAX_FILES:
        message = f"{path} changes {len(diffs):,} files, and the limit is {MAX_FILES}."
        raise SpecdriftError("limit", message, "A probe should break one thing.")
    patching = _Patching(snapshot, path, folder)
    for diff in diffs:
        patching.apply(diff)
    changed = {
        name: None if text is None else text.encode()
        for name, text in patching.texts.items()
        if text != (_text(snapshot, name) if name in snapshot else None)
    }
    if not changed:
        raise SpecdriftError("config", f"{path} changes nothing.", _REMAKE)
    return changed


class _Patching:
    """Texts are those that a judge reads, so line endings and a BOM play no part."""

    def __init__(self, snapshot: Snapshot, path: str, folder: str) -> None:
        self._snapshot = snapshot
        self._path = path
        self._folder = folder
        self.texts: dict[str, str | None] = {}

    def apply(self, diff: FileDiff) -> None:
        written = [name for name in (diff.old, None if diff.move else diff.new) if name]
        if not written or max(map(len, (diff.old or "", diff.new or ""))) > _MAX_NAME_CHARS:
            raise self._fault("has a header that names no file")
        files = existing_files(self._snapshot, self._folder, written) if diff.old else []
        # `diff -N` marks a new file by its hunk alone.
        if diff.new and not files and (diff.old is None or diff.hunks.startswith("@@ -0,0 ")):
            self._edit([self._destination(diff.new)], diff)
        elif files:
            self._edit(files, diff)
        elif any(possible_paths(self._snapshot, self._folder, name) for name in written):
            raise self._fault(f"no longer applies: there is no file {written[0]}")
        else:
            raise self._outside(written[0])

    def _edit(self, candidates: list[str], diff: FileDiff) -> None:
        refusals = []
        for path in candidates:
            text = _text(self._snapshot, path) if path in self._snapshot else ""
            try:
                edited = _applied(text, diff.hunks) if diff.hunks else text
            except Rejected as rejected:
                refusals.append(self._refusal(path, text, diff, rejected.line))
                continue
            changes: dict[str, str | None] = {path: edited if diff.new and edited else None}
            if diff.move and diff.new:
                changes = {path: None} if diff.move == "rename" else {}
                changes[self._destination(diff.new)] = edited
            self.texts |= changes
            # A later commit in the same file of patches builds on this one.
            self._snapshot = self._snapshot.with_contents(
                {name: None if text is None else text.encode() for name, text in changes.items()}
            )
            return
        raise refusals[0]

    def _destination(self, name: str) -> str:
        path = new_file(self._snapshot, self._folder, name)
        if path is None:
            raise self._outside(name)
        if path in self._snapshot:
            raise self._fault(f"adds {path}, which exists", "If the patch is applied, undo it.")
        return path

    def _refusal(self, path: str, text: str, diff: FileDiff, line: int | None) -> SpecdriftError:
        if line is None:
            return self._fault(f"has a malformed hunk for {path}")
        with suppress(Rejected):
            apply_hunks(text, diff.hunks, reverse=True)
            hint = "Undo the edit there: probes start from intact code. Or else remake the patch."
            return self._fault(f"does not apply, and seems to be applied to {path} already", hint)
        return self._fault(f"no longer applies: {path} has changed around line {max(line, 1)}")

    def _outside(self, name: str) -> SpecdriftError:
        hint = "Paths start at the config's folder or at the repository's root."
        return self._fault(f"names {name}, which is outside the repository's own files", hint)

    def _fault(self, what: str, hint: str = _REMAKE) -> SpecdriftError:
        return SpecdriftError("config", f"{self._path} {what}.", hint)


def _applied(text: str, hunks: str) -> str:
    with suppress(Rejected):
        return apply_hunks(text, hunks)
    # Editors and hooks trim the ends of lines, in a patch or in the code.
    return apply_hunks(_trimmed(text), _trimmed(hunks))


def _trimmed(text: str) -> str:
    return "\n".join(map(str.rstrip, text.split("\n")))


def _text(snapshot: Snapshot, path: str) -> str:
    return snapshot.text(path).replace("\ufeff", "")


def possible_paths(snapshot: Snapshot, folder: str, name: str) -> list[str]:
    """What a name in a patch may mean: from `folder` or the root, with or without its `a/`."""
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
    found = [path for name in names for path in possible_paths(snapshot, folder, name)]
    if present := [path for path in dict.fromkeys(found) if path in snapshot]:
        return present
    # A diff made in a subfolder gives only the end of the path.
    endings = tuple(f"/{path}" for name in names for path in possible_paths(snapshot, "", name)[:1])
    matching = [p for p in snapshot.paths if p.endswith(endings) and p.startswith(folder)]
    return matching if len(matching) == 1 else []


def new_file(snapshot: Snapshot, folder: str, name: str) -> str | None:
    """The possible path with the fewest folders that do not exist yet."""

    def missing_folders(path: str) -> int:
        return sum(not _has_folder(snapshot, parent) for parent in _parents(path))

    return min(possible_paths(snapshot, folder, name), key=missing_folders, default=None)


def _is_inside(snapshot: Snapshot, path: str) -> bool:
    parts = path.lower().split("/")
    escapes = not {"", ".", "..", ".git"}.isdisjoint(parts) or ":" in parts[0]
    # An entry above it is a link, a submodule or a file.
    return not escapes and not any(parent in snapshot for parent in _parents(path))


def _parents(path: str) -> list[str]:
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def _has_folder(snapshot: Snapshot, folder: str) -> bool:
    return bool(starting_with(f"{folder}/", snapshot.paths))
