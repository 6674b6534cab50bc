"""The files that a `*.spec.md` is about."""

import posixpath
import re

from specdrift.code.files import is_test, is_vendored
from specdrift.model.globs import starting_with
from specdrift.model.specs import Requirement, Spec
from specdrift.repo.snapshot import Snapshot

_SUFFIX = ".spec.md"
_MENTION = r"[\w.@/-]++"
_QUOTED = r"`([^`\n]{1,300})`|<([^<>\n]{1,300})>"


def described_files(snapshot: Snapshot, spec: Spec, requirement: Requirement) -> list[str]:
    """`a.spec.md` is about `a`, `a.*` and `a/`, or about its own folder if there are none."""
    stem, folder = spec.path[: -len(_SUFFIX)], posixpath.dirname(spec.path)
    siblings = [p for p in starting_with(f"{stem}.", snapshot.paths) if "/" not in p[len(stem) :]]
    beside = _without_extras([*siblings, *_file_or_folder(snapshot, stem)])
    first_line = min(found.span.line for found in spec.requirements)
    introduction = "\n".join(spec.text.split("\n")[: first_line - 1])
    mentioned = [
        path
        for name in _mentions(f"{requirement.text}\n{introduction}")
        for path in _resolved(snapshot, folder, name, spec.path)
    ]
    if not beside and not mentioned and folder:
        beside = _without_extras(_file_or_folder(snapshot, folder))
    return list(dict.fromkeys([*beside, *mentioned]))


def _mentions(text: str) -> list[str]:
    quoted = [span or link for span, link in re.findall(_QUOTED, text)]
    names = [*quoted, *(name.rstrip(".") for name in re.findall(_MENTION, text))]
    return [name for name in dict.fromkeys(names) if "/" in name or "." in name or name in quoted]


def _resolved(snapshot: Snapshot, folder: str, name: str, spec_path: str) -> list[str]:
    """From the spec's folder, or else from the nearest folder above it."""
    while name.strip("./"):
        path = posixpath.normpath(posixpath.join(folder, name.lstrip("/")))
        if path in snapshot and path != spec_path:
            return [path]
        if "/" in name and (found := _without_extras(_file_or_folder(snapshot, path))):
            return found
        if not folder:
            break
        folder = posixpath.dirname(folder)
    return []


def _file_or_folder(snapshot: Snapshot, path: str) -> list[str]:
    return [path] if path in snapshot else list(starting_with(f"{path}/", snapshot.paths))


def _without_extras(paths: list[str]) -> list[str]:
    """Specs and vendored code are left out. So are tests, unless they are all that there is."""
    paths = [path for path in paths if not path.endswith(_SUFFIX) and not is_vendored(path)]
    return [path for path in paths if not is_test(path)] or paths
