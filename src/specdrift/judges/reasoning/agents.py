"""How each coding agent is run as a reasoner: with its user's login, and with nothing to use."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from specdrift.model.problems import SpecdriftError

_SETUP_SECONDS = 60
# What ties a process to the agent's session that started it, or to that session's editor.
_SESSION_VARIABLES = (
    r"CLAUDECODE|CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE"
    r"|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID|CHILD_SESSION)"
    r"|CODEX_(THREAD|SESSION)_ID"
    r"|GEMINI_CLI|GEMINI_CLI_IDE_\w+|GEMINI_(SESSION_ID|PROJECT_DIR|CWD)"
    r"|COPILOT_(CLI|ALLOW_ALL|AGENT_SESSION_ID|PROJECT_DIR)"
)
_NO_LOGIN = (
    r"(?i)not logged in|run /login|set an auth method|no authentication information"
    r"|invalid api key|api key not valid|must specify the \w+_API_KEY|authorization is required"
    r"|failed to authenticate|authentication (failed|page)|\b401\b|missing environment variable"
)
_CODEX_FEATURES = (
    *("hooks", "plugins", "apps", "memories", "goals", "shell_tool", "shell_snapshot"),
    *("unified_exec", "code_mode", "code_mode_only", "multi_agent", "multi_agent_v2"),
    *("view_image", "image_generation", "sleep_tool", "tool_suggest", "standalone_web_search"),
    *("request_permissions_tool", "send_message_to_user_async", "context_management"),
    *("current_time_reminder", "token_budget", "unbounded_connection_retries"),
)


class Launch(NamedTuple):
    argv: list[str]
    folder: Path
    env: dict[str, str]


class Agent(NamedTuple):
    name: str  # also its program's
    title: str
    package: str
    login: str
    restrict: Callable[[Launch], Launch]
    attaches_files: bool = False  # for `@path` in a prompt, with no switch against it

    def program(self) -> str:
        found = shutil.which(self.name)
        if found is None:
            raise SpecdriftError(
                "usage",
                f"The reasoner is {self.title}, but `{self.name}` is not on PATH.",
                f"Install it with `npm install -g {self.package}`, or add --offline.",
            )
        return os.path.abspath(found)

    def launch(self, model: str | None, scratch: Path, env: dict[str, str]) -> Launch:
        """It runs in a new folder inside `scratch`."""
        folder = scratch / "empty"
        folder.mkdir()
        kept = {k: v for k, v in env.items() if not re.fullmatch(_SESSION_VARIABLES, k)}
        kept |= {"PWD": str(folder), "NO_COLOR": "1"}
        launch = self.restrict(Launch([self.program()], folder, kept))
        return _with(launch, f"--model={model}") if model else launch

    def escaped(self, prompt: str) -> str:
        return prompt.replace("@", r"\@") if self.attaches_files else prompt

    def unescaped(self, reply: str) -> str:
        """A quote of the code may repeat the backslash, which JSON doubles."""
        return re.sub(r"\\{1,2}@", "@", reply) if self.attaches_files else reply

    def require_login(self, complaint: str) -> None:
        """Raise if this is what it says when it has no login, which no retry would mend."""
        if re.search(_NO_LOGIN, complaint):
            message = f"{self.title} is not logged in, or its login was refused."
            raise SpecdriftError("reasoner", message, self.login)


def _with(launch: Launch, *arguments: str, **variables: str) -> Launch:
    return launch._replace(argv=[*launch.argv, *arguments], env=launch.env | variables)


def _claude(launch: Launch) -> Launch:
    return _with(
        launch,
        *("--print", "--safe-mode", "--tools=", "--strict-mcp-config"),
        *("--disable-slash-commands", "--no-session-persistence"),
        # Or else `@path` in the code would attach that file, from anywhere on the disk.
        CLAUDE_CODE_DISABLE_ATTACHMENTS="1",
        CLAUDE_CODE_DISABLE_FILE_MENTIONS="1",
    )


def _codex(launch: Launch) -> Launch:
    """The user's config is kept, since it may say which provider and login to use."""
    config = _agent_home(launch, "CODEX_HOME", ".codex") / "config.toml"
    servers = _read(config, tomllib.loads).get("mcp_servers", {})
    switched_off = ",".join(f"{_toml(name)}={{enabled=false}}" for name in servers)
    settings = [
        *(f"features.{feature}=false" for feature in _CODEX_FEATURES),
        *("agents.enabled=false", "tools.update_plan.enabled=false", "web_search=disabled"),
        *("tools.experimental_request_user_input.enabled=false", "notify=[]"),
        *("skills.include_instructions=false", "project_doc_max_bytes=0", "approval_policy=never"),
        f"mcp_servers={{{switched_off}}}",
        f"model_catalog_json={_toml(str(_codex_catalogue(launch)))}",
    ]
    return _with(
        launch,
        *("exec", "--skip-git-repo-check", "--ephemeral", "--sandbox=read-only", "--color=never"),
        *(f"--config={setting}" for setting in settings),
    )


def _codex_catalogue(launch: Launch) -> Path:
    """Some tools come with each model's entry, and no setting removes those."""
    try:
        listed = subprocess.run(
            [*launch.argv, "debug", "models"],
            cwd=launch.folder,
            env=launch.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SETUP_SECONDS,
            check=True,
        )
        models = json.loads(listed.stdout)["models"]
    except (subprocess.SubprocessError, ValueError, KeyError):
        message = "Codex did not list its models, so its tools cannot be switched off."
        hint = "Run `codex debug models` to see why. An old Codex needs an update."
        raise SpecdriftError("reasoner", message, hint) from None
    no_tools: dict[str, Any] = {"tool_mode": None, "apply_patch_tool_type": None}
    no_tools |= {"experimental_supported_tools": [], "supports_search_tool": False}
    catalogue = {"models": [model | no_tools for model in models]}
    return _write(launch.folder.parent / "models.json", json.dumps(catalogue))


def _gemini(launch: Launch) -> Launch:
    """Only a workspace's settings can switch the user's hooks off."""
    settings = {"hooksConfig": {"enabled": False}, "skills": {"enabled": False}}
    _write(launch.folder / ".gemini/settings.json", json.dumps(settings))
    # It reads the nearest .env, and anyone can leave one in the temporary folder above ours.
    home = _agent_home(launch, "GEMINI_CLI_HOME", "")
    own = next(filter(Path.is_file, (home / ".gemini/.env", home / ".env")), None)
    variables = own.read_text("utf-8", "replace") if own else ""
    _write(launch.folder.parent / ".gemini/.env", variables)  # outside what `@path` can attach
    rule = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
    policy = _write(launch.folder.parent / "no-tools.toml", rule)
    return _with(
        launch,
        *("--extensions=none", "--allowed-mcp-server-names=none", f"--policy={policy}"),
        *(
            "--output-format=text",
            "--prompt=Answer as asked above. The backslash before each at sign is ours.",
        ),
        GEMINI_CLI_TRUST_WORKSPACE="true",
        NO_BROWSER="true",
    )


def _copilot(launch: Launch) -> Launch:
    """Only a workspace's settings can switch the user's hooks off."""
    _write(launch.folder / ".github/copilot/settings.json", json.dumps({"disableAllHooks": True}))
    config = _agent_home(launch, "COPILOT_HOME", ".copilot") / "mcp-config.json"
    servers = _read(config, json.loads).get("mcpServers", {})
    return _with(
        launch,
        # An empty list would mean every tool, so this names one that does not exist.
        *("--silent", "--available-tools=none", "--no-ask-user", "--no-custom-instructions"),
        *("--trust-folder", "--no-auto-update", "--no-remote-export", "--disable-builtin-mcps"),
        *(f"--disable-mcp-server={name}" for name in servers),
        COPILOT_PLUGIN_DIR_ONLY="true",
    )


def _agent_home(launch: Launch, variable: str, name: str) -> Path:
    return Path(launch.env.get(variable) or Path.home() / name)


def _read(path: Path, parse: Callable[[str], Any]) -> Any:
    if not path.is_file():
        return {}
    try:
        return parse(path.read_text("utf-8-sig"))
    except ValueError:
        message = f"{path} cannot be read, so its MCP servers cannot be switched off."
        raise SpecdriftError("reasoner", message, "Correct its syntax.") from None


def _write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


AGENTS = {
    agent.name: agent
    for agent in (
        Agent(
            "claude",
            "Claude Code",
            "@anthropic-ai/claude-code",
            "Run `claude auth login`.",
            _claude,
        ),
        Agent("codex", "Codex", "@openai/codex", "Run `codex login`.", _codex),
        Agent(
            "gemini",
            "Gemini CLI",
            "@google/gemini-cli",
            "Run `gemini`, and sign in.",
            _gemini,
            attaches_files=True,
        ),
        Agent("copilot", "Copilot CLI", "@github/copilot", "Run `copilot login`.", _copilot),
    )
}


def find_agent(name: str) -> Agent:
    if name not in AGENTS:
        hint = f"Choose from {', '.join(AGENTS)}. For any other, use --reasoner-command."
        raise SpecdriftError("usage", f"--reasoner {name!r} is not an agent that we know.", hint)
    return AGENTS[name]


def installed_agents() -> list[Agent]:
    return [agent for agent in AGENTS.values() if shutil.which(agent.name)]
