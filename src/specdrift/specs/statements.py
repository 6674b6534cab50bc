"""What no format claimed: each block is a statement, leads into some, or is left out by name."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from specdrift.specs.behaviour import is_behaviour, lists_files
from specdrift.specs.fences import states_contract
from specdrift.specs.formats import ids
from specdrift.specs.formats.draft import Draft, LeftOutLines, heading_path, opening_words
from specdrift.specs.formats.nonbinding import is_link
from specdrift.specs.formats.sections import why_section
from specdrift.specs.keywords import capital_level, formal_level, stated_level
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
from specdrift.specs.remarks import (
    PAST,
    is_about_the_past,
    is_fragment,
    is_label,
    why_aside,
    why_remark,
    why_row,
    without_sources,
)
from specdrift.specs.topics import is_closed, logged_parts, topic_of, topic_of_label
from specdrift.text.patterns import lazy

_MOST_WORDS_A_CAPTION = 12
_MOST_BLOCKS_OF_REMARKS = 2  # A longer section, with no sign against it, is not worth the test.
_MAY_HOLD_CONTRACTS = ("summary", "introduction", "notes", "entities", "assumption")
_REFERS_BACK = lazy(r"(?:It|Its|This|That|These|Those|They|Their|Otherwise|Then|If so|If not)\b")
_FIRST_STEP = lazy(r"(?i)\**(?:given|when)\b")
_LATER_STEP = lazy(r"(?i)\**(when|then|and|but)\b")
_LABELLED_LINE = lazy(r"\s*\*\*[^*]{1,60}(?:[:：]\*\*|\*\*[:：])")
_NUMBER = lazy(r"(?:\*\*|\[)?(\d+(?:\.\d+)+|Property \d+)[.:]?(?:\*\*|\])?[.:]? ")

Found = Iterator[Draft | LeftOutLines]


class Sweep:
    """Reads the text around `claimed`, which includes the drafts that are not in force."""

    def __init__(self, document: Document, claimed: list[Draft]) -> None:
        self._document = document
        self._logged = logged_parts(document)
        self._owners: dict[int, list[Draft]] = defaultdict(list)
        self._ids = {draft.id for draft in claimed}
        self._lead_ins = {block.line for draft in claimed for block in draft.context}
        for draft in claimed:
            for line in range(draft.line, draft.end_line + 1):
                self._owners[line].append(draft)

    def read(self) -> Found:
        for part in self._document.parts:
            yield from self._read_part(part)

    def has_only_remarks(self, part: Part) -> bool:
        """A word or two may still be a value, and code may show a rule."""
        may_be_remarks = self._topic(part) or len(part.blocks) <= _MOST_BLOCKS_OF_REMARKS
        if not (may_be_remarks or _opens_with_remark(part.blocks)):
            return False
        reasons = set()
        for found in self._read_part(part):
            if isinstance(found, Draft) or found.reason == PAST:
                return False
            reasons.add(found.reason)
        may_say_more = "label" in reasons or any(block.kind == "code" for block in part.blocks)
        return bool(reasons) and (self._topic(part) is not None or not may_say_more)

    def _read_part(self, part: Part) -> Found:
        end_line = part.blocks[-1].end_line if part.blocks else part.heading.end_line
        owners = self._owners.get(part.heading.line)
        if owners and owners[0].end_line >= end_line:
            return
        topic = self._topic(part)
        if topic and is_closed(topic, [part.heading, *part.blocks]):
            yield LeftOutLines(part.heading.end_line + 1, end_line, topic)
            return
        is_statement = _is_statement(part.title, any(b.line in self._owners for b in part.blocks))
        blocks = [part.heading.with_(kind="text", depth=0)] if is_statement else []
        blocks += unfolded(self._document, part) if part.blocks else ()
        if not all(map(self._is_claimed, blocks)):
            yield from self._under_topic(part, blocks, [], topic)

    def _is_claimed(self, block: Block) -> bool:
        """A paragraph is not, while a format has taken only single sentences of it."""
        if block.cells:  # A row of an HTML table may take several lines.
            return any(line in self._owners for line in range(block.line, block.end_line + 1))
        first, last = self._owners.get(block.line), self._owners.get(block.end_line)
        if not first or not last:
            return False
        return block.kind != "text" or bool(block.marker) or not first[0].is_sentence

    def _topic(self, part: Part) -> str | None:
        """What an agent added keeps its subsections, whatever they are called."""
        logged = self._logged
        is_added = part in logged and any(p in logged and not topic_of(p) for p in part.lineage)
        return "added to a story" if is_added else topic_of(part)

    def _under_topic(
        self, part: Part, blocks: list[Block], lead_ins: list[Block], topic: str | None
    ) -> Found:
        for found in self._in_blocks(part, blocks, lead_ins):
            if isinstance(found, LeftOutLines):
                yield found
            elif reason := self._why_left_out(found, topic or _topic_of_draft(found)):
                yield LeftOutLines(found.line, found.end_line, reason)
            else:
                found.unmarked |= topic is not None
                if found.naming == "derived" or found.id in self._ids:
                    path, name = heading_path(part), opening_words(found.statement) or "statement"
                    found.id, found.naming = f"{path}/{name}" if path else name, "derived"
                yield found
        if topic:
            yield LeftOutLines(blocks[0].line, blocks[-1].end_line, topic)

    def _why_left_out(self, draft: Draft, topic: str | None) -> str | None:
        if draft.line in self._document.code_blocks and draft.level:
            is_contract = topic in _MAY_HOLD_CONTRACTS and not is_about_the_past(draft)
            return None if is_contract else topic
        if draft.id in self._ids and not stated_level(draft.statement):
            return "cross-reference"
        draft.statement = without_sources(draft.statement)
        return why_remark(draft, topic) if draft.statement else "cross-reference"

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
                if block.marker or introduces(block) or _heads(block, blocks[end : end + 1]):
                    end = _end_of_group(blocks, index)
                yield from self._in_text(part, block, blocks[index + 1 : end], lead_ins)
            elif block.kind == "code":
                yield from self._in_code(part, block, lead_ins)
            elif block.header and (reason := why_row(block)):
                yield LeftOutLines(block.header.line, block.end_line, reason)
            elif block.header:
                yield _draft(part, [block], row_wording(block), [*lead_ins, block.header])
            index = end

    def _in_code(self, part: Part, block: Block, lead_ins: list[Block]) -> Found:
        """It is unmarked even in plain prose, since a schema is often only a sketch."""
        lead_in = plain(lead_ins[-1].text) if lead_ins else ""
        opening_line, *lines = self._document.lines[block.line - 1 : block.end_line]
        if "mermaid" in opening_line:  # The blocks of diagrams come without their text.
            block = block.with_(text="\n".join(lines[:-1]).strip())
        titles = [above.title for above in part.lineage[-2:] if above.heading.depth > 1]
        if states_contract(block.text, opening_line, " ".join([*titles, lead_in])):
            statement = f"{lead_in or part.title}\n{wording([block])}".lstrip()
            draft = Draft("", "derived", part, block.line, block.end_line, statement)
            draft.context, draft.level, draft.unmarked = lead_ins, "MUST", True
            yield draft

    def _beside_outcome(self, part: Part, steps: list[Block], free: list[Block]) -> Found:
        """The other steps of a scenario, one of which has a keyword and is a requirement."""
        outcome = next(step for step in steps if step.line in self._owners)
        conditions = [step for step in free if step.line < outcome.line]
        for owner in self._owners[outcome.line]:
            owner.context = [*owner.context, *conditions]
        for step in free[len(conditions) :]:
            yield _draft(part, [step], plain(step.text), conditions)

    def _in_text(self, part: Part, first: Block, below: list[Block], above: list[Block]) -> Found:
        if not first.marker and len(fields := self._document.split(first, _opens_field)) > 1:
            yield from self._in_fields(part, fields, below, above)
            return
        if not (below or first.marker or is_fragment(first.text)) and is_label(first):
            yield LeftOutLines(first.line, first.end_line, "label")
            return
        opening = plain(first.text[:200])
        reason = why_aside(opening, _is_preamble(part), bool(first.marker))
        reason = reason or (topic_of_label(opening, part) if below else None)
        if reason == "clarification" and not any("?" in block.text for block in below):
            reason = None  # They are decisions, with the questions left out.
        if reason:
            is_mixed = reason not in ("rationale", "clarification", "metric")
            if below and is_mixed and not is_closed(reason, below):  # as under such a heading
                yield from self._under_topic(part, below, [*above[-1:], first], reason)
            yield LeftOutLines(first.line, last_line([first, *below]), reason)
            return
        is_whole = first.marker or ids.read_label(first.text) or _NUMBER.match(first.text)
        is_free = first.line not in self._owners and first.end_line not in self._owners
        pieces = [first] if is_whole and is_free else self._free_sentences(first)
        ends_free = bool(pieces) and pieces[-1].end_line == first.end_line
        takes_list = bool(below) and ends_free and self._are_values(below)
        leads = introduces(first) and (
            below or first.line in self._lead_ins or _only_heads_sections(first, part)
        )
        only_leads = leads and not _says_more_than_example(first, below)
        for piece in pieces:
            context = [*above, first] if _REFERS_BACK.match(piece.text) else above
            if piece is pieces[-1] and takes_list:
                yield _draft(part, [piece, *below], wording([piece, *below]), context)
            elif not ((only_leads and introduces(piece)) or (below and is_label(piece))):
                yield _draft(part, [piece], plain(piece.text), context)
        if not takes_list:
            yield from self._in_blocks(part, below, [*above[-1:], first])

    def _in_fields(
        self, part: Part, fields: list[Block], below: list[Block], above: list[Block]
    ) -> Found:
        """Lines that each open with a label. Under the title, one detail gives them all away."""
        if part.heading.depth <= 1 and not any(formal_level(field.text) for field in fields):
            reasons = (why_aside(plain(field.text[:200]), True) for field in fields)
            if reason := next(filter(None, reasons), None):
                yield LeftOutLines(fields[0].line, fields[-1].end_line, reason)
                fields = []
        for field in fields:
            if not self._is_claimed(field):
                yield from self._in_text(part, field, below if field is fields[-1] else [], above)
        if not fields or self._is_claimed(fields[-1]):
            yield from self._in_blocks(part, below, above)

    def _are_values(self, below: list[Block]) -> bool:
        """Whether they say nothing one at a time, as after "The level is one of:"."""
        if any(block.line in self._owners or block.kind == "row" for block in below):
            return False
        texts = [block.text for block in below if block.kind == "text"]
        return bool(texts) and all(map(is_fragment, texts)) and not all(map(is_link, below))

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


def _heads(block: Block, following: list[Block]) -> bool:
    """A long label heads only a list, since code takes its ID from what heads it."""
    is_above_list = any(below.marker for below in following)
    return is_label(block) if is_above_list else is_fragment(block.text)


def _only_heads_sections(lead_in: Block, part: Part) -> bool:
    return bool(part.children) and lead_in in part.blocks[-1:] and not is_behaviour(lead_in.text)


def _opens_with_remark(blocks: list[Block]) -> bool:
    opening = plain(blocks[0].text[:200])
    return bool(why_aside(opening) or lists_files(opening) or why_row(blocks[1]))


def _opens_field(line: str, above: str) -> bool:
    return line.startswith("**") and _LABELLED_LINE.match(line) is not None


def _says_more_than_example(lead_in: Block, below: list[Block]) -> bool:
    """A long sentence that ends in a colon is a rule even without the code or example below it."""
    is_long = lead_in.text.rpartition(". ")[2].count(" ") > _MOST_WORDS_A_CAPTION
    texts = (plain(block.text[:200]) for block in below if block.kind != "code")
    return is_long and bool(below) and all(why_aside(text) == "example" for text in texts)


def _is_preamble(part: Part) -> bool:
    return part.heading.depth <= 1 and bool(part.children)


def _topic_of_draft(draft: Draft) -> str | None:
    """The first paragraph under the title of a file with sections introduces them."""
    if draft.id.startswith("SC-"):
        return "metric"
    opening = draft.part.blocks[0] if _is_preamble(draft.part) and draft.part.blocks else None
    is_opening = opening and not opening.marker and draft.line <= opening.end_line
    return "introduction" if is_opening else None


def _end_of_group(blocks: list[Block], start: int) -> int:
    """A label, such as `**Risks**`, heads the list after it even without a colon."""
    end, first = extent(blocks, start, len(blocks)), blocks[start]
    while not first.marker and end < len(blocks) and blocks[end].depth > first.depth:
        end += 1
    return end


def _is_statement(title: str, only_groups: bool) -> bool:
    """A heading may be one, and a rule straight under a sentence makes it a heading."""
    label = ids.read_label(title)
    says_something = (label and not only_groups) or title.endswith(".") or capital_level(title)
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
    draft = Draft("", "derived", part, first.line, end_line, text)
    draft.context, draft.is_item = context, bool(first.marker or first.header)
    label = ids.label_of(first) if first.header else ids.read_label(text.replace("\u2011", "-"))
    if not label or ids.names_standard(label):
        return draft
    # A success criterion and an answered question count as their section's other items do.
    if label.family == "SC" or why_section(part) == "clarification":
        draft.statement, draft.unmarked = text if first.header else label.rest, True
    elif ids.numbers_something_else(label, text, part):
        return LeftOutLines(first.line, end_line, "a goal, story, task or decision")
    if "-" in label.id:
        draft.id, draft.naming = label.id, "written"
        draft.statement = text if first.header else label.rest
    return draft
