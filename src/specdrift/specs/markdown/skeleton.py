"""A text's lines cut down to what decides where its blocks are, for pulldown-cmark to parse.

Words become `x`, so the parser finds no inline markup, and its byte offsets count characters.
Where we read Markdown otherwise than the standard does, a line takes the shape of what we mean.
"""

from specdrift.text.patterns import lazy

HIDDEN = {
    "<!--": "-->",
    "{/*": "*/}",
    "<pre": "</pre>",
    "<script": "</script>",
    "<style": "</style>",
}
HIDING = r"<!--|\{/\*|<(?:pre|script|style)(?![^\s>])"  # not a placeholder, such as <prefix>
_HIDING = lazy(HIDING)
MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])(?![^ \t])"
# The margin, with its list and quote markers; then the sign of a heading, fence or rule.
_LINE = lazy(
    rf"([ \t>]*+(?:{MARKER}[ \t>]*+)*+)"
    r"(#{1,6}(?![^ \t])|`{3,}+(?!.*`)|~{3,}|(?:-[- \t]*+|\*[* \t]*+|_[_ \t]*+|=++ *)$|)"
    r"[ \t]*(.*)"
)
# Typed with a wide space or none. A single sign before a word is a tag.
_LOOSE_HEADING = lazy(r"#{1,6}(?=\u3000)|#{2,6}(?=\w)")
_ITEM = lazy(rf"(?:{MARKER} *)+")
_ONLY_TAGS = lazy(r"(?:</?[A-Za-z][\w.]*+(?:\s[^<>]*+)?/?>\s*)+|:::.*")
_OPEN_TAG = lazy(r"<[A-Z][\w.]*+(?:\s[^<>]{0,2000}+)?")
_UNESCAPED_PIPE = lazy(r"(?<!\\)\|")
_FENCES = ("`", "~")
_LONGEST_TAG = 20  # lines
_WIDEST_MARGIN = 400  # wider than the limit on nesting allows, and it bounds the parser's work
# The parser skips HTML from such an opener to its closer, even across blank lines.
_TAG = "<!X"
_AS_HTML = {"{/*": "<?", "*/}": "?>", ":::": ">"}


def shapes_of(lines: list[str], forgiving: bool) -> list[str]:
    shapes: list[str] = []
    awaited: list[str] = []  # the closers of open comments and tags
    comment_margin = above = ""
    for number, line in enumerate(lines):
        if not line or line[0].isalpha():
            margin, sign, words = "", "", line
        elif forgiving and line[0] == "#" and (loose := _LOOSE_HEADING.match(line)):
            margin, sign, words = "", loose[0], line[loose.end() :]
        else:
            margin, sign, words = _LINE.findall(line)[0]
            margin = margin.expandtabs(4)[:_WIDEST_MARGIN]
        # A comment that opens in an item runs to its closer, whether or not its lines are indented.
        if comment_margin:
            comment_margin = "" if sign.startswith(_FENCES) else comment_margin
            margin = comment_margin or margin
        if not words:
            shape = (margin + sign).rstrip()
        elif sign:
            shape = f"{margin}{sign} x"
        elif words[0] in "<{:" and (hiding := _hiding(words, lines, number)):
            opener, closer = hiding
            shape = f"{margin}{_AS_HTML.get(opener, opener)} x"
            if closer not in awaited:
                awaited.append(closer)
            if len(margin) < 4 and ">" not in margin:
                comment_margin = " " * len(margin)
        elif words[0] in "|-:" and _is_table(above, words) and shapes[-1].endswith("x"):
            shapes[-1], shape = shapes[-1][:-1] + "|x", margin + "|-"
        else:
            shape = margin + "x"
        for closer in awaited and [c for c in awaited if c in line]:
            shape, comment_margin = f"{shape} {_AS_HTML.get(closer, closer)}", ""
            awaited.remove(closer)
        shapes.append(shape)
        above = "" if sign else words
    return shapes


def outdent_tagged(shapes: list[str]) -> dict[int, int]:
    """Make text that is indented straight under a tag no code. Gives the columns each line lost."""
    moved: dict[int, int] = {}
    if ">\n    " not in "\n".join(shapes):
        return moved
    outline, tag = _Outline(), None
    for number, shape in enumerate(shapes):
        indent = leading_spaces(shape)
        if tag is not None and indent > max(tag, outline.items[-1] + 3):
            moved[number], shapes[number], indent = indent - tag, shape[indent - tag :], tag
        is_read = indent <= outline.items[-1] + 3
        if is_read:
            outline.read(shapes[number])
        tag = indent if is_read and not outline.closer and _ends_tag(shape) else None
    return moved


def outdent_all(shapes: list[str]) -> None:
    """MDX has no indented code, so each line moves left to the text of the item that it is in."""
    outline, columns = _Outline(), [0]
    for number, shape in enumerate(shapes):
        body = shape.lstrip() if ">" in shape else " ".join(shape.split())
        if outline.is_continued_by(shape):
            shapes[number] = " " * (columns[-1] + 4) + body
            continue
        del columns[outline.read(shape) :]
        shapes[number] = body and " " * columns[-1] + body
        if len(columns) < len(outline.items) and (item := _ITEM.match(body + " ")):
            columns.append(min(columns[-1] + item.end(), _WIDEST_MARGIN))


class _Outline:
    """As much of the structure as it takes to say how far a line is indented beyond its item."""

    def __init__(self) -> None:
        self.items = [0]  # the column of the text in the page, and in each open item
        self.closer = ""  # of the open fence, comment or tag
        self.in_paragraph = False

    def is_continued_by(self, shape: str) -> bool:
        indent = leading_spaces(shape)
        # A far indented list is one item, as it was when locks took its digest.
        is_beside = indent < self.items[-1] and _ITEM.match(shape, indent)
        return self.in_paragraph and indent > self.items[-2 if is_beside else -1] + 3

    def read(self, shape: str) -> int:
        """Gives how many of `items` the line is in, less any that it opens."""
        indent, body = leading_spaces(shape), shape.lstrip()
        while body and indent < self.items[-1] and not (self.in_paragraph and body == "x"):
            self.items.pop()
            self.closer = ""
        depth = len(self.items)
        if self.closer:
            self.closer = "" if body.endswith(self.closer) else self.closer
            return depth
        if item := _ITEM.match(body + " "):
            self.items.append(indent + item.end())
            body = body[item.end() :]
        if body.startswith(_FENCES):
            self.closer = body.partition(" ")[0]
        elif body.startswith("<") and not body.endswith(">"):
            self.closer = ">"
        self.in_paragraph = body.lstrip("> ") == "x"
        return depth


def _ends_tag(shape: str) -> bool:
    return shape.endswith(">") and bool(shape.strip("> "))


def leading_spaces(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def cells_of(row: str) -> list[str]:
    row = row.strip()
    if "\\|" in row:
        cells = [cell.replace("\\|", "|") for cell in _UNESCAPED_PIPE.split(row)]
    else:
        cells = row.split("|")
    return cells[not cells[0] : None if cells[-1] else -1]


def fitted_cells(cells: list[str], columns: int) -> list[str]:
    """Markdown drops the cells past the last column, but they are text with a bare pipe in it."""
    fitted = cells[:1]
    for number, cell in enumerate(cells[1:], 1):
        is_spare = len(fitted) + len(cells) - number > columns
        if is_spare and (len(fitted) == columns or fitted[-1].count("`") % 2):
            fitted[-1] += f"|{cell}" if cell.strip() else ""
        else:
            fitted.append(cell)
    return fitted


def _is_table(header: str, below: str) -> bool:
    if below.strip("|-: \t") or "|" not in below or "|" not in header:
        return False
    dashes = [cell.strip().removeprefix(":").removesuffix(":") for cell in cells_of(below)]
    return 0 < len(dashes) == len(cells_of(header)) and all(set(d) == {"-"} for d in dashes)


def _hiding(words: str, lines: list[str], number: int) -> tuple[str, str] | None:
    """The opener and closer of a comment or a line of tags. The Markdown between tags counts."""
    if opener := _HIDING.match(words):
        closer = HIDDEN[opener[0]]
        is_followed = closer in words and words.rpartition(closer)[2].strip()
        return None if is_followed else (opener[0], closer)
    # A JSX tag may have a line for each attribute.
    for line in lines[number + 1 : number + _LONGEST_TAG]:
        if ">" in words or not _OPEN_TAG.fullmatch(words):
            break
        words += f" {line.lstrip()}"
    return (_TAG, ">" if ">" in words else ":::") if _ONLY_TAGS.fullmatch(words) else None
