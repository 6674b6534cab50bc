"""The checkouts inside one another, as `.gitmodules` names them. Asking git costs a process."""

import os
import re
from collections.abc import Iterator

from specdrift.repo.git import find_root

_PATH = rb'(?m)^[ \t]*path[ \t]*=[ \t]*"?(.+?)"?[ \t\r]*$'


def with_submodules(root: str) -> Iterator[str]:
    """It, and those that are checked out in it, at any depth."""
    yield root
    for inner in _submodules(root):
        yield from with_submodules(inner)


def with_superprojects(root: str | None) -> Iterator[str]:
    while root:
        yield root
        outer = find_root(os.path.dirname(root))
        root = outer if outer and root in _submodules(outer) else None


def _submodules(root: str) -> list[str]:
    try:
        with open(os.path.join(root, ".gitmodules"), "rb") as file:
            paths = re.findall(_PATH, file.read())
    except OSError:
        return []
    folders = {os.path.realpath(os.path.join(root, os.fsdecode(path))) for path in paths}
    inside = (folder for folder in folders if folder.startswith(os.path.join(root, "")))
    return sorted(folder for folder in inside if os.path.exists(os.path.join(folder, ".git")))
