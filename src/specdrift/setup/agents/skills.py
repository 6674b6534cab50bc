"""Copies of the plugin's skills, for agents that read them from the repository."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from specdrift.setup.agents.files import FileEdits

PLUGIN = Path(__file__).parents[2] / "plugin"
_STAMP = "\n<!-- `specdrift hook install` updates this file until you edit it. "


def add_skills(edits: FileEdits, folder: str) -> Iterator[str]:
    """Yields what to tell the user."""
    for name, text in _skills(folder).items():
        there = edits.read(name)
        if there is None or _is_untouched(there):
            if there is None or _with_plain_newlines(there) != _stamped(text):
                edits.set(name, _stamped(text))
        else:
            yield f"Kept your own {name}. To get ours, delete it and install again."


def remove_skills(edits: FileEdits, folder: str) -> Iterator[str]:
    for name in _skills(folder):
        there = edits.read(name) or ""
        if _is_untouched(there):
            edits.set(name, None)
        elif _STAMP in there:
            yield f"Kept {name}, which you have edited."


def _skills(folder: str) -> dict[str, str]:
    sources = sorted(PLUGIN.glob("skills/*/SKILL.md"))
    return {f"{folder}/{s.parent.name}/{s.name}": s.read_text(encoding="utf-8") for s in sources}


def _stamped(text: str) -> str:
    """The digest tells the copy of any release from an edited one."""
    return f"{text}{_STAMP}{sha256(text.encode()).hexdigest()[:16]} -->\n"


def _is_untouched(copy: str) -> bool:
    copy = _with_plain_newlines(copy)
    return copy == _stamped(copy.partition(_STAMP)[0])


def _with_plain_newlines(text: str) -> str:
    """git may check a file out with CRLF."""
    return text.replace("\r\n", "\n")
