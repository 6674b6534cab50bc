"""Running a real coding agent where all that it can reach is a scripted model.

It gets a scratch home, a dummy key and nothing of our environment. The agents come only from the
folder that .ci/agents fills, and never from PATH, where a developer's own are logged in.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.agents import wires
from tests.agents.inside import PORT
from tests.support.repos import BIN, PROJECT

NAMES = ("claude", "codex", "gemini", "copilot")
URL = f"http://127.0.0.1:{PORT}"
# Read on import, before each test is given a home of its own.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
INSTALLED = _CACHE / "specdrift-ci/agents"
_IP = shutil.which("ip", path=f"{os.defpath}:/usr/sbin:/sbin")
# With a process namespace too, nothing that an agent starts outlives the run.
_UNSHARE = ("unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child")
_PROGRAMS = ("sh", "bash", "env", "git", "cat", "ls", "touch", "uname", "dirname")

KEYS = {
    "claude": {"ANTHROPIC_API_KEY": "dummy"},
    "codex": {"SCRIPTED_KEY": "dummy"},
    "gemini": {"GEMINI_API_KEY": "dummy"},
    "copilot": {"COPILOT_PROVIDER_BASE_URL": f"{URL}/v1", "COPILOT_OFFLINE": "true"},
}
_VARIABLES = {
    "claude": {"ANTHROPIC_BASE_URL": URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    "codex": {},
    "gemini": {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_MODEL": "scripted"},
    "copilot": {"COPILOT_MODEL": "scripted"},
}
CODEX_CONFIG = f"""\
model_provider = "scripted"
analytics.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "{URL}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
"""
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}


def tool_call(name, arguments):
    """A reply that calls a tool. Codex's `apply_patch` takes a text, and the others a dict."""
    return {"name": name, "input": arguments}


class Request(NamedTuple):
    path: str
    body: dict

    @property
    def tools(self):
        return wires.tools_in(self.body)

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str
    requests: list[Request]


class Sandbox:
    """Skips the test where the agent or namespaces are missing."""

    def __init__(self, folder, agent):
        self.program = _program(agent)
        if self.program is None:
            pytest.skip(f"`bash .ci/agents {agent}` installs it")
        if not _has_namespaces():
            pytest.skip("network namespaces are not available")
        self.agent, self.folder = agent, folder
        self.home, self.bin, temporary = folder / "home", folder / "bin", folder / "tmp"
        for made in (self.home, self.bin, temporary):
            made.mkdir(parents=True)
        self.env = {"HOME": str(self.home), "PATH": str(self.bin), "TMPDIR": str(temporary)}
        self.env |= {"LANG": "C.UTF-8", **_VARIABLES[agent], **KEYS[agent]}
        node = shutil.which("node", path=INSTALLED / "node/bin") or shutil.which("node")
        (self.bin / agent).symlink_to(self.program)
        for program in (BIN / "specdrift", node, *map(shutil.which, _PROGRAMS)):
            if program:
                (self.bin / Path(program).name).symlink_to(program)
        self.write(".gitconfig", "[user]\nname = Tests\nemail = tests@example.invalid\n")
        self.write(".codex/config.toml", CODEX_CONFIG)
        self.write(".gemini/settings.json", GEMINI_SETTINGS)

    def write(self, path, content):
        """A file in the scratch home. Anything but text is written as JSON."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))

    def before_each_start(self, script):
        """Run these shell lines wherever the agent is started, in its folder and environment."""
        wrapper = self.bin / self.agent
        wrapper.unlink()
        wrapper.write_text(f'#!/bin/sh\n{script}\nexec {shlex.quote(str(self.program))} "$@"\n')
        wrapper.chmod(0o755)

    def run(self, *command, folder, replies=("Done.",), stdin="", timeout=180):
        """Each reply is a text, a `tool_call` or an HTTP status. The last one is repeated."""
        job, record = self.folder / "job.json", self.folder / "requests.json"
        record.write_text("[]")
        settings = {"command": command, "folder": str(folder), "env": self.env, "ip": _IP}
        job.write_text(json.dumps(settings | {"replies": replies, "record": str(record)}))
        done = subprocess.run(
            [*_UNSHARE, sys.executable, "-m", "tests.agents.inside", job],
            cwd=PROJECT,
            env={},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        requests = [Request(**request) for request in json.loads(record.read_text())]
        return Outcome(done.returncode, done.stdout, done.stderr, requests)


def _program(agent):
    # Claude Code's entry in .bin works only after its install script, which is not run.
    place = "@anthropic-ai/claude-code-linux-*" if agent == "claude" else ".bin"
    return min(INSTALLED.glob(f"node_modules/{place}/{agent}"), default=None)


@cache
def _has_namespaces():
    if not (_IP and shutil.which("unshare")):
        return False
    tried = subprocess.run([*_UNSHARE, _IP, "link", "set", "lo", "up"], capture_output=True)
    return tried.returncode == 0
