"""Edits to the real text of a spec, with its byte-order mark, line ends and secrets."""

import re
from collections.abc import Iterable

from specdrift.model.spec_changes import SpecEdit
from specdrift.model.specs import Spec
from specdrift.repo.snapshot import decode_document
from specdrift.specs.parse import parse_spec

BOM = "\ufeff"


def lines_of(text: str) -> list[str]:
    """Each with its line end, and numbered as a parsed spec's are."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text.removeprefix(BOM))


def line_end_of(text: str) -> str:
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


def parsed(path: str, text: str) -> Spec:
    return parse_spec(path, decode_document(path, text.encode()))


def edit_at(path: str, first: int, text: str, start: int, end: int, new: str) -> SpecEdit:
    """By offsets into `text`, which starts on the line `first`."""
    above = lines_of(text[:start] + ".")
    return SpecEdit(path, first + len(above) - 1, len(above[-1]) - 1, text[start:end], new)


def placed(edit: SpecEdit, text: str) -> SpecEdit | None:
    """An edit to a masked line, with its column in the real one. None where that is unsure."""
    lines = lines_of(text)
    real = lines[edit.line - 1] if edit.line <= len(lines) else ""
    shown, held = (
        [found.start() for found in re.finditer(re.escape(edit.old), line)]
        for line in (edit.whole_line, real)
    )
    if len(shown) != len(held) or edit.column not in shown:
        return None
    return edit._replace(column=held[shown.index(edit.column)], shown_column=edit.column)


def edited(text: str, edits: Iterable[SpecEdit]) -> str:
    lines = lines_of(text)
    body = "".join(lines)
    for edit in sorted(edits, reverse=True):
        start = sum(map(len, lines[: edit.line - 1])) + edit.column
        assert body.startswith(edit.old, start)
        body = body[:start] + edit.new + body[start + len(edit.old) :]
    return BOM * text.startswith(BOM) + body


def overlap(one: SpecEdit, other: SpecEdit) -> bool:
    first, second = sorted((one, other))
    if first.path != second.path:
        return False
    lines = lines_of(first.old + ".")
    end_column = len(lines[-1]) - 1 + (first.column if len(lines) == 1 else 0)
    starts_alike = (first.line, first.column) == (second.line, second.column)
    return starts_alike or (second.line, second.column) < (first.line + len(lines) - 1, end_column)
