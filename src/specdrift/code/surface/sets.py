"""Names that stand side by side: in an enum, array, struct or switch, or as a command's flags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from specdrift.code.parsed.file import ParsedFile
from specdrift.code.surface.outline import lines_under, owner_of
from specdrift.text.patterns import has_any
from specdrift.text.words import squash

_NAME = r"[A-Za-z][\w-]*"
_STRING = r"""["'`]([-/]{0,2}[A-Za-z][\w./:-]*)["'`]"""
_MODIFIERS = r"(?:(?:pub(?:lic|\(\w+\))?|readonly|static|final|abstract|virtual|override|va[lr]) )"
# How a line declares a member, with cues that spare most commits the compiling of its pattern.
# Only lines of one shape are siblings.
_SHAPES = {
    ("case ", "when ", "|"): rf"(?:case |when |\| ?)[.:]?(?:{_STRING}|(?:\w+(?:\.|::))*(\w+))",
    ("::", '" =>', "' =>", '" ->', "' ->"): rf"(?:\w+::)+(\w+)[^=]*=>|{_STRING} (?:=>|->)",
    # A call that declares the name that it is given first.
    ('"-', "'-", "`-", '"/', "'/", "`/"): (
        r"""@?[\w.()]*?\w\((?:&[\w.]+, |["']-\w["'], )?["'`](?:-\w, )?([-/]{1,2}\w[\w./:-]*)"""
    ),
    ("add_parser(", "command(", "register", "Var("): (
        rf"[\w.()]*(?:add_parser|command|register\w*|Var)\((?:&[\w.]+, )?{_STRING}"
    ),
    ('= "', "= '", "= `"): rf"(?:export )?(?:const )?[A-Z]\w*(?: +\w+)? *= {_STRING}[,;]?$",
    ("",): rf"{_MODIFIERS}*(?:- )?(?:{_STRING}|({_NAME}))"
    r"(?:\??:(?!:).*[^{:]$|\??: \{$| *[,;]$|$|(?<![a-z]) = .*)"
    r"|([A-Z]\w*)(?:\(.*\),?| ?\{.*| = .*)$"
    r"|([A-Z]\w*) +[\w.*\[\]]+(?: +`.*`)?$"
    rf"|(?:{_MODIFIERS}|private )+[\w.]+(?:<.*>)?[?\[\]]* (\w+)(?: \{{ get| =>? |;)",
}
_ITEM = rf"""(?:{_STRING}|\b(?:\w+(?:\.|::))*([A-Za-z]\w*)\b)"""
# Members on one line: between brackets that are no call's, or as a union of strings.
_INLINE = (
    r"[\[{][^\[\]{},\n]*,[^\[\]{}\n]*[\]}]"
    rf"|\((?:{_STRING},? ?){{2,}}\)|(?:{_STRING} \| )+{_STRING}"
)
_INLINE_STARTS = tuple("[{(\"'`")
# A call that announces an event by its name.
_EMITS = (
    r"\b(_?(?:emit|publish|dispatch|broadcast|track|log|audit|\w+(?:_e|E)vent))"
    r"""\(\s*["']([A-Za-z][\w.:-]*\w)["']\s*[,)]"""
)
_EMIT_WORDS = ("emit", "publish", "dispatch", "broadcast", "track", "log", "audit", "vent")
_STATEMENTS = frozenset(("return", "break", "continue", "pass", "else", "default", "end", "self"))
# Imports and the parameters of a function are no set that users see.
_SIGNATURE = r"\b(?:def|fn|func|function|import|use)\b[^{]*\($|^(?:import|(?:pub )?use|from)\b"


class Member(NamedTuple):
    name: str
    line: int


NameSet = dict[str, Member]  # by `member_key`


def member_key(name: str) -> str:
    """The same under any naming convention."""
    return squash(name).replace(" ", "")


def may_emit(text: str) -> bool:
    return has_any(text, _EMIT_WORDS) and re.search(_EMITS, text) is not None


def headings_of(file: ParsedFile, lines: Set[int], inserted: Set[int]) -> Iterator[str]:
    """The code that opens each set with a member on one of these lines.

    The `inserted` lines took the place of none, so a set that opens on one is new.
    """
    seen: set[int] = set()
    for line in sorted(lines):
        if line not in inserted:
            yield from (heading for heading, _ in _in_line(file, line))
        if line > 1 and _unwrapped(file, line - 1)[0] == line:
            line -= 1
        if line not in seen and _member_in(_unwrapped(file, line)[1]):
            seen.update(lines_under(file, owner := owner_of(file, line)))
            if owner not in inserted:
                yield _heading(file, owner)


def sets_under(file: ParsedFile, heading: str) -> Iterator[NameSet]:
    """Those that open with it. An empty one stands for the top level, and for a bare list."""
    yield from () if heading else _in_block(file, 0)
    for number in [number for number, line in enumerate(file.lines, 1) if heading in line]:
        if heading and _heading(file, number) == heading:
            yield from _in_block(file, number)
        elif file.lines[number - 1].lstrip().startswith(heading or _INLINE_STARTS):
            yield from (members for own, members in _in_line(file, number) if own == heading)


def events_in(file: ParsedFile) -> Iterator[tuple[str, Member]]:
    """Each with the function that emits it. Such a set is spread over many files."""
    for found in file.matches(_EMITS):
        yield found[1], Member(found[2], file.line_at(found.start(2)))


def _unwrapped(file: ParsedFile, line: int) -> tuple[int, str]:
    """A formatter may put a call's name on the line below. This gives that line, and the call."""
    text = file.lines[line - 1].strip()
    if text.endswith("("):
        arguments = " ".join(map(str.strip, file.lines[line : line + 2]))
        if arguments.startswith(("'", '"')):
            return line + 1, text + arguments
    return line, text


def _member_in(text: str) -> tuple[int, str] | None:
    """Its shape and its name."""
    for shape, (cues, pattern) in enumerate(_SHAPES.items()):
        if has_any(text, cues) and (found := re.match(pattern, text)):
            name = found[found.lastindex or 0]
            return None if name in _STATEMENTS else (shape, name)
    return None


def _heading(file: ParsedFile, owner: int) -> str:
    """Without its bracket, so that a list keeps its heading when it grows past one line."""
    text = file.lines[owner - 1].strip() if owner else ""
    return text.rstrip(" [{(") or text


def _in_block(file: ParsedFile, owner: int) -> list[NameSet]:
    if owner and re.search(_SIGNATURE, file.lines[owner - 1].strip()):
        return []
    by_shape: dict[int, NameSet] = defaultdict(dict)
    for line, text in (_unwrapped(file, line) for line in lines_under(file, owner)):
        if member := _member_in(text):
            shape, name = member
            by_shape[shape].setdefault(member_key(name), Member(name, line))
    return list(by_shape.values())


def _in_line(file: ParsedFile, line: int) -> Iterator[tuple[str, NameSet]]:
    """Each with its heading."""
    text = file.lines[line - 1]
    for found in re.finditer(_INLINE, text) if has_any(text[:-1], ",|") else ():
        heading = text[: found.start()].strip()
        if not re.search(_SIGNATURE, heading):
            items = (re.match(rf"\W*?{_ITEM}", item) for item in re.split("[,|]", found[0]))
            names = [item[item.lastindex or 0] for item in items if item]
            yield heading, {member_key(name): Member(name, line) for name in names}
