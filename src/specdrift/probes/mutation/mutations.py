"""A small edit to the code, and the break that it makes if the code still parses."""

from itertools import groupby
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.diff import differing_middle
from specdrift.code.source import Source
from specdrift.code.syntax import parse
from specdrift.probes.outcomes import Break, BreakKind

_CONTEXT_LINES = 2
_ACTIONS: dict[BreakKind, str] = {
    "value": "change the value",
    "name": "change the name",
    "comparison": "flip the comparison",
    "guard": "delete the guard",
}


class Splice(NamedTuple):
    """Offsets are those of `Source.text`, so a mutant holds no secret."""

    path: str
    start: int
    end: int
    replacement: str


class Mutation(NamedTuple):
    kind: BreakKind
    splices: tuple[Splice, ...]


def mutant(code: Codebase, mutation: Mutation) -> Break | None:
    contents: dict[str, bytes | None] = {}
    diffs = []
    for path, splices in groupby(sorted(set(mutation.splices)), lambda splice: splice.path):
        source = code.source(path)
        text = source.text
        for _, start, end, replacement in reversed(list(splices)):
            text = text[:start] + replacement + text[end:]
        if text == source.text or not _parses(source, text):
            return None
        contents[path] = text.encode()
        diffs.append(_diff(path, source.text, text))
    path, start, *_ = mutation.splices[0]
    line = code.source(path).text.count("\n", 0, start) + 1
    title = f"{_ACTIONS[mutation.kind]} at {path}:{line}"
    return Break(mutation.kind, title, contents, "".join(diffs))


def _parses(source: Source, text: str) -> bool:
    """As well as it did: a grammar may not know all of its language."""
    if source.language is None or source.tree is None:
        return True
    errors = len(parse(text, source.language).find_all(kind="ERROR"))
    return not errors or errors <= len(source.tree.find_all(kind="ERROR"))


def _diff(path: str, old_text: str, new_text: str) -> str:
    """In linear time, since a mutant either edits lines in place or makes a single cut."""
    old, new = _lines(old_text), _lines(new_text)
    if len(old) == len(new):
        edits = [(i, i + 1, [b]) for i, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
    else:
        gone, come = differing_middle(old, new)
        edits = [(gone.start, gone.stop, new[come])]
    hunks: list[list[tuple[int, int, list[str]]]] = []
    for edit in edits:
        if not hunks or edit[0] - hunks[-1][-1][1] > 2 * _CONTEXT_LINES:
            hunks.append([])
        hunks[-1].append(edit)
    return f"--- a/{path}\n+++ b/{path}\n" + "".join(_hunk(old, hunk) for hunk in hunks)


def _hunk(old: list[str], edits: list[tuple[int, int, list[str]]]) -> str:
    first = position = max(0, edits[0][0] - _CONTEXT_LINES)
    rows: list[str] = []
    for start, end, added in edits:
        for sign, lines in ((" ", old[position:start]), ("-", old[start:end]), ("+", added)):
            rows += (sign + line for line in lines)
        position = end
    rows += (f" {line}" for line in old[position : position + _CONTEXT_LINES])
    before, after = (sum(row[0] != other for row in rows) for other in "+-")
    ended = (row if row[-1] == "\n" else f"{row}\n\\ No newline at end of file\n" for row in rows)
    return f"@@ -{first + 1},{before} +{first + 1},{after} @@\n{''.join(ended)}"


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
