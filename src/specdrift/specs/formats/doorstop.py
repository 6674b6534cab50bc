"""Doorstop's Markdown: one item a file, named by its UID, with its fields in the front matter."""

import re

from specdrift.specs.formats.draft import Draft, split_body
from specdrift.specs.formats.labels import why_title
from specdrift.specs.formats.nonbinding import why_standing
from specdrift.specs.markdown.blocks import front_matter
from specdrift.specs.markdown.document import Document, last_line, wording
from specdrift.text.patterns import lazy

_FIELD = lazy(r"^(\w+):[ \t]*(.*)", re.MULTILINE)
_OWN_FIELDS = {"active", "derived", "level", "links", "normative", "reviewed"}
_FALSE = ("false", "no", "off")


def find(document: Document) -> list[Draft]:
    fields = {
        name: value.partition(" #")[0].strip("'\" ").lower()
        for name, value in _FIELD.findall(front_matter(document.text))
    }
    blocks = document.root.contents() if len(_OWN_FIELDS & fields.keys()) >= 3 else []
    if not blocks:
        return []
    part = (
        document.parts[1] if blocks[0].kind == "heading" and document.parts[1:] else document.root
    )
    own = [
        block
        for section in document.parts
        if section is part or not why_title(section.title)
        for block in section.blocks
    ]
    body = split_body(own)
    uid = document.path.rpartition("/")[2].rpartition(".")[0]
    statement = wording(body.stated) or part.title
    draft = Draft(
        uid, "written", part, blocks[0].line, last_line(blocks), statement, body.scenarios
    )
    draft.why_left_out = _why_left_out(fields)
    return [draft]


def _why_left_out(fields: dict[str, str]) -> str | None:
    if fields.get("active") in _FALSE:
        return "withdrawn"
    if fields.get("normative") in _FALSE:
        return "not normative"
    return why_standing(fields.get("status", ""))
