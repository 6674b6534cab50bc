"""OpenSpec: `### Requirement: Name`, running through its `#### Scenario:` blocks."""

from specdrift.specs.formats import REQUIREMENT_WORD
from specdrift.specs.formats.draft import Draft, split_body
from specdrift.specs.markdown.document import Document, Part, last_line, wording
from specdrift.text.patterns import lazy

_HEADING = lazy(rf"{REQUIREMENT_WORD} ?[:：]\s*(\S.*)")


def requirement_name(title: str) -> str | None:
    match = _HEADING.fullmatch(title)
    return " ".join(match[1].split()) if match else None


def find(document: Document) -> list[Draft]:
    return [_draft(part, name) for part in document.parts if (name := requirement_name(part.title))]


def _draft(part: Part, name: str) -> Draft:
    blocks = list(part.blocks)
    for below in list(part.walk())[1:]:
        if requirement_name(below.title):
            break
        blocks += [below.heading, *below.blocks]
    body = split_body(blocks)
    end_line = last_line([part.heading, *blocks])
    statement = wording(body.stated) or name
    return Draft(name, "written", part, part.heading.line, end_line, statement, body.scenarios)
