"""A spec's blocks under their headings, and what belongs with what."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from specdrift.model.text import Excerpt, Span
from specdrift.specs import limits
from specdrift.specs.markdown.blocks import Block, read_blocks
from specdrift.specs.markdown.inline import plain, sentence_spans, without_trailing_tags
from specdrift.text.patterns import lazy

_MOST_PARAGRAPHS_INTRODUCED = 4  # or a line that ends in a colon could take a whole section
_LONGEST_COLUMN_NAME = 80  # it is repeated for every row
_ANCHOR = lazy(r"\{[#:][^{}]{1,200}\}$")


class Part:
    """A heading with the blocks up to the next one. The root has an empty heading of level 0."""

    def __init__(self, heading: Block, title: str = "", parent: "Part | None" = None) -> None:
        self.heading, self.title, self.parent = heading, title, parent
        self.blocks: list[Block] = []
        self.children: list[Part] = []
        # The headings down to this one, outermost first.
        self.lineage: list[Part] = [*parent.lineage, self] if parent else []

    def walk(self) -> "Iterator[Part]":
        yield self
        for child in self.children:
            yield from child.walk()

    def contents(self) -> list[Block]:
        """Everything below the heading, subsections included."""
        return [block for part in self.walk() for block in (part.heading, *part.blocks)][1:]


class Document:
    def __init__(self, path: str, text: str, forgiving: bool = True) -> None:
        limits.enforce(path, len(text), limits.MAX_CHARACTERS, "characters")
        limits.enforce(path, text.count("\n"), limits.MAX_LINES, "lines")
        self.path = path
        self.name = path.rpartition("/")[2].lower()
        self.text = text
        self.lines = text.split("\n")
        self.root = current = Part(Block("heading", 0, 0))
        for block in read_blocks(path, text, forgiving):
            if block.kind != "heading" or block.quote:
                current.blocks.append(block)
                continue
            while current.parent and current.heading.depth >= block.depth:
                current = current.parent
            title = _ANCHOR.sub("", block.text) if "{" in block.text else block.text
            title = without_trailing_tags(plain(title))
            current.children.append(Part(block, title, current))
            current = current.children[-1]
        self.parts = list(self.root.walk())
        blocks = (block for part in self.parts for block in part.blocks)
        self.code_blocks = {block.line: block for block in blocks if block.kind == "code"}
        self._excerpts: dict[tuple[int, int], Excerpt] = {}

    def excerpt(self, line: int, end_line: int) -> Excerpt:
        if (line, end_line) not in self._excerpts:
            text = "\n".join(self.lines[line - 1 : end_line])
            self._excerpts[line, end_line] = Excerpt(Span(self.path, line, end_line), text)
        return self._excerpts[line, end_line]

    def quote(self, blocks: Sequence[Block]) -> Excerpt:
        return self.excerpt(blocks[0].line, last_line(blocks))

    def split_paragraphs(self, part: Part, opens: Callable[[str, str], object]) -> list[Block]:
        """The part's blocks, cut before each line for which `opens(line, line_above)` holds.

        People put one requirement on each line, where Markdown sees a single paragraph.
        """
        return [piece for block in part.blocks for piece in self.split(block, opens)]

    def split(self, block: Block, opens: Callable[[str, str], object]) -> list[Block]:
        if block.kind != "text" or "\n" not in block.text:
            return [block]
        lines = block.text.split("\n")
        cuts = [n for n in range(1, len(lines)) if opens(lines[n].lstrip(), lines[n - 1])]
        pieces = []
        for start, end in pairwise([0, *cuts, len(lines)] if cuts else ()):
            text = "\n".join(lines[start:end]).lstrip(" \t")
            line = block.line + start
            piece = block.with_(line=line, end_line=block.line + end - 1, text=text)
            if start:
                indented = self.lines[line - 1].startswith((" ", "\t", ">"))
                piece.marker, piece.depth = "", block.depth if indented else 0
            pieces.append(piece)
        return pieces or [block]


def last_line(blocks: Sequence[Block]) -> int:
    for block in reversed(blocks):
        if block.kind != "rule":
            return block.end_line
    return blocks[0].end_line


def marked_runs(
    blocks: list[Block], marker: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], list[Block]]]:
    """Each marker that opens a block, with the blocks up to the next one, less the marker."""
    found = {
        index: match
        for index, block in enumerate(blocks)
        if block.kind == "text" and (match := marker.match(block.text))
    }
    for start, stop in pairwise([*found, len(blocks)]):
        first = blocks[start].with_(text=blocks[start].text[found[start].end() :])
        yield found[start], [first, *blocks[start + 1 : stop]]


def sentence_blocks(block: Block) -> Iterator[Block]:
    """A paragraph's sentences, each with its own lines."""
    line, counted = block.line, 0
    for start, end in sentence_spans(block.text):
        line, counted = line + block.text.count("\n", counted, start), start
        sentence = block.text[start:end].rstrip()
        yield Block("text", line, line + sentence.count("\n"), sentence)


def introduces(block: Block) -> bool:
    return block.kind == "text" and block.text.rstrip("*_ \t\n").endswith((":", "："))


def extent(blocks: Sequence[Block], start: int, stop: int) -> int:
    """Where the block at `start` ends, with its item's content or what it introduces."""
    first, paragraphs = blocks[start], 0
    for end in range(start + 1, stop):
        block, above = blocks[end], blocks[end - 1]
        paragraphs += block.kind == "text" and block.depth == first.depth and not first.marker
        if paragraphs > _MOST_PARAGRAPHS_INTRODUCED or not _belongs(first, above, block):
            return end
    return max(stop, start + 1)


def _belongs(first: Block, above: Block, block: Block) -> bool:
    if first.kind == "row" or block.kind in ("rule", "heading"):
        return False
    if block.quote != first.quote and not introduces(above) and block.quote != above.quote:
        return False
    if block.depth == first.depth and block.marker:
        return False
    if not first.marker:
        in_same_list = min(above.depth, block.depth) > first.depth
        return in_same_list or (block.depth >= first.depth and _follows_on(above, block))
    # An item's example is often not indented far enough to be inside it.
    return block.depth >= first.depth or (block.kind != "text" and _follows_on(above, block))


def _follows_on(above: Block, block: Block) -> bool:
    if block.kind == "text" and not block.marker:
        is_introduced = introduces(above) and above.depth <= block.depth and not introduces(block)
        return is_introduced or block.text[:1].islower()
    return bool(block.header) or introduces(above) or block.line == above.end_line + 1


def wording(blocks: Iterable[Block]) -> str:
    """Blocks as plain text, one to a line, with wrapped lines joined."""
    lines: list[str] = []
    for block in blocks:
        if block.kind == "code":
            lines += [f"```\n{block.text}\n```"] if block.text else []
        elif text := plain(block.text):
            lines.append(f"- {text}" if block.marker and lines else text)
    return "\n".join(lines)


def row_wording(row: Block) -> str:
    """A row's cells, each under its column's name, so that it can be read alone."""
    names = row.header.cells if row.header else row.cells
    cells = [
        (plain(name[:_LONGEST_COLUMN_NAME]), text)
        for name, cell in zip(names, row.cells, strict=True)
        if (text := plain(cell)).strip("-—")
    ]
    if len(cells) == 1:
        return cells[0][1]
    return "; ".join(f"{name}: {text}" if name else text for name, text in cells)
