"""Retiring a requirement whose feature is gone, in the way of its format."""

import re
from collections.abc import Iterator

from specdrift.accept.files import edited, line_end_of, lines_of, requirements_in
from specdrift.model.specs import Requirement, SpecEdit

# What comes before a statement: list markers, a checkbox, an ID.
_LEAD = r"[ \t>]*(?:#{1,6} +|[-*+] +(?:\[.\] )?|\d+(?:\.\d+)*[.)] +|\| *)?"
_STATUS = r"(?i)(\W*status\W*:[* ]*)(\w+)"


def retirement(requirement: Requirement, text: str) -> SpecEdit | None:
    """The first way that ends this requirement and leaves every other as it was."""
    path = requirement.span.path
    before = _requirements(path, text)
    others = [each for each in before if each[0] != requirement.id]
    for edit in _ways(requirement, text) if len(others) < len(before) else ():
        if _requirements(path, edited(text, [edit])) == others:
            return edit
    return None


def _requirements(path: str, text: str) -> list[tuple[str, str]]:
    return [(each.id, each.fingerprint) for each in requirements_in(path, text)]


def _ways(requirement: Requirement, text: str) -> Iterator[SpecEdit]:
    path, first, last = requirement.span
    lines = lines_of(text)
    own = lines[first - 1 : last]
    if re.match(r"#+ +Requirement:", own[0]):
        # OpenSpec keeps no retired requirements: archiving a removal deletes it.
        gap = [line for line in lines[last : last + 1] if not line.strip()]
        yield SpecEdit(path, first, 0, "".join(own + gap), "")
    if tag := re.match(r"[> ]*\w+\[[^\]]+(?=\])", own[0]):
        yield SpecEdit(path, first, tag.end(), "]", " status=deprecated]")
    for number, line in enumerate(own, first):
        if status := re.match(_STATUS, line):
            yield SpecEdit(path, number, status.start(2), status[2], "Deprecated")
    name = rf"(?:[*`\[]*{re.escape(requirement.id)}[*`\]:.]* +(?:\| *)?)?"
    lead = re.match(_LEAD + name, own[0])
    assert lead
    yield SpecEdit(path, first, lead.end(), "", "(Removed) ")
    end = line_end_of(text)
    yield SpecEdit(path, first, len(own[0].rstrip("\r\n")), "", f"{end}Status: Deprecated")
