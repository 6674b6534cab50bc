"""A file's public surface: commands, flags, routes, keys, variables, enum members and fields."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple, get_args

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_source
from specdrift.code.parsed.file import ParsedFile
from specdrift.code.parsed.file_set import ParsedFiles
from specdrift.code.surface.frameworks import AMBIENT, BODIES, CALLS, Declaration, MemberType
from specdrift.code.surface.outline import lines_under, with_annotations
from specdrift.model.evidence import Location, SurfaceKind
from specdrift.model.text import Span
from specdrift.text.words import split

_TYPE_WORDS = ("class", "struct", "enum", "interface", "type", "record", "z.object")
_RENAMED = r"""(?:\b(?:rename|alias|long|name) ?= ?|Json(?:Property|PropertyName)\()["']([\w-]+)"""
_HIDDEN = r"[(,]\s*(?:skip|flatten)\s*[,)=]|JsonIgnore|\bhide = true|exclude=True"
_COMMAND_LINE = ("command", "flag")
_DROPPED_BY_CLICK = r"_(?:command|cmd|group|grp)$"
_SEPARATORS = {"snake_case": "_", "kebab-case": "-", "lowercase": ""}


class Offer(NamedTuple):
    kind: SurfaceKind
    name: str  # as a user writes it
    location: Location
    owner: int  # the line of the type that it is a member of, or 0


class _Mark(NamedTuple):
    """An offer as the cache holds it."""

    start: int
    end: int
    kind: SurfaceKind
    owner: int = 0
    style: str = ""  # the naming convention that a framework applies to it


def surface_of(code: Codebase, path: str) -> list[Offer]:
    """Each name once for its owner, in the order of the file. Tests are the caller's to omit."""
    file = ParsedFiles(code).get(path) if is_source(path) and path in code.snapshot else None
    if file is None:
        return []
    key = ("surface", code.content(path), path.rpartition(".")[2])
    found: dict[object, Offer] = {}
    for mark in code.store.memo(key, lambda: _marks(file)):
        name, line = _spelled(file, mark), file.line_at(mark.start)
        location = Location(Span(path, line, line), new=file.quote(line))
        found.setdefault(
            (mark.kind, name, mark.owner), Offer(mark.kind, name, location, mark.owner)
        )
    return list(found.values())


def command_line_of(file: ParsedFile) -> dict[str, list[int]]:
    """The commands and flags that it defines, each with the offsets at which it does."""

    def read() -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for mark in _marks(file, _COMMAND_LINE) if is_source(file.path) else ():
            found.setdefault(_spelled(file, mark), []).append(mark.start)
        return found

    return file.once(command_line_of, read)


def _marks(file: ParsedFile, kinds: Container[str] = get_args(SurfaceKind)) -> list[_Mark]:
    calls = [row for row in CALLS if row.kind in kinds and _has_hint(file, row.hints)]
    bodies = [row for row in BODIES if row.kind in kinds and _has_hint(file, row.hints)]
    return sorted([*_in_calls(file, calls), *_in_bodies(file, bodies)])


def _spelled(file: ParsedFile, mark: _Mark) -> str:
    written = file.code[mark.start : mark.end]
    if mark.kind == "flag":
        return written if written.startswith("--") else f"--{written.replace('_', '-')}"
    if mark.kind == "command" and mark.style and "click" in file.code and "typer" not in file.code:
        written = re.sub(_DROPPED_BY_CLICK, "", written)
    words = [word.lower() for word in split(written)]
    if mark.style == "camelCase":
        return "".join([*words[:1], *map(str.title, words[1:])])
    if mark.style == "SCREAMING_SNAKE_CASE":
        return "_".join(words).upper()
    return _SEPARATORS[mark.style].join(words) if mark.style in _SEPARATORS else written


def _has_hint(file: ParsedFile, hints: str) -> bool:
    return any(hint in file.code for hint in hints.split())


def _in_calls(file: ParsedFile, rows: list[Declaration]) -> Iterator[_Mark]:
    for kind, _, pattern in rows:
        for found in file.matches(f"(?m){pattern}"):
            start, end = found.span(found.lastindex or 0)
            if kind == "environment_variable" and re.fullmatch(AMBIENT, file.code[start:end]):
                continue
            is_function = file.code.endswith("def ", 0, start)
            is_tag = file.code.endswith(':"', 0, start)
            owners = file.headers(file.line_at(start)) if is_tag else []
            yield _Mark(start, end, kind, next(iter(owners), 0), "kebab-case" * is_function)


def _in_bodies(file: ParsedFile, rows: list[MemberType]) -> Iterator[_Mark]:
    for owner in _type_lines(file) if rows else ():
        heading = with_annotations(file, owner)
        if row := next((row for row in rows if re.search(row.heading, heading)), None):
            lines = lines_under(file, owner)
            yield from _members(file, row, owner, lines)
            if row.kind == "command":  # clap declares a command's flags inside its variant
                flags = row._replace(kind="flag", member=r"(\w+): ")
                for line in lines:
                    yield from _members(file, flags, line, lines_under(file, line))


def _type_lines(file: ParsedFile) -> list[int]:
    lines = {line for word in _TYPE_WORDS for line in map(file.line_at, file.uses_of(word))}
    return sorted(lines)


def _members(file: ParsedFile, row: MemberType, owner: int, lines: list[int]) -> Iterator[_Mark]:
    convention = re.search(r'rename_all = "([\w-]+)', with_annotations(file, owner))
    style = convention[1] if convention else "kebab-case" * (row.kind == "command")
    member, previous = re.compile(rf"\s*(?:{row.member})"), owner
    for line in lines:
        end = file.starts[line] - 1
        found = member.match(file.code, file.starts[line - 1], end)
        if found is None:
            continue
        # Its annotations are what stands between it and the member before it.
        start, previous = file.starts[previous], line
        if row.kind == "command":  # less the flags inside the variant before it
            start = max(start, file.code.rfind("},", start, found.start()))
        declaration = file.code[start:end]
        is_positional = row.kind == "flag" and not re.search(r"\blong\b", declaration)
        if is_positional or re.search(_HIDDEN, declaration):
            continue
        if renamed := re.compile(_RENAMED).search(file.code, start, end):
            yield _Mark(*renamed.span(1), row.kind, owner)
        else:
            yield _Mark(*found.span(found.lastindex or 0), row.kind, owner, style)
