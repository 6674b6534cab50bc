"""The snapshots of each scope: the one that is judged, and those that it is compared with."""

import os
import stat
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.text import digest
from specdrift.repo.git import EMPTY_TREE, Call, Git
from specdrift.repo.listing import Listing
from specdrift.repo.snapshot import FILE, ID_START, ON_DISK, SYMLINK, Snapshot

_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")
_INDEX = ("ls-files", "--stage", "-z")
_DIRTY = ("diff-files", "--name-only", "-z", "--ignore-submodules")
_UNTRACKED = ("ls-files", "--others", "--exclude-standard", "-z")
_ABSENT = "000000"  # the mode of a path on the side that lacks it
# How the id of an empty file starts, under SHA-1 and under SHA-256.
_EMPTY_BLOBS = ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda11")
_FETCH_HINT = "Check the name. A shallow clone needs more history: `git fetch --unshallow`."


class Before:
    """An earlier state, held as its differences from the judged snapshot."""

    def __init__(self, after: Snapshot, entries: dict[str, str | None]) -> None:
        self._after = after
        self._entries = entries
        self.changed = sorted(entries)  # added, edited and deleted paths

    @cached_property
    def identity(self) -> str:
        """Names the content of both sides."""
        return digest(self._after.identity, sorted(self._entries.items()))

    @cached_property
    def snapshot(self) -> Snapshot:
        return self._after.with_entries(self._entries)

    @property
    def deleted_files(self) -> list[str]:
        return [p for p in self.changed if p not in self._after and self.snapshot.is_file(p)]

    @property
    def added_files(self) -> list[str]:
        return [p for p in self.changed if p not in self.snapshot and self._after.is_file(p)]


class View(NamedTuple):
    after: Snapshot
    befores: tuple[Before, ...] = ()  # none in a full run, and one for each parent of a merge


def started_git(is_staged: bool) -> Git | None:
    """The repository here, already listing what `staged` or `working_tree` will want."""
    try:
        git = Git()
        wanted = [_diff_args("HEAD")] if is_staged else [_DIRTY, _UNTRACKED]
        git.start_ahead(_INDEX, *wanted)
    except SpecdriftError:
        return None  # the run meets the same fault, and reports it in its own format
    return git


def staged(git: Git) -> View:
    listing = git.start(*_INDEX)
    against_head = _diff_index(git, "HEAD")
    bases = ["HEAD", *_merge_heads(git)]
    index = _index(git, listing)
    diff = against_head.output_or_none()
    if diff is None:  # there is no commit yet
        bases[0] = head_or_empty_tree(git)
        diff = _diff_index(git, bases[0]).output()
    if b" U\0" in diff:
        path = next(path for path, _, status in _parse_raw(diff) if status == "U")
        hint = "Resolve it, `git add` it, and run again."
        raise SpecdriftError("git", f"{path} has a merge conflict.", hint)
    olds = [_old_entries(diff)]
    olds += [_old_entries(_diff_index(git, head).output()) for head in bases[1:]]
    emptied = [path for path in olds[0] if _is_empty(index.entry(path))]
    after = index.with_entries(dict.fromkeys(_intents_to_add(git, bases[0], emptied)))
    befores = []
    for old in olds:
        # A file that is only intended is on neither side.
        entries = {path: entry for path, entry in old.items() if entry or path in after}
        befores.append(Before(after, entries))
    return View(after, tuple(befores))


def working_tree(git: Git, revision: str | None = None) -> View:
    """Tracked files and untracked ones not ignored, compared with `revision` if it is given."""
    listing = git.start(*_INDEX)
    dirty = git.start(*_DIRTY)
    untracked = git.start(*_UNTRACKED)
    bases = []
    if revision == "HEAD":
        bases = [head_or_empty_tree(git), *_merge_heads(git)]
    elif revision is not None:
        bases = [_commit(git, revision)]
    diffs = [_diff_index(git, base) for base in bases]
    index = _index(git, listing)
    on_disk = _names(dirty.output()) + _names(untracked.output())
    after = index.with_entries({p: _disk_entry(git, p) for p in on_disk})
    befores = []
    for diff in diffs:
        old = {path: index.entry(path) for path in on_disk}
        old |= _old_entries(diff.output())
        befores.append(Before(after, _really_changed(after, old)))
    return View(after, tuple(befores))


def commit_range(git: Git, revisions: str) -> View:
    """`A..B` or `A...B`, where a missing end is HEAD."""
    symmetric = "..." in revisions
    start, _, end = revisions.partition("..." if symmetric else "..")
    base, tip = _commit(git, start or "HEAD"), _commit(git, end or "HEAD")
    listing = git.start("ls-tree", "-r", "-z", "--full-tree", tip)
    if symmetric:
        base = _merge_base(git, base, tip, revisions)
    diff = git.start("diff-tree", "-r", *_RAW, base, tip, "--")
    after = Snapshot(git, Listing(listing.output(), id_field=2))
    old = _old_entries(diff.output())
    return View(after, (Before(after, old),))


def differences(git: Git, old: str, new: str) -> dict[str, tuple[str | None, str | None]]:
    """Each path that differs between two commits, with its entry in both."""
    calls = [git.start("diff-tree", "-r", *_RAW, *ends, "--") for ends in ((old, new), (new, old))]
    olds, news = (_old_entries(call.output()) for call in calls)
    return {path: (olds[path], news[path]) for path in olds}


def _merge_base(git: Git, base: str, tip: str, revisions: str) -> str:
    if common := git.start("merge-base", base, tip).output_or_none():
        return common.decode().strip()
    if git.text("rev-parse", "--is-shallow-repository") == "true":
        raise SpecdriftError("git", f"{revisions} has no merge base here.", _FETCH_HINT)
    return _empty_tree(git)  # they share no history, as when the first commit is rewritten


def _diff_index(git: Git, tree: str, *flags: str) -> Call:
    return git.start(*_diff_args(tree, *flags))


def _diff_args(tree: str, *flags: str) -> tuple[str, ...]:
    # The closing `--` keeps a file named HEAD from being taken for the revision.
    return ("diff-index", "--cached", *flags, *_RAW, tree, "--")


def _resolve(git: Git, revision: str) -> str | None:
    call = git.start("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
    found = call.output_or_none()
    return found.decode().strip() if found else None


def _commit(git: Git, revision: str) -> str:
    if revision == EMPTY_TREE:
        return _empty_tree(git)
    # A tree will do as well: CI compares a first push with the empty one.
    found = _resolve(git, f"{revision}^{{commit}}") or _resolve(git, f"{revision}^{{tree}}")
    if found is None:
        is_path = os.path.exists(revision)
        hint = f"To name a path, write `--diff HEAD {revision}`." if is_path else _FETCH_HINT
        raise SpecdriftError("git", f"There is no revision {revision!r} here.", hint)
    return found


def head_or_empty_tree(git: Git) -> str:
    return _resolve(git, "HEAD") or _empty_tree(git)


def _empty_tree(git: Git) -> str:
    return git.text("hash-object", "-t", "tree", "--stdin")


def _merge_heads(git: Git) -> list[str]:
    try:
        with open(os.path.join(git.directory, "MERGE_HEAD"), encoding="ascii") as file:
            return file.read().split()
    except FileNotFoundError:
        # A merge with no conflicts names its heads only in the environment of its hook.
        return [name.removeprefix("GITHEAD_") for name in git.env if name.startswith("GITHEAD_")]


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _index(git: Git, listing: Call) -> Snapshot:
    return Snapshot(git, Listing(listing.output(), id_field=1))


def _parse_raw(output: bytes) -> Iterator[tuple[str, str | None, str]]:
    """Each path with its old entry and git's status letter."""
    fields = _names(output)
    for meta, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, _, old_id, new_id, status = meta[1:].split(" ")
        if status == "M" and old_id == new_id:
            continue  # only its mode changed
        yield path, None if old_mode == _ABSENT else f"{old_mode} {old_id}", status


def _old_entries(output: bytes) -> dict[str, str | None]:
    return {path: entry for path, entry, _ in _parse_raw(output)}


def _is_empty(entry: str | None) -> bool:
    return entry is not None and entry.startswith(_EMPTY_BLOBS, ID_START)


def _intents_to_add(git: Git, base: str, emptied: list[str]) -> list[str]:
    """`git add -N` lists a file as empty, though the commit will not hold it."""
    if not emptied:
        return []
    real = _parse_raw(_diff_index(git, base, "--ita-invisible-in-index").output())
    kept = {path for path, _, status in real if status != "D"}
    return [path for path in emptied if path not in kept]


def _disk_entry(git: Git, path: str) -> str | None:
    try:
        mode = os.lstat(os.path.join(git.root, path)).st_mode
    except OSError:
        return None
    if stat.S_ISLNK(mode):
        return f"{SYMLINK} {ON_DISK}"
    # git takes a tracked file behind a linked folder for deleted, and it may lie outside.
    folder = os.path.dirname(os.path.join(git.root, path))
    inside = os.path.realpath(folder) == os.path.normpath(folder)
    return f"{FILE} {ON_DISK}" if stat.S_ISREG(mode) and inside else None


def _really_changed(after: Snapshot, old: dict[str, str | None]) -> dict[str, str | None]:
    """git lists a file that was merely touched, since we do not let it refresh the index."""

    def differs(path: str, entry: str | None) -> bool:
        if entry is None:
            return path in after
        return path not in after or entry[ID_START:] != after.digest(path)

    return {path: entry for path, entry in old.items() if differs(path, entry)}
