"""Quoting a changed line so that the edit shows."""

from itertools import zip_longest

from specdrift.model.evidence import Location
from specdrift.model.text import Span

QUOTE_CHARS = 200
_CHARS_BEFORE_EDIT = 40


def from_difference(old: str, new: str) -> tuple[str, str]:
    """In a minified line or a long requirement the edit may be far from the start."""
    if old == new or old.strip() != new.strip():  # or else the indentation is the edit
        old, new = old.strip(), new.strip()
    differing = (i for i, (a, b) in enumerate(zip_longest(old, new)) if a != b)
    if (same := next(differing, 0)) > QUOTE_CHARS - _CHARS_BEFORE_EDIT:
        start = same - _CHARS_BEFORE_EDIT
        return f"…{old[start:]}", f"…{new[start:]}"
    return old, new


def edited_line(path: str, line: int, name: str, old: str | None, new: str | None) -> Location:
    """A side is None if the line was only added or only removed."""
    sides = from_difference(old or "", new or "")
    # A little more than is shown, so that a report can tell that it was cut.
    was, now = (text.rstrip()[: QUOTE_CHARS + _CHARS_BEFORE_EDIT] for text in sides)
    return Location(Span(path, line, line), name, old and was, new and now)
