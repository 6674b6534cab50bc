"""The changes in a clone's history that edit both source code and a requirement."""

import difflib
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from specdrift.code.files import is_document, is_source, is_test, is_vendored, searchable
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement, Spec
from specdrift.specs.discovery import spec_candidates
from specdrift.specs.discovery.content import is_spec
from specdrift.specs.parse import parse_spec

MAX_REQUIREMENTS = 8
MAX_SOURCE_FILES = 15
MAX_SOURCE_LINES = 600
MAX_COMMITS_SINCE_PROPOSAL = 8

_ARCHIVED = re.compile(r"(.*openspec/changes/)archive/(?:\d{4}-\d\d-\d\d-)?([^/]+)/")
# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Commit(NamedTuple):
    id: str
    parent: str
    files: dict[str, str]  # each path's status: A, M or D


class Edit(NamedTuple):
    old: Requirement
    new: Requirement | None  # None if it was removed or renamed


class Change(NamedTuple):
    base: str
    commit: str
    edits: list[Edit]


class Clone:
    def __init__(self, path: Path) -> None:
        self.path = path

    def git(self, *arguments: str) -> str:
        command = ["git", "--literal-pathspecs", "-c", "core.quotePath=false", *arguments]
        done = subprocess.run(command, cwd=self.path, capture_output=True, check=True)
        return done.stdout.decode(errors="replace")

    def history(self) -> dict[str, Commit]:
        """The commits that have one parent, newest first."""
        log = self.git(
            "log",
            "--min-parents=1",
            "--max-parents=1",
            "--no-renames",
            "--name-status",
            "--format=%x00%H %P",
        )
        commits = {}
        for entry in log.split("\0")[1:]:
            header, _, listing = entry.partition("\n")
            commit, parent = header.split()
            commits[commit] = Commit(commit, parent, _statuses(listing))
        return commits

    def changed(self, base: str, commit: str) -> dict[str, str]:
        return _statuses(self.git("diff", "--no-renames", "--name-status", base, commit))

    def changed_lines(self, base: str, commit: str, paths: list[str]) -> int:
        summary = self.git("diff", "--shortstat", base, commit, "--", *paths)
        return sum(int(count) for count in re.findall(r"(\d+) (?:insertion|deletion)", summary))

    def spec(self, commit: str, path: str) -> Spec:
        return parse_spec(path, self.git("show", f"{commit}:{path}").replace("\r\n", "\n"))


def _statuses(listing: str) -> dict[str, str]:
    return {line[2:]: line[0] for line in listing.split("\n") if line}


def find_changes(clone: Clone) -> Iterator[Change]:
    history = clone.history()
    seen: set[frozenset[tuple[str, str]]] = set()
    for commit in history.values():
        if not _edited_specs(commit.files):
            continue
        base = commit.parent if _sources(commit.files) else _before_proposal(commit, history)
        if base is None:
            continue
        try:
            change = _small_change(clone, base, commit)
        except (subprocess.CalledProcessError, SpecdriftError) as error:
            print(f"skipped {commit.id[:7]}: {error}", file=sys.stderr)
            continue
        # A cherry-picked or rebased commit may be in the history twice.
        if change and (wording := _wording(change)) not in seen:
            seen.add(wording)
            yield change


def _wording(change: Change) -> frozenset[tuple[str, str]]:
    return frozenset((old.text, new.text if new else "") for old, new in change.edits)


def _small_change(clone: Clone, base: str, commit: Commit) -> Change | None:
    """The cheap limits come first, since parsing the specs takes most of the time."""
    files = commit.files if base == commit.parent else clone.changed(base, commit.id)
    sources = _sources(files)
    if not 1 <= len(sources) <= MAX_SOURCE_FILES:
        return None
    if clone.changed_lines(base, commit.id, sources) > MAX_SOURCE_LINES:
        return None
    edits = _edits(clone, base, commit.id, files)
    return Change(base, commit.id, edits) if 1 <= len(edits) <= MAX_REQUIREMENTS else None


def _sources(files: dict[str, str]) -> list[str]:
    return [path for path in searchable(files) if is_source(path)]


def _edited_specs(files: dict[str, str]) -> list[str]:
    return [path for path in spec_candidates(list(files)) if files[path] != "A"]


def _before_proposal(archiving: Commit, history: dict[str, Commit]) -> str | None:
    """OpenSpec edits the specs when a proposal is archived, which may be after it was built."""
    matches = [_ARCHIVED.match(path) for path in archiving.files]
    proposals = {f"{match[1]}{match[2]}/proposal.md" for match in matches if match}
    commit = archiving
    for _ in range(MAX_COMMITS_SINCE_PROPOSAL):
        if commit.parent not in history:
            return None
        commit = history[commit.parent]
        if any(commit.files.get(proposal) == "A" for proposal in proposals):
            return commit.parent
    return None


def _edits(clone: Clone, base: str, commit: str, files: dict[str, str]) -> list[Edit]:
    """The requirements that lost words. One that only grew, moved or was renumbered lost none."""
    before: list[Requirement] = []
    for path in _edited_specs(files):
        if is_spec(spec := clone.spec(base, path)):
            before += spec.requirements
    if not before:
        return []
    after: list[Requirement] = []
    for path in spec_candidates(list(files)):
        if files[path] != "D":
            after += clone.spec(commit, path).requirements
    kept = {requirement.fingerprint for requirement in after}
    by_id = {(requirement.span.path, requirement.id): requirement for requirement in after}
    edits = []
    for old in before:
        new = by_id.get((old.span.path, old.id))
        if old.fingerprint not in kept and (new is None or _words(old) - _words(new)):
            edits.append(Edit(old, new))
    return edits


def _words(requirement: Requirement) -> Counter[str]:
    return Counter(_WORD.findall(requirement.text.lower()))


def as_case(repo: str, change: Change) -> dict[str, object]:
    spans = [edit.old.span for edit in change.edits]
    return {
        "id": f"{repo.rpartition('/')[2]}-{change.commit[:7]}",
        "repo": repo,
        "base": change.base,
        "commit": change.commit,
        "requirements": [{"spec": s.path, "line": s.line, "end_line": s.end_line} for s in spans],
    }


def show(clone: Clone, base: str, commit: str, limit: int) -> str:
    """Each edited requirement as a diff, numbered in the case's order, then the code's diff."""
    files = clone.changed(base, commit)
    lines = [clone.git("log", "-1", "--format=%s", commit).strip()]
    for number, (old, new) in enumerate(_edits(clone, base, commit, files), 1):
        lines.append(f"[{number}] {old.span.path}:{old.span.line}")
        lines += _requirement_diff(old, new)
    code = [p for p in files if not (is_document(p) or is_test(p) or is_vendored(p))]
    code = [path for path in code if "openspec/" not in path]
    for group in (_sources(files), sorted(set(code) - set(_sources(files)))):
        if group:
            diff = clone.git("diff", "-U1", "-w", base, commit, "--", *group)
            lines.append(_shortened(diff, limit))
            limit //= 4  # Config and data matter less than source.
    return "\n".join(lines)


def _requirement_diff(old: Requirement, new: Requirement | None) -> list[str]:
    new_lines = new.text.splitlines() if new else []
    diff = difflib.unified_diff(old.text.splitlines(), new_lines, n=2, lineterm="")
    return [line for line in list(diff)[2:] if line[1:].strip() and not line.startswith("@@")]


def _shortened(diff: str, limit: int) -> str:
    """Cut the longest files first, so that every file is seen."""
    files = [_compact(file) for file in re.split(r"(?m)^diff --git a/.* b/", diff)[1:]]
    share = limit
    while sum(min(len(file), share) for file in files) > limit:
        share = share * 9 // 10
    cut = [file if len(file) <= share else f"{file[:share]} [cut]" for file in files]
    return "\n".join(f"== {file}" for file in cut)


def _compact(file_diff: str) -> str:
    path, *lines = file_diff.split("\n")
    lines = [line for line in lines if not line.startswith(("index ", "--- ", "+++ "))]
    lines = [re.sub(r"^@@.*?@@", "@@", line) for line in lines]
    return "\n".join([path, *(line[0] + line[1:].strip() for line in lines if line[1:].strip())])
