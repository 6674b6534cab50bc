"""Stretches of text as offsets, which is how they are cached."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

Range = tuple[int, int]  # the end is left out


def outermost(ranges: Iterable[Range]) -> list[Range]:
    """In order, with those that overlap joined."""
    kept: list[Range] = []
    for start, end in sorted(ranges):
        if kept and start < kept[-1][1]:
            kept[-1] = kept[-1][0], max(end, kept[-1][1])
        else:
            kept.append((start, end))
    return kept


def rewrite(text: str, ranges: Iterable[Range], replacement: Callable[[str], str]) -> str:
    parts: list[str] = []
    position = 0
    for start, end in ranges:
        parts += text[position:start], replacement(text[start:end])
        position = end
    return "".join(parts) + text[position:]


def line_finder(text: str) -> Callable[[int], int]:
    """A function from an offset to its line."""
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    return lambda offset: bisect_right(starts, offset)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
