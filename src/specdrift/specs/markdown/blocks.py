"""Markdown as a flat list of blocks, by way of markdown-it's block parser alone."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from specdrift.specs import limits
from specdrift.specs.markdown.inline import masked
from specdrift.specs.patterns import lazy, word_set

_FRONT_MATTER = lazy(r"(---|\+\+\+)[ \t]*\n(?=[\w#\"'])(?:.*\n){1,500}?\1[ \t]*(?:\n|\Z)")
HIDDEN = {
    "<!--": "-->",
    "{/*": "*/}",
    "<pre": "</pre>",
    "<script": "</script>",
    "<style": "</style>",
}
_ONLY_TAGS = lazy(r"(?:</?[A-Za-z][\w.]*+(?:\s[^<>]*+)?/?>\s*)+|:::.*")
_NOT_PROSE = lazy(r"\[[^\]^]{1,200}\]: *\S+(?: +\".*\")?$", re.MULTILINE)
_OPEN_TAG = lazy(r"<[A-Z][\w.]*+(?:\s[^<>]{0,2000}+)?")
_LONGEST_LAZY_QUOTE = 50  # lines
_LONGEST_TAG = 20  # lines
# What pasting leaves behind, and NUL, which stands for masked text.
_INVISIBLE = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\0": "\ufffd"}
_DIAGRAMS = ("mermaid", "plantuml", "puml", "dot")
# People repeat the language on a closing fence, which then closes nothing and hides what follows.
# An opening fence seldom has a blank line after it, and is none the worse without its language.
_LABELLED_CLOSER = lazy(rf"(\n```)(?!{'|'.join(_DIAGRAMS)})[\w+#]{{1,20}}(?=\n\n)")
# markdown-it tries each of its rules on every line, so it gets only those that a text can need.
_SIGNS = {
    "table": lazy(r"\|[ \t]*:?-|-:?[ \t]*\|"),
    "fence": lazy("```|~~~"),
    "blockquote": lazy(r"\n[-*+.)\d \t]*+>|\A[-*+.)\d \t]*+>"),
    "hr": lazy(r"[-*_][ \t]*+[-*_][ \t]*+[-*_][ \t]*+(?:\n|\Z)"),
    "lheading": lazy(r"\n(?<!\n\n)[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|\Z)"),
}
_READ_TOKENS = word_set(
    "list_item_open list_item_close blockquote_open blockquote_close table_open paragraph_open"
    " heading_open tr_open fence code_block hr"
)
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
        self.is_ticked = False  # it opens with `[x]`

    def with_(self, **changes: object) -> "Block":
        copy = object.__new__(Block)
        vars(copy).update(vars(self), **changes)
        return copy


def front_matter(text: str) -> str:
    match = text.startswith(("---", "+++")) and _FRONT_MATTER.match(text)
    return match[0] if match else ""


def read_blocks(path: str, text: str) -> list[Block]:
    mdx = path.lower().endswith(".mdx")
    skipped = front_matter(text)
    source = "\n" * skipped.count("\n") + text[len(skipped) :]
    for character, replacement in _INVISIBLE.items():
        source = source.replace(character, replacement)
    if "```" in source:
        source = _LABELLED_CLOSER.sub(r"\1", source)
    parser = _parser(mdx, tuple(rule for rule, sign in _SIGNS.items() if sign.search(source)))
    tokens: list[Token] = []
    parser.block.parse(source, parser, {"path": path}, tokens)
    return [
        block for block in _flatten(tokens) if block.kind != "text" or not _is_machinery(block, mdx)
    ]


@cache
def _parser(mdx: bool, rules: tuple[str, ...]) -> MarkdownIt:
    # A list level is two tokens deep, and markdown-it drops what is deeper without a word.
    parser = MarkdownIt("zero", {"maxNesting": 2 * limits.MAX_NESTING + 10})
    parser.enable(["list", "heading", *rules])
    if not mdx:
        parser.enable("code")
    interrupts = ["paragraph", "blockquote"]
    parser.block.ruler.before("table", "limits", _check_limits)
    parser.block.ruler.before("heading", "html", _skip_html, {"alt": interrupts})
    parser.block.ruler.push("long_quote", _ends_long_quote, {"alt": ["blockquote"]})
    # markdown-it builds its rule tables on first use, where a second thread would find them empty.
    parser.block.ruler.getRules("")
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _check_limits(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    depth = (state.level + 1) // 2
    below = _line(state, start + 1) if start + 1 < end else ""
    columns = 0 if below.strip("|-: \t") else below.count("|") - 1
    if depth > limits.MAX_NESTING or columns > limits.MAX_COLUMNS:
        place = f"{state.env['path']}:{start + 1}"
        limits.enforce(place, depth, limits.MAX_NESTING, "levels of nesting")
        limits.enforce(place, columns, limits.MAX_COLUMNS, "columns in a table")
    return False


def _ends_long_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it looks ahead over lines without `>` for every quote, which can be quadratic."""
    return silent and state.parentType == "blockquote" and start - state.line > _LONGEST_LAZY_QUOTE


def _skip_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pass over comments and lines of tags, so that the Markdown between tags still counts."""
    first = _line(state, start)
    if not first.startswith(("<", "{", ":")):
        return False
    closer = next((close for opener, close in HIDDEN.items() if first.startswith(opener)), None)
    last = start
    if closer is None:
        # A JSX tag may have a line for each attribute.
        while last + 1 < min(end, start + _LONGEST_TAG) and _OPEN_TAG.fullmatch(first):
            last += 1
            first += f" {_line(state, last)}"
        if not _ONLY_TAGS.fullmatch(first):
            return False
    elif closer in first:
        if first.rpartition(closer)[2].strip():
            return False
    elif not silent:
        while last + 1 < end and closer not in _line(state, last):
            last += 1
    if not silent:
        state.line = last + 1
        _dedent_children(state, start, end)
    return True


def _dedent_children(state: StateBlock, tag: int, end: int) -> None:
    """Text indented straight under a tag is its content, not a code block."""
    child = state.line
    if child < end and state.is_code_block(child) and not state.isEmpty(child):
        state.sCount[child] = state.sCount[tag]


def _flatten(tokens: list[Token]) -> Iterator[Block]:
    depth, marker = 0, ""
    quotes: list[int] = []
    header: Block | None = None
    for index, token in enumerate(tokens):
        if token.type not in _READ_TOKENS:
            continue
        first, last = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
        block = None
        match token.type:
            case "list_item_open":
                depth, marker = depth + 1, token.info + token.markup
            case "list_item_close":
                depth, marker = depth - 1, ""
            case "blockquote_open":
                quotes.append(first)
            case "blockquote_close":
                quotes.pop()
            case "table_open":
                header = None
            case "paragraph_open" | "heading_open":
                block = _text_block(token, tokens[index + 1].content, first, last, depth)
            case "tr_open":
                cells = tuple(_cells(tokens, index))
                block = Block("row", first, last, " | ".join(cells), cells=cells, header=header)
                header = header or block
            case "fence" | "code_block":
                code = "" if token.info.strip() in _DIAGRAMS else token.content.rstrip("\n")
                block = Block("code", first, last, code)
            case "hr":
                block = Block("rule", first, last)
        if block:
            if block.kind != "heading":
                block.depth, block.marker = depth, marker
            if marker and (checkbox := _CHECKBOX.match(block.text)):
                block.text = block.text[checkbox.end() :]
                block.is_ticked = checkbox[0][1] in "xX"
            block.quote, marker = quotes[0] if quotes else 0, ""
            yield block


def _text_block(token: Token, content: str, first: int, last: int, depth: int) -> Block:
    text = _without_comments(content)
    # Several lines above `---` are a paragraph and a rule to everyone but the standard.
    if token.type == "paragraph_open" or "\n" in content:
        return Block("text", first, first + content.count("\n"), text)
    return Block("text" if depth else "heading", first, last, text, int(token.tag[1]))


def _cells(tokens: list[Token], row: int) -> Iterator[str]:
    while tokens[row + 1].type != "tr_close":
        yield _without_comments(tokens[row + 2].content).strip()
        row += 3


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
