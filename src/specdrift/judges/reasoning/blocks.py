"""Masked code as a batch shows it: a change with the definitions around it, or plain spans."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.code.diff import FilePair, differing_middle
from specdrift.code.source import Source
from specdrift.judges.reasoning.batches import ShownLine, ShownLines, Sign
from specdrift.judges.reasoning.browser import MAX_LINE_CHARS
from specdrift.model.text import Span

_BLOCK_LINES = 100
_LINES_AROUND = 3
_DEFINITION_LINES_AROUND = 40  # so that any but a long definition is shown whole
_CHARS_BEFORE_EDIT = 200
_ONE_SIDED_BLOCKS = 4  # of a file, before it is abridged


def changed_blocks(change: Change, paths: Sequence[str]) -> list[ShownLines]:
    pairs = list(dict.fromkeys(map(change.versions, paths)))
    change.before.load(files.old for files in pairs)
    change.after.load(files.new for files in pairs)
    return [block for files in pairs for block in _file_blocks(change, files)]


def plain_blocks(
    code: Codebase, spans: Iterable[Span], shown: Iterable[ShownLines] = ()
) -> list[ShownLines]:
    """Less the lines that are `shown` already."""
    seen = {(b.path, line.number) for b in shown for line in b.lines if line.sign != "-"}
    wanted: dict[str, set[int]] = {}
    for span in spans:
        wanted.setdefault(span.path, set()).update(range(span.line, span.end_line + 1))
    blocks: list[ShownLines] = []
    for path in code.readable(wanted):
        source = code.source(path)
        lines = [_line(" ", source, n, text, n) for n, text in enumerate(_texts(source), 1)]
        kept = [line.number in wanted[path] and (path, line.number) not in seen for line in lines]
        blocks += _cut(path, lines, kept, "")
    return blocks


def surplus(blocks: Sequence[ShownLines], needed: set[ShownLines]) -> list[ShownLines]:
    """The rest of a huge addition or deletion, but for the parts that a requirement needs."""
    found: list[ShownLines] = []
    for _, of_file in groupby(blocks, lambda block: block.path):
        one_sided = [b for b in of_file if {line.sign for line in b.lines} in ({"+"}, {"-"})]
        found += [block for block in one_sided[_ONE_SIDED_BLOCKS:] if block not in needed]
    return found


def _file_blocks(change: Change, files: FilePair) -> Iterable[ShownLines]:
    old, new = _sendable(change.before, files.old), _sendable(change.after, files.new)
    if new is None and (old is None or files.new in change.after.snapshot):
        return ()  # what may not be sent has not been deleted
    if new is None:
        note = "deleted file"
    elif old is None:
        note = "new file"
    else:
        note = "" if files.old == files.new else f"renamed from {files.old}"
    lines = list(_aligned(old, new))
    path = files.new if new else files.old
    blocks = list(_cut(path, lines, _near_changes(lines), note))
    return blocks or ([ShownLines(path, (), note)] if note else [])


def _sendable(code: Codebase, path: str) -> Source | None:
    return code.source(path) if path in code.snapshot and code.readable([path]) else None


def _aligned(old: Source | None, new: Source | None) -> Iterator[ShownLine]:
    """Whole files in their own order, since a reader needs what stands between the hunks."""
    was, now = _texts(old), _texts(new)
    for tag, old_start, old_end, start, end in SequenceMatcher(None, was, now).get_opcodes():
        gone, come = was[old_start:old_end], now[start:end]
        if old and tag != "equal":
            for number, (text, other) in enumerate(_beside(gone, come), old_start + 1):
                place = min(start + 1, len(now)) if new else number
                yield _line("-", old, number, text, place, other)
        if new:
            for number, (text, other) in enumerate(_beside(come, gone), start + 1):
                yield _line(" " if tag == "equal" else "+", new, number, text, number, other)


def _beside(texts: list[str], others: list[str]) -> Iterable[tuple[str, str]]:
    return zip_longest(texts, others[: len(texts)], fillvalue="")


def _texts(source: Source | None) -> list[str]:
    lines = source.text.removesuffix("\n").split("\n") if source else []
    return [line.rstrip() for line in lines]


def _line(
    sign: Sign, source: Source, number: int, text: str, place: int, other: str = ""
) -> ShownLine:
    """Of a long line, the part in which it differs from its `other` version."""
    name = source.definition_at(number).name if source.definitions else ""
    if len(text) <= MAX_LINE_CHARS:
        return ShownLine(sign, number, text, place, name)
    edit, its_edit = (slice(0, 0),) * 2 if sign == " " else differing_middle(text, other)
    is_late = max(edit.stop, its_edit.stop) > MAX_LINE_CHARS
    start = max(0, edit.start - _CHARS_BEFORE_EDIT) if is_late else 0
    end = start + MAX_LINE_CHARS
    note = f"[{'part' if start else 'the start'} of a line of {len(text)} characters]"
    return ShownLine(sign, number, f"{text[start:end]} {note}", place, name, edit.stop > end)


def _near_changes(lines: Sequence[ShownLine]) -> list[bool]:
    kept = [False] * len(lines)
    for index, line in enumerate(lines):
        if line.sign == " ":
            continue
        first = max(0, index - _DEFINITION_LINES_AROUND)
        for other, near in enumerate(lines[first : index + _DEFINITION_LINES_AROUND + 1], first):
            if near.definition == line.definition or abs(other - index) <= _LINES_AROUND:
                kept[other] = True
    return kept


def _cut(path: str, lines: list[ShownLine], kept: list[bool], note: str) -> Iterator[ShownLines]:
    for is_kept, group in groupby(zip(lines, kept, strict=True), lambda pair: pair[1]):
        if not is_kept:
            continue
        run = [line for line, _ in group if line.text or line.sign != " "]
        for start in range(0, len(run), _BLOCK_LINES):
            yield ShownLines(path, tuple(run[start : start + _BLOCK_LINES]), note)
