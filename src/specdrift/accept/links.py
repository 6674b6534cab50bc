"""A link to a heading spells out its words, and so follows an edit to them."""

import re
from collections.abc import Iterator, Sequence

from specdrift.accept.files import edited, lines_of
from specdrift.model.spec_changes import SpecEdit


def link_edits(text: str, edits: Sequence[SpecEdit]) -> Iterator[SpecEdit]:
    """For the links within one spec, whose real `text` has these edits."""
    lines = lines_of(text)
    for number in {edit.line for edit in edits if lines[edit.line - 1].startswith("#")}:
        own = [edit._replace(line=1) for edit in edits if edit.line == number]
        heading = lines[number - 1]
        if any("\n" in edit.old or "\r" in edit.old for edit in own):
            continue  # it is deleted
        old, new = _anchor(heading), _anchor(edited(heading, own))
        for line, written in enumerate(lines if old != new else (), 1):
            for found in re.finditer(rf"(?<=\]\(#){re.escape(old)}(?=\))", written):
                yield SpecEdit(own[0].path, line, found.start(), old, new)


def _anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.strip("# \r\n").lower()).replace(" ", "-")
