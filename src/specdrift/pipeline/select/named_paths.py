"""The files that the paths, folders and globs on a command line mean."""

import os
from fnmatch import fnmatchcase

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import Inputs


def named_paths(inputs: Inputs) -> list[str]:
    known = {*inputs.snapshot.paths, *(p for before in inputs.befores for p in before.changed)}
    named: set[str] = set()
    for typed in inputs.options.paths:
        found = matching(from_root(inputs.session, typed), known)
        if not found:
            exists = os.path.exists(os.path.join(inputs.session.folder, typed))
            hint = "It is ignored, not staged, or outside the repository." if exists else ""
            raise SpecdriftError("usage", f"{typed} matches no file that this run reads.", hint)
        named |= found
    return sorted(named)


def matching(path: str, known: set[str]) -> set[str]:
    if path in known:
        return {path}
    folder = "" if path == "." else f"{path}/"
    if inside := {other for other in known if other.startswith(folder)}:
        return inside
    globs = (path, path.replace("**/", ""))
    return {other for other in known if any(fnmatchcase(other, glob) for glob in globs)}
