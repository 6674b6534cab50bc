"""Files named `*.spec.md`, which are checked whatever a config says of discovery."""

from collections.abc import Sequence

_SUFFIX = ".spec.md"


def is_assertion_file(path: str) -> bool:
    return path[-len(_SUFFIX) :].lower() == _SUFFIX


def assertion_files(paths: Sequence[str]) -> list[str]:
    named = list(filter(is_assertion_file, paths))
    if not named:
        return []
    from specdrift.specs.discovery.places import VENDORED_FOLDERS, split

    return [path for path in named if VENDORED_FOLDERS.isdisjoint(split(path)[0])]
