"""tracey: `r[config.file.name]` at the start of a line or a blockquote."""

import re
from collections import Counter

from specdrift.model.specs import Level
from specdrift.specs.formats.draft import Draft
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import (
    Document,
    Part,
    extent,
    last_line,
    marked_runs,
    wording,
)
from specdrift.text.patterns import lazy

_DOTTED_PREFIX = lazy(r"^(?:> ?)?([a-z][a-z\d]{0,7})\[[\w-]+\.", re.MULTILINE)
# `r[impl id]` is a reference: it has no `=` after its space, as `level=should` does.
_AFTER_PREFIX = r"\[((?=[\d.-]*[^\W\d])\w[\w.-]*)(?:\+\d+)?((?: +\w+=[^\s\]]+)*)\](?:\s+|$)"
_LEVELS: dict[str, Level] = {"must": "MUST", "should": "SHOULD", "may": "MAY"}


def find(document: Document) -> list[Draft]:
    # A project may choose another prefix. Dots and repetition tell it from `items[i]`.
    uses = Counter(_DOTTED_PREFIX.findall(document.text))
    prefixes = ["r", *(prefix for prefix, count in uses.items() if count > 1)]
    marker = re.compile(f"(?:{'|'.join(prefixes)}){_AFTER_PREFIX}")
    if not marker.search(document.text):
        return []
    drafts = []
    for part in document.parts:
        blocks = document.split_paragraphs(part, lambda line, _: marker.match(line))
        drafts += [_draft(part, match, run) for match, run in marked_runs(blocks, marker)]
    return drafts


def _draft(part: Part, marker: re.Match[str], run: list[Block]) -> Draft:
    first = run[0]
    if first.quote:
        own = [block for block in run if block.quote == first.quote]
    else:
        own = run[: extent(run, 0 if first.text or len(run) == 1 else 1, len(run))]
    attributes = dict(pair.split("=", 1) for pair in marker[2].lower().split())
    draft = Draft(marker[1], "written", part, first.line, last_line(own), wording(own))
    if attributes.get("status") in ("deprecated", "removed"):
        draft.why_left_out = "withdrawn"
    draft.level = _LEVELS.get(attributes.get("level", ""))
    draft.tags = [tag for tag in attributes.get("tags", "").split(",") if tag]
    return draft
