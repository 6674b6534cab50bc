"""Statements in what Markdown takes for code or markup: admonitions, tags, tables and Gherkin."""

import re
from collections.abc import Iterator
from itertools import pairwise

from specdrift.model.text import Excerpt
from specdrift.specs.markdown.blocks import Block, read_blocks
from specdrift.specs.markdown.document import Document, Part
from specdrift.specs.markdown.skeleton import MARKER
from specdrift.text.patterns import has_any, lazy

_ADMONITION = lazy(r"(?:!!!|\?\?\?\+?) +[\w-]+.*|\[![A-Za-z]+\][+-]?")
_TAG_LINE = lazy(r"\s*<(?!pre|code)[A-Za-z][^<>]*>(?:[^<>]*</\w+>)?\s*")
_PROSE_FENCE = lazy(
    r"(?i).*(?:```|~~~) *(?:gherkin|feature|cucumber|ears|te?xt|plain(?:text)?)?\s*"
)
_ID = r"[A-Z][A-Z0-9]*(?:[-_.][A-Z0-9]+)*[-_.]\d+[a-z]?:? +"
_OPENING = rf"(?m)^[ \t]*(?:[-*] |\d+\. )?(?:{_ID})?"
_SCENARIO = lazy(rf"{_OPENING}(?:Scenario(?: Outline)?|Example|Rule|Background|Feature):")
_EARS = r"(?:The|If|While|Where) .{1,200} (?:SHALL|MUST)"
_CRITERION = lazy(rf"{_OPENING}(?:Given|GIVEN|When|WHEN|IF|WHILE|WHERE|THE|{_EARS}) ")
_OUTCOME = lazy(r"\b(?:THEN|SHALL|MUST|SHOULD) (?:[a-z]|NOT |THE )|(?m:^[ \t]*|, )Then \w")
_TITLE = lazy(r"\s*(?:[\w'’-]+ ){0,3}[\w'’-]+ ?[:：]")
_LISTED_SENTENCE = lazy(rf"\s*{MARKER} .*(?: (?:MUST|SHALL|SHOULD) |(?: \S+){{3}}\.$|。$)", re.M)
_SQL = lazy(r"\b(?:CASE|SELECT|END)\b")
_HTML_ROW = lazy(r"(?is)<tr\b[^<>]*>(.{0,5000}?)</tr>")
_HTML_CELL = lazy(r"(?is)<t([dh])\b[^<>]*>(.*?)</t[dh]>")


def _holds_criteria(document: Document, block: Block) -> bool:
    """Whether a code block is a fence round Gherkin or criteria in words."""
    code, opening = block.text, document.lines[block.line - 1]
    is_gherkin = has_any(opening.lower(), ("gherkin", "feature", "cucumber"))
    is_declared = is_gherkin or code.startswith(("# language:", "#language:"))
    if not (is_declared or has_any(code, ("THEN ", "Then ", "SHALL ", "MUST ", "SHOULD "))):
        return False
    if not _PROSE_FENCE.fullmatch(opening) or "example" in _line_above(document, block).lower():
        return False
    return is_declared or (_is_english(code) and not _SQL.search(code))


def _is_english(code: str) -> bool:
    return bool(_OUTCOME.search(code) and _CRITERION.search(code))


def unfenced(document: Document, own: Excerpt, statement: str) -> tuple[str, str]:
    """A requirement's text and statement, with its criteria and admonitions as its own words."""
    first, lines = own.span.line, own.text.split("\n")
    for line in range(first, own.span.end_line + 1):
        if not (block := document.code_blocks.get(line)):
            continue
        if _holds_criteria(document, block):
            for index in range(line - first, min(len(lines), block.end_line - first + 1)):
                lines[index] = "" if _PROSE_FENCE.fullmatch(lines[index]) else lines[index]
        elif not _is_wrapped(document, block):
            continue
        statement = statement.replace(f"```\n{block.text}\n```", _dedented(block))
    return "\n".join(lines), statement


def unfolded(document: Document, part: Part) -> list[Block]:
    """The part's blocks, with those that wrap statements replaced by what they hold."""
    blocks = [inner for block in part.blocks for inner in _unfold(document, block)]
    if not any("<td" in block.text for block in part.blocks):
        return blocks
    rows = list(_html_rows(document, max(1, part.heading.line), part.blocks[-1].end_line + 1))
    lines = {line for row in rows for line in range(row.line, row.end_line + 1)}
    outside = [b for b in blocks if lines.isdisjoint(range(b.line, b.end_line + 1))]
    return sorted([*outside, *rows], key=lambda block: block.line)


def _unfold(document: Document, block: Block) -> Iterator[Block]:
    may_open = block.kind == "text" and block.text.startswith(("!!!", "???", "[!"))
    if may_open and (opening := _ADMONITION.match(block.text)):
        if rest := block.text[opening.end() :].strip():
            yield block.with_(line=block.end_line - rest.count("\n"), text=rest)
    elif block.kind != "code":
        yield block
    elif _holds_criteria(document, block):
        yield from _criteria(block, block.line + 1)
    elif _is_wrapped(document, block):
        shift = block.line - 1
        for inner in read_blocks(document.path, _dedented(block)):
            inner.line, inner.end_line = inner.line + shift, inner.end_line + shift
            yield inner
    else:
        yield block


def _dedented(block: Block) -> str:
    from textwrap import dedent  # it takes a millisecond, and few specs need it

    return dedent(block.text)


def _line_above(document: Document, block: Block) -> str:
    above = (document.lines[index] for index in range(block.line - 2, -1, -1))
    return next((line for line in above if line.strip()), "")


def _is_wrapped(document: Document, block: Block) -> bool:
    """Whether a code block is text, indented in an admonition, tab or tag, or as a list."""
    if not document.lines[block.line - 1].startswith(("    ", "\t")):
        return False
    if document.lines[block.line - 1].lstrip().startswith(("```", "~~~")):
        return False
    line = _line_above(document, block).strip()
    if _LISTED_SENTENCE.match(block.text) and "example" not in line.lower():
        return True
    return bool(_ADMONITION.match(line) or _TAG_LINE.fullmatch(line) or line.startswith('=== "'))


def _criteria(block: Block, first_line: int) -> Iterator[Block]:
    """An item for each scenario or criterion, with its steps."""
    lines = block.text.split("\n")
    for start, stop in (_by_keywords if _is_english(block.text) else _by_layout)(lines):
        text = "\n".join(line.strip() for line in lines[start:stop]).rstrip()
        if text and not text.startswith("Feature:"):
            first = first_line + start
            yield Block("text", first, first + text.count("\n"), text.lstrip("-* "), 1, "-")


def _by_keywords(lines: list[str]) -> Iterator[tuple[int, int]]:
    start, has_outcome = 0, False
    for number, line in enumerate(lines):
        if number and (_SCENARIO.match(line) or (has_outcome and _CRITERION.match(line))):
            yield start, number
            start, has_outcome = number, False
        has_outcome = has_outcome or bool(_OUTCOME.search(line))
    yield start, len(lines)


def _by_layout(lines: list[str]) -> Iterator[tuple[int, int]]:
    """In any language, a title has a colon and stands above its steps, or above other titles."""
    said = [n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#", "@")]
    indent = {n: len(lines[n]) - len(lines[n].lstrip()) for n in said}
    titles = [
        n
        for n, below in pairwise(said)
        if _TITLE.match(lines[n])
        and lines[below].lstrip()[0] not in '|"`'  # Those are a step's data, or examples.
        and (n == said[0] or n - 1 not in indent or indent[below] > indent[n])
    ]
    for start, stop in pairwise([*sorted({*said[:1], *titles}), len(lines)]):
        last = next(n for n in reversed(range(stop)) if n in indent)
        is_feature = start in titles and (last == start or indent.get(stop, 0) > indent[start])
        if not is_feature:
            yield start, last + 1


def _html_rows(document: Document, line: int, end_line: int) -> Iterator[Block]:
    text = "\n".join(document.lines[line - 1 : end_line])
    header, position = None, 0
    for match in _HTML_ROW.finditer(text):
        if "<table" in text[position : match.start()]:
            header = None
        line, position = line + text.count("\n", position, match.start()), match.start()
        found = _HTML_CELL.findall(match[1])
        cells = tuple(" ".join(re.sub("</?code>", "`", cell).split()) for _, cell in found)
        row = Block("row", line, line + match[0].count("\n"), " | ".join(cells), cells=cells)
        if all(kind in "hH" for kind, _ in found):
            header = row
        elif header and len(header.cells) == len(cells):
            row.header = header
        else:
            row.kind, row.marker, row.depth = "text", "-", 1
        yield row
