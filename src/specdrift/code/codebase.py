"""The files of a snapshot that may be shown to a judge, and a record of those that may not."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from specdrift.code.files import is_credentials
from specdrift.code.source import Source, memo_keys, parse_file
from specdrift.code.word_index import is_saved_report
from specdrift.model.evidence import Omission
from specdrift.repo.snapshot import Snapshot, Unreadable
from specdrift.store import Store
from specdrift.text.phrases import plural

T = TypeVar("T")


# Why a config keeps a path from every model, given whether it would go as a target's spec.
Withholding = Callable[[str, bool], str | None]


class FileCache:
    """Files that were read and parsed, by their content, so that every snapshot shares them."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.sources: dict[tuple[str, str], Source | Unreadable] = {}
        self.derived: dict[object, Any] = {}  # what holds in any snapshot, as its key says
        # A tree is many times the size of its text, so only the latest are kept.
        self.parse = lru_cache(maxsize=32)(parse_file)

    def copy(self) -> "FileCache":
        """One that starts with all that this has, and adds nothing to it."""
        other = FileCache(self.store)
        other.sources, other.derived = self.sources.copy(), self.derived.copy()
        other.parse = self.parse
        return other


class Codebase:
    """`source` reads for this machine. Whatever a model is sent passes `may_send` first."""

    def __init__(
        self, snapshot: Snapshot, files: FileCache, why_withheld: Withholding = lambda *_: None
    ) -> None:
        self.snapshot = snapshot
        self.why_withheld = why_withheld
        self.store = files.store
        self.omitted: dict[str, Omission] = {}
        self._sources = files.sources
        self._parse = files.parse
        self._derived: dict[object, Any] = {}
        self.by_content = files.derived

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
                if is_saved_report(path, text := self.snapshot.text(path)):
                    raise Unreadable(path, "a saved report")
                found[path] = Source(path, text, parts, cached, self.store, self._parse)
            except Unreadable as error:
                found[path] = error
        return found

    def unparsed(self, paths: Iterable[str]) -> list[str]:
        """Those of which the store knows nothing yet."""
        present = (path for path in paths if path in self.snapshot)
        keys = {memo_keys(*self._key(path))["definitions"]: path for path in present}
        return [keys[key] for key in self.store.missing(keys)]

    def keys(self, path: str) -> Iterable[str]:
        """Those under which the store keeps what is known of a file."""
        return memo_keys(*self._key(path)).values()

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
        self._parse.cache_clear()

    def content(self, path: str) -> str:
        """A name for what the path holds."""
        # A link holds its target's name, as a file might too.
        is_file = self.snapshot.is_file(path)
        return self.snapshot.digest(path) if is_file else str(self.snapshot.entry(path))

    def once(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        """What is derived from this snapshot and wanted by several targets, such as an index."""
        if key not in self._derived:
            self._derived[key] = make()
        value: T = self._derived[key]
        return value

    def path_set(self, paths: Sequence[str]) -> frozenset[str]:
        """Made once for a list, since hundreds of targets may each name every file by that list."""
        # The list is kept with its set, so that no other can take its id.
        return self.once(("paths", id(paths)), lambda: (paths, frozenset(paths)))[1]

    def _key(self, path: str) -> tuple[str, str]:
        return path, self.content(path)
