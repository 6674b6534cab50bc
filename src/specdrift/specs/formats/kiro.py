"""Kiro: criterion 2 under `### Requirement 3` is `3.2`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from specdrift.specs.formats.draft import CRITERIA_LABEL, Draft, is_criteria_label
from specdrift.specs.keywords import formal_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, extent, last_line, wording
from specdrift.text.patterns import lazy

_NAMED = lazy(
    r"(?:requirement|req\.?|requisito|requerimiento|exigence|anforderung|требование|要件|要求|需求"
    r"|요구 ?사항) ?#?(\d+[a-z]?(?:\.\d+)*)(?![\d.]*[a-z\d])",
    re.IGNORECASE,
)
_NUMBERED = lazy(r"(\d+(?:\.\d+)*)[.):]? ")
_ANCHOR = r"(?:<a [^<>]{0,80}>(?:</a>)?\s*)?"
_DOTTED = lazy(rf"{_ANCHOR}(?:\*\*|\[)?(\d+(?:\.\d+)+[a-z]?)[.:)]?(?:\*\*|\])?[.:]?\s+")


class _Criterion(NamedTuple):
    part: Part
    number: str  # such as "3.2", where that is written out
    blocks: list[Block]


def find(document: Document) -> list[Draft]:
    if document.name == "bugfix.md" and (behaviours := list(_bugfix(document))):
        return behaviours
    drafts: list[Draft] = []
    is_requirements_file = document.name == "requirements.md"
    stories = 0
    for part in document.parts[1:]:
        if CRITERIA_LABEL.fullmatch(part.title):
            continue
        named = _NAMED.match(part.title)
        numbered = named or _NUMBERED.match(part.title)
        if not numbered and not is_requirements_file:
            continue
        unlabelled = bool(named and "." not in named[1]) or bool(numbered and is_requirements_file)
        criteria = list(_criteria(document, part, unlabelled))
        stories += bool(criteria)
        story = numbered[1] if numbered else str(stories)
        for name, (owner, _, blocks) in zip(_names(story, criteria), criteria, strict=True):
            line, end_line = blocks[0].line, last_line(blocks)
            drafts.append(Draft(name, "positional", owner, line, end_line, wording(blocks)))
    return drafts


def _bugfix(document: Document) -> Iterator[Draft]:
    """The numbered items under Expected and Unchanged Behavior. The defect's have no keyword."""
    for part in document.parts:
        for _, number, blocks in _items(part, document.split_paragraphs(part, _opens)):
            if number and formal_level(text := wording(blocks)):
                # Locks know an item by a digest of its wording, number and all.
                line, end_line = blocks[0].line, last_line(blocks)
                yield Draft(number, "positional", part, line, end_line, f"{number} {text}")


def _names(story: str, criteria: list[_Criterion]) -> Iterator[str]:
    """A list's own numbers are used, as tasks cite them, unless they repeat or are bullets."""
    typed = [c.blocks[0].marker[:-1] for c in criteria if not c.number]
    usable = all(typed) and len(set(typed)) == len(typed)
    numbers = iter(typed if usable else map(str, range(1, len(typed) + 1)))
    return (criterion.number or f"{story}.{next(numbers)}" for criterion in criteria)


def _opens(line: str, above: str) -> bool:
    return bool(_DOTTED.match(line) or is_criteria_label(line))


def _criteria(document: Document, story: Part, unlabelled: bool) -> Iterator[_Criterion]:
    """The items after the criteria label or, where the story has none, its numbered ones."""
    labelled = [child for child in story.children if CRITERIA_LABEL.fullmatch(child.title)]
    for part in (below for child in labelled for below in child.walk()):
        yield from _items(part, document.split_paragraphs(part, _opens))
    if labelled:
        return
    blocks = document.split_paragraphs(story, _opens)
    labels = (n for n, b in enumerate(blocks) if is_criteria_label(b.text))
    if (label := next(labels, None)) is not None:
        yield from _items(story, blocks[label + 1 :])
    elif unlabelled:
        items = list(_items(story, blocks))
        if any(stated_level(item.blocks[0].text) for item in items):
            yield from items


def _items(part: Part, blocks: list[Block]) -> Iterator[_Criterion]:
    numbers = [_DOTTED.match(b.text) if b.kind == "text" else None for b in blocks]
    items = [n for n, block in enumerate(blocks) if block.depth == 1 and block.marker]
    ordered = [n for n in items if blocks[n].marker[0].isdigit()]
    dotted = [n for n, number in enumerate(numbers) if number]
    # Under a "1.1." line, a numbered list holds that criterion's steps.
    if dotted and (not ordered or dotted[0] < ordered[0]):
        starts = dotted
    else:
        starts = sorted({*ordered, *dotted}) or items
    for start, stop in pairwise([*starts, len(blocks)]):
        first, number = blocks[start], numbers[start]
        end = extent(blocks, start, stop)
        # Bullets under a criterion are often not indented far enough to be inside it.
        while end < stop and blocks[end].depth:
            end += 1
        if number:
            first = first.with_(text=first.text[number.end() :])
        yield _Criterion(part, number[1] if number else "", [first, *blocks[start + 1 : end]])
