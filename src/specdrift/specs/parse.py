"""Markdown to requirements, in whichever format the file turns out to be."""

from importlib import import_module

from specdrift.model.specs import Spec
from specdrift.specs.assembly import assemble
from specdrift.specs.discovery import is_assertion_file
from specdrift.specs.formats import (
    MARKED_FORMATS,
    assertions,
    ids,
    kiro,
    prose,
    rfc2119,
)
from specdrift.specs.formats.draft import Draft, lines_of
from specdrift.specs.formats.nonbinding import (
    is_binding,
    is_retired_document,
    is_unfilled,
    is_withdrawn,
)
from specdrift.specs.keywords import stated_level
from specdrift.specs.markdown.document import Document
from specdrift.specs.unchecked import unchecked_sentences


def parse_spec(path: str, text: str) -> Spec:
    document = Document(path, text)
    if is_assertion_file(path):
        return assemble(document, "assertions", assertions.find(document))
    format, found = _recognise(document)
    drafts = [] if _is_retired(document, found) else _in_force(found)
    spec = assemble(document, format, drafts)
    return spec._replace(strays=unchecked_sentences(document, found)) if drafts else spec


def _recognise(document: Document) -> tuple[str, list[Draft]]:
    for format in MARKED_FORMATS:
        if drafts := import_module(f"specdrift.specs.formats.{format}").find(document):
            return format, drafts
    labelled = ids.find(document)
    if criteria := _outside(labelled, kiro.find(document)):
        return "kiro", labelled + criteria
    if document.name == "spec.md" and any(draft.id.startswith("FR-") for draft in labelled):
        return "spec-kit", labelled
    # A few IDs do not hide the many requirements that have none.
    unlabelled = _outside(labelled, rfc2119.find(document))
    stated = sum(stated_level(draft.statement) is not None for draft in unlabelled)
    if stated > len(labelled):
        return "rfc2119", labelled + unlabelled
    return ("ids", labelled) if labelled else ("prose", prose.find(document))


def _outside(taken: list[Draft], drafts: list[Draft]) -> list[Draft]:
    lines = lines_of(taken)
    return [draft for draft in drafts if draft.line not in lines]


def _is_retired(document: Document, drafts: list[Draft]) -> bool:
    sections = (part.heading.line for part in document.parts if part.heading.depth > 1)
    end = min([*sections, *(draft.line for draft in drafts)], default=1)
    return is_retired_document("\n".join(document.lines[: end - 1]))


def _in_force(drafts: list[Draft]) -> list[Draft]:
    filled = [draft for draft in drafts if not is_unfilled(draft.statement)]
    if 2 * len(filled) < len(drafts):
        return []  # It is a template, and the rest are its examples.
    binding = {part for part in {draft.part for draft in filled} if is_binding(part)}
    return [
        draft
        for draft in filled
        if draft.part in binding
        and draft.statement
        and not (draft.withdrawn or is_withdrawn(draft.statement))
    ]
