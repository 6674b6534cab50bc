"""The snapshot as a reasoner may see it: to read, to list and to search, with bounded output."""

import json
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_credentials
from specdrift.model.globs import starting_with
from specdrift.model.text import digest
from specdrift.repo.snapshot import Unreadable

MAX_READ_CHARS = 24_000
MAX_LINE_CHARS = 2000
MAX_ENTRIES = 300
MAX_MATCHES = 60
MAX_MATCH_CHARS = 240
_FILES_PER_BATCH = 400
_CHARS_KEPT = 100_000_000

MAX_ARGUMENT_CHARS = 1000


class Lookup(NamedTuple):
    """One use of a tool, less what does not bear on whether its result is still true."""

    tool: Literal["read", "list", "search"]
    path: str
    text: str = ""


class CodeBrowser:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._snapshot = code.snapshot
        self._searches: dict[tuple[str, str], str] = {}
        self._lowered: dict[str, str] = {}
        self._room = _CHARS_KEPT

    def read(self, path: str, line: int = 1, end_line: int | None = None) -> str:
        if path not in self._snapshot:
            return f"There is no file {path!r}. Paths start at the repository's root."
        if not self._code.readable([path]):
            return f"{path} is withheld: {self._code.omitted[path].reason}."
        lines = self._code.source(path).text.removesuffix("\n").split("\n")
        shown, room = [], MAX_READ_CHARS
        for number in range(max(line, 1), min(end_line or len(lines), len(lines)) + 1):
            if room <= 0:
                shown.append(f"[The file has {len(lines)} lines. Read on from line {number}.]")
                break
            shown.append(f"{number}\t{_around(lines[number - 1], 0, MAX_LINE_CHARS)}")
            room -= len(shown[-1]) + 1
        return "\n".join(shown) or f"{path} has lines 1 to {len(lines)}."

    def listing(self, folder: str) -> str:
        skip = len(folder) + 1 if folder else 0
        parts = (path[skip:].partition("/") for path in self._under(folder) if path != folder)
        names = list(dict.fromkeys(name + slash for name, slash, _ in parts))
        if len(names) > MAX_ENTRIES:
            names[MAX_ENTRIES:] = [f"[{len(names) - MAX_ENTRIES} more. Search to find a file.]"]
        return "\n".join(names) or f"There is no folder {folder!r}."

    def search(self, text: str, path: str) -> str:
        """Plain text only: a model's regular expression could run for ever."""
        if (text, path) not in self._searches:
            found = list(islice(self._matches(text.lower(), self._under(path)), MAX_MATCHES + 1))
            if len(found) > MAX_MATCHES:
                found[-1] = "[There are more. Search for a longer text, or in one folder.]"
            self._searches[text, path] = "\n".join(found) or "No line has this exact text."
        return self._searches[text, path]

    def state_of(self, lookup: Lookup) -> str:
        """Changes whenever the lookup would show something else."""
        if lookup.tool == "search":
            return digest(self.search(lookup.text, lookup.path))
        if lookup.tool == "list":
            return digest(self.listing(lookup.path))
        is_shown = lookup.path in self._snapshot and not self._is_withheld(lookup.path)
        return self._snapshot.digest(lookup.path) if is_shown else ""

    @cached_property
    def whole_state(self) -> str:
        return digest([(path, self._snapshot.digest(path)) for path in self._visible])

    def has_file(self, path: str) -> bool:
        return path in self._snapshot and bool(self._code.readable([path]))

    def files(self) -> Iterator[tuple[str, str]]:
        """The path and masked text of everything that may be sent."""
        for batch in _batches(self._visible):
            yield from self._texts(batch)

    def is_executable(self, path: str) -> bool:
        return (self._snapshot.entry(path) or "").startswith("100755")

    @cached_property
    def _visible(self) -> list[str]:
        files = filter(self._snapshot.is_file, self._snapshot.paths)
        return [path for path in files if not self._is_withheld(path)]

    def _is_withheld(self, path: str) -> bool:
        return is_credentials(path) or self._code.why_withheld(path, False) is not None

    def _under(self, path: str) -> Sequence[str]:
        if path in self._snapshot:
            return [path] if path in starting_with(path, self._visible) else []
        return starting_with(path and f"{path}/", self._visible)

    def _matches(self, needle: str, paths: Sequence[str]) -> Iterator[str]:
        for batch in _batches(paths):
            self._snapshot.prefetch(path for path in batch if path not in self._lowered)
            # Only the few files with a match need the secret scan.
            for path, text in self._texts([p for p in batch if needle in self._in_lower_case(p)]):
                for number, line in enumerate(text.split("\n"), 1):
                    if (column := line.lower().find(needle)) >= 0:
                        yield f"{path}:{number}: {_around(line, column, MAX_MATCH_CHARS).strip()}"

    def _in_lower_case(self, path: str) -> str:
        """Kept while there is room, since even a cached verdict repeats its searches."""
        text = self._lowered.get(path)
        if text is None:
            try:
                text = self._snapshot.text(path).lower()
            except Unreadable:
                text = ""
            if len(text) <= self._room:
                self._lowered[path] = text
                self._room -= len(text)
        return text

    def _texts(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """A sweep neither stays in memory nor fills the report's list of omissions."""
        sources = self._code.read(paths).items()
        return ((path, s.text) for path, s in sources if not isinstance(s, Unreadable))


class Tools:
    """Carries out a chat model's tool calls, and remembers what it was shown."""

    def __init__(self, browser: CodeBrowser) -> None:
        self._browser = browser
        self.lookups: dict[Lookup, None] = {}  # a set that keeps its order

    def call(self, name: str, arguments: str) -> str:
        """A mistake is told to the model, which can then mend it."""
        try:
            given = json.loads(arguments)
            if not isinstance(given, dict):
                raise ValueError("the arguments are not an object")
            return self._dispatch(name, given)
        except (ValueError, RecursionError) as error:
            return f"This call is not valid: {error}."

    def _dispatch(self, name: str, given: dict[str, Any]) -> str:
        path = _tidy_path(_text(given, "path"))
        if name == "read":
            line, end_line = _number(given, "line"), _number(given, "end_line")
            self.lookups[Lookup("read", path)] = None
            return self._browser.read(path, line or 1, end_line)
        if name == "list":
            self.lookups[Lookup("list", path)] = None
            return self._browser.listing(path)
        if name == "search":
            if not (text := _text(given, "text")).strip():
                raise ValueError("`text` is missing")
            self.lookups[Lookup("search", path, text)] = None
            return self._browser.search(text, path)
        raise ValueError("the tools are read, list and search")


def _batches(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    return (paths[i : i + _FILES_PER_BATCH] for i in range(0, len(paths), _FILES_PER_BATCH))


def _around(line: str, column: int, width: int) -> str:
    if len(line) <= width:
        return line
    start = max(0, column - width // 2)
    return f"{line[start : start + width]} [part of a line of {len(line)} characters]"


def _tidy_path(written: str) -> str:
    """Paths only ever name entries of the snapshot, so one that leads outside names nothing."""
    path = posixpath.normpath(written.strip()).lstrip("/")
    return "" if path == "." else path


def _text(given: dict[str, Any], name: str) -> str:
    value = given.get(name) or ""
    if not isinstance(value, str) or len(value) > MAX_ARGUMENT_CHARS:
        raise ValueError(f"`{name}` must be a string of at most {MAX_ARGUMENT_CHARS} characters")
    return value


def _number(given: dict[str, Any], name: str) -> int | None:
    value = given.get(name)
    if value is not None and not str(value).isdecimal():
        raise ValueError(f"`{name}` must be a line number")
    return None if value is None else int(value)
