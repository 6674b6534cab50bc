"""The files of a snapshot that may be shown to a judge, and a record of those that may not."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from specdrift.evidence.files import is_credentials
from specdrift.evidence.source import Source, memo_keys
from specdrift.model.evidence import Omission
from specdrift.model.text import plural
from specdrift.repo.snapshot import Snapshot, Unreadable
from specdrift.store import Store

T = TypeVar("T")


# Why a config keeps a path from every model, given whether it would go as a target's spec.
Withholding = Callable[[str, bool], str | None]


class Codebase:
    """`source` reads for this machine. Whatever a model is sent passes `may_send` first."""

    def __init__(
        self, snapshot: Snapshot, store: Store, why_withheld: Withholding = lambda *_: None
    ) -> None:
        self.snapshot = snapshot
        self.why_withheld = why_withheld
        self.store = store
        self.omitted: dict[str, Omission] = {}
        self._sources: dict[tuple[str, str], Source | Unreadable] = {}
        self._derived: dict[object, Any] = {}
        self.by_content: dict[object, Any] = {}  # what holds in any snapshot, as its key says

    def share_sources(self, other: "Codebase") -> None:
        """Have a file that is the same in both read and parsed once."""
        other._sources.update(self._sources)
        self._sources = other._sources
        other.by_content.update(self.by_content)
        self.by_content = other.by_content

    def start_from(self, other: "Codebase") -> None:
        """Begin with what `other` has read, and add nothing to it."""
        self._sources.update(other._sources)
        self.by_content.update(other.by_content)

    def load(self, paths: Iterable[str]) -> None:
        """Read many files, in one exchange with git and one query of the store."""
        wanted = [p for p in paths if p in self.snapshot and self._key(p) not in self._sources]
        for path, source in self.read(wanted).items():
            self._sources[self._key(path)] = source

    def read(self, paths: Iterable[str]) -> dict[str, Source | Unreadable]:
        """Like `load`, but it keeps nothing, for a pass over more than fits in memory."""
        found: dict[str, Source | Unreadable] = {}
        keys = {}
        for path in paths:
            if loaded := self._sources.get(self._key(path)):
                found[path] = loaded
            elif is_credentials(path):
                found[path] = Unreadable(path, "credentials")
            else:
                keys[path] = memo_keys(*self._key(path))
        self.snapshot.prefetch(keys)
        cached = self.store.get_many(key for parts in keys.values() for key in parts.values())
        for path, parts in keys.items():
            try:
                found[path] = Source(path, self.snapshot.text(path), parts, cached, self.store)
            except Unreadable as error:
                found[path] = error
        return found

    def source(self, path: str) -> Source:
        if path not in self.snapshot:
            raise Unreadable(path, "no such file")
        if self._key(path) not in self._sources:
            self.load([path])
        source = self._sources[self._key(path)]
        if isinstance(source, Unreadable):
            self.omit(path, source.reason)
            raise source.with_traceback(None)
        return source

    def omit(self, path: str, reason: str) -> None:
        self.omitted[path] = Omission(path, reason)

    def may_send(self, path: str, as_spec: bool = False) -> bool:
        """A path that a config leaves out is recorded in `omitted`."""
        if reason := self.why_withheld(path, as_spec):
            self.omit(path, reason)
        return not reason

    def sendable(self, paths: Sequence[str]) -> Sequence[str]:
        """Less those that a config leaves out. It is the same list each time, for `path_set`."""

        def kept() -> Sequence[str]:
            found = list(filter(self.may_send, paths))
            return paths if len(found) == len(paths) else found

        return self.once(("sendable", id(paths)), lambda: (paths, kept()))[1]

    def readable(self, paths: Iterable[str]) -> list[str]:
        """Those that may be sent. What is left out or masked is recorded in `omitted`."""
        wanted = list(filter(self.may_send, paths))
        self.load(wanted)
        kept = []
        for path in wanted:
            try:
                found = self.source(path).secrets.found
            except Unreadable:
                continue
            kept.append(path)
            if found:
                self.omit(path, f"{plural(found, 'secret')} masked")
        return kept

    def forget(self) -> None:
        """Free what was read and derived. It is read again if it is wanted."""
        self._sources.clear()
        self._derived.clear()
        self.by_content.clear()

    def content(self, path: str) -> str:
        """A name for what the path holds."""
        # A link holds its target's name, as a file might too.
        is_file = self.snapshot.is_file(path)
        return self.snapshot.digest(path) if is_file else str(self.snapshot.entry(path))

    def once(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        """What is derived from this snapshot and wanted by several briefs, such as an index."""
        if key not in self._derived:
            self._derived[key] = make()
        value: T = self._derived[key]
        return value

    def path_set(self, paths: Sequence[str]) -> frozenset[str]:
        """Made once for a list, since hundreds of briefs may each name every file by that list."""
        # The list is kept with its set, so that no other can take its id.
        return self.once(("paths", id(paths)), lambda: (paths, frozenset(paths)))[1]

    def _key(self, path: str) -> tuple[str, str]:
        return path, self.content(path)
