"""Telling an agent's work from what was there before it, and from what git brought in."""

import os
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.repo import views
from specdrift.repo.git import Call, Git
from specdrift.repo.snapshot import FILE, IN_MEMORY, ON_DISK, Snapshot

Entries = dict[str, str | None]  # by path, as a snapshot has them

_UNREAD = "0" * 40  # stands for the content of a link, or of a file that is too large
_PATHS_PER_CALL = 200
_MOVES_READ = 500
# How the reflog starts a line for a commit that is made here.
_OWN_COMMITS = ("commit:", "commit (initial)", "commit (amend)", "cherry-pick", "revert", "am:")


class StartingPoint(NamedTuple):
    head: str
    last_move: str  # the newest line of HEAD's reflog
    uncommitted: Entries


def starting_point(git: Git, uncommitted: views.View) -> StartingPoint:
    """Content goes among git's objects, with no ref to it, so that git prunes it in time."""
    from specdrift.code.files import is_credentials, is_vendored

    snapshot = uncommitted.after
    entries = {path: named_entry(snapshot, path) for path in uncommitted.befores[0].changed}
    kept = [
        path
        for path, entry in entries.items()
        if snapshot.entry(path) == f"{FILE} {ON_DISK}" and entry != f"{FILE} {_UNREAD}"
        if not (is_credentials(path) or is_vendored(path))
    ]
    for start in range(0, len(kept), _PATHS_PER_CALL):
        git.text("hash-object", "-w", "--no-filters", "--", *kept[start : start + _PATHS_PER_CALL])
    return StartingPoint(views.head_or_empty_tree(git), "".join(_reflog(git, 1)), entries)


def kept_entry(snapshot: Snapshot, path: str) -> str | None:
    """The path's entry, with its content among git's objects if it was only in memory."""
    from specdrift.code.files import is_credentials

    if snapshot.entry(path) == f"{FILE} {IN_MEMORY}" and not is_credentials(path):
        call = Call(snapshot.git, ("hash-object", "-w", "--stdin"), subprocess.PIPE)
        call.process.communicate(snapshot.read(path))
    return named_entry(snapshot, path)


def named_entry(snapshot: Snapshot, path: str) -> str | None:
    """The path's entry, with an object id wherever its content is."""
    entry = snapshot.entry(path)
    if entry is None:
        return None
    name = snapshot.digest(path)
    is_id = len(name) >= len(_UNREAD) and name.isalnum()
    return f"{entry[:6]} {name if is_id else _UNREAD}"


def work_since(start: StartingPoint, git: Git, uncommitted: views.View) -> Entries:
    """Each file that was worked on since `start`, as it was before that work."""
    now, head = uncommitted.after, uncommitted.befores[0].snapshot
    moves = [(action, views.differences(git, *ends)) for action, *ends in _moves(start, git)]
    at_start: Entries = {}
    for _, differences in reversed(moves):
        at_start |= {path: old for path, (old, _) in differences.items()}

    # For a committed version of a file, what the file held before the work that led to it.
    origins = {
        (path, at_start.get(path, head.entry(path))): entry
        for path, entry in start.uncommitted.items()
    }
    for action, differences in moves:
        for path, (old, new) in differences.items():
            if action.startswith("reset"):
                is_carried = named_entry(now, path) != new  # it left the file as it was
            elif action.startswith("checkout"):
                is_carried = False
            else:
                is_carried = action.startswith(_OWN_COMMITS) or (path, old) in origins
            if is_carried:
                origins[path, new] = origins.get((path, old), old)

    at_start |= start.uncommitted
    paths = {*uncommitted.befores[0].changed, *at_start}
    for merged in uncommitted.befores[1:]:
        paths.intersection_update(merged.changed)  # the rest is the other branch's work
    work: Entries = {}
    for path in sorted(paths):
        before = origins.get((path, head.entry(path)), head.entry(path))
        unchanged = _content(before), _content(at_start.get(path, before))
        if _content(named_entry(now, path)) not in unchanged:
            work[path] = before
    return work


def _content(entry: str | None) -> str | None:
    return entry and entry[7:]


def _moves(start: StartingPoint, git: Git) -> Iterator[tuple[str, str, str]]:
    """What moved HEAD since, oldest first, each with the commits that it moved from and to."""
    lines = _reflog(git, _MOVES_READ)
    if start.last_move:
        lines = lines[: lines.index(start.last_move)] if start.last_move in lines else []
    old = start.head
    for line in reversed(lines):
        new, _, action = line.split(" ", 2)
        if new != old:
            yield action, old, new
        old = new
    if (head := views.head_or_empty_tree(git)) != old:
        yield "commit:", old, head  # the reflog is switched off


def _reflog(git: Git, count: int) -> list[str]:
    """Newest first. There is none before the first commit."""
    shape = ("--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    call = git.start("log", "--walk-reflogs", f"-{count}", *shape, "HEAD", "--")
    return os.fsdecode(call.output_or_none() or b"").split("\n")[:-1]
