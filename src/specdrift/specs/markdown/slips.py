"""Slips that make Markdown hide or repeat text."""

from collections.abc import Iterator

from specdrift.model.specs import Slip
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document
from specdrift.specs.markdown.skeleton import HIDDEN, HIDING
from specdrift.text.patterns import has_any, lazy

_FENCE = lazy(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})(.*)")
_HIDING = lazy(rf"(?m)^[ \t>]*({HIDING})")


def find_slips(document: Document) -> tuple[Slip, ...]:
    fences = (_open_fence(document, block) for block in document.code_blocks.values())
    return tuple(sorted([*filter(None, fences), *_open_comments(document)]))


def conflict_line(document: Document) -> int:
    """Where the first merge conflict outside code starts, or 0."""
    if "\n>>>>>>> " not in document.text:
        return 0
    code = document.code_blocks.values()
    starts = (n for n, line in enumerate(document.lines, 1) if line.startswith("<<<<<<< "))
    return next((n for n in starts if not any(b.line <= n <= b.end_line for b in code)), 0)


def _open_fence(document: Document, block: Block) -> Slip | None:
    first, *rest = document.lines[block.line - 1 : block.end_line]
    opening = _FENCE.fullmatch(first)
    if not opening or not any(line.strip() for line in rest):
        return None
    matches = (_FENCE.fullmatch(line) for line in rest if opening[1] in line)
    fences = [match for match in matches if match and match.start(1) < opening.start(1) + 4]
    # Without its own closing line, a fence runs on to that of the next one. A whole pair is a
    # sample, as in a doc comment.
    inner = fences[:-1]
    are_pairs = len(inner) % 2 == 0 and not any(closing[2].strip() for closing in inner[1::2])
    is_closed = are_pairs and opening[1] in rest[-1]
    return None if is_closed else Slip(block.line, block.end_line, "code fence")


def _open_comments(document: Document) -> Iterator[Slip]:
    if not has_any(document.text, HIDDEN):
        return
    blocks = [block for part in document.parts for block in part.blocks]
    text, line, counted, end = document.text, 1, 0, 0
    shown: set[int] | None = None
    for match in _HIDING.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        shown = shown or {n for block in blocks for n in range(block.line, block.end_line + 1)}
        if line in shown or match.start() < end:
            continue
        opener = match[1]
        closer = text.find(HIDDEN[opener], match.start())
        end = closer if closer >= 0 else len(text.rstrip())
        if closer < 0 or f"\n{opener}" in text[match.end() : end]:
            name = f"{opener}> tag" if opener[1].isalpha() else "comment"
            yield Slip(line, line + text.count("\n", match.start(), end), name)
