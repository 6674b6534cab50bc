"""The commands that a report suggests, spelled so that they work when the user gets to run them."""

import os

from specdrift.model.results import Result


def accept_command(result: Result) -> str:
    """With no flag, it covers the uncommitted change and a full run. It cannot edit a range."""
    if result.scope == "range":
        return "specdrift accept --diff BASE"
    flags = _scope_flags(result)
    return _command("accept", *([] if flags == ["--diff"] else flags))


def explain_command(key: str, result: Result) -> str:
    return _command("explain", key, *_scope_flags(result))


def waive_command(key: str) -> str:
    return _command("waive", key, "--reason", "TEXT")


def review_command(result: Result) -> str:
    """For a run that lets the change through. After a hook, the change is the last commit."""
    if result.scope != "staged":
        return _command("review", "--diff", result.revisions or "HEAD")
    return "specdrift review --diff HEAD~1..HEAD" if _hook_index() else "specdrift review --staged"


def _scope_flags(result: Result) -> list[str]:
    if result.revisions and result.revisions != "HEAD":
        return ["--diff", result.revisions]
    # `git commit -a` and `git commit PATH` stage in a lock file, which a stopped commit deletes.
    if result.scope == "staged" and not _hook_index().endswith(".lock"):
        return ["--staged"]
    return [] if result.scope == "full" else ["--diff"]


def _hook_index() -> str:
    """The index that git names for the hooks of a commit. Empty outside them."""
    return os.environ.get("GIT_INDEX_FILE", "")


def _command(*words: str) -> str:
    import shlex

    return shlex.join(["specdrift", *words])
