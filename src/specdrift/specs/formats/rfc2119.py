"""Prose with RFC 2119 keywords: each sentence, bullet or row that has one."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from specdrift.model.specs import Level
from specdrift.specs.formats.draft import Draft, heading_path, opening_words
from specdrift.specs.formats.labels import why_title
from specdrift.specs.formats.nonbinding import is_boilerplate
from specdrift.specs.formats.sections import why_section
from specdrift.specs.keywords import (
    after_keyword,
    capital_level,
    formal_level,
    is_priority,
    stated_level,
)
from specdrift.specs.limits import MAX_REQUIREMENTS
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
from specdrift.specs.markdown.inline import plain, sentences, slug, unnumbered
from specdrift.text.patterns import lazy

LevelOf = Callable[[str], Level | None]

_NUMBERED = lazy(r"(?:\w+ )?requirement (\d+(?:\.\d+)*)\b", re.IGNORECASE)
_NORMATIVE_TITLE = lazy(
    r"(?:(?:non-?)?functional |normative |\w+ )?(?:requirements|invariants|constraints|guarantees)"
    r"|rules|acceptance criteria",
    re.IGNORECASE,
)
_ACTIONS_FOLLOW = lazy(
    r"(?:not|never|also)?-?(?:(?:do|meet|satisfy|follow|obey|perform|enforce)-.{0,20}"
    r"(?:following|these).*)?"
)
_NO_SUBJECT = lazy(r"(?:It )?(?:MUST|SHALL|SHOULD|MAY|REQUIRED|OPTIONAL)\b")
_MOST_SECTIONS_A_KEYWORD = 10
_MOST_SECTIONS_COUNTED = 30  # so three requirements are enough for a text of any length
_ENOUGH_TO_REFUSE = MAX_REQUIREMENTS + 1
_LONGEST_LEAD_IN = 500


def find(document: Document) -> list[Draft]:
    parts = [part for part in document.parts if not why_section(part)]
    texts = (b.text for part in parts for b in part.blocks if b.kind in ("text", "row"))
    if any(capital_level(text) and not is_boilerplate(text) for text in texts):
        level_of: LevelOf = formal_level
    elif _mostly_keywords(parts):
        level_of = stated_level
    else:
        return []
    found = (draft for part in parts for draft in _in_part(part, level_of))
    drafts = list(islice(found, _ENOUGH_TO_REFUSE))
    sections = min(len(parts), _MOST_SECTIONS_COUNTED)
    # A stray keyword does not make a long text of plain prose into a list of one requirement.
    return drafts if len(drafts) * _MOST_SECTIONS_A_KEYWORD >= sections else []


def _mostly_keywords(parts: list[Part]) -> bool:
    """Lower-case keywords mark the requirements only if they are used throughout."""
    levels: list[Level | None] = []
    paragraphs = []  # without a keyword; each is a sentence at least
    for block in (block for part in parts for block in part.blocks if block.kind == "text"):
        if stated_level(block.text):
            levels += [stated_level(sentence) for sentence in sentences(block.text)]
        elif not block.marker:
            paragraphs.append(block.text)
    unstated = levels.count(None)
    stated = len(levels) - unstated
    if stated < max(2, unstated + len(paragraphs)):
        return False
    return stated >= unstated + sum(len(sentences(text)) for text in paragraphs)


def _in_part(part: Part, level_of: LevelOf) -> Iterator[Draft]:
    drafts = list(islice(_in_blocks(part, part.blocks, level_of, None), _ENOUGH_TO_REFUSE))
    if drafts and (number := _NUMBERED.match(part.title)):
        statement = " ".join(draft.statement for draft in drafts)
        quoted = [block for block in part.blocks if block.quote]
        if quoted and level_of(wording(quoted)):
            statement = wording(block for block in quoted if block.quote == quoted[0].quote)
        draft = Draft(number[1], "written", part, part.heading.line, drafts[-1].end_line, statement)
        draft.context = _condition(part)
        yield draft
        return
    path = heading_path(part) if drafts else ""
    for draft in drafts:
        draft.id = "/".join(filter(None, (path, draft.id))) or "requirement"
        yield draft


@lru_cache(maxsize=1024)
def _lists_requirements(part: Part) -> bool:
    """Whether its heading makes every bullet a requirement, keyword or not."""
    titles = [unnumbered(above.title) for above in part.lineage]
    inherited = any("functional requirements" in title.lower() for title in titles[1:])
    return inherited or bool(titles and _NORMATIVE_TITLE.fullmatch(titles[-1]))


def _condition(part: Part) -> list[Block]:
    """The text of the "Condition 1.2" heading that a conditional requirement is under."""
    if part.parent and part.parent.title.lower().startswith("condition"):
        return [block for block in part.parent.blocks if block.quote][:1]
    return []


def _in_blocks(
    part: Part, blocks: list[Block], level_of: LevelOf, lead_in: tuple[Block, str] | None
) -> Iterator[Draft]:
    """`lead_in` is the block that governs these, with the words that each item continues."""
    listed = _lists_requirements(part)
    index = 0
    while index < len(blocks):
        block, end = blocks[index], index + 1
        if block.header:
            if lead_in or level_of(block.text):
                yield _item(part, [block], row_wording(block), lead_in, [block.header])
        elif block.kind == "text":
            end = extent(blocks, index, len(blocks)) if block.marker or introduces(block) else end
            own, normative = blocks[index:end], bool(block.marker and (lead_in or listed))
            may_require = normative or len(own) > 1 or stated_level(block.text)
            if may_require and not (
                is_boilerplate(block.text) or why_title(plain(block.text[:200]))
            ):
                yield from _in_text(part, own, level_of, lead_in, normative)
        index = end


def _in_text(
    part: Part,
    blocks: list[Block],
    level_of: LevelOf,
    lead_in: tuple[Block, str] | None,
    normative: bool,
) -> Iterator[Draft]:
    first, below = blocks[0], blocks[1:]
    whole = Block("text", first.line, first.end_line, first.text.rstrip())
    pieces = [whole] if first.marker else list(sentence_blocks(first))
    last = plain(pieces[-1].text) if pieces else ""
    governs = introduces(first) and _stands_apart(last, below, level_of)
    absorbed = False
    for sentence in pieces:
        is_last = sentence is pieces[-1]
        has_keyword = level_of(sentence.text) and not is_priority(sentence.text)
        if (is_last and governs) or not (normative or has_keyword):
            continue
        absorbed = is_last and not any(level_of(b.text) for b in below if b.kind != "code")
        own = [sentence, *below] if absorbed else [sentence]
        paragraph = [] if sentence is pieces[0] else [first]
        yield _item(part, own, wording(own), lead_in if first.marker else None, paragraph)
    if below and not absorbed:
        words = (f"{lead_in[1]} {last}" if lead_in else last)[-_LONGEST_LEAD_IN:]
        for draft in _in_blocks(part, below, level_of, (first, words) if governs else None):
            if first not in draft.context and (first.marker or introduces(first)):
                draft.context = [first, *draft.context]
            yield draft


def _stands_apart(lead_in: str, below: list[Block], level_of: LevelOf) -> bool:
    """Whether each item is a requirement ("MUST:") or only a value ("MUST be one of:")."""
    if not level_of(lead_in) or not any(block.marker for block in below):
        return False
    rest = slug(after_keyword(lead_in))
    return bool(_ACTIONS_FOLLOW.fullmatch(rest)) or any(
        level_of(block.text) for block in below if block.marker
    )


def _item(
    part: Part,
    blocks: list[Block],
    text: str,
    lead_in: tuple[Block, str] | None,
    context: list[Block],
) -> Draft:
    draft = Draft(opening_words(text), "derived", part, blocks[0].line, last_line(blocks), text)
    draft.is_sentence = True
    draft.context = [lead_in[0], *context] if lead_in else context
    if lead_in and text and not capital_level(text):
        draft.statement = f"{lead_in[1]} {text}"
    elif part.parent and _NO_SUBJECT.match(text):
        draft.context = [part.heading, *draft.context]
    return draft
