"""The same edits as an OpenSpec proposal, which leaves the specs themselves for its archiving."""

import re
from collections.abc import Iterator, Sequence

from specdrift.accept.files import edited, line_end_of, lines_of
from specdrift.accept.writing import NewText
from specdrift.model.problems import SpecdriftError
from specdrift.model.spec_changes import SpecEdit
from specdrift.model.specs import Spec
from specdrift.repo.snapshot import Snapshot

_SPEC = re.compile(r"((?:.*/)?openspec/)(specs/.+\.md)")
_PROPOSAL = """\
## Why

The code has changed on purpose, and the specs still describe what it did before.

## What Changes

- The requirements under `specs/` are brought into line with the code.
"""
_TASKS = "## 1. Implementation\n\n- [x] 1.1 Change the code\n"


def is_openspec(path: str) -> bool:
    return _SPEC.fullmatch(path) is not None


def require_name(name: str) -> None:
    if name == "archive" or not re.fullmatch(r"[a-z0-9][a-z0-9-]*", name):
        hint = "Use lower-case words and hyphens, such as longer-sessions."
        raise SpecdriftError("usage", f"{name!r} cannot name a proposal.", hint)


def as_proposal(
    name: str, spec: Spec, edits: Sequence[SpecEdit], snapshot: Snapshot
) -> Iterator[NewText]:
    text = snapshot.read(spec.path).decode()
    delta = _delta(spec, text, edits)
    path = _SPEC.sub(rf"\1changes/{name}/\2", spec.path)
    if delta and path in snapshot:
        hint = "Name a new proposal, or edit that delta by hand."
        raise SpecdriftError("usage", f"{path} exists already.", hint)
    folder = _SPEC.sub(rf"\1changes/{name}/", spec.path)
    files = {path: delta, f"{folder}proposal.md": _PROPOSAL, f"{folder}tasks.md": _TASKS}
    for path, content in files.items() if delta else ():
        if path not in snapshot:
            yield NewText(path, "", content.replace("\n", line_end_of(text)))


def _delta(spec: Spec, text: str, edits: Sequence[SpecEdit]) -> str:
    sections: dict[str, list[str]] = {"RENAMED": [], "MODIFIED": [], "REMOVED": []}
    lines = lines_of(text)
    for requirement in spec.requirements:
        _, first, last = requirement.span
        own = [e._replace(line=e.line - first + 1) for e in edits if first <= e.line <= last]
        if not own:
            continue
        # A removal takes the blank line after it too.
        block = edited("".join(lines[first - 1 : last + 1]), own)
        if last < len(lines) and lines[last].strip():
            block = block.removesuffix(lines[last])
        wording = [line.rstrip("\r\n") for line in lines_of(block.rstrip())]
        heading = lines[first - 1].strip()
        if not wording:
            sections["REMOVED"].append(f"{heading}\n**Reason**: The code no longer has it.")
            continue
        if wording[0].strip() != heading:
            sections["RENAMED"].append(f"- FROM: `{heading}`\n- TO: `{wording[0].strip()}`")
        sections["MODIFIED"].append("\n".join(wording))
    return "\n".join(
        "\n\n".join([f"## {operation} Requirements", *blocks]) + "\n"
        for operation, blocks in sections.items()
        if blocks
    )
