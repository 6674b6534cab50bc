"""Markdown to requirements: every block is one, is context for one, or is left out by name.

A format claims the blocks that it marks, and names them. `statements` then reads all the rest.
"""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from specdrift.model.specs import Spec
from specdrift.specs.assembly import assemble
from specdrift.specs.assertion_files import is_assertion_file
from specdrift.specs.formats import CRITERIA_WORDS, MARKED_FORMATS, REQUIREMENT_WORDS, ids
from specdrift.specs.formats.draft import Draft, LeftOutLines, lines_of
from specdrift.specs.formats.nonbinding import is_unfilled, why_document, why_draft
from specdrift.specs.formats.sections import why_section
from specdrift.specs.keywords import stated_level
from specdrift.specs.markdown.document import Document
from specdrift.specs.statements import Sweep
from specdrift.text.patterns import has_any, lazy

_REVISION = lazy(r"~(?<=[\w.~-]~)\d")
_TRACEY_MARKER = lazy(r"\[(?:(?<=\br\[)|(?<=[a-z\d]\[)[\w-]+\.)")
# What a file in each format is sure to have. For any other file, the format is not even imported.
_SIGNS: dict[str, Callable[[Document], object]] = {
    "openspec": lambda document: _has_title(document, REQUIREMENT_WORDS),
    "openfasttrace": lambda document: _REVISION.search(document.text),
    "tracey": lambda document: _TRACEY_MARKER.search(document.text),
    "strictdoc": lambda document: has_any(document.text, ("**UID", "**MID")),
    "doorstop": lambda document: document.text.startswith(("---", "+++")),
    "kiro": lambda document: (
        document.name in ("requirements.md", "bugfix.md")
        or _has_title(document, (*REQUIREMENT_WORDS, "req", "요구"))
        or has_any(document.text.lower(), CRITERIA_WORDS)
    ),
}


class SpecReading(NamedTuple):
    spec: Spec
    left_out: list[LeftOutLines]


def parse_spec(path: str, text: str, without: tuple[str, ...] = ()) -> Spec:
    """`without` names the marked formats that an older release lacked, to read as that did."""
    return read_spec(Document(path, text, forgiving=not without), without).spec


def read_spec(document: Document, without: tuple[str, ...] = ()) -> SpecReading:
    if is_assertion_file(document.path):
        spec = assemble(document, "assertions", _find("assertions", document))
        return SpecReading(spec, [LeftOutLines(1, len(document.lines), "not under a ## heading")])
    format, claimed = _recognise(document, without)
    unfilled = {draft.statement for draft in claimed if is_unfilled(draft.statement)}
    if reason := _why_file(document, claimed, unfilled):
        spec = assemble(document, format, [])
        return SpecReading(spec, [LeftOutLines(1, len(document.lines), reason)])

    drafts, statements, left_out = [], [], []
    for draft in claimed:
        if reason := why_section(draft.part) or _why_claimed(draft, unfilled):
            left_out.append(LeftOutLines(draft.line, draft.end_line, reason))
        else:
            drafts.append(draft)
    for found in Sweep(document, claimed).read():
        if isinstance(found, LeftOutLines):
            left_out.append(found)
        else:
            has_own_id = found.naming == "written" and format in ("ids", "rfc2119")
            found.unmarked |= format != "prose" and not has_own_id
            statements.append(found)
    return SpecReading(assemble(document, format, drafts, statements), left_out)


def _recognise(document: Document, without: tuple[str, ...]) -> tuple[str, list[Draft]]:
    """The file's way of marking requirements, which decides their IDs, and those that it marks."""
    for format in (name for name in MARKED_FORMATS if name not in without):
        if drafts := _find(format, document):
            return format, drafts
    labelled = ids.find(document)
    if criteria := _outside(labelled, _find("kiro", document)):
        return "kiro", labelled + criteria
    if document.name == "spec.md" and any(draft.id.startswith("FR-") for draft in labelled):
        return "spec-kit", labelled
    # Among a few IDs, keywords are the mark.
    unlabelled = _outside(labelled, _find("rfc2119", document))
    stated = sum(stated_level(draft.statement) is not None for draft in unlabelled)
    if stated > len(labelled):
        return "rfc2119", labelled + unlabelled
    return ("ids", labelled) if labelled else ("prose", _with_statements(document))


def _with_statements(document: Document) -> list[Draft]:
    """The sections of plain prose, less those that hold only remarks."""
    sections, sweep = _find("prose", document), Sweep(document, [])
    return [draft for draft in sections if not sweep.has_only_remarks(draft.part)] or sections


def _find(format: str, document: Document) -> list[Draft]:
    if format in _SIGNS and not _SIGNS[format](document):
        return []
    drafts: list[Draft] = import_module(f"specdrift.specs.formats.{format}").find(document)
    return drafts


def _has_title(document: Document, words: tuple[str, ...]) -> bool:
    """Whether a heading opens with one of `words`, and names or numbers something."""
    titles = (part.title.lower() for part in document.parts)
    return any(title.startswith(words) and has_any(title, ":：0123456789") for title in titles)


def _outside(taken: list[Draft], drafts: list[Draft]) -> list[Draft]:
    lines = lines_of(taken)
    return [draft for draft in drafts if draft.line not in lines]


def _why_file(document: Document, drafts: list[Draft], unfilled: set[str]) -> str | None:
    if 2 * sum(draft.statement in unfilled for draft in drafts) > len(drafts):
        return "unfilled template"  # and the rest are its examples
    sections = (part.heading.line for part in document.parts if part.heading.depth > 1)
    end = min([*sections, *(draft.line for draft in drafts)], default=1)
    return why_document("\n".join(document.lines[: end - 1]))


def _why_claimed(draft: Draft, unfilled: set[str]) -> str | None:
    if reason := draft.why_left_out or why_draft(draft):
        return reason
    if draft.statement in unfilled:
        return "unfilled template"
    return None if draft.statement else "empty"
