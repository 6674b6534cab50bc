"""The files that a requirement about tests or documents is shown."""

from specdrift.code.files import is_credentials, is_document, is_source, is_test, is_vendored
from specdrift.pipeline.select.targets import ResolvedTarget, paths_under

# What is written there states requirements, and so cannot show that one is met.
_SPEC_FOLDERS = frozenset(("spec", "specs", "openspec"))


def files_about(subject: str, target: ResolvedTarget, sorted_paths: list[str]) -> list[str]:
    """The tests or the documents among these paths."""
    is_wanted = _is_test_source if subject == "tests" else _is_manual
    return [
        path
        for path in filter(is_wanted, paths_under(target.project, sorted_paths))
        if not (is_vendored(path) or is_credentials(path) or target.settings.spec.matches(path))
    ]


def _is_test_source(path: str) -> bool:
    return is_test(path) and is_source(path)


def _is_manual(path: str) -> bool:
    if not is_document(path) or is_test(path) or path.endswith(".spec.md"):
        return False
    folders = path.lower().split("/")[:-1]
    return not any(name in _SPEC_FOLDERS or name.startswith(".") for name in folders)
