"""Requirements that share one call, with the code that they are held against."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from specdrift.model.text import Span, estimate_tokens

Sign = Literal["-", "+", " "]  # removed, added or as it was
_TOKENS_AROUND = 12  # for the tags round a block or a requirement, or a line's number and sign


class ShownLine(NamedTuple):
    sign: Sign
    number: int  # in the old file if it was removed
    text: str
    place: int  # where a report points: for a removed line, the one that now stands there
    definition: str = ""
    hides_edit: bool = False  # it is so long that some of what changed in it is not shown


class ShownLines(NamedTuple):
    """Lines that follow each other in one file."""

    path: str
    lines: tuple[ShownLine, ...]
    note: str = ""  # such as "deleted"

    @property
    def tokens(self) -> int:
        return _TOKENS_AROUND + sum(estimate_tokens(line.text) + 3 for line in self.lines)


class Item(NamedTuple):
    """One requirement. Its texts are masked."""

    key: str
    spec: Span
    lines: tuple[str, ...]
    context: tuple[str, ...] = ()  # its headings, lead-in and glossary terms
    state: Literal["", "new", "reworded", "proposed"] = ""
    edited: frozenset[int] = frozenset()  # the indexes of the lines that the change wrote
    dropped: tuple[str, ...] = ()  # the lines of its old wording that it no longer has
    needs: tuple[ShownLines, ...] = ()  # those that bear on it most, best first

    @property
    def tokens(self) -> int:
        texts = (*self.context, *self.lines, *self.dropped)
        return _TOKENS_AROUND + sum(estimate_tokens(text) + 3 for text in texts)


class ReviewBatch(NamedTuple):
    """`is_change`: it asks whether a change breaks them, and not whether the code meets them."""

    items: tuple[Item, ...]
    blocks: tuple[ShownLines, ...]
    is_change: bool
    left_out: tuple[ShownLines, ...] = ()  # the prompt names these, and does not show them

    @property
    def tokens(self) -> int:
        return _tokens(self.items) + _tokens(self.blocks)

    @property
    def is_abridged(self) -> bool:
        return self.hides_changes_in((*self.left_out, *self.blocks))

    def hides_changes_in(self, blocks: tuple[ShownLines, ...]) -> bool:
        lacking = set(self.left_out).intersection(blocks)
        is_cut = any(line.hides_edit for block in blocks for line in block.lines)
        return is_cut or any(line.sign != " " for block in lacking for line in block.lines)


def fitted(batch: ReviewBatch, limit: int) -> list[ReviewBatch]:
    """Code that bears on no requirement is left out before the requirements are divided."""
    if batch.tokens <= limit:
        return [batch]
    needed = dict.fromkeys(block for item in batch.items for block in item.needs)
    room = limit - _tokens(batch.items)
    if len(batch.items) > 1 and _tokens(needed) > room:
        middle = len(batch.items) // 2
        halves = batch.items[:middle], batch.items[middle:]
        return [part for half in halves for part in fitted(batch._replace(items=half), limit)]
    kept: set[ShownLines] = set()
    for block in dict.fromkeys((*needed, *batch.blocks)):
        if block.tokens <= room or not kept:
            kept.add(block)
            room -= block.tokens
    shown = tuple(block for block in batch.blocks if block in kept)
    dropped = (block for block in batch.blocks if block not in kept)
    return [batch._replace(blocks=shown, left_out=(*batch.left_out, *dropped))]


def _tokens(parts: Iterable[Item | ShownLines]) -> int:
    return sum(part.tokens for part in parts)
