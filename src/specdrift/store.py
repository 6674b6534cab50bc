"""The disposable cache: one SQLite file, in which anything damaged is a miss."""

import io
import os
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar
from zlib import crc32

from specdrift.model.build import this_build
from specdrift.model.text import digest

T = TypeVar("T")

FILE_NAME = "cache.sqlite"
FOLDER_VARIABLE = "SPECDRIFT_CACHE_DIR"
MAX_BYTES = 512 * 1024 * 1024
_KEYS_PER_QUERY = 900
_BUSY_SECONDS = 2.0


def cache_folder(git_common_dir: str) -> str:
    return os.environ.get(FOLDER_VARIABLE) or os.path.join(git_common_dir, "specdrift")


class _ValuesOnly(pickle.Unpickler):
    """CI restores caches from elsewhere, so an entry may name only our own named tuples."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("specdrift.") and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and issubclass(found, tuple):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no cached type")


def memo_key(*parts: object) -> str:
    """The key of something that this build of specdrift derived from `parts`."""
    return digest(this_build(), parts)


class Store:
    """Values are built-in types and our named tuples. With no folder, they last for one run."""

    def __init__(self, folder: str | None = None) -> None:
        self.path = os.path.join(folder, FILE_NAME) if folder else None
        self._pending: dict[str, bytes] = {}
        self._borrowed: dict[str, bytes] = {}  # another process will write these
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> Any:
        return self.get_many([key]).get(key)

    def get_new(self, key: str) -> Any:
        """What was put or added since the last flush. It costs no query."""
        return self.get(key) if key in self._pending or key in self._borrowed else None

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        wanted = list(keys)
        blobs = {key: self._borrowed[key] for key in wanted if key in self._borrowed}
        blobs |= self.copy_new(wanted)
        for key, blob, crc in self._rows("key, value, crc", [k for k in wanted if k not in blobs]):
            if isinstance(blob, bytes) and _checksum(key, blob) == crc:
                blobs[key] = blob
        found = {}
        for key, blob in blobs.items():
            with suppress(Exception):
                found[key] = _ValuesOnly(io.BytesIO(blob)).load()
        return found

    def missing(self, keys: Iterable[str]) -> list[str]:
        """Those with no entry. It reads no value, so a damaged one is not among them."""
        wanted = [key for key in keys if key not in self._pending and key not in self._borrowed]
        stored = {row[0] for row in self._rows("key", wanted)}
        return [key for key in wanted if key not in stored]

    def put(self, key: str, value: object) -> None:
        self._pending[key] = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def memo(self, parts: tuple[object, ...], compute: Callable[[], T]) -> T:
        """`parts` must name everything that the value depends on."""
        key = memo_key(*parts)
        found = self.get_many([key])
        if key not in found:
            found[key] = compute()
            self.put(key, found[key])
        value: T = found[key]
        return value

    def take_new(self) -> dict[str, bytes]:
        """What was put since the last flush, which is now for a worker's parent to write."""
        new, self._pending = self._pending, {}
        self.borrow(new)
        return new

    def copy_new(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Those among these that were put or added since the last flush."""
        return {key: self._pending[key] for key in keys if key in self._pending}

    def add(self, new: dict[str, bytes]) -> None:
        self._pending |= new

    def borrow(self, new: dict[str, bytes]) -> None:
        self._borrowed |= new

    def flush(self) -> None:
        """Write what is new, in one transaction. A cache that cannot be written is skipped."""
        if not self._pending or self.path is None:
            return
        rows = [(key, blob, _checksum(key, blob)) for key, blob in self._pending.items()]
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with self._open(self.path) as database:
                # A power cut may then damage the file, which costs a rebuild and nothing else.
                database.execute("PRAGMA synchronous = OFF")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, value BLOB, crc INTEGER)"
                )
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                _drop_oldest_past_limit(database)
            self._pending.clear()
        except (sqlite3.Error, OSError) as error:
            self._discard_if_corrupt(error)

    def close(self) -> None:
        self.flush()
        self.disconnect()

    def is_blank(self) -> bool:
        return self.path is None or not os.path.exists(self.path)

    def count(self) -> int:
        return sum(row[0] for row in self._query("SELECT count(*) FROM entries", []))

    def clear(self) -> None:
        self.disconnect()
        for suffix in ("-journal", "") if self.path else ():
            with suppress(FileNotFoundError):
                os.remove(f"{self.path}{suffix}")

    def _open(self, path: str) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
        return self._connection

    def disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _rows(self, columns: str, keys: list[str]) -> Iterator[Any]:
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            marks = ",".join("?" * len(batch))
            yield from self._query(f"SELECT {columns} FROM entries WHERE key IN ({marks})", batch)

    def _query(self, sql: str, values: list[str]) -> list[Any]:
        if self.path is None or (self._connection is None and self.is_blank()):
            return []
        try:
            return self._open(self.path).execute(sql, values).fetchall()
        except sqlite3.Error as error:
            self._discard_if_corrupt(error)
            return []

    def _discard_if_corrupt(self, error: Exception) -> None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            with suppress(OSError):
                self.clear()


def _checksum(key: str, blob: bytes) -> int:
    return crc32(blob, crc32(key.encode()))


def _drop_oldest_past_limit(database: sqlite3.Connection) -> None:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size > MAX_BYTES:
        database.execute(
            "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY rowid"
            " LIMIT (SELECT count(*) / 2 FROM entries))"
        )
