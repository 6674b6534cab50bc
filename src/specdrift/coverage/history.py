"""The commit that took a stated name or message out of the code, and left it in the spec."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, NamedTuple, cast

from specdrift.code.codebase import Codebase, FileCache
from specdrift.code.files import is_source, is_vendored, searchable
from specdrift.code.languages import LANGUAGES
from specdrift.code.parsed.file_set import ParsedFiles
from specdrift.code.word_index import raw_texts, words_in
from specdrift.judges.facts.change.product import is_incidental
from specdrift.repo.git import Call
from specdrift.repo.snapshot import FILE, MAX_FILE_BYTES
from specdrift.store import memo_key
from specdrift.text.words import squash

_MOST_COMMITS = 1000
_MOST_VERSIONS = 6  # that are parsed for one text, since a deleted line may be a comment
# A merge counts as one change, so a branch that plans a removal and makes it shows no drift.
_DIFFS = ("diff-tree", "--stdin", "-m", "--first-parent", "-p", "-U0", "--full-index")
_MANIFEST = (
    r"(^|/)(\.gitmodules|package\.json|Cargo\.toml|go\.mod|pyproject\.toml|requirements\.txt|Gemfile"
    r"|Package\.swift|pom\.xml|build\.gradle(\.kts)?|composer\.json|pubspec\.yaml|[^/]+\.csproj)$"
)
_LONGEST_COMMON_FOLDER = 6  # letters; a manifest has "lib" and "server" by chance
_PARTIAL = r"^(remote\..*\.promisor|extensions\.partialclone)$"

HistoryName = tuple[bytes | None, bytes]  # HEAD, and where a shallow clone ends


class Sought(NamedTuple):
    text: str  # as the code would have had it
    spec: str
    line: str  # of the spec, which states it


class Removal(NamedTuple):
    commit: str
    path: str
    is_drift: bool = False  # or else the spec knew, or the code went to a library


class _Version(NamedTuple):
    """A file before a commit changed it."""

    commit: str
    path: str
    blob: str


class History:
    def __init__(self, code: Codebase, name: HistoryName) -> None:
        self._code = code
        self._git = code.snapshot.git
        self._name = name
        self.is_whole = not name[1]  # or else a removal may have been missed

    def removals(self, sought: Collection[Sought]) -> dict[Sought, Removal]:
        if not sought or self._name[0] is None:
            return {}
        if self._git.start("config", "--get-regexp", _PARTIAL).output_or_none():
            self.is_whole = False
            return {}  # git would download every old file
        last = self._last_versions({each.text for each in sought})
        lost = {each: last[each.text] for each in sought if each.text in last}
        ends = (f"{gone.commit}{end}:{s.spec}" for s, gone in lost.items() for end in ("^", ""))
        specs = self._git.read_objects((n for n in ends if "\n" not in n), MAX_FILE_BYTES)

        def is_stated(each: Sought, revision: str) -> bool:
            spec = specs.get(f"{revision}:{each.spec}")
            return isinstance(spec, bytes) and each.line.encode() in spec

        # A line that was written later shows nothing either way.
        found = {}
        for each, removal in lost.items():
            if self._is_a_dependency(removal.path):
                found[each] = removal
            elif is_stated(each, f"{removal.commit}^"):
                found[each] = removal._replace(is_drift=True)
            elif is_stated(each, removal.commit):
                found[each] = removal
        return found

    def _is_a_dependency(self, path: str) -> bool:
        """One of its folders is gone, and is now a submodule or is named in a manifest."""
        folders = (str(folder) for folder in PurePosixPath(path).parents[:-1])
        gone = (squash(f.rpartition("/")[2]) for f in folders if f not in self._folders)
        return any(len(name) > _LONGEST_COMMON_FOLDER and name in self._declared for name in gone)

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self._code.snapshot.paths}
        return {str(f) for parent in parents for f in PurePosixPath(parent, "_").parents}

    @cached_property
    def _declared(self) -> set[str]:
        snapshot = self._code.snapshot
        paths = [p for p in snapshot.paths if re.search(_MANIFEST, p) and not is_vendored(p)]
        return {squash(word) for _, text in raw_texts(snapshot, paths) for word in words_in(text)}

    def _last_versions(self, texts: set[str]) -> dict[str, Removal]:
        """Only a text that is new since the last commit has the history read again."""
        store = self._code.store
        keys = {text: memo_key("removal", self._name, text) for text in texts}
        known = store.get_many(keys.values())
        if new := [text for text, key in keys.items() if key not in known]:
            versions, is_read = self._versions_with(new)
            self.is_whole &= is_read
            for text in new:
                held = (Removal(v.commit, v.path) for v in versions[text] if self._has(v, text))
                known[keys[text]] = next(held, None)
                if is_read:
                    store.put(keys[text], known[keys[text]])
        return {text: known[key] for text, key in keys.items() if known[key]}

    def _versions_with(self, texts: list[str]) -> tuple[dict[str, list[_Version]], bool]:
        """Those that lost a line with each text, the newest first, and whether git read all."""
        by_word = defaultdict(list)
        for text in texts:
            by_word[max(sorted(words_in(text.encode())), key=len, default="")].append(text)
        found: dict[str, list[_Version]] = defaultdict(list)
        commits = self._git.start("rev-list", "--first-parent", f"-{_MOST_COMMITS}", "HEAD")
        listing = cast(IO[bytes], commits.process.stdout)
        diffs = Call(
            self._git, (*_DIFFS, "--diff-filter=MD", "--", *_source_patterns()), listing.fileno()
        )
        try:
            for version, lost in _deletions(cast(IO[bytes], diffs.process.stdout)):
                for word in words_in(lost).intersection(by_word):
                    for text in by_word[word]:
                        if len(found[text]) < _MOST_VERSIONS and text.encode() in lost:
                            found[text].append(version)
            return found, diffs.process.wait() == 0
        finally:
            diffs.stop()
            commits.stop()

    def _has(self, version: _Version, text: str) -> bool:
        """Outside its comments and its own tests."""
        then = self._code.snapshot.with_entries({version.path: f"{FILE} {version.blob}"})
        file = ParsedFiles(Codebase(then, FileCache(self._code.store))).get(version.path)
        return file is not None and text in file.code


def _source_patterns() -> list[str]:
    """Most of a repository's bulk is in other files, which git then need not compare."""
    sources = (language for language in LANGUAGES if language.role == "source")
    return [f"*{end}" for language in sources for end in language.files.split()]


def _deletions(patches: IO[bytes]) -> Iterator[tuple[_Version, bytes]]:
    """The lines that each version of the product's source lost."""
    commit = blob = ""
    version: _Version | None = None
    lost: list[bytes] = []
    in_header = False
    for line in patches:
        start = line[:1]
        if start == b"-" and not in_header:
            if version:
                lost.append(line[1:])
        elif start in b"+@\\":
            in_header = False
        elif start == b"-":
            path = os.fsdecode(line[len("--- a/") :].rstrip(b"\t\n"))
            is_product = is_source(path) and searchable([path]) and not is_incidental(path)
            version = _Version(commit, path, blob) if is_product else None
        else:
            if version and lost:
                yield version, b"".join(lost)
            version, lost, in_header = None, [], True
            if found := re.fullmatch(rb"(index )?([\da-f]{40,})(\.\..*)?\n", line):
                name = found[2].decode()
                commit, blob = (commit, name) if found[1] else (name, "")
    if version and lost:
        yield version, b"".join(lost)
