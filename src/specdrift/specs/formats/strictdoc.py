"""StrictDoc's Markdown: a heading, then fields such as `**UID**:` and `**Statement**:`."""

from collections import defaultdict

from specdrift.specs.formats.draft import Draft, heading_path
from specdrift.specs.formats.nonbinding import why_standing
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, last_line, wording
from specdrift.specs.markdown.inline import listed_tags
from specdrift.text.patterns import lazy

_FIELD = lazy(r"\*\*([A-Z][\w ]{0,30})(?:\*\*:|:\*\*)\s*")
# These run on until the next field. Any other takes a line, or the list below it.
_LONG_FIELDS = ("statement", "rationale", "comment", "notes")
_NO_REQUIREMENT = ("section", "text")


def find(document: Document) -> list[Draft]:
    return [draft for part in document.parts if part.parent and (draft := _draft(document, part))]


def _draft(document: Document, part: Part) -> Draft | None:
    blocks = document.split_paragraphs(part, lambda line, _: _FIELD.match(line))
    fields = _fields(blocks)
    uid, kind, status = (_value(fields[name]) for name in ("uid", "type", "status"))
    statement = wording(fields["statement"] or fields[""])
    is_document = part.heading.depth == 1 and not fields["statement"]
    if not (uid or fields["statement"]) or is_document or kind.lower() in _NO_REQUIREMENT:
        return None
    name, line = uid or heading_path(part), part.heading.line
    draft = Draft(name, "written" if uid else "derived", part, line, last_line(blocks), statement)
    draft.tags = listed_tags(_value(fields["tags"]))
    draft.why_left_out = why_standing(status)
    return draft


def _fields(blocks: list[Block]) -> dict[str, list[Block]]:
    """The blocks of each field. Text in no field is under the empty name."""
    fields: dict[str, list[Block]] = defaultdict(list)
    current = ""
    for block in blocks:
        label = _FIELD.match(block.text) if block.kind == "text" and not block.depth else None
        if label:
            current, value = label[1].lower(), block.text[label.end() :]
            # The facts judge finds a statement in the text by its opening, so this label stays.
            if current != "statement" or not value:
                block = block.with_(text=value)
        elif current not in _LONG_FIELDS and not (block.depth and current == "relations"):
            current = ""
        fields[current].append(block)
    return fields


def _value(blocks: list[Block]) -> str:
    return wording(blocks[:1]).strip("\\` ")
