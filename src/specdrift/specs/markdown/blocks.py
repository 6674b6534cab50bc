"""Markdown as a flat list of blocks. pulldown-cmark finds their lines, and we take their text."""

import re
from bisect import bisect
from itertools import accumulate
from typing import Any, Literal

import pyromark

from specdrift.specs import limits
from specdrift.specs.markdown.inline import masked
from specdrift.specs.markdown.skeleton import (
    HIDDEN,
    cells_of,
    fitted_cells,
    leading_spaces,
    outdent_all,
    outdent_tagged,
    shapes_of,
)
from specdrift.text.patterns import lazy

_FRONT_MATTER = lazy(r"(---|\+\+\+)[ \t]*\n(?=[\w#\"'])(?:.*\n){1,500}?\1[ \t]*(?:\n|\Z)")
_NOT_PROSE = lazy(r"\[[^\]^]{1,200}\]: *\S+(?: +\".*\")?$", re.MULTILINE)
# What pasting leaves behind, and NUL, which stands for masked text.
_INVISIBLE = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\0": "\ufffd"}
_COLOUR_CODE = lazy(r"\x1b\[[\d;:]{0,40}[mK]")
_DIAGRAMS = ("mermaid", "plantuml", "puml", "dot")
# People repeat the language on a closing fence, which then closes nothing and hides what follows.
# An opening fence seldom has a blank line after it, and is none the worse without its language.
_LABELLED_CLOSER = lazy(rf"(\n```)(?!{'|'.join(_DIAGRAMS)})[\w+#]{{1,20}}(?=\n\n)")
_SPACES = " \t\n\r"
_LEAVES = ("TableHead", "TableRow", "HtmlBlock")
_CHECKBOX = lazy(r"\[[ xX-]\]\s+")


class Block:
    def __init__(
        self,
        kind: Literal["heading", "text", "row", "code", "rule"],
        line: int,
        end_line: int,
        text: str = "",
        depth: int = 0,
        marker: str = "",
        cells: tuple[str, ...] = (),
        header: "Block | None" = None,
    ) -> None:
        self.kind, self.line, self.end_line = kind, line, end_line
        self.text = text  # a line for each line, without list and quote markers or comments
        self.depth = depth  # a heading's level, or else how many list items it is in
        self.marker = marker  # such as "-" or "2.", if it opens a list item
        self.cells = cells
        self.header = header  # of a table's body row
        self.quote = 0  # the first line of the blockquote that it is in
        self.lead_in: Block | None = None  # the paragraph or item above the list that it is in
        self.is_ticked: bool | None = None  # None: it opens with no checkbox

    def with_(self, **changes: object) -> "Block":
        copy = object.__new__(Block)
        vars(copy).update(vars(self), **changes)
        return copy


def front_matter(text: str) -> str:
    match = text.startswith(("---", "+++")) and _FRONT_MATTER.match(text)
    return match[0] if match else ""


def read_blocks(path: str, text: str, forgiving: bool = True) -> list[Block]:
    """Unless `forgiving`, it loses what 0.1.0 lost, so that a lock's digests can be found."""
    mdx = path.lower().endswith(".mdx")
    skipped = front_matter(text)
    source = "\n" * skipped.count("\n") + text[len(skipped) :]
    for character, replacement in _INVISIBLE.items():
        source = source.replace(character, replacement)
    if "\x1b" in source:
        source = _COLOUR_CODE.sub("", source)
    if "```" in source:
        source = _LABELLED_CLOSER.sub(r"\1", source)
    blocks = _BlockReader(path, source, mdx, forgiving).read()
    return [block for block in blocks if block.kind != "text" or not _is_machinery(block, mdx)]


class _BlockReader:
    """Follows the parser through a text's skeleton. Lines count from 0 here."""

    def __init__(self, path: str, source: str, mdx: bool, forgiving: bool) -> None:
        self.path, self.forgiving = path, forgiving
        self.lines = source.split("\n")
        self.shapes = shapes_of(self.lines, forgiving)
        self.moved = {} if mdx else outdent_tagged(self.shapes)
        if mdx:
            outdent_all(self.shapes)
        self.blocks: list[Block] = []
        self.marker = ""  # of an item that has no block yet
        self.widths: list[int] = []  # of each open item's margin
        self.quotes: list[int] = []  # the first line of each open quote, from 1
        self.indents = [0]  # what the items' margins come to, outside quotes and within each
        self.header: Block | None = None
        self.latest: dict[int, Block] = {}  # by how many items it is in

    def read(self) -> list[Block]:
        ends = list(accumulate(len(shape) + 1 for shape in self.shapes))
        events: Any = pyromark.events_with_range(
            "\n".join(self.shapes), options=pyromark.Options.ENABLE_TABLES
        )
        leaf: Any = None  # the open heading, code block, row or HTML
        start = stop = 0  # of the text since the last block
        for event, span in events:
            if event == "SoftBreak":
                continue
            if event != "Rule" and "Start" not in event and "End" not in event:
                start, stop = start if stop else span["start"], span["end"]
                continue
            if stop and not leaf:  # the items of a tight list have text, but no paragraphs
                self._add_text(bisect(ends, start), bisect(ends, stop - 1))
            tag = event if event == "Rule" else event.get("Start")
            if tag is None:
                if event["End"] == "TableCell":
                    continue
                if leaf:
                    first, last = bisect(ends, span["start"]), bisect(ends, span["end"] - 1)
                    self._add_leaf(leaf, first, last, bisect(ends, stop - 1))
                    leaf = None
                elif event["End"] == "Item":
                    self.indents[-1] -= self.widths.pop()
                    self.marker = ""
                elif "BlockQuote" in event["End"]:
                    del self.quotes[-1], self.indents[-1]
            elif tag == "Item" or "BlockQuote" in tag:
                self._open(tag == "Item", bisect(ends, span["start"]))
            elif tag == "Rule":
                line = bisect(ends, span["start"]) + 1
                self._add(Block("rule", line, line))
            elif tag in _LEAVES or "Heading" in tag or "CodeBlock" in tag:
                leaf = tag
            stop = 0
        return self.blocks

    def _open(self, is_item: bool, number: int) -> None:
        if is_item:
            line = self._inside(number).expandtabs(4)
            self.marker = marker = line.split(None, 1)[0]
            end = line.index(marker) + len(marker)
            gap = leading_spaces(line[end:].rstrip())
            width = end + (gap if 0 < gap <= 4 else 1) - self.moved.get(number, 0)
            # An item straight under a tag keeps its marker as text, which locks hold digests of.
            if not self.moved.get(number):
                self.lines[number] = self.lines[number].replace(marker, " " * len(marker), 1)
            self.widths.append(width)
            self.indents[-1] += width
        else:
            self.quotes.append(number + 1)
            self.indents.append(0)
        depth = len(self.widths) + (len(self.quotes) + 1) // 2
        if depth > limits.MAX_NESTING:
            place = f"{self.path}:{number + 1}"
            limits.enforce(place, depth, limits.MAX_NESTING, "levels of nesting")

    def _inside(self, number: int, indent: int = 0) -> str:
        """A line without the margins of the open quotes and items, and `indent` columns more."""
        line = self.lines[number]
        for _ in self.quotes:
            if (quoted := line.lstrip(" \t")).startswith(">"):
                line = _outdented(quoted[1:], 1)
        indent += self.indents[-1]
        return _outdented(line, indent) if indent else line

    def _text(self, first: int, last: int, indent: int = 0) -> str:
        if indent or self.quotes or self.widths:
            return "\n".join([self._inside(number, indent) for number in range(first, last + 1)])
        return "\n".join(self.lines[first : last + 1])

    def _add_text(self, first: int, last: int) -> None:
        text = _without_comments(self._text(first, last).strip(_SPACES))
        self._add(Block("text", first + 1, last + 1, text))

    def _add_leaf(self, tag: Any, first: int, last: int, last_of_text: int) -> None:
        if "Heading" in tag:
            self._add_heading(int(tag["Heading"]["level"][1]), first, last)
        elif "CodeBlock" in tag:
            if tag["CodeBlock"] == "Indented":
                code = self._text(first, last, 4)
            else:
                fence = self._inside(first).expandtabs(4)
                indent = max(0, leading_spaces(fence) - self.moved.get(first, 0))
                is_diagram = fence.lstrip().lstrip("`~").strip() in _DIAGRAMS
                code = "" if is_diagram else self._text(first + 1, last_of_text, indent)
            self._add(Block("code", first + 1, last + 1, code.rstrip("\n")))
        elif tag != "HtmlBlock":
            self._add_row(first, None if tag == "TableHead" else self.header)

    def _add_heading(self, level: int, first: int, last: int) -> None:
        # Several lines above `---` are a paragraph and a rule to everyone but the standard.
        if last > first + 1:
            self._add_text(first, last - 1)
            return
        text = self._inside(first).strip(_SPACES)
        if first == last:
            text = text[level:].lstrip("\u3000")
            unclosed = text.rstrip("#")
            text = (unclosed if unclosed.endswith((" ", "\t")) else text).strip(_SPACES)
        kind: Literal["text", "heading"] = "text" if self.widths else "heading"
        self._add(Block(kind, first + 1, last + 1, _without_comments(text), level))

    def _add_row(self, number: int, header: Block | None) -> None:
        cells = cells_of(self._inside(number))
        if header and self.forgiving and len(cells) > len(header.cells):
            cells = fitted_cells(cells, len(header.cells))
        cells = [_without_comments(cell).strip() for cell in cells]
        if header:
            cells = (cells + [""] * len(header.cells))[: len(header.cells)]
        else:
            place = f"{self.path}:{number + 1}"
            limits.enforce(place, len(cells), limits.MAX_COLUMNS, "columns in a table")
        row = Block("row", number + 1, number + 1, " | ".join(cells))
        row.cells, row.header, self.header = tuple(cells), header, header or row
        self._add(row)

    def _add(self, block: Block) -> None:
        if block.kind != "heading":
            block.depth, block.marker = len(self.widths), self.marker
        self.latest[len(self.widths)] = block
        if self.marker and self.forgiving:
            block.lead_in = self.latest.get(len(self.widths) - 1)
        if self.marker and block.text[:1] == "[" and (checkbox := _CHECKBOX.match(block.text)):
            block.text = block.text[checkbox.end() :]
            block.is_ticked = checkbox[0][1] in "xX"
        block.quote, self.marker = self.quotes[0] if self.quotes else 0, ""
        self.blocks.append(block)


def _outdented(line: str, columns: int) -> str:
    if "\t" not in line[:columns]:
        return line[:columns].lstrip(" ") + line[columns:]
    column = index = 0
    while column < columns and line.startswith((" ", "\t"), index):
        column += 4 - column % 4 if line[index] == "\t" else 1
        index += 1
    return " " * (column - columns) + line[index:]


def _without_comments(text: str) -> str:
    for opener in ("<!--", "{/*"):
        if opener in text:
            mask, closer, pieces, position = masked(text), HIDDEN[opener], [], 0
            while 0 <= (start := mask.find(opener, position)) < (end := text.find(closer, start)):
                pieces += [text[position:start], "\n" * text.count("\n", start, end)]
                position = end + len(closer)
            text = "".join(pieces) + text[position:]
    return text


def _is_machinery(block: Block, mdx: bool) -> bool:
    if mdx and not block.depth and block.text.startswith(("import ", "export ")):
        return True
    return not block.text.strip() or ("]:" in block.text and bool(_NOT_PROSE.match(block.text)))
