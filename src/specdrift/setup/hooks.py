"""Installing, removing and inspecting the git hooks."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import Git
from specdrift.setup.hook_managers import (
    COMMIT,
    MERGE,
    calls_commit_hook,
    calls_specdrift,
    manager_for,
    manager_of,
    read_leniently,
    shown,
)

_INSTALL_HINT = "Run `specdrift hook install`."

KEPT_SUFFIX = "-before-specdrift"  # no dot, which node would take for a file type

# POSIX sh that starts no process but the ones it is there to run. A hook is ours only while it
# fits this text, so a release that changes the text must go on recognising the old one.
_TEMPLATE = """\
#!/bin/sh
# Written by `specdrift hook install`, and removed by `specdrift hook uninstall`.
{chain}
# A full path, since editors and GUI clients run hooks with a bare PATH.
if {installed}; then
    exec {command} check --staged
elif command -v specdrift >/dev/null 2>&1; then
    exec specdrift check --staged
fi
echo "specdrift is no longer installed where this hook expects it, and is not on PATH." >&2
echo "Install it and run 'specdrift hook install', or skip the check with --no-verify." >&2
exit 2
"""
_CHAIN = """
# The hook that was here before runs first.
kept="${{0%[/\\\\]*}}/{kept}"
if [ -x "$kept" ]; then
    {run} || exit
fi
"""
_SHELL_WORDS = r"""(?:[^\n'"]|'[^']*'|"[^"]*")+"""
_READS_ITS_NAME = (
    r"basename.{0,40}(\$\{?0|argv|__file__|__filename|PROGRAM_NAME|BASH_SOURCE)"
    r"|\$\{0##|\$\{?0\}?\"?\.d\b|(argv\[0\]|__file__)\)\.(name|stem)|husky\.sh"
)


class HookState(NamedTuple):
    active: bool  # a commit here runs specdrift
    summary: str
    hint: str = ""
    merges: bool = False  # so does a merge without conflicts


class _Slot:
    """One of git's hooks: where ours goes, and where the one that it replaces is kept."""

    def __init__(self, root: Path, folder: Path, name: str) -> None:
        self.root = root
        self.name = name
        self.live = folder / name  # the file that git runs
        self.manager = manager_of(root, self.live)
        is_legacy = self.manager and self.manager.runs_legacy
        self.path = folder / f"{name}.legacy" if is_legacy else self.live
        self.kept = folder / f"{name}{KEPT_SUFFIX}"

    @property
    def command(self) -> str | None:
        """What our hook starts. One that the user has edited or linked here is theirs."""
        pattern = _pattern(
            _TEMPLATE,
            chain=f"(?:{_pattern(_CHAIN, kept=_SHELL_WORDS, run=_SHELL_WORDS)})?",
            installed=_SHELL_WORDS,
            command=f"({_SHELL_WORDS})",
        )
        found = re.fullmatch(pattern, read_leniently(self.path))
        return found[1] if found and not self.path.is_symlink() else None

    @property
    def is_ours(self) -> bool:
        return self.command is not None

    @property
    def is_taken(self) -> bool:
        return os.path.lexists(self.path) and not self.is_ours

    @property
    def follows_commit(self) -> bool:
        """Whether it is a merge hook that links to the commit's, or calls it."""
        if self.live.is_symlink():
            linked = os.path.normpath(self.live.parent / self.live.readlink())
            if Path(linked) == self.live.with_name(COMMIT):
                return True
        return self.name == MERGE and calls_commit_hook(self._users_script())

    def other_runner(self) -> str | None:
        """The file that runs specdrift for this hook, our own hook aside."""
        config = self.manager and self.manager.runner(self.name)
        if config and os.access(self.live, os.X_OK):
            return shown(config, self.root)
        is_run = self.follows_commit or calls_specdrift(self._users_script())
        return shown(self.path, self.root) if is_run else None

    def _users_script(self) -> str:
        is_run = self.is_taken and os.access(self.live, os.X_OK) and os.access(self.path, os.X_OK)
        return read_leniently(self.path) if is_run else ""

    def state(self) -> HookState:
        ours, runner = shown(self.path, self.root), self.other_runner()
        if (command := self.command) is None:
            if runner:
                return HookState(True, f"specdrift is run by {runner}.")
            return HookState(False, f"The {self.name} hook does not run specdrift.", self._remedy())
        if runner:
            twice = f"specdrift is run twice, by {runner} and by {ours}."
            return HookState(True, twice, "Run `specdrift hook install` to remove the second.")
        for path in (self.path, self.live):
            if not os.access(path, os.X_OK):
                skipped = f"{shown(path, self.root)} is not executable, so git skips it."
                return HookState(False, skipped, "Make it executable, with `chmod +x`.")
        if not os.path.exists(program := shlex.split(command)[0]):
            on_path = shutil.which("specdrift") is not None
            return HookState(on_path, f"{ours} names {program}, which is gone.", _INSTALL_HINT)
        return HookState(True, f"The hook is installed at {ours}.")

    def remove(self) -> str:
        if os.path.lexists(self.kept):
            self.kept.replace(self.path)
            return f"Removed the {self.name} hook, and put yours back."
        self.path.unlink()
        return f"Removed the {self.name} hook."

    def _remedy(self) -> str:
        manager = manager_of(self.root, self.live.with_name(COMMIT))
        if manager and (manager.runner(COMMIT) or not manager.runs_legacy):
            return manager.advice()
        return _INSTALL_HINT


def hook_state(root: str) -> HookState:
    """Whether a commit and a merge in the checkout at `root` run specdrift."""
    commit, merge = (slot.state() for slot in _slots(root))
    if not commit.active:
        return commit
    if not merge.active:
        summary = f"Commits are checked, but merges without conflicts are not. {merge.summary}"
        return HookState(True, summary, merge.hint)
    return (merge if merge.hint and not commit.hint else commit)._replace(merges=True)


def install_hooks(root: str) -> list[str]:
    """Returns what to tell the user. If either hook cannot be installed, neither is."""
    Git(root).require_version()
    slots = _slots(root)
    folder = slots[0].live.parent
    runners = {slot: runner for slot in slots if (runner := slot.other_runner())}
    scripts = {s: _script(s.name, _earlier_hook(s)) for s in slots if s not in runners}
    notes = []
    with _changing(folder):
        for slot, runner in runners.items():
            notes.append(f"For {slot.name}, specdrift is already run by {runner}.")
            if slot.is_ours:
                notes.append(slot.remove())
        if not scripts:
            return notes
        names = " and ".join(slot.name for slot in scripts)
        noun = "hooks" if len(scripts) > 1 else "hook"
        notes.append(f"Installed the {names} {noun} in {shown(folder, Path(root))}.")
        folder.mkdir(parents=True, exist_ok=True)
        for slot, script in scripts.items():
            draft = folder / f"{slot.name}.draft"
            draft.write_bytes(os.fsencode(script))
            draft.chmod(0o755)
            if slot.is_taken:
                slot.path.replace(slot.kept)
                fate = "still runs first" if os.access(slot.kept, os.X_OK) else "stays disabled"
                notes.append(f"Your {slot.name} hook {fate}, as {slot.kept.name}.")
            draft.replace(slot.path)
    return [*notes, *_advice(root, folder)]


def uninstall_hooks(root: str) -> list[str]:
    slots = _slots(root)
    with _changing(slots[0].live.parent):
        notes = [slot.remove() for slot in slots if slot.is_ours]
    runners = (slot.other_runner() for slot in slots if not slot.follows_commit)
    for runner in dict.fromkeys(filter(None, runners)):
        notes.append(f"specdrift is still run by {runner}: remove it there.")
    return notes or ["The hook is not installed."]


def _slots(root: str) -> list[_Slot]:
    # git itself knows about core.hooksPath and linked worktrees.
    folder = os.path.join(root, Git(root).text("rev-parse", "--git-path", "hooks"))
    return [_Slot(Path(root), Path(os.path.normpath(folder)), name) for name in (COMMIT, MERGE)]


def _earlier_hook(slot: _Slot) -> str | None:
    has_kept = os.path.lexists(slot.kept)
    if not slot.is_taken:
        return read_leniently(slot.kept) if has_kept else None
    script = read_leniently(slot.path)
    if manager := manager_of(slot.root, slot.path):
        message = f"{manager.name} manages the {slot.name} hook here, and would overwrite ours."
        raise SpecdriftError("usage", message, manager.advice())
    if has_kept and read_leniently(slot.kept) != script:
        path = shown(slot.path, slot.root)
        message = f"{path} has been replaced since {slot.kept.name} was set aside."
        raise SpecdriftError("usage", message, "Merge the two or delete one, and install again.")
    return script


def _advice(root: str, folder: Path) -> Iterator[str]:
    manager = manager_for(Path(root), folder / COMMIT)
    if manager and manager.config.parent != folder:  # else our hooks lie among its shared ones
        yield f"That serves this clone only; {manager.name} can serve all. {manager.advice()}"
    setting = Git(root).text("config", "--show-scope", "--default", "", "--get", "core.hooksPath")
    scope, _, value = setting.partition("\t")
    if value and scope in ("global", "system"):
        yield f"core.hooksPath is a {scope} setting, so your other repositories get the hook too."
    elif value and folder.is_relative_to(root) and ".git" not in folder.relative_to(root).parts:
        yield "That folder is in the working tree. If you commit it, others need specdrift on PATH."


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The hooks in {folder} cannot be changed: {str(error.strerror).lower()}."
        hint = "Check the folder's permissions, and `git config core.hooksPath`."
        raise SpecdriftError("git", message, hint) from None


def _script(name: str, earlier: str | None) -> str:
    """The hook `name`. `earlier` is the text of a hook that it has to run first."""
    command = _command()
    programs = dict.fromkeys((command[0], Path(sys.executable).as_posix()))
    chain = ""
    if earlier is not None:
        chain = _CHAIN.format(kept=name + KEPT_SUFFIX, run=_call_to_earlier(name, earlier))
    return _TEMPLATE.format(
        chain=chain,
        installed=" && ".join(f"[ -x {shlex.quote(program)} ]" for program in programs),
        command=shlex.join(command),
    )


def _pattern(template: str, **fields: str) -> str:
    """Matches what the template gives, where each field matches its own pattern."""
    parts = Formatter().parse(template)
    return "".join(re.escape(text) + (fields[name] if name else "") for text, name, _, _ in parts)


def _command() -> list[str]:
    script = Path(
        sysconfig.get_path("scripts"), "specdrift.exe" if os.name == "nt" else "specdrift"
    )
    if script.is_file():
        return [script.as_posix()]
    # -P keeps the repository's own modules from shadowing ours.
    return [Path(sys.executable).as_posix(), "-P", "-m", "specdrift"]


def _call_to_earlier(name: str, earlier: str) -> str:
    """A hook that acts on its own name would do nothing under another, so it is given the old."""
    if not re.search(_READS_ITS_NAME, earlier):
        return '"$kept" "$@"'
    shell = re.match(r"#! ?(\S*/(?:env +)?(?:ba|da)?sh\b.*)", earlier)
    if shell is None or re.search(r"BASH_SOURCE|readlink|realpath", earlier):
        raise SpecdriftError(
            "usage",
            f"The {name} hook that is there depends on its file name, so it cannot be chained.",
            "Have it run `specdrift check --staged`.",
        )
    interpreter = shlex.join(shell[1].split())
    return f"""{interpreter} -c '. "$0{KEPT_SUFFIX}"' "${{kept%{KEPT_SUFFIX}}}" "$@\""""
