"""Installing, removing and inspecting an agent's hooks and skills."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from specdrift.agent_hooks.agents import AGENTS, HookedAgent
from specdrift.model.problems import SpecdriftError
from specdrift.repo.files import replace_file
from specdrift.repo.git import Git
from specdrift.setup.agents import settings
from specdrift.setup.agents.files import FileEdits
from specdrift.setup.agents.skills import add_skills, remove_skills
from specdrift.setup.hook_managers import read_leniently
from specdrift.text.phrases import listed


class AgentState(NamedTuple):
    agent: HookedAgent
    installed: bool
    summary: str
    hint: str = ""
    is_faulty: bool = False


def agents_named(names: Sequence[str]) -> list[HookedAgent]:
    for name in names:
        if name not in AGENTS:
            hint = f"Use one of {', '.join(AGENTS)}."
            raise SpecdriftError("usage", f"There is no agent {name!r}.", hint)
    return [AGENTS[name] for name in dict.fromkeys(names)]


def install_agents(root: str, agents: Sequence[HookedAgent]) -> list[str]:
    """Returns what to tell the user. If one agent's settings cannot be changed, none are."""
    edits, launcher, notes = FileEdits(root), _launcher(root), []
    originals: dict[Path, str] = {}
    for agent in agents:
        found = before = edits.read(agent.settings)
        if found and settings.is_outdated(found, agent, launcher):
            before = _uninstalled(edits, agent, found)
        after = settings.with_hooks(before or "", agent, launcher)
        edits.set(agent.settings, after)
        if after == found:
            notes.append(f"{agent.title}'s hooks are already in {agent.settings}.")
        else:
            notes.append(f"Installed {agent.title}'s hooks in {agent.settings}.")
        is_first = not settings.hooks_in(before or "", agent)
        if is_first and before is not None and _stripped(after, agent) != before:
            originals[_original_of(root, after)] = before
        notes += _with_skills(edits, agent)
        notes += filter(None, [agent.still_to_do, _fault(after, agent)])
    for path, text in originals.items():
        path.parent.mkdir(mode=0o700, exist_ok=True)  # settings may hold keys
        replace_file(path, text)
    edits.save()
    return [*dict.fromkeys(notes), "Commit these files to give them to your team."]


def uninstall_agents(root: str, agents: Sequence[HookedAgent]) -> list[str]:
    edits, notes, spent = FileEdits(root), [], []
    for agent in filter(lambda agent: _mentions_us(root, agent), agents):
        before = edits.read(agent.settings) or ""
        after = _uninstalled(edits, agent, before)
        edits.set(agent.settings, after)
        if after != before:
            spent.append(_original_of(root, before))
            notes.append(f"Removed {agent.title}'s hooks from {agent.settings}.")
        if after and settings.hooks_in(after, agent):
            notes.append(f"A command of yours in {agent.settings} still calls specdrift.")
    staying = [a for a in AGENTS.values() if a not in agents and _mentions_us(root, a)]
    in_use = {edits.real(agent.skills) for agent in staying}
    for folder in dict.fromkeys(agent.skills for agent in agents):
        if edits.real(folder) not in in_use and edits.real(folder).is_relative_to(edits.root):
            notes += remove_skills(edits, folder)
    edits.save()
    for path in spent:
        path.unlink(missing_ok=True)
    return notes


def agent_states(root: str) -> Iterator[AgentState]:
    """Of each agent that has our hooks here, or that the repository shows signs of."""
    for agent in AGENTS.values():
        if _mentions_us(root, agent):
            yield _state(root, agent)
        elif any(os.path.exists(os.path.join(root, sign)) for sign in agent.signs):
            summary = f"{agent.title} is used here, and {agent.settings} has no hooks of ours."
            yield AgentState(agent, False, summary, _install_hint(agent))


def _state(root: str, agent: HookedAgent) -> AgentState:
    try:
        text = FileEdits(root).read(agent.settings) or ""
        missing = [trigger.name for trigger in settings.missing_triggers(text, agent)]
    except SpecdriftError as error:
        return AgentState(agent, False, error.problem.message, "Correct it.", is_faulty=True)
    if missing:
        summary = f"{agent.settings} has no hook of ours for {listed(missing)}."
        return AgentState(agent, False, summary, _install_hint(agent), is_faulty=True)
    summary = f"{agent.title}'s hooks are in {agent.settings}."
    fault = _fault(text, agent)
    return AgentState(agent, True, summary, fault or agent.still_to_do, bool(fault))


def _install_hint(agent: HookedAgent) -> str:
    return f"To have it check its own work, run `specdrift hook install --agent {agent.name}`."


def _fault(text: str, agent: HookedAgent) -> str:
    """What keeps hooks that are in place from running."""
    if settings.disables_hooks(text, agent):
        return f"They will not run while {agent.settings} sets disableAllHooks."
    launchers = ("specdrift ", *settings.LAUNCHERS.values())
    for hook in settings.hooks_in(text, agent):
        if hook.command.startswith(launchers) and not shutil.which(name := hook.command.split()[0]):
            return f"They call {name}, which is not on PATH. Put it there before the agent starts."
    return ""


def _with_skills(edits: FileEdits, agent: HookedAgent) -> list[str]:
    """The hooks work without them."""
    try:
        return [*add_skills(edits, agent.skills)] or [f"The skills are in {agent.skills}."]
    except SpecdriftError as error:
        return [f"Not every skill was installed. {error.problem.message}"]


def _mentions_us(root: str, agent: HookedAgent) -> bool:
    return f"hook agent {agent.name}" in read_leniently(Path(root, agent.settings))


def _launcher(root: str) -> str:
    """Going by the project's files, so that every teammate gets the same."""
    for lock, launcher in settings.LAUNCHERS.items():
        if re.search(r'(?m)^name = "specdrift"', read_leniently(Path(root, lock))):
            return launcher
    return ""


def _uninstalled(edits: FileEdits, agent: HookedAgent, text: str) -> str | None:
    original = _original_of(str(edits.root), text)
    if original.is_file():
        return original.read_bytes().decode()
    stripped = _stripped(text, agent)
    if stripped is None and (edits.root / agent.settings).is_symlink():
        return settings.without_hooks(text, agent)  # or the link would lead nowhere
    return stripped


def _stripped(text: str, agent: HookedAgent) -> str | None:
    text = settings.without_hooks(text, agent)
    return None if settings.is_bare(text) else text


def _original_of(root: str, installed: str) -> Path:
    """Where the earlier text is kept, if removing our hooks would not give it back.

    An empty file, or an empty list that we added to, looks afterwards like one that we made.
    """
    with closing(Git(root)) as git:
        folder = git.text("rev-parse", "--git-path", "settings-before-specdrift")
    return Path(root, folder, sha256(installed.encode()).hexdigest())
