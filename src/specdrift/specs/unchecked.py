"""Sentences with a MUST or SHALL that belong to no requirement, and so get no check."""

import re
from collections.abc import Iterator

from specdrift.model.text import Excerpt, Span
from specdrift.specs.formats.draft import Draft, lines_of
from specdrift.specs.formats.nonbinding import (
    is_binding,
    is_binding_title,
    is_boilerplate,
    is_glossary,
    is_unfilled,
)
from specdrift.specs.keywords import capital_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, extent, introduces, sentence_blocks
from specdrift.specs.markdown.inline import plain, unnumbered
from specdrift.specs.patterns import lazy

_ASIDE = lazy(r"(?:rationale?|motivation|why|(?:for )?examples?|e\.g)\b", re.IGNORECASE)


def unchecked_sentences(document: Document, drafts: list[Draft]) -> tuple[Excerpt, ...]:
    """`drafts` include the withdrawn ones, whose text is left out on purpose."""
    lead_ins = {(block.line, block.end_line) for draft in drafts for block in draft.context}
    taken = lines_of(drafts).union(*(range(line, end_line + 1) for line, end_line in lead_ins))
    parts = [p for p in document.parts if any(_is_free_demand(b, taken) for b in p.blocks)]
    paragraphs = (block for part in filter(_can_bind, parts) for block in _own_words(part.blocks))
    return tuple(
        Excerpt(Span(document.path, sentence.line, sentence.end_line), text)
        for paragraph in paragraphs
        for sentence in sentence_blocks(paragraph)
        if _is_free_demand(sentence, taken)
        and _is_demand(text := plain(sentence.text))  # struck-out words are gone from it
        and not is_unfilled(text)
    )


def _is_free_demand(block: Block, taken: set[int]) -> bool:
    return not (block.line in taken and block.end_line in taken) and _is_demand(block.text)


def _is_demand(text: str) -> bool:
    """REQUIRED alone is mostly a label on a field."""
    return capital_level(text.replace("REQUIRED", "")) == "MUST"


def _can_bind(part: Part) -> bool:
    titles = (unnumbered(above.title) for above in part.lineage() if above.heading.depth > 1)
    return is_binding(part) and not is_glossary(part) and not any(map(_ASIDE.match, titles))


def _own_words(blocks: list[Block]) -> Iterator[Block]:
    """Text and rows, less quotations, boilerplate, and asides with what they introduce."""
    index = 0
    while index < len(blocks):
        block, end = blocks[index], index + 1
        if block.kind in ("text", "row") and not block.quote:
            opening = plain(block.text[:200])
            if _ASIDE.match(opening) or (introduces(block) and not is_binding_title(opening)):
                end = extent(blocks, index, len(blocks))
            elif not is_boilerplate(block.text):
                yield block
        index = end
