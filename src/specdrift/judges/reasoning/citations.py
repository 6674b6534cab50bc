"""Finding a reasoner's quotes in what it was shown, so that a failure rests on real lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import accumulate, takewhile
from typing import NamedTuple
from unicodedata import normalize

from specdrift.evidence.quoting import edited_line
from specdrift.judges.reasoning.batches import ShownLine, ShownLines
from specdrift.model.evidence import Location
from specdrift.specs.markdown.inline import plain

_SHORTEST_PART = 4  # characters; a shorter quote must be a whole line
_MARKERS = r"^\s*[-+]?\s*(?:\d+\s*[|:\t]\s*[-+]?)?"
_ELLIPSIS = r"\[?(?:\.\.\.|…)\]?"
# What a model drops or changes as it copies: spacing, escapes, quotation marks and emphasis.
_NOISE = r"""[\s\\`'"‘’“”]|\*\*"""


class Position(NamedTuple):
    """Indexes into a batch, which the cache can keep since they hold no source."""

    block: int
    line: int


def find_in_spec(quote: str, lines: Sequence[str]) -> list[int]:
    """The indexes of the lines that it quotes; none if any part of it is not there."""
    written, read = _JoinedLines(lines), _JoinedLines(list(map(_as_read, lines)))
    found = [written.find(part) or read.find(_as_read(part)) for part in _parts(quote)]
    return [index for indexes in found for index in indexes] if all(found) else []


def find_in_code(
    quote: str, path: str, number: int, blocks: Sequence[ShownLines]
) -> list[Position]:
    """The lines that it quotes, likeliest first. The path and the number only break ties."""
    found: list[Position] = []
    for file in dict.fromkeys(block.path for block in blocks):
        sides = [list(_side(blocks, file, without)) for without in "+-"]
        texts = [_JoinedLines([line_at(at, blocks).text for at in side]) for side in sides]
        by_part = [
            [side[i] for side, text in zip(sides, texts, strict=True) for i in text.find(part)]
            for part in _parts(quote)
        ]
        if all(by_part):
            found += [position for positions in by_part for position in positions]

    def distance(position: Position) -> tuple[bool, bool, bool, int]:
        line = line_at(position, blocks)
        is_elsewhere = blocks[position.block].path != path
        is_whole = _squeezed(line.text) in _squeezed(quote)
        return is_elsewhere, line.sign == " ", not is_whole, abs(line.number - number)

    worded = (at for at in dict.fromkeys(found) if re.search(r"\w", line_at(at, blocks).text))
    return sorted(worded, key=distance)


def line_at(position: Position, blocks: Sequence[ShownLines]) -> ShownLine:
    return blocks[position.block].lines[position.line]


def location_of(position: Position, blocks: Sequence[ShownLines]) -> Location:
    """A changed line comes with the one that it replaced, or that replaced it."""
    block, line = blocks[position.block], line_at(position, blocks)
    other = _counterpart(block.lines, position.line)
    old, new = (line, other) if line.sign == "-" else (other, line)
    texts = (side.text if side else None for side in (old, new))
    return edited_line(block.path, (new or line).place, line.definition, *texts)


def _counterpart(lines: Sequence[ShownLine], index: int) -> ShownLine | None:
    line = lines[index]
    run = [
        other
        for way in (reversed(lines[:index]), lines[index:])
        for other in takewhile(lambda near: near.sign != " ", way)
    ]
    others = {other.text.strip(): other for other in run if other.sign != line.sign}
    if line.sign == " " or not others:
        return None
    closest = get_close_matches(line.text.strip(), others, 1, 0 if len(run) == 2 else 0.6)
    return others[closest[0]] if closest else None


def _side(blocks: Sequence[ShownLines], path: str, without: str) -> Iterator[Position]:
    for number, block in enumerate(blocks):
        for index, line in enumerate(block.lines if block.path == path else ()):
            if line.sign != without:
                yield Position(number, index)


def _parts(quote: str) -> list[str]:
    """Its lines, and what stands on each side of an ellipsis. Bare brackets prove nothing."""
    parts = re.split(rf"\n|{_ELLIPSIS}", quote)
    return [part for part in parts if re.search(r"\w", re.sub(_MARKERS, "", part))]


def _as_read(prose: str) -> str:
    """Unlike code, it says the same without its links, and in another case or width."""
    return normalize("NFKC", plain(prose)).casefold()


def _squeezed(text: str) -> str:
    return re.sub(_NOISE, "", text)


class _JoinedLines:
    """Lines run together, since a quote may join what was wrapped."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = [_squeezed(line) for line in lines]
        self._joined = "".join(self._lines)
        self._ends = list(accumulate(map(len, self._lines)))

    def find(self, part: str) -> list[int]:
        bare = re.sub(_MARKERS, "", part)
        return self._find(part) or self._find(bare) or self._find(bare.rstrip(" .,;。"))

    def _find(self, part: str) -> list[int]:
        wanted = _squeezed(part)
        if len(wanted) < _SHORTEST_PART:
            return [index for index, line in enumerate(self._lines) if wanted and line == wanted]
        found: list[int] = []
        for match in re.finditer(re.escape(wanted), self._joined):
            first, last = (bisect_right(self._ends, at) for at in (match.start(), match.end() - 1))
            found += [index for index in range(first, last + 1) if self._lines[index]]
        return found
