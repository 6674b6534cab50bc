"""What a format finds, before the parts that all formats share are added."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from specdrift.model.specs import Level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import slug, unnumbered


@dataclass(slots=True)
class Draft:
    id: str
    # A derived ID comes from headings and words, so it too survives most edits.
    naming: Literal["written", "derived", "positional"]
    part: Part
    line: int
    end_line: int
    statement: str
    scenarios: Sequence[Sequence[Block]] = ()
    context: Sequence[Block] = ()
    tags: Sequence[str] = ()
    level: Level | None = None  # None: the statement's keywords decide
    withdrawn: bool = False


def lines_of(drafts: list[Draft]) -> set[int]:
    return {line for draft in drafts for line in range(draft.line, draft.end_line + 1)}


def heading_path(part: Part) -> str:
    """An ID from the headings, less what changes most: section numbers and the title."""
    lineage = part.lineage()
    if len(lineage) > 1 and lineage[0].heading.depth == 1:
        root = lineage[0].parent
        if root and len(root.children) == 1:
            lineage = lineage[1:]
    return "/".join(slug(unnumbered(above.title[:200])) or "section" for above in lineage)
