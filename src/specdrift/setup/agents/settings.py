"""Our hooks in the text of an agent's settings."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from specdrift.agent_hooks.agents import EVENTS, Event, HookedAgent, Trigger
from specdrift.model.problems import SpecdriftError
from specdrift.setup.json_edits import JsonNode, appended, parse, removed

# By the lock file that shows a project to run specdrift that way.
LAUNCHERS = {"uv.lock": "uv run --no-sync ", "poetry.lock": "poetry run "}
_DID_NOT_RUN = "specdrift did not run, so this work was not checked. Install it, or update it."


class SettingsHook(NamedTuple):
    """A hook that calls us."""

    trigger: str
    command: str
    nodes: tuple[JsonNode, ...]  # from the document down to the hook


def command(agent: HookedAgent, event: Event, launcher: str = "") -> str:
    """A missing or older specdrift exits with a code that some agents take for "go back"."""
    if agent.notice_key is None:
        otherwise = "exit 1"
    else:
        notice = {agent.notice_key: _DID_NOT_RUN} if event == "stop" else {}
        otherwise = f"echo '{json.dumps(notice)}'"
    return f"{launcher}{agent.command(event)} || {otherwise}"


def hooks_in(text: str, agent: HookedAgent) -> list[SettingsHook]:
    calls = [agent.command(event) for event in EVENTS]
    found = []
    for trigger, nodes in _every_hook(_document(text, agent), agent):
        written = nodes[-1].child("command")
        if written and isinstance(written.value, str) and any(c in written.value for c in calls):
            found.append(SettingsHook(trigger, written.value, nodes))
    return found


def missing_triggers(text: str, agent: HookedAgent) -> list[Trigger]:
    present = {hook.trigger for hook in hooks_in(text, agent)}
    return [trigger for trigger in agent.triggers if trigger.name not in present]


def is_outdated(text: str, agent: HookedAgent, launcher: str) -> bool:
    """Whether we wrote a command that starts specdrift in another way."""
    others = _our_commands(agent) - {command(agent, event, launcher) for event in EVENTS}
    return any(hook.command in others for hook in hooks_in(text, agent))


def with_hooks(text: str, agent: HookedAgent, launcher: str = "") -> str:
    """A hook that calls us already stays as the user has it."""
    if not text.lstrip("\ufeff").strip():
        text += "{}\n"
    for trigger in missing_triggers(text, agent):
        if not agent.is_grouped and parse(text).child("version") is None:
            text = appended(text, parse(text), 1, "version")
        document, entry = parse(text), _entry(agent, trigger, launcher)
        hooks = document.child("hooks")
        if hooks is None:
            text = appended(text, document, {trigger.name: [entry]}, "hooks")
        elif (entries := hooks.child(trigger.name)) is None:
            text = appended(text, hooks, [entry], trigger.name)
        elif isinstance(entries.value, list):
            text = appended(text, entries, entry)
        else:
            raise _unusable(agent, f"hooks.{trigger.name} is not a list")
    return text


def without_hooks(text: str, agent: HookedAgent) -> str:
    """A command that the user has changed may do more than call us, and so it stays."""
    ours = _our_commands(agent)
    while hook := next((h for h in hooks_in(text, agent) if h.command in ours), None):
        *parents, child = hook.nodes
        while len(parents) > 1 and _holds_only(text, parents[-1], child):
            child = parents.pop()
        text = removed(text, parents[-1], child)
    return text


def is_bare(text: str) -> bool:
    """Whether nothing is left but what a new file starts with."""
    return "".join(text.split()) in ("{}", '{"version":1}')


def disables_hooks(text: str, agent: HookedAgent) -> bool:
    return _document(text, agent).value.get("disableAllHooks") is True


def _holds_only(text: str, parent: JsonNode, child: JsonNode) -> bool:
    """Whether it has no other entry and no comment. A group's matcher is no entry."""
    around = text[parent.start : child.start] + text[child.end : parent.end]
    others = [other for other in parent.children if other is not child and other.key != "matcher"]
    return not others and "//" not in around and "/*" not in around


def _our_commands(agent: HookedAgent) -> set[str]:
    launchers = ("", *LAUNCHERS.values())
    return {command(agent, event, launcher) for event in EVENTS for launcher in launchers}


def _entry(agent: HookedAgent, trigger: Trigger, launcher: str) -> dict[str, Any]:
    matcher = {"matcher": trigger.matcher} if trigger.matcher else {}
    hook = {
        "type": "command",
        "command": command(agent, trigger.event, launcher),
        agent.timeout_key: trigger.seconds * agent.timeout_units_per_second,
    }
    return {**matcher, "hooks": [hook]} if agent.is_grouped else {**matcher, **hook}


def _every_hook(
    document: JsonNode, agent: HookedAgent
) -> Iterator[tuple[str, tuple[JsonNode, ...]]]:
    hooks = document.child("hooks")
    if hooks is None:
        return
    for entries in hooks.children:
        for entry in entries.children:
            trigger, nodes = entries.key or "", (document, hooks, entries, entry)
            if not agent.is_grouped:
                yield trigger, nodes
            elif group := entry.child("hooks"):
                yield from ((trigger, (*nodes, group, hook)) for hook in group.children)


def _document(text: str, agent: HookedAgent) -> JsonNode:
    try:
        document = parse(text if text.lstrip("\ufeff").strip() else "{}")
    except json.JSONDecodeError as error:
        raise _unusable(agent, f"it is not JSON ({error.msg} on line {error.lineno})") from None
    if not isinstance(document.value, dict):
        raise _unusable(agent, "it is not a JSON object")
    if not isinstance(document.value.get("hooks", {}), dict):
        raise _unusable(agent, '"hooks" is not an object')
    return document


def _unusable(agent: HookedAgent, why: str) -> SpecdriftError:
    message = f"{agent.settings} cannot be used: {why}."
    return SpecdriftError("usage", message, "Correct it, and try again. Nothing was changed.")
