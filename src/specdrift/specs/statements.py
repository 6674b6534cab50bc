"""What no format claimed: each block is a statement, leads into some, or is left out by name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from specdrift.specs.formats import ids
from specdrift.specs.formats.draft import Draft, LeftOutLines, heading_path, opening_words
from specdrift.specs.formats.nonbinding import is_glossary, is_link, why_section, why_title
from specdrift.specs.keywords import capital_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import (
    Document,
    Part,
    extent,
    introduces,
    last_line,
    row_wording,
    sentence_blocks,
    wording,
)
from specdrift.specs.markdown.embedded import unfolded
from specdrift.specs.markdown.inline import plain
from specdrift.specs.patterns import lazy
from specdrift.specs.remarks import (
    is_fragment,
    why_aside,
    why_remark,
    why_table,
    why_topic,
)

_REFERS_BACK = lazy(r"(?:It|Its|This|That|These|Those|They|Their|Otherwise|Then|If so|If not)\b")
_FIRST_STEP = lazy(r"(?i)\**(?:given|when)\b")
_LATER_STEP = lazy(r"(?i)\**(when|then|and|but)\b")
_NUMBER = lazy(r"(?:\*\*|\[)?(\d+(?:\.\d+)+|Property \d+)[.:]?(?:\*\*|\])?[.:]? ")

Found = Iterator[Draft | LeftOutLines]


class Sweep:
    """Reads the text around `claimed`, which includes the drafts that are not in force."""

    def __init__(self, document: Document, claimed: list[Draft]) -> None:
        self._document = document
        self._owners: dict[int, list[Draft]] = defaultdict(list)
        self._ids = {draft.id for draft in claimed}
        self._lead_ins = {block.line for draft in claimed for block in draft.context}
        for draft in claimed:
            for line in range(draft.line, draft.end_line + 1):
                self._owners[line].append(draft)

    def read(self) -> Found:
        for part in self._document.parts:
            is_statement = _is_statement(part.title)
            blocks = [replace(part.heading, kind="text", depth=0)] if is_statement else []
            blocks += unfolded(self._document, part)
            if not all(map(self._is_claimed, blocks)):
                yield from self._in_part(part, blocks)

    def _is_claimed(self, block: Block) -> bool:
        """A paragraph is not, while a format has taken only single sentences of it."""
        if block.cells:  # A row of an HTML table may take several lines.
            return any(line in self._owners for line in range(block.line, block.end_line + 1))
        first, last = self._owners.get(block.line), self._owners.get(block.end_line)
        if not first or not last:
            return False
        return block.kind != "text" or bool(block.marker) or not first[0].is_sentence

    def _in_part(self, part: Part, blocks: list[Block]) -> Found:
        if reason := why_section(part) or ("glossary" if is_glossary(part) else None):
            yield LeftOutLines(blocks[0].line, blocks[-1].end_line, reason)
            return
        path = heading_path(part)
        for found in self._in_blocks(part, blocks, []):
            if isinstance(found, LeftOutLines):
                yield found
            elif found.id in self._ids and not stated_level(found.statement):
                yield LeftOutLines(found.line, found.end_line, "cross-reference")
            elif reason := why_remark(
                found.statement, why_topic(part, found.line), bool(found.context)
            ):
                yield LeftOutLines(found.line, found.end_line, reason)
            else:
                if found.naming == "derived" or found.id in self._ids:
                    found.naming = "derived"
                    name = opening_words(found.statement) or "statement"
                    found.id = f"{path}/{name}" if path else name
                yield found

    def _in_blocks(self, part: Part, blocks: list[Block], lead_ins: list[Block]) -> Found:
        index = 0
        while index < len(blocks):
            block, end = blocks[index], index + 1
            if self._is_claimed(block):
                pass
            elif is_link(block):
                yield LeftOutLines(block.line, block.end_line, "cross-reference")
            elif (
                _FIRST_STEP.match(block.text) and (end := _end_of_steps(blocks, index)) > index + 1
            ):
                steps = blocks[index:end]
                free = [step for step in steps if step.line not in self._owners]
                if len(free) == len(steps):
                    yield _draft(part, steps, wording(steps), lead_ins)
                else:
                    yield from self._beside_outcome(part, steps, free)
            elif block.kind == "text":
                if block.marker or introduces(block) or is_fragment(block.text):
                    end = _end_of_group(blocks, index)
                yield from self._in_text(part, block, blocks[index + 1 : end], lead_ins)
            elif block.header and (reason := why_table(block.header)):
                yield LeftOutLines(block.header.line, block.end_line, reason)
            elif block.header:
                yield _draft(part, [block], row_wording(block), [*lead_ins, block.header])
            index = end

    def _beside_outcome(self, part: Part, steps: list[Block], free: list[Block]) -> Found:
        """The other steps of a scenario, one of which has a keyword and is a requirement."""
        outcome = next(step for step in steps if step.line in self._owners)
        conditions = [step for step in free if step.line < outcome.line]
        for owner in self._owners[outcome.line]:
            owner.context = [*owner.context, *conditions]
        for step in free[len(conditions) :]:
            yield _draft(part, [step], plain(step.text), conditions)

    def _in_text(self, part: Part, first: Block, below: list[Block], above: list[Block]) -> Found:
        opening = plain(first.text[:200])
        if reason := why_aside(opening) or (why_title(opening) if below else None):
            yield LeftOutLines(first.line, last_line([first, *below]), reason)
            return
        is_whole = first.marker or ids.read_label(first.text) or _NUMBER.match(first.text)
        if is_whole and first.line not in self._owners and first.end_line not in self._owners:
            pieces = [first]
        else:
            pieces = self._free_sentences(first)
        ends_free = bool(pieces) and pieces[-1].end_line == first.end_line
        takes_list = bool(below) and ends_free and self._are_values(below)
        only_leads = introduces(first) and (below or first.line in self._lead_ins)
        for piece in pieces:
            context = [*above, first] if _REFERS_BACK.match(piece.text) else above
            if piece is pieces[-1] and takes_list:
                yield _draft(part, [piece, *below], wording([piece, *below]), context)
            elif not ((only_leads and introduces(piece)) or (below and is_fragment(piece.text))):
                yield _draft(part, [piece], plain(piece.text), context)
        if not takes_list:
            yield from self._in_blocks(part, below, [*above[-1:], first])

    def _are_values(self, below: list[Block]) -> bool:
        """Whether they say nothing one at a time, as after "The level is one of:"."""
        if any(block.line in self._owners or block.kind == "row" for block in below):
            return False
        if all(map(is_link, below)):
            return False
        texts = [block.text for block in below if block.kind == "text"]
        return bool(texts) and all(map(is_fragment, texts))

    def _free_sentences(self, paragraph: Block) -> list[Block]:
        """Each with those after it that refer back to it."""
        pieces: list[Block] = []
        follows_free = False
        runs = self._unclaimed_runs(paragraph)
        for sentence in (sentence for run in runs for sentence in sentence_blocks(run)):
            owners = self._owners.get(sentence.line, ())
            if any(plain(sentence.text) in owner.statement for owner in owners):
                follows_free = False
                continue
            if follows_free and (_REFERS_BACK.match(sentence.text) or is_fragment(pieces[-1].text)):
                pieces[-1].text += f" {sentence.text}"
                pieces[-1].end_line = sentence.end_line
            else:
                pieces.append(sentence)
            follows_free = True
        return pieces

    def _unclaimed_runs(self, paragraph: Block) -> Iterator[Block]:
        """A format may take whole lines of a paragraph, and no sentence runs on into those."""

        def is_taken(numbered: tuple[int, str]) -> bool:
            return any(not owner.is_sentence for owner in self._owners.get(numbered[0], ()))

        for taken, run in groupby(enumerate(paragraph.text.split("\n"), paragraph.line), is_taken):
            if not taken:
                numbers, lines = zip(*run, strict=True)
                yield Block("text", numbers[0], numbers[-1], "\n".join(lines))


def _end_of_group(blocks: list[Block], start: int) -> int:
    """A label, such as `**Risks**`, heads the list after it even without a colon."""
    end, first = extent(blocks, start, len(blocks)), blocks[start]
    while not first.marker and end < len(blocks) and blocks[end].depth > first.depth:
        end += 1
    return end


def _is_statement(title: str) -> bool:
    """A heading may be one, and a rule straight under a sentence makes it a heading."""
    label = ids.read_label(title)
    says_something = label or title.endswith(".") or capital_level(title)
    return bool(says_something) and not is_fragment(label.rest if label else title)


def _end_of_steps(blocks: list[Block], start: int) -> int:
    """GIVEN, WHEN and THEN are often an item each, and mean something only together."""
    end, has_outcome = start + 1, False
    while end < len(blocks) and (step := _LATER_STEP.match(blocks[end].text)):
        if has_outcome and step[1].lower() == "when":
            break
        has_outcome = has_outcome or step[1].lower() == "then"
        end += 1
    return end if has_outcome else start + 1


def _draft(
    part: Part, blocks: list[Block], text: str, context: list[Block]
) -> Draft | LeftOutLines:
    first, end_line = blocks[0], last_line(blocks)
    draft = Draft("", "derived", part, first.line, end_line, text, context=context)
    label = ids.label_of(first) if first.header else ids.read_label(text.replace("\u2011", "-"))
    if not label or ids.names_standard(label):
        return draft
    if ids.numbers_something_else(label, text, part):
        return LeftOutLines(first.line, end_line, "a goal, story, task or decision")
    if "-" in label.id:
        draft.id, draft.naming = label.id, "written"
        draft.statement = text if first.header else label.rest
    return draft
