"""`*.spec.md`: each `##` heading is an assertion, and the prose under it is the bar."""

from specdrift.specs.formats.draft import Draft
from specdrift.specs.markdown.document import Document, last_line, wording
from specdrift.specs.markdown.inline import slug


def find(document: Document) -> list[Draft]:
    drafts = []
    for part in document.parts:
        if part.heading.depth == 2:
            blocks = [part.heading, *part.contents()]
            statement = f"{part.title}\n{wording(blocks[1:])}".strip()
            name = slug(part.title) or "assertion"
            line, end_line = part.heading.line, last_line(blocks)
            drafts.append(Draft(name, "written", part, line, end_line, statement))
            drafts[-1].level = "MUST"
    return drafts
