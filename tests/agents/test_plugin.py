"""The Claude Code plugin, and what real agents make of the files that we install."""

import json
import shutil

import pytest

from specdrift.agent_hooks.agents import AGENTS
from specdrift.model import VERSION
from specdrift.setup.agents.settings import with_hooks
from specdrift.setup.agents.skills import PLUGIN
from tests.agents.sandbox import NAMES, Sandbox
from tests.support.repos import PROJECT

COMMANDS = {
    "claude": ("claude", "-p", "Hello"),
    "codex": ("codex", "exec", "Hello"),
    "gemini": ("gemini", "--model", "scripted", "-p", "Hello"),
    "copilot": ("copilot", "-p", "Hello"),
}
TRUST = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "COPILOT_ALLOW_ALL": "true"}


def test_the_plugin_has_the_hooks_that_install_writes_and_our_version():
    assert (PLUGIN / "hooks/hooks.json").read_text("utf-8") == with_hooks("", AGENTS["claude"])
    manifest = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text("utf-8"))
    assert manifest["version"] == VERSION


def test_claude_code_installs_the_plugin_and_uses_it(repo, tmp_path):
    sandbox, market = Sandbox(tmp_path / "sandbox", "claude"), tmp_path / "market"
    for folder in (".claude-plugin", "src/specdrift/plugin"):
        shutil.copytree(PROJECT / folder, market / folder)
    for arguments in (
        ("validate", str(market)),
        ("validate", str(market / "src/specdrift/plugin")),
        ("marketplace", "add", str(market)),
        ("install", "specdrift@specdrift"),
    ):
        done = sandbox.run("claude", "plugin", *arguments, folder=repo.root)
        assert done.status == 0, done.stdout + done.stderr
    log, program = tmp_path / "log", sandbox.bin / "specdrift"
    program.unlink()
    program.write_text(f'#!/bin/sh\necho "$*" >> {log}\n')
    program.chmod(0o755)
    done = sandbox.run(*COMMANDS["claude"], folder=repo.root)
    assert any("specdrift-resolve" in request.text for request in done.requests)
    assert {"hook agent claude start", "hook agent claude stop"} == set(
        log.read_text().splitlines()
    )


@pytest.mark.parametrize("agent", NAMES)
def test_a_teammate_without_specdrift_gets_the_skills_and_is_not_trapped(agent, repo, tmp_path):
    sandbox = Sandbox(tmp_path / "sandbox", agent)
    repo.specdrift("hook", "install", "--agent", agent, "--no-git-hook")
    repo.commit()
    (sandbox.bin / "specdrift").unlink()
    sandbox.env |= TRUST
    done = sandbox.run(*COMMANDS[agent], folder=repo.root)
    assert done.status == 0 and "Done." in done.stdout, done.stderr
    [turn] = [request for request in done.requests if request.tools]
    assert "specdrift-resolve" in turn.text
