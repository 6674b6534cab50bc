"""Definitions and stretches of code that a change deleted."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.text.words import stems

_FEWEST_LINES = 3  # within a definition that stays; fewer is an edit


class Deletion(NamedTuple):
    hunk: ParsedHunk
    line: int
    name: str  # of the definition that it is, or is in
    is_whole: bool
    lost_stems: frozenset[str]
    comments: str


def deletions_in(hunk: ParsedHunk) -> Iterator[Deletion]:
    file, is_whole = hunk.old.file, hunk.definition[1] is None
    if file is None or not hunk.old.lines:
        return
    if not is_whole and len(hunk.old.lines) - len(hunk.new.lines) < _FEWEST_LINES:
        return
    kept = set(stems(hunk.new.text))
    for definition, group in groupby(hunk.old.lines, file.definition_at):
        lines = list(group)
        lost = frozenset(stems("\n".join(file.lines[line - 1] for line in lines))) - kept
        comments = file.remarks(lines[0], lines[-1])
        yield Deletion(hunk, lines[0], definition.name, is_whole, lost, comments)
