"""What an agent sends to a hook, and the answer in the form that it reads."""

import json
import os
from typing import Any, NamedTuple

from specdrift.agent_hooks.agents import AGENTS, Event, HookedAgent
from specdrift.agent_hooks.submodules import with_superprojects
from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import find_root

_PLUGIN = "CLAUDE_PLUGIN_ROOT"  # set for a hook that comes from the plugin
_PROJECT = "CLAUDE_PROJECT_DIR"  # where the session began, wherever the agent has gone since


class Response(NamedTuple):
    to_agent: str = ""  # at a stop, this sends it back
    to_user: str = ""


class HookCall(NamedTuple):
    agent: HookedAgent  # the one whose settings hold the hook
    event: Event
    fields: dict[str, Any]

    @property
    def caller(self) -> HookedAgent:
        """Copilot and Cursor run Claude Code's hooks too."""
        if self.agent.name == "claude":
            if "cursor_version" in self.fields:
                return AGENTS["cursor"]
            if "timestamp" in self.fields and "COPILOT_CLI" in os.environ:
                return AGENTS["copilot"]
        return self.agent

    @property
    def session(self) -> str:
        return str(self.fields.get(self.caller.session_key) or self.fields.get("session_id"))

    @property
    def folder(self) -> str:
        roots = self.fields.get("workspace_roots") or ["."]
        return str(self.fields.get("cwd") or roots[0])

    def is_second_copy(self, root: str) -> bool:
        """Whether the caller's own settings run this hook as well."""
        if self.caller is self.agent:
            if self.agent.name != "claude" or _PLUGIN not in os.environ:
                return False
            root = os.environ.get(_PROJECT, root)
        return self._is_set_in(root)

    def project(self, folder: str) -> str | None:
        """An agent that steps into a submodule, or out of git, still answers to its project."""
        began = os.environ.get(_PROJECT) if self.agent.name == "claude" else None
        home = find_root(began) if began else None
        root = find_root(folder) or home
        if home and home in with_superprojects(root):
            return home
        return next(filter(self._is_set_in, with_superprojects(root)), root)

    def _is_set_in(self, root: str) -> bool:
        return _holds(os.path.join(root, self.caller.settings), self.caller.command(self.event))

    def output(self, response: Response) -> str:
        caller, progress = self.caller, ""
        answer: dict[str, Any] = {}
        if response.to_agent and self.event == "stop":
            answer = {"decision": "block"} if caller.send_back_key == "reason" else {}
            answer[caller.send_back_key] = response.to_agent
        elif response.to_agent:
            *outer, key = caller.feedback
            answer = {key: response.to_agent}
            if outer:
                name = next(each.name for each in caller.triggers if each.event == self.event)
                answer = {outer[0]: {"hookEventName": name, **answer}}
        if response.to_user and caller.notice_key:
            answer[caller.notice_key] = response.to_user
        elif response.to_user and caller.name == "copilot":
            progress = _line({"type": "progress", "message": response.to_user})
        if caller.name == "cursor" and self.event == "start":
            answer["continue"] = True
        return progress + (_line(answer) if answer else "")


def parse_fields(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        message = "The hook's input is not a JSON object."
        raise SpecdriftError("usage", message, "An agent runs this command, and sends that.")
    return fields


def _holds(path: str, text: str) -> bool:
    try:
        with open(path, "rb") as file:
            return os.fsencode(text) in file.read()
    except OSError:
        return False


def _line(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False) + "\n"
