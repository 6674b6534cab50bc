"""Each coding agent: where its hooks are set, what they are sent, and what they may answer."""

from typing import Literal, NamedTuple

Event = Literal["start", "edit", "stop"]
EVENTS: tuple[Event, ...] = ("start", "edit", "stop")
# Where a value lies in a JSON document, from the outermost key in.
Keys = tuple[str, ...]


class Trigger(NamedTuple):
    """One of an agent's own events, and which of ours it calls."""

    name: str
    event: Event
    matcher: str | None = None  # the tools that it is for

    @property
    def seconds(self) -> int:
        """How long the agent should wait. Only at a stop may a model be asked."""
        return 600 if self.event == "stop" else 30


class HookedAgent(NamedTuple):
    name: str
    title: str

    # Its settings. Under "hooks", each trigger's name holds a list.
    settings: str  # the file, from the repository's root
    triggers: tuple[Trigger, ...]
    # True: the list holds {"matcher", "hooks": [hook]}. False: it holds the hooks themselves,
    # each with its "matcher", and the file has "version": 1.
    is_grouped: bool = True
    timeout_key: str = "timeout"
    timeout_units_per_second: int = 1

    # What a hook is sent.
    session_key: str = "session_id"
    tool_input_key: str = "tool_input"

    # What a hook answers.
    feedback: Keys = ("hookSpecificOutput", "additionalContext")  # to the model, after an edit
    send_back_key: str = "reason"  # to the model, at a stop; "reason" goes with a "decision"
    notice_key: str | None = "systemMessage"  # to the user

    # Setting it up.
    signs: tuple[str, ...] = ()  # files and folders that show a repository to use it
    skills: str = ".agents/skills"
    still_to_do: str = ""  # by the user, before the hooks run

    def command(self, event: Event) -> str:
        return f"specdrift hook agent {self.name} {event}"


def _triggers(
    session: str, prompt: str, edit: str, edit_tools: str, stop: str
) -> tuple[Trigger, ...]:
    # Each prompt is a start too: what the user edits between turns is not the agent's work.
    starts = Trigger(session, "start"), Trigger(prompt, "start")
    return *starts, Trigger(edit, "edit", edit_tools), Trigger(stop, "stop")


_ALL = (
    HookedAgent(
        "claude",
        "Claude Code",
        ".claude/settings.json",
        _triggers("SessionStart", "UserPromptSubmit", "PostToolUse", "Edit|Write", "Stop"),
        signs=(".claude", "CLAUDE.md"),
        skills=".claude/skills",
        still_to_do="Claude Code runs them in new sessions, once you trust this folder.",
    ),
    HookedAgent(
        "codex",
        "Codex",
        ".codex/hooks.json",
        _triggers("SessionStart", "UserPromptSubmit", "PostToolUse", "Edit|Write", "Stop"),
        signs=(".codex", "AGENTS.md"),
        still_to_do="Codex silently skips them until you trust the project, and each in /hooks.",
    ),
    HookedAgent(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        _triggers("SessionStart", "BeforeAgent", "AfterTool", "write_file|replace", "AfterAgent"),
        timeout_units_per_second=1000,
        signs=(".gemini", "GEMINI.md"),
        still_to_do="Gemini CLI runs them in new sessions, once you trust this folder.",
    ),
    HookedAgent(
        "copilot",
        "Copilot CLI",
        ".github/hooks/specdrift.json",
        _triggers(
            "sessionStart",
            "userPromptSubmitted",
            "postToolUse",
            "create|edit|apply_patch",
            "agentStop",
        ),
        is_grouped=False,
        timeout_key="timeoutSec",
        signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
        still_to_do="Copilot CLI runs them in new sessions, once you trust this folder.",
        session_key="sessionId",
        tool_input_key="toolArgs",
        feedback=("additionalContext",),
        notice_key=None,
    ),
    HookedAgent(
        "cursor",
        "Cursor",
        ".cursor/hooks.json",
        _triggers("sessionStart", "beforeSubmitPrompt", "postToolUse", "Write", "stop"),
        is_grouped=False,
        signs=(".cursor", ".cursorrules"),
        still_to_do="Cursor runs them once you trust this workspace. They are untested there.",
        session_key="conversation_id",
        feedback=("additional_context",),
        send_back_key="followup_message",
        notice_key=None,
    ),
)
AGENTS = {agent.name: agent for agent in _ALL}
