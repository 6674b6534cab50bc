"""All calls to git. Only plumbing is used, so the user's diff and colour settings do not apply."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, repeat
from typing import IO, cast

from specdrift.model.problems import SpecdriftError

# The first with `config --show-scope`. Merges have had a hook since 2.24.
_OLDEST_VERSION = (2, 26)
# The tree that holds nothing, by the name that it has in a SHA-1 repository.
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
# What git sets for a hook. They describe the hook's repository, and no other.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
_DIRECTORIES = ("rev-parse", "--git-dir", "--git-common-dir")
# Requests that fit any pipe's buffer, so writing them never waits on our own reading.
_OBJECTS_PER_WRITE = 48


def find_root(start: str) -> str | None:
    """Walk up to `.git`: where a hook has set GIT_DIR, git takes any subfolder for the root."""
    folder = os.path.realpath(start)
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


class Call:
    """A git process that runs while we do other work."""

    def __init__(self, git: "Git", args: tuple[str, ...], stdin: int = subprocess.DEVNULL) -> None:
        self._git = git
        self._name = args[0]
        try:
            self.process = subprocess.Popen(
                ["git", *args],
                cwd=git.root,
                env=git.env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if stdin == subprocess.PIPE else subprocess.PIPE,
            )
        except FileNotFoundError:
            raise SpecdriftError("git", "git is not on PATH.", "Install git.") from None

    def output_or_none(self) -> bytes | None:
        out, self._stderr = self.process.communicate()
        return None if self.process.returncode else out

    def output(self) -> bytes:
        out = self.output_or_none()
        if out is None:
            if self._name != "version":
                self._git.require_version()
            reason = self._stderr.decode(errors="replace").strip()
            raise SpecdriftError("git", f"git {self._name} failed: {reason}")
        return out

    def stop(self) -> None:
        if self.process.poll() is None:
            self.process.kill()
        for pipe in (self.process.stdin, self.process.stdout, self.process.stderr):
            if pipe:
                with suppress(OSError):
                    pipe.close()
        self.process.wait()


class Git:
    """The repository that holds the folder `start`."""

    def __init__(self, start: str = ".") -> None:
        if not os.path.isdir(start):
            raise SpecdriftError("usage", f"{start} is not a folder.", "Name a git checkout.")
        self.env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
        root = find_root(start)
        if start != "." and root != find_root("."):
            for name in _REPOSITORY_VARIABLES:
                self.env.pop(name, None)
        self._calls: list[Call] = []
        self._ahead: dict[tuple[str, ...], Call] = {}
        self._reader: Call | None = None
        # git runs from the root, where a path relative to this folder would mean another.
        if os.path.exists(directory := self.env.get("GIT_DIR", "")):
            self.env["GIT_DIR"] = os.path.abspath(directory)
        if self.env.get("GIT_WORK_TREE"):
            root = self.env["GIT_WORK_TREE"] = os.path.realpath(self.env["GIT_WORK_TREE"])
        elif root is None and directory:
            self.root = os.getcwd()
            top = self.start("rev-parse", "--show-toplevel").output_or_none()  # none if bare
            root = os.path.realpath(os.fsdecode(top or b".").rstrip("\n"))
        if root is None:
            raise SpecdriftError(
                "git",
                f"{os.path.abspath(start)} is not in a git repository.",
                "Run specdrift inside one, or make one with `git init`.",
            )
        self.root = root

    def start_ahead(self, *calls: tuple[str, ...]) -> None:
        """Set git to work on what `start` will be asked for, while we are still loading."""
        directories = () if self._plain_directory else (_DIRECTORIES,)
        self._ahead = {args: self.start(*args) for args in (*calls, *directories)}

    def start(self, *args: str) -> Call:
        if args in self._ahead:
            return self._ahead.pop(args)
        self._calls.append(Call(self, args))
        return self._calls[-1]

    def text(self, *args: str) -> str:
        return os.fsdecode(self.start(*args).output()).strip()

    def require_version(self) -> str:
        """git's version, if it will do. A check asks only once git has failed, to save the call."""
        version = self.text("version").removeprefix("git version ")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_VERSION:
            oldest = ".".join(map(str, _OLDEST_VERSION))
            message = f"specdrift needs git {oldest} or later, and this is git {version}."
            raise SpecdriftError("git", message, "Upgrade git, or put a newer one first on PATH.")
        return version

    @cached_property
    def _plain_directory(self) -> str | None:
        """`.git`, where nothing says to look elsewhere. Asking git costs a process."""
        directory = os.path.join(self.root, ".git")
        is_redirected = self.env.get("GIT_DIR", directory) != directory or (
            "GIT_COMMON_DIR" in self.env or os.path.exists(os.path.join(directory, "commondir"))
        )
        has_head = os.path.isfile(os.path.join(directory, "HEAD"))
        return directory if has_head and not is_redirected else None

    @cached_property
    def _directories(self) -> list[str]:
        if self._plain_directory:
            return [self._plain_directory] * 2
        listed = self.text(*_DIRECTORIES)
        return [os.path.join(self.root, name) for name in listed.split("\n")]

    @property
    def directory(self) -> str:
        """This worktree's own git directory."""
        return self._directories[0]

    @property
    def common_directory(self) -> str:
        """The git directory that linked worktrees share."""
        return self._directories[1]

    def read_objects(self, names: Iterable[str], max_bytes: int) -> dict[str, bytes | int | None]:
        """Each object's content, or its size if over `max_bytes`, or None if git lacks it."""
        try:
            return self._exchange(list(dict.fromkeys(names)), max_bytes)
        except (EOFError, OSError):
            self._reader = None
            hint = "A partial clone must be able to reach its remote. Otherwise run `git fsck`."
            raise SpecdriftError("git", "git could not read a file's content.", hint) from None

    def sizes(self, names: Sequence[str]) -> list[int]:
        """In bytes, without reading the objects. 0 for one that git lacks."""
        call = Call(self, ("cat-file", "--batch-check=%(objectsize)"), subprocess.PIPE)
        self._calls.append(call)
        listed, _ = call.process.communicate("".join(f"{name}\n" for name in names).encode())
        lines = chain(listed.splitlines(), repeat(b""))
        return [int(line) if line.isdigit() else 0 for line in islice(lines, len(names))]

    def start_reader(self) -> Call:
        """The process that serves `read_objects`. Started early, it is ready when first asked."""
        if self._reader is None:
            self._reader = Call(self, ("cat-file", "--batch"), subprocess.PIPE)
            self._calls.append(self._reader)
        return self._reader

    def _exchange(self, wanted: list[str], max_bytes: int) -> dict[str, bytes | int | None]:
        reader = self.start_reader()
        requests = cast(IO[bytes], reader.process.stdin)
        replies = cast(IO[bytes], reader.process.stdout)
        found: dict[str, bytes | int | None] = {}
        for start in range(0, len(wanted), _OBJECTS_PER_WRITE):
            batch = wanted[start : start + _OBJECTS_PER_WRITE]
            requests.write("".join(f"{name}\n" for name in batch).encode())
            requests.flush()
            for name in batch:
                found[name] = _read_object(replies, max_bytes)
        return found

    def close(self) -> None:
        for call in self._calls:
            call.stop()
        self.disown()

    def disown(self) -> None:
        """Forget the running calls, as a fork must: they are its parent's."""
        self._calls, self._ahead, self._reader = [], {}, None


def _read_object(replies: IO[bytes], max_bytes: int) -> bytes | int | None:
    header = replies.readline().split()
    if not header:
        raise EOFError
    if not header[-1].isdigit():
        return None
    size = int(header[-1])
    if size <= max_bytes:
        data = replies.read(size + 1)
        if len(data) <= size:
            raise EOFError  # half a file must not be judged, and cached, as the whole
        return data[:-1]
    for start in range(0, size + 1, max_bytes):
        replies.read(min(max_bytes, size + 1 - start))
    return size
