"""The files around a change, so that a commit needs no index of all the code."""

import posixpath
import re
from collections.abc import Sequence

from specdrift.code.codebase import Codebase

_FEW_FILES = 40  # so few cost little to index, and a caller may be in any of them
_MOST_NAMESAKES = 30  # files; a name that leads to more does not say which is meant


def nearby_files(code: Codebase, paths: Sequence[str], changed: Sequence[str]) -> Sequence[str]:
    """The changed files, those beside them, and those whose file or folder they name."""
    if len(paths) <= _FEW_FILES:
        return paths
    by_folder: dict[str, list[str]] = {}
    by_name: dict[str, list[str]] = {}
    for path in paths:
        folder, name = posixpath.split(path)
        by_folder.setdefault(folder, []).append(path)
        for word in (posixpath.basename(folder), name.partition(".")[0]):
            by_name.setdefault(word, []).append(path)
    found = set(changed)
    for path in code.readable(changed):
        words = set(re.findall(r"[\w-]+", "".join(code.source(path).lines())))
        groups = [by_name[word] for word in words if word in by_name]
        for group in (by_folder.get(posixpath.dirname(path), []), *groups):
            if len(group) <= _MOST_NAMESAKES:
                found.update(group)
    return [path for path in paths if path in found]
