"""Which files an agent's tool call edited, and what they held before it."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from specdrift.agent_hooks.calls import HookCall

_PATCH_START = "*** Begin Patch"
_PATCH_HEADING = r"(?m)^\*\*\* (Add File|Update File|Delete File|Move to): (.+)\n"


class FileEdit(NamedTuple):
    path: str  # as the agent wrote it
    original: str | None = None  # the whole file, where the agent tells it
    replacements: tuple[tuple[str, str], ...] = ()  # each old text with its new one

    def undone(self, text: str) -> str | None:
        """What the file held before it held `text`, or None where that cannot be told."""
        if self.original is not None:
            return self.original
        for old, new in reversed(self.replacements):
            if not new or text.count(new) != 1:
                return None
            text = text.replace(new, old)
        return text if self.replacements else None


def edits_in(call: HookCall) -> list[FileEdit]:
    given = call.fields.get(call.agent.tool_input_key, call.fields)
    if isinstance(given, str):
        with suppress(ValueError):
            given = json.loads(given)
    if not isinstance(given, dict):
        return _patched(str(given))
    path = _text(given, "file_path", "path")
    if path is None:
        return _patched(_text(given, "command", "input", "patch") or "")
    response = call.fields.get("tool_response")
    display = response.get("returnDisplay") if isinstance(response, dict) else None
    original = _text(response, "originalFile") or _text(display, "originalContent")
    old, new = _text(given, "old_string", "old_str"), _text(given, "new_string", "new_str")
    return [FileEdit(path, original, ((old, new),) if old and new else ())]


def _text(fields: Any, *keys: str) -> str | None:
    values = map(fields.get, keys) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), None)


def _patched(patch: str) -> list[FileEdit]:
    """The files of an `apply_patch` call."""
    if _PATCH_START not in patch:
        return []
    _, *parts = re.split(_PATCH_HEADING, patch)
    return [
        FileEdit(path.strip(), replacements=_hunks(body) if action == "Update File" else ())
        for action, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def _hunks(body: str) -> tuple[tuple[str, str], ...]:
    def side(hunk: str, sign: str) -> str:
        lines = hunk.splitlines()
        return "".join(f"{line[1:]}\n" for line in lines if line[:1] in (sign, " ", ""))

    hunks = filter(None, re.split(r"(?m)^@@.*\n", body))
    return tuple((side(hunk, "-"), side(hunk, "+")) for hunk in hunks)
