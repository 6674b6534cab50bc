"""Putting edited specs on disk and in the index, with a user's own edits left as they are."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from specdrift.accept.files import BOM, line_end_of, lines_of
from specdrift.model.problems import SpecdriftError
from specdrift.repo.files import replace_file
from specdrift.repo.git import Git
from specdrift.repo.snapshot import FILE, Snapshot


class NewText(NamedTuple):
    path: str
    before: str  # as it was judged; empty for a new file
    after: str


def write(snapshot: Snapshot, texts: list[NewText], stage: bool) -> None:
    """Nothing is written unless every file can take its edit."""
    git = snapshot.git
    files = {text.path: Path(git.root, text.path) for text in texts}
    on_disk = {text.path: _for_disk(files[text.path], text) for text in texts}
    if stage:
        _stage(git, snapshot, texts)
    for path, content in on_disk.items():
        replace_file(files[path], content)


def _for_disk(file: Path, text: NewText) -> str:
    """The file may have edits that are not staged, or that were saved while we asked."""
    hint = "Nothing was changed. Stage or stash your edits to it, and run again."
    refusal = SpecdriftError("usage", f"{text.path} has other edits in the same place.", hint)
    if os.path.realpath(file) != os.path.normpath(file):
        raise SpecdriftError("usage", f"{text.path} is behind a symlink.", "Edit it by hand.")
    try:
        current = file.read_bytes().decode() if text.before or file.exists() else ""
    except (OSError, UnicodeDecodeError):
        raise refusal from None
    merged = text.after if current == text.before else _merged(text, current)
    if merged is None:
        raise refusal
    return merged


def _merged(text: NewText, current: str) -> str | None:
    """Line by line, and blind to line ends, which git may convert."""
    from difflib import SequenceMatcher

    lines, end = lines_of(current), line_end_of(current)
    before, after, theirs = (
        [line.rstrip("\r\n") for line in lines_of(each)] for each in (*text[1:], current)
    )
    blocks = SequenceMatcher(None, before, theirs, autojunk=False).get_matching_blocks()
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for kind, start, stop, first, last in reversed(edits):
        if kind == "equal":
            continue
        kept = next((b for b in blocks if b.size and b.a <= start and stop <= b.a + b.size), None)
        if kept is None:
            return None
        at = kept.b + start - kept.a
        new = [line + end for line in after[first:last]]
        if new and stop > start:
            old = lines[at + stop - start - 1]
            new[-1] = after[last - 1] + old[len(old.rstrip("\r\n")) :]
        lines[at : at + stop - start] = new
    return BOM * current.startswith(BOM) + "".join(lines)


def _stage(git: Git, snapshot: Snapshot, texts: list[NewText]) -> None:
    """From the staged text and not from the disk, so that only our edit is staged."""
    entries = []
    with TemporaryDirectory(prefix="specdrift-") as folder:
        for path, before, after in texts:
            mode, _, judged = (snapshot.entry(path) or FILE).partition(" ")
            if before and git.text("rev-parse", f":0:{path}") != judged:
                message = f"{path} was staged again in the meantime."
                raise SpecdriftError("git", message, "Nothing was changed. Run again.")
            draft = Path(folder, "spec")
            draft.write_bytes(after.encode())
            blob = git.text("hash-object", "-w", "--no-filters", str(draft))
            entries += ["--cacheinfo", f"{mode},{blob},{path}"]
    git.text("update-index", "--add", *entries)
