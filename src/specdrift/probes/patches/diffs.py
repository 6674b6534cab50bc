"""A patch file, taken apart into the edits of each file."""

import codecs
import os
import re
from itertools import pairwise
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError

_NO_FILE = "/dev/null"
_HEADER = re.compile(r"^--- (.+)\n\+\+\+ (.+)\n(?=@@ -)", re.MULTILINE)
_GIT_HEADER = re.compile(r"^diff --git ", re.MULTILINE)
_MOVE = re.compile(r"^(rename|copy) from (.+)\n\1 to (.+)$", re.MULTILINE)
_BINARY = re.compile(r"^(GIT binary patch|Binary files .* differ)$", re.MULTILINE)
# What git, diff and svn write after the last hunk of a file. The first is a mail's signature.
_TRAILER = re.compile(
    r"^(-- ?\n[^-+ @\n\\]|From \w{40}|commit \w{40}|diff |Index: |Only in |base-commit: )",
    re.MULTILINE,
)
_REMAKE = "Make the edit, and save `git diff --no-color` in its place."


class FileDiff(NamedTuple):
    """The names are as the patch has them, and None where a file is added or deleted."""

    old: str | None
    new: str | None
    hunks: str = ""
    move: str = ""  # "rename" or "copy"; otherwise two names are two versions of one file


def parse_patch(path: str, text: str) -> list[FileDiff]:
    text = text.replace("\ufeff", "") + "\n"
    if _BINARY.search(text):
        message = f"{path} changes a binary file, which no judge reads."
        raise SpecdriftError("config", message, "Keep only its changes to text.")
    starts = [0, *(found.start() for found in _GIT_HEADER.finditer(text)), len(text)]
    diffs = [diff for start, end in pairwise(starts) for diff in _diffs_in(text[start:end])]
    if not diffs:
        raise SpecdriftError("config", f"{path} holds no unified diff.", _REMAKE)
    return diffs


def _diffs_in(section: str) -> list[FileDiff]:
    """`section` is one file of git's, or any number of plain diffs."""
    _, *parts = _HEADER.split(section)
    diffs = [
        FileDiff(_name(old), _name(new), _TRAILER.split(body, 1)[0].rstrip("\n") + "\n")
        for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    if _GIT_HEADER.match(section) and (move := _MOVE.search(section)):
        hunks = diffs[0].hunks if diffs else ""
        return [FileDiff(_name(move[2]), _name(move[3]), hunks, move[1]), *diffs[1:]]
    return diffs


def _name(field: str) -> str | None:
    name = field.partition("\t")[0].rstrip()
    if name.startswith('"') and name.endswith('"'):
        octets = codecs.decode(name[1:-1].encode(), "unicode_escape", "replace")
        name = os.fsdecode(octets.encode("latin-1", "replace"))
    return None if name == _NO_FILE else name.replace("\\", "/")
