"""Files named `*.spec.md`, which are checked whatever a config says of discovery."""

from collections.abc import Sequence

VENDORED_FOLDERS = frozenset((
    "node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party",
    "thirdparty", "site-packages", "venv", ".venv",
))  # fmt: skip
_SUFFIX = ".spec.md"


def is_assertion_file(path: str) -> bool:
    return path[-len(_SUFFIX) :].lower() == _SUFFIX


def assertion_files(paths: Sequence[str]) -> list[str]:
    named = filter(is_assertion_file, paths)
    return [path for path in named if VENDORED_FOLDERS.isdisjoint(path.lower().split("/"))]
