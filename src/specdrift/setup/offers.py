"""Documents that some teams hold their code to. They are never discovered, only offered."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specdrift.model.globs import MARKDOWN
from specdrift.specs.assertion_files import is_assertion_file
from specdrift.specs.discovery.places import FRONT_PAGES, is_foreign, split


class DocumentKind(NamedTuple):
    target: str
    title: str
    folders: tuple[str, ...]
    name: str  # a regular expression for a file's name, wherever it lies
    tool_folder: str = ""  # one that holds it, and whose other files are never offered


_KINDS = (
    DocumentKind(
        "adrs",
        "decision record",
        ("adr", "adrs", "decisions", "decision-records", "architecture-decisions"),
        r"adr[-_]?\d.*|decisions",
    ),
    DocumentKind(
        "api-reference",
        "API reference",
        ("api-reference", "api-docs", "reference", "api"),
        r"(?:.*[-_])?(?:api|endpoints)(?:[-_](?:reference|docs|documentation))?|(?:cli-)?reference",
    ),
    DocumentKind(
        "design-notes",
        "design note",
        ("design", "designs", "design-docs", "architecture"),
        r"(?:.*[-_])?(?:design|architecture)(?:[-_](?:notes|doc))?",
    ),
    DocumentKind("milestones", "past milestone", (), r"v[\d.]+-requirements", ".planning"),
)
_NO_DOCUMENT = r"(?:.*[-_])?template|changelog|agents|claude|contributing"


def offered(paths: Sequence[str], folder: str) -> dict[DocumentKind, list[str]]:
    """By path alone, which is judged from `folder`."""
    found: dict[DocumentKind, list[str]] = {}
    for path in paths:
        is_document = path.lower().endswith(MARKDOWN) and not is_assertion_file(path)
        if is_document and (kind := _kind_of(*split(path.removeprefix(folder)))):
            found.setdefault(kind, []).append(path)
    return found


def _kind_of(folders: list[str], name: str) -> DocumentKind | None:
    if name in FRONT_PAGES or re.fullmatch(_NO_DOCUMENT, name):
        return None
    for kind in _KINDS:
        if any(folder in kind.folders for folder in folders[-2:]) or re.fullmatch(kind.name, name):
            others = [each for each in folders if each not in (*kind.folders, kind.tool_folder)]
            return None if is_foreign(others, name) else kind
    return None
