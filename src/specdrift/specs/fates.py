"""What became of each block of a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from specdrift.model.text import Excerpt, Span
from specdrift.specs.markdown.blocks import Block, front_matter
from specdrift.specs.markdown.document import Document
from specdrift.specs.markdown.embedded import unfolded
from specdrift.specs.parse import read_spec

Fate = Literal["requirement", "unmarked", "context", "left_out"]

_STRUCTURE = {
    "heading": "heading",
    "code": "code or diagram",
    "rule": "markup",
    "row": "table header",
    "text": "label",
}


class BlockFate(NamedTuple):
    """What became of a paragraph, item, row or other block."""

    block: Excerpt
    fate: Fate
    ids: tuple[str, ...] = ()  # of the requirements that it states, or is context for
    reason: str | None = None  # why it is left out


def block_fates(path: str, text: str) -> list[BlockFate]:
    """In the file's order. Every line that is not blank is in one of them."""
    document = Document(path, text)
    spec, left_out = read_spec(document)
    stated = _by_line((r.span, r.id) for r in spec.requirements)
    unmarked = _by_line((r.span, r.id) for r in spec.unmarked)
    context = _by_line((excerpt.span, r.id) for r in spec.checked for excerpt in r.context)
    slips = ((Span(path, s.line, s.end_line), f"unclosed {s.opener}") for s in spec.slips)
    reasons = _by_line([*slips, *((Span(path, o.line, o.end_line), o.reason) for o in left_out)])
    uses: list[tuple[Fate, dict[int, list[str]]]] = [
        ("requirement", stated),
        ("unmarked", unmarked),
        ("context", context),
    ]

    def fate_of(line: int, end_line: int, otherwise: str) -> BlockFate:
        excerpt, lines = document.excerpt(line, end_line), range(line, end_line + 1)
        found = {fate: _on(lines, ids) for fate, ids in uses}
        for fate, ids in found.items():
            if ids:
                beside = found["unmarked"] if fate == "requirement" else ()
                return BlockFate(excerpt, fate, (*ids, *beside))
        return BlockFate(excerpt, "left_out", reason=(*_on(lines, reasons), otherwise)[0])

    return [fate_of(*block) for block in sorted(_blocks(document))]


def _by_line(named: Iterable[tuple[Span, str]]) -> dict[int, list[str]]:
    names = defaultdict(list)
    for span, name in named:
        for line in range(span.line, span.end_line + 1):
            names[line].append(name)
    return names


def _on(lines: range, names: dict[int, list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for line in lines for name in names.get(line, ())))


def _blocks(document: Document) -> Iterator[tuple[int, int, str]]:
    """Each one's lines, and what it is if nothing uses it. The lines between them come last."""
    blocks: list[Block] = []
    for part in document.parts:
        blocks += [part.heading, *unfolded(document, part)]
    seen = {0}
    for block in blocks:
        if lines := [n for n in range(block.line, block.end_line + 1) if n not in seen]:
            seen.update(lines)
            yield lines[0], lines[-1], _STRUCTURE[block.kind]
    matter = front_matter(document.text).rstrip("\n")
    if matter:
        end = matter.count("\n") + 1
        seen.update(range(1, end + 1))
        yield 1, end, "front matter"
    numbered = enumerate(document.lines, 1)
    for is_hidden, run in groupby(numbered, lambda n: n[0] not in seen and bool(n[1].strip())):
        if is_hidden:
            lines = [line for line, _ in run]
            yield lines[0], lines[-1], "comment or markup"
