"""Which lines stand side by side, going by their indentation."""

from specdrift.code.parsed.file import ParsedFile
from specdrift.text.offsets import indent_of

_ANNOTATION_STARTS = ("@", "#[", "[")


def lines_under(file: ParsedFile, owner: int) -> list[int]:
    """Those right under a line, and not under one of them. The top level is under 0."""
    indents = _indents(file)
    outer = indents[owner - 1] if owner else -1
    found, depth = [], None
    for number in range(owner + 1, len(file.lines) + 1):
        if (indent := indents[number - 1]) is None:
            continue
        if outer is None or indent <= outer:
            break
        if depth is None or indent <= depth:
            found.append(number)
            depth = indent
    return found


def owner_of(file: ParsedFile, line: int) -> int:
    """The line that it is right under, or 0."""
    indents = _indents(file)
    depth = indents[line - 1]
    for number in range(line - 1, 0, -1) if depth else ():
        indent = indents[number - 1]
        if depth and indent is not None and indent < depth:
            return number
    return 0


def _indents(file: ParsedFile) -> list[int | None]:
    return file.once(_indents, lambda: list(map(_level, file.lines)))


def _level(line: str) -> int | None:
    """None for a blank line, and for a brace on its own, which leaves its heading in charge."""
    return None if line.strip() in ("", "{") else indent_of(line)


def with_annotations(file: ParsedFile, line: int) -> str:
    first = line
    while first > 1 and file.lines[first - 2].lstrip().startswith(_ANNOTATION_STARTS):
        first -= 1
        if line - first > 8:  # more is a table whose rows open with brackets
            break
    return "\n".join(file.lines[first - 1 : line])
