"""OpenFastTrace: `` `req~name~2` `` under a heading, then labelled fields."""

import re
from collections import defaultdict
from collections.abc import Iterator

from specdrift.specs.formats.draft import Draft
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, last_line, marked_runs, wording
from specdrift.specs.markdown.inline import listed_tags
from specdrift.text.patterns import lazy

# The revision is left out of the ID, so that raising it keeps the rubric and the reference.
_ID = lazy(r"`?([A-Za-z]+~[\w.~-]{1,200})~\d+`?(?: *<a [^<>]*></a>)?(?:[ \t]*\n|:?[ \t]+|$)")
_OFF = "switched off"
_SWITCH = lazy(r"\s*<!--.*\boft:(on|off)\b")
_FIELD = lazy(
    r"[*_]{0,2}(description|status|rationale?|comments?|assumptions?|notes?|needs|covers|depends"
    r"|tags)[*_]{0,2}:[*_]{0,2}\s*",
    re.IGNORECASE,
)


def find(document: Document) -> list[Draft]:
    drafts = []
    off = list(_switched_off(document)) if "oft:off" in document.text else []
    for part in document.parts:
        blocks = document.split_paragraphs(part, lambda line, _: _FIELD.match(line))
        blocks = [_unmarked(block) for block in blocks]
        for match, run in marked_runs(blocks, _ID):
            draft = _draft(match[1], part, run, titled=run[0].line == blocks[0].line)
            if any(start < run[0].line <= end for start, end in off):
                draft.why_left_out = _OFF
            drafts.append(draft)
    # The text between the items is switched off with them.
    for start, end in off if drafts else ():
        drafts.append(Draft("oft:off", "derived", document.root, start, end, ""))
        drafts[-1].why_left_out = _OFF
    return drafts


def _switched_off(document: Document) -> Iterator[tuple[int, int]]:
    """The lines from each `<!-- oft:off -->` to the next `oft:on`."""
    code = {n for b in document.code_blocks.values() for n in range(b.line, b.end_line + 1)}
    start = 0
    for line, text in enumerate(document.lines, 1):
        if line in code or not (switch := _SWITCH.match(text)):
            continue
        if switch[1] == "off":
            start = start or line
        elif start:
            yield start, line
            start = 0
    if start:
        yield start, len(document.lines)


def _unmarked(block: Block) -> Block:
    """An ID in a list refers to another item, so it must not open one."""
    return block.with_(text=f" {block.text}") if block.depth else block


def _draft(name: str, part: Part, blocks: list[Block], titled: bool) -> Draft:
    fields: dict[str, list[Block]] = defaultdict(list)
    current = "description"
    for block in blocks:
        if block.kind == "text" and not block.depth:
            if label := _FIELD.match(block.text):
                current, block = label[1].lower(), block.with_(text=block.text[label.end() :])
            elif current in ("status", "needs", "covers", "depends", "tags"):
                current = "description"
        if current == "status" and fields[current]:
            current = "description"
        if current == "status" and "\n" in block.text:
            status, _, rest = block.text.partition("\n")
            fields["description"].append(block.with_(text=rest))
            block = block.with_(text=status)
        fields[current].append(block)
    line = part.heading.line if titled and part.parent else blocks[0].line
    statement = wording(fields["description"]) or part.title
    draft = Draft(name, "written", part, line, last_line(blocks), statement)
    draft.tags = listed_tags(wording(fields["tags"]))
    if wording(fields["status"]).lower() in ("rejected", "deprecated", "obsolete"):
        draft.why_left_out = "withdrawn"
    return draft
