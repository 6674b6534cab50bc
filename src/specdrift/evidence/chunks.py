"""Cutting a file into chunks. Only what is sent counts, so comments move no cut."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from specdrift.code.source import Source
from specdrift.evidence.states import GAP, tokens_in_state
from specdrift.model.evidence import Chunk
from specdrift.model.text import CHARS_PER_TOKEN, Span
from specdrift.text.offsets import indent_of

_MOST_TOKENS = 512  # in a chunk: most functions fit, and a slice still holds many
_SMALL_SHARE = 8  # neighbours under this part of a chunk are joined
# A chunk is shown under its heads: the lines that open the class or blocks around it.
_MAX_HEADS = 4
_MAX_HEAD_CHARS = 160
# A line that starts so belongs with the one above it.
_CLOSERS = (")", "]", "}", "{", ".", "end", "else", "elif", "except", "catch", "finally")


class ChunkSize(NamedTuple):
    """The most tokens in a chunk, and whether comments count."""

    comments: bool = False
    tokens: int = _MOST_TOKENS

    @classmethod
    def for_budget(cls, budget: int, comments: bool) -> "ChunkSize":
        """A small budget needs small chunks. Powers of two let most budgets share an index."""
        eighth = 1 << max(4, budget.bit_length() - 4)  # rounded down, and at least 16
        return cls(comments, min(_MOST_TOKENS, eighth))


class ChunkText(NamedTuple):
    name: str  # of its definition
    text: str


Chunks = dict[Chunk, ChunkText]


class _Lines(NamedTuple):
    """Lines, counted from 0 with the end left out."""

    start: int
    end: int
    name: str


def cut(source: Source, chunk_size: ChunkSize) -> Chunks:
    """Chunks that hold between them every line that is sent."""
    lines = source.lines(chunk_size.comments)
    sizes = list(accumulate((len(line.encode()) for line in lines), initial=0))
    limit = int(chunk_size.tokens * CHARS_PER_TOKEN)
    runs: list[_Lines] = []
    for name, span in source.definitions:
        runs += _split(_Lines(span.line - 1, span.end_line, name), lines, sizes, limit)
    openers = _openers(lines)
    chunks = {}
    for start, end, name in _join_small(runs, sizes, limit // _SMALL_SHARE):
        span = Span(source.path, start + 1, end)
        first = next(number for number in range(start, end) if lines[number])
        heads = _heads(first, openers, lines, limit)
        frame = tokens_in_state(GAP + "".join(lines[head - 1] + GAP for head in heads))
        text = "".join(lines[start:end])
        if sizes[end] - sizes[start] <= limit:
            chunks[Chunk(span, frame + tokens_in_state(text), heads)] = ChunkText(name, text)
            continue
        # One line is too long. Beyond ASCII, each character may be a token.
        step = limit if text.isascii() else chunk_size.tokens
        for at in range(0, len(text), step):
            part = text[at : at + step]
            chunk = Chunk(span, frame + tokens_in_state(part), heads, (at, at + step))
            chunks[chunk] = ChunkText(name, part)
    return chunks


def _split(run: _Lines, lines: Sequence[str], sizes: Sequence[int], limit: int) -> Iterator[_Lines]:
    """Halve it where it is least nested, until each part is within `limit` or is one line."""
    size = sizes[run.end] - sizes[run.start]
    filled = [n for n in range(run.start, run.end) if lines[n]] if size > limit else []
    if len(filled) < 2:
        if size:
            yield run
        return
    low, high = sizes[run.start] + size / 4, sizes[run.end] - size / 4

    def cost(index: int) -> tuple[float, bool, int]:
        """Best is in the middle half, then not before a closer, then least indented."""
        line, offset = lines[filled[index]], sizes[filled[index]]
        off_middle = max(low - offset, offset - high, 0)
        return off_middle, line.lstrip().startswith(_CLOSERS), indent_of(line)

    # The lines in the middle half, and the nearest on each side in case there are none.
    first, last = (bisect_left(filled, edge, key=sizes.__getitem__) for edge in (low, high))
    candidates = range(max(1, first - 1), min(last + 2, len(filled)))
    middle = filled[min(candidates, key=cost) - 1] + 1
    yield from _split(run._replace(end=middle), lines, sizes, limit)
    yield from _split(run._replace(start=middle), lines, sizes, limit)


def _join_small(runs: list[_Lines], sizes: Sequence[int], small: int) -> list[_Lines]:
    joined: list[_Lines] = []
    for run in runs:
        last = joined[-1] if joined else None
        if last and max(sizes[r.end] - sizes[r.start] for r in (last, run)) < small:
            joined[-1] = _Lines(last.start, run.end, last.name or run.name)
        else:
            joined.append(run)
    return joined


def _openers(lines: Sequence[str]) -> dict[int, int]:
    """For each line, the nearest one above it that is indented less."""
    openers = {}
    open_lines: list[tuple[int, int]] = []
    for number, line in enumerate(lines):
        if not (words := line.lstrip()):
            continue
        depth = len(line) - len(words)
        # The line that ends a long signature, or a brace on its own, opens nothing new.
        if words[0] in "){" and open_lines and open_lines[-1][0] == depth:
            depth += 1
        while open_lines and open_lines[-1][0] >= depth:
            open_lines.pop()
        if open_lines:
            openers[number] = open_lines[-1][1]
        if words[0] not in "){":
            open_lines.append((depth, number))
    return openers


def _heads(line: int, openers: dict[int, int], lines: Sequence[str], limit: int) -> tuple[int, ...]:
    heads = []
    while line in openers:
        line = openers[line]
        if len(lines[line]) <= min(_MAX_HEAD_CHARS, limit // _MAX_HEADS):
            heads.append(line + 1)
    return tuple(reversed(heads))[:_MAX_HEADS]
