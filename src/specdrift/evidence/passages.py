"""Cutting a file into passages. Only what is sent counts, so comments move no cut."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from specdrift.code.source import Source
from specdrift.evidence.states import GAP, tokens_in_state
from specdrift.model.evidence import Passage
from specdrift.model.text import CHARS_PER_TOKEN, Span

PASSAGE_TOKENS = 512
_SMALL_SHARE = 8  # neighbours under this part of a passage are joined
_MAX_HEADS = 4
_MAX_HEAD_CHARS = 160
_CLOSERS = (")", "]", "}", "{", ".", "end", "else", "elif", "except", "catch", "finally")


class Grain(NamedTuple):
    """How files are read and cut."""

    comments: bool = False
    tokens: int = PASSAGE_TOKENS

    @classmethod
    def within(cls, budget: int, comments: bool) -> "Grain":
        """A small budget needs small passages. Powers of two let most budgets share an index."""
        return cls(comments, min(PASSAGE_TOKENS, 1 << max(4, budget.bit_length() - 4)))


class _Run(NamedTuple):
    """Lines, counted from 0 with the end left out."""

    start: int
    end: int
    name: str


def cut(source: Source, grain: Grain) -> dict[Passage, str]:
    """Passages that hold between them every line that is sent, with their definitions' names."""
    lines = source.lines(grain.comments)
    sizes = list(accumulate((len(line.encode()) for line in lines), initial=0))
    limit = int(grain.tokens * CHARS_PER_TOKEN)
    runs = [
        part
        for name, span in source.definitions
        for part in _split(_Run(span.line - 1, span.end_line, name), lines, sizes, limit)
    ]
    openers = _openers(lines)
    passages = {}
    for start, end, name in _join_small(runs, sizes, limit // _SMALL_SHARE):
        span = Span(source.path, start + 1, end)
        first = next(number for number in range(start, end) if lines[number])
        heads = _heads(first, openers, lines, limit)
        frame = tokens_in_state(GAP + "".join(lines[head - 1] + GAP for head in heads))
        text = "".join(lines[start:end])
        if sizes[end] - sizes[start] <= limit:
            passages[Passage(span, frame + tokens_in_state(text), heads)] = name
            continue
        step = limit if text.isascii() else grain.tokens
        for at in range(0, len(text), step):
            tokens = frame + tokens_in_state(text[at : at + step])
            passages[Passage(span, tokens, heads, (at, at + step))] = name
    return passages


def _split(run: _Run, lines: Sequence[str], sizes: Sequence[int], limit: int) -> Iterator[_Run]:
    """Halve it where it is least nested, until each part is within `limit` or is one line."""
    size = sizes[run.end] - sizes[run.start]
    filled = [n for n in range(run.start, run.end) if lines[n]] if size > limit else []
    if len(filled) < 2:
        if size:
            yield run
        return
    low, high = sizes[run.start] + size / 4, sizes[run.end] - size / 4

    def unfitness(index: int) -> tuple[float, bool, int]:
        line, offset = lines[filled[index]], sizes[filled[index]]
        return max(low - offset, offset - high, 0), line.lstrip().startswith(_CLOSERS), _depth(line)

    # The lines in the middle half, and the nearest on each side in case there are none.
    first, last = (bisect_left(filled, edge, key=sizes.__getitem__) for edge in (low, high))
    candidates = range(max(1, first - 1), min(last + 2, len(filled)))
    middle = filled[min(candidates, key=unfitness) - 1] + 1
    yield from _split(run._replace(end=middle), lines, sizes, limit)
    yield from _split(run._replace(start=middle), lines, sizes, limit)


def _join_small(runs: list[_Run], sizes: Sequence[int], small: int) -> list[_Run]:
    joined: list[_Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if last and max(sizes[r.end] - sizes[r.start] for r in (last, run)) < small:
            joined[-1] = _Run(last.start, run.end, last.name or run.name)
        else:
            joined.append(run)
    return joined


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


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
