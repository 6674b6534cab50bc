"""The number of each member of an enum, which is often given by nothing but its position."""

import re
from collections.abc import Iterator

from specdrift.code.literals.folding import fold
from specdrift.code.literals.units import Amount
from specdrift.code.literals.values import Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet

_BRACED = (
    r"\benum\b(?: class\b)?\s*(?P<name>\w*)[^{};()=]{0,80}\{(?P<body>[^{}]*)\}(?P<alias> \w+;)?"
)
_GO = r"(?m)^const \((?=\s+\w+ +(?P<name>\w*))(?P<body>(?:\n[ \t].*|\n$)*)(?P<alias>)"
_PYTHON = r"\bclass (?P<name>\w+)\([\w.]*IntEnum\):\n(?P<body>(?:[ \t].*\n?|\n)+)(?P<alias>)"
_MEMBER = r"(?:#?\[[^\]\n]*\]\s*|case )?(\w+)(?: +[\w.]+)?(?:\s*= *([^,\n]+)|( ?\())?|#?\[.*\]"


def enum_members(file: ParsedFile) -> dict[tuple[str, str], Site]:
    """By the name of the enum and their own. Each is the site of its name."""
    return file.once(enum_members, lambda: _read_members(file))


def _read_members(file: ParsedFile) -> dict[tuple[str, str], Site]:
    kinds = (("enum", _BRACED), ("iota", _GO), ("IntEnum", _PYTHON))
    patterns = (pattern for hint, pattern in kinds if hint in file.code)
    enums = (found for pattern in patterns for found in file.matches(pattern))
    sites = (site for found in enums for site in _numbered(file, found))
    return {(site.use.wider, site.written): site for site in sites}


def is_mapped(member: Site, code: FileSet) -> bool:
    """Whether code gives it a number of its own, as `Exit::Usage => 2` and a `switch` do."""
    mapping = rf"\b{member.written}\b[^\n=,]{{0,12}}(?:=>|->|:)\s*(?:[\w.:]+[ (]){{0,2}}\d"
    files = code.likeliest([member.written], member.file.path)
    return any(any(file.matches(mapping)) for file in files)


def _numbered(file: ParsedFile, enum: re.Match[str]) -> Iterator[Site]:
    found = re.compile(_MEMBER).finditer(file.code, *enum.span("body"))
    members = [member for member in found if member[1]]
    is_go, is_python = enum.re.pattern == _GO, enum.re.pattern == _PYTHON
    if not is_python and any(member[3] for member in members):
        return  # where members carry values, their positions mean nothing
    owner = enum["name"] or (enum["alias"] or "").strip(" ;")
    expression = ""
    amount: Amount | None = Amount(0 if is_python else -1)
    for position, member in enumerate(members):
        if is_python and not (member[2] and member[1][0].isupper()):
            continue
        if is_go:  # a member with no expression repeats the last one
            expression = member[2] or expression
            amount = fold(re.sub(r"\biota\b", str(position), expression), file.constant_amount)
        elif member[2] and "auto()" not in member[2]:
            amount = fold(member[2], file.constant_amount)
        else:
            amount = amount and Amount(amount.value + 1)
        if amount:
            use = Use("binding", member[1], owner, whole=True)
            yield Site(file, *member.span(1), file.line_at(member.start(1)), use, amount=amount)
