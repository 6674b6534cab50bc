"""Plain prose, in any language: each section without subsections is a requirement."""

from specdrift.specs.formats.draft import Draft, heading_path
from specdrift.specs.formats.nonbinding import is_boilerplate, is_link
from specdrift.specs.formats.sections import is_glossary, why_section
from specdrift.specs.markdown.document import Document, Part, last_line, wording


def find(document: Document) -> list[Draft]:
    leaves = [p for p in document.parts if not (p.children or why_section(p) or is_glossary(p))]
    return [draft for part in leaves if (draft := _draft(part))]


def _draft(part: Part) -> Draft | None:
    blocks = [block for block in part.blocks if not is_boilerplate(block.text)]
    if not any(block.kind in ("text", "row") and not is_link(block) for block in blocks):
        return None
    statement = wording(blocks)
    line = part.heading.line or blocks[0].line
    draft = Draft(heading_path(part) or "spec", "derived", part, line, last_line(blocks), statement)
    draft.context = [part.heading] if part.parent else []
    return draft
