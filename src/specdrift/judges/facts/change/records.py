"""Files that only quote code or a spec: saved reports, patches and logs."""

import re
from contextlib import suppress
from functools import cached_property

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.code.files import is_source, is_vendored
from specdrift.code.languages import language_of
from specdrift.code.parsed.file import ParsedFile
from specdrift.code.parsed.file_set import ParsedFiles
from specdrift.repo.snapshot import Unreadable

# What our own reports say in any format, and how a patch opens each of its parts.
_RECORD = r"the spec says .{1,200}, the code |\n@@ -\d+(,\d+)? \+\d"
_STATEMENT = r"""[\w@$#.].*[\s=(:]|["'].*["']\s*[:=]"""
_VALUE = r""""[^"]*"|'[^']*'|\d[\w.]*"""
_SHORTEST = 6
_COMPARED_CHARS = 60  # reports cut long lines short


class WithoutRecords(ParsedFiles):
    """A record would show a value to be there still, so it is left out. `change` led to `code`."""

    def __init__(self, code: Codebase, change: Change | None = None) -> None:
        super().__init__(code)
        self._lost = _LostLines(change) if change else None
        self._records: dict[str, bool] = {}

    def get(self, path: str) -> ParsedFile | None:
        file = super().get(path)
        if file is None or is_source(path):
            return file
        if path not in self._records:
            is_report = re.search(_RECORD, file.source.text) is not None
            self._records[path] = is_report or bool(self._lost and self._lost.quoted_on(file))
        return None if self._records[path] else file


class _LostLines:
    """The lines that a change took out of the code."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._lost: dict[str, dict[str, bool]] = {}

    def quoted_on(self, file: ParsedFile) -> bool:
        return any(self._quotes(file, old_path) for old_path in self._old_code)

    def _quotes(self, file: ParsedFile, old_path: str) -> bool:
        """Whether it has a lost line, and that is no line which moved there."""
        if old_path in (file.path, self._change.renames.get(file.path)):
            return False
        name, text = old_path.rpartition("/")[2], file.source.text
        is_another_type = language_of(file.path) != language_of(old_path)
        names_it = name in text or (name in file.path and is_another_type)
        if not names_it and file.source.language:
            return False
        from html import unescape

        text = unescape(text).replace('\\"', '"')
        lost = self._lines_lost(old_path).items()
        return any(line in text for line, replaced in lost if names_it or replaced)

    @cached_property
    def _old_code(self) -> list[str]:
        before = self._change.before.snapshot
        return [
            path
            for path in self._change.paths
            if path in before and language_of(path) and not is_vendored(path)
        ]

    def _lines_lost(self, path: str) -> dict[str, bool]:
        """Each with whether a line that differs only in its values took its place."""
        if path not in self._lost:
            change = self._change
            new_path = next((new for new, old in change.renames.items() if old == path), path)
            old, new = _lines(change.before, path), _lines(change.after, new_path)
            shapes = {re.sub(_VALUE, "", line) for line in new - old}
            self._lost[path] = {
                line[:_COMPARED_CHARS]: re.sub(_VALUE, "", line) in shapes
                for line in old - new
                if len(line) >= _SHORTEST and re.match(_STATEMENT, line)
            }
        return self._lost[path]


def _lines(code: Codebase, path: str) -> set[str]:
    with suppress(Unreadable):
        return {line.strip() for line in code.source(path).lines()}
    return set()
