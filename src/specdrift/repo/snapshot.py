"""A read-only view of the repository: the index, a commit or the working tree."""

import hashlib
import os
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from specdrift.model.problems import SpecdriftError
from specdrift.model.text import digest
from specdrift.repo.git import Git
from specdrift.repo.listing import DOCUMENT_SUFFIXES, Listing

MAX_FILE_BYTES = 4 * 1024 * 1024
# An entry is "<mode> <object id>". These stand for the id where git does not hold the content.
ON_DISK = "disk"
IN_MEMORY = "memory"
FILE, SYMLINK, SUBMODULE = "100644", "120000", "160000"
ID_START = len(f"{FILE} ")
_ANY_FILE = "100"  # how the mode of a file starts, whether or not it is executable
_SPLICES_WORTH_A_SORT = 2000
_READS_WORTH_A_CALL = 8
_BINARY_WITHIN = 8000  # git too takes a file for binary if there is a NUL in so many bytes
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"


class Unreadable(SpecdriftError):
    """A file that gives no text. `reason` is a few words for the report."""

    def __init__(self, path: str, reason: str, hint: str = "") -> None:
        super().__init__("evidence", f"{path} cannot be read: {reason}.", hint)
        self.reason = reason


class Snapshot:
    """A listing, and the entries that differ from it. Paths are from the git root."""

    def __init__(
        self,
        git: Git,
        listing: Listing,
        changes: dict[str, str | None] | None = None,
        contents: dict[str, bytes] | None = None,
    ) -> None:
        self.git = git
        self._listing = listing
        self._changes = changes or {}
        self._contents = contents or {}
        self._fetched: dict[str, bytes | int | None] = {}
        self._kept: set[str] = set()
        self._digests: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return self.entry(path) is not None

    @cached_property
    def paths(self) -> list[str]:
        """Every path, sorted: symlinks and submodules too, so that reports can name them."""
        return self._with_changes(self._listing.paths, self._changes)

    @cached_property
    def documents(self) -> list[str]:
        """The Markdown and TOML among `paths`, found without going through the rest."""
        changed = [path for path in self._changes if path.lower().endswith(DOCUMENT_SUFFIXES)]
        return self._with_changes(self._listing.documents, changed)

    @cached_property
    def links(self) -> list[str]:
        """The symlinks among `paths`, found without going through the rest."""
        paths = {*self._listing.with_mode(SYMLINK), *self._changes}
        return sorted(path for path in paths if (self.entry(path) or "").startswith(SYMLINK))

    @cached_property
    def identity(self) -> str:
        """Names all the content at once."""
        changes = [(path, entry and self.digest(path)) for path, entry in self._changes.items()]
        return digest(hashlib.sha1(self._listing.raw, usedforsecurity=False).hexdigest(), changes)

    def entry(self, path: str) -> str | None:
        return self._changes[path] if path in self._changes else self._listing.entry(path)

    def is_file(self, path: str) -> bool:
        return (self.entry(path) or "").startswith(_ANY_FILE)

    def digest(self, path: str) -> str:
        """Names the content, as git would: a memo made from one snapshot serves the others."""
        object_id = self._present(path)[ID_START:]
        if object_id not in (ON_DISK, IN_MEMORY):
            return object_id
        if path not in self._digests:
            try:
                data = self.read(path)
                blob = b"blob %d\0%b" % (len(data), data)
                name = hashlib.new(self._listing.hash_name, blob, usedforsecurity=False).hexdigest()
            except Unreadable as error:
                name = error.reason
            self._digests[path] = name
        return self._digests[path]

    def prefetch(self, paths: Iterable[str], keep: bool = False) -> None:
        """Fetch many files in one exchange with git. Each is held until it is read, or is kept."""
        entries = filter(None, map(self.entry, paths))
        ids = {entry[ID_START:] for entry in entries if entry.startswith(_ANY_FILE)}
        if keep:
            self._kept |= ids
        ids -= {ON_DISK, IN_MEMORY, *self._fetched}
        if ids:
            self._fetched.update(self.git.read_objects(ids, MAX_FILE_BYTES))

    def sizes(self, paths: Sequence[str]) -> dict[str, int]:
        """Of those of these files that can be read."""
        ids = {path: self._present(path)[ID_START:] for path in paths}
        held = {path: self._fetched.get(ids[path]) for path in paths}
        found = {path: len(data) for path, data in held.items() if isinstance(data, bytes)}
        in_git = [p for p in paths if p not in found and ids[p] not in (ON_DISK, IN_MEMORY)]
        if len(in_git) > _READS_WORTH_A_CALL:
            found |= dict(zip(in_git, self.git.sizes([ids[path] for path in in_git]), strict=True))
        for path in paths:
            with suppress(Unreadable):
                found[path] = found.get(path) or len(self.read(path))
        return found

    def read(self, path: str) -> bytes:
        mode, object_id = self._present(path).split(" ")
        if not mode.startswith(_ANY_FILE):
            raise Unreadable(path, "symlink" if mode == SYMLINK else "submodule")
        if object_id == IN_MEMORY:
            return self._contents[path]
        if object_id == ON_DISK:
            data: bytes | int | None = self._read_from_disk(path)
        else:
            if object_id not in self._fetched:
                self._fetched.update(self.git.read_objects([object_id], MAX_FILE_BYTES))
            data = self._fetched[object_id]
            if object_id not in self._kept:
                del self._fetched[object_id]
        if data is None:
            raise Unreadable(path, "missing from this clone", "Fetch it with `git fetch`.")
        if isinstance(data, int) or len(data) > MAX_FILE_BYTES:
            limit = f"over the {MAX_FILE_BYTES >> 20} MiB limit"
            raise Unreadable(path, limit, "Leave it out with a `!` pattern, or split it.")
        return data

    def text_bytes(self, path: str) -> bytes:
        """`text`, not yet decoded."""
        data = self._content(path)
        if b"\0" in data[:_BINARY_WITHIN]:
            raise Unreadable(path, "binary", "If it is text, save it as UTF-8; if not, exclude it.")
        return data

    def text(self, path: str) -> str:
        """Source code: a stray byte is no reason to leave it unchecked."""
        return _normalised(self.text_bytes(path).decode("utf-8-sig", errors="replace"))

    def document(self, path: str) -> str:
        """A spec, config or rule file, where a misread letter would change the meaning."""
        return decode_document(path, self._content(path))

    def with_entries(self, entries: Mapping[str, str | None]) -> "Snapshot":
        """This snapshot with some entries replaced, or with None removed."""
        return Snapshot(self.git, self._listing, {**self._changes, **entries}, self._contents)

    def with_contents(self, contents: Mapping[str, bytes | None]) -> "Snapshot":
        """This snapshot with some files edited in memory, or with None removed."""
        edited = self.with_entries(
            {p: None if data is None else f"{FILE} {IN_MEMORY}" for p, data in contents.items()}
        )
        edited._contents = self._contents | {p: d for p, d in contents.items() if d is not None}
        return edited

    def as_on_disk(self, paths: Iterable[str]) -> tuple["Snapshot", list[str]]:
        """This snapshot with those of `paths` that the disk has, and which of them differ there."""
        found = [path for path in paths if os.path.isfile(os.path.join(self.git.root, path))]
        found = [path for path in found if path not in self or self.is_file(path)]
        if not found:
            return self, []
        disk = self.with_entries(dict.fromkeys(found, f"{FILE} {ON_DISK}"))
        return disk, [p for p in found if p not in self or disk.digest(p) != self.digest(p)]

    def _content(self, path: str) -> bytes:
        data = self.read(path)
        if data.startswith(_LFS_POINTER):
            hint = "Keep it in git itself, or exclude it."
            raise Unreadable(path, "a Git LFS pointer", hint)
        return data

    def _present(self, path: str) -> str:
        entry = self.entry(path)
        if entry is None:
            raise Unreadable(path, "no such file")
        return entry

    def _with_changes(self, listed: list[str], changed: Collection[str]) -> list[str]:
        if len(changed) > _SPLICES_WORTH_A_SORT:
            present = filter(self._changes.get, changed)
            return sorted({*listed}.difference(changed).union(present))
        paths = listed.copy()
        for path in changed:
            # A path in conflict is listed once for each side.
            start, end = bisect_left(paths, path), bisect_right(paths, path)
            paths[start:end] = [path] if self._changes[path] else []
        return paths

    def _read_from_disk(self, path: str) -> bytes:
        # Kept, so that a save during the run cannot part a digest from its content.
        if path not in self._contents:
            try:
                with open(os.path.join(self.git.root, path), "rb") as file:
                    self._contents[path] = file.read(MAX_FILE_BYTES + 1)
            except OSError as error:
                raise Unreadable(path, str(error.strerror).lower()) from None
        return self._contents[path]


def decode_document(name: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
        bad_offset = data.find(b"\0")
    except UnicodeDecodeError as error:
        text, bad_offset = "", error.start
    if bad_offset >= 0:
        line = data.count(b"\n", 0, bad_offset) + 1
        raise SpecdriftError("config", f"{name}:{line}: this is not UTF-8.", "Save it as UTF-8.")
    return _normalised(text)


def _normalised(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)
