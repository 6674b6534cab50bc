"""The hooks inside each real agent, with a scripted model that drifts."""

import json
import shutil

import pytest

from tests.agents.sandbox import CODEX_CONFIG, NAMES, Sandbox, tool_call
from tests.agents.test_hooks import CODE, FILES
from tests.support.repos import PROJECT

RIGHT, WRONG = "SESSION_MINUTES = 30", "SESSION_MINUTES = 60"
AFTER_EDIT, AT_STOP = "this edit contradicts the spec", "do not stop yet"
TO_USER = "the agent has stopped, and the code contradicts the spec"
ARGUMENTS = {
    # Only this output format shows what a hook tells the user.
    "claude": "--permission-mode acceptEdits --verbose --output-format stream-json -p",
    "codex": "exec -m gpt-5.5 -s danger-full-access",
    "gemini": "--yolo -p",
    "copilot": "--allow-all-tools -p",
}


@pytest.fixture(params=NAMES)
def sandbox(request, tmp_path, repo):
    sandbox = Sandbox(tmp_path / "sandbox", request.param)
    sandbox.env |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "COPILOT_ALLOW_ALL": "true"}
    repo.commit(FILES)
    return sandbox


def install(sandbox, repo, *names):
    for name in names or [sandbox.agent]:
        done = repo.specdrift("hook", "install", "--agent", name)
        assert done.returncode == 0, done.stderr
    if sandbox.agent == "codex":
        trust_hooks(sandbox, repo)


def trust_hooks(sandbox, repo):
    """Save in the scratch home what Codex saves when its user trusts each hook."""
    config = f'{CODEX_CONFIG}[projects."{repo.root}"]\ntrust_level = "trusted"\n'
    sandbox.write(".codex/config.toml", config)
    asks = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(repo.root)]}},
    ]
    # The server ends with its input, so that is held open until it has answered.
    listed, grep, sleep = sandbox.folder / "listed", shutil.which("grep"), shutil.which("sleep")
    wait = f"until {grep} -qs currentHash {listed}; do {sleep} 0.1; done"
    stdin = "".join(f"{json.dumps(ask)}\n" for ask in asks)
    script = f"(cat; {wait}) | codex app-server > {listed}"
    sandbox.run("sh", "-c", script, folder=repo.root, stdin=stdin, timeout=60)
    (answer,) = [line for line in listed.read_text().splitlines() if "currentHash" in line]
    for hook in json.loads(answer)["result"]["data"][0]["hooks"]:
        config += f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
    sandbox.write(".codex/config.toml", config)


def edit(agent, repo, old, new):
    path = str(repo.root / CODE)
    replace = {"file_path": path, "old_string": old, "new_string": new}
    patch = f"*** Begin Patch\n*** Update File: {CODE}\n@@\n-{old}\n+{new}\n*** End Patch\n"
    return {
        "claude": tool_call("Edit", replace),
        "codex": tool_call("apply_patch", patch),
        "gemini": tool_call("replace", replace | {"instruction": "Change it."}),
        "copilot": tool_call("edit", {"path": path, "old_str": old, "new_str": new}),
    }[agent]


def work(sandbox, repo, *steps, flags=()):
    """A step is a text, or an old line with its new one. The outcome has a request for each."""
    agent = sandbox.agent
    first = [tool_call("Read", {"file_path": str(repo.root / CODE)})] if agent == "claude" else []
    replies = [step if isinstance(step, str) else edit(agent, repo, *step) for step in steps]
    command = (agent, *flags, *ARGUMENTS[agent].split(), "Go.")
    done = sandbox.run(*command, folder=repo.root, replies=first + replies)
    assert done.status == 0, done.stdout + done.stderr
    assert len(done.requests) == len(first + replies), done.stdout + done.stderr
    return done._replace(requests=done.requests[len(first) :])


def drift_and_fix(sandbox, repo, flags=()):
    done = work(sandbox, repo, (RIGHT, WRONG), "Done.", (WRONG, RIGHT), "Fixed.", flags=flags)
    _, edited, sent_back, _ = (request.text for request in done.requests)
    assert edited.count(AFTER_EDIT) == 1 and "docs/specs/auth.md:3" in edited
    assert AT_STOP not in edited and AT_STOP in sent_back
    assert TO_USER not in done.stdout + done.stderr
    assert repo.read(CODE) == FILES[CODE]


def test_it_is_stopped_told_why_and_let_go_once_it_is_fixed(sandbox, repo):
    install(sandbox, repo)
    drift_and_fix(sandbox, repo)


def test_it_reviews_its_shortlist_once(sandbox, repo):
    install(sandbox, repo)
    line = "    return not session.revoked"
    done = work(sandbox, repo, (line, f"{line} and bool(session.user)"), "Done.", "It holds.")
    assert AFTER_EDIT not in done.requests[1].text
    assert "MUST reject a revoked session" in done.requests[2].text


def test_one_that_keeps_drifting_is_let_go(sandbox, repo):
    install(sandbox, repo)
    steps, old = [], RIGHT
    for minutes in range(60, 64):
        new = f"SESSION_MINUTES = {minutes}"
        steps += [(old, new), f"It is {minutes}."]
        old = new
    done = work(sandbox, repo, *steps)
    if sandbox.agent != "codex":  # `codex exec` prints no hook's message
        assert TO_USER in done.stdout + done.stderr


@pytest.mark.parametrize("sandbox", ["copilot"], indirect=True)
@pytest.mark.parametrize("names", [["claude"], ["claude", "copilot"]])
def test_copilot_hears_once_with_claudes_hooks(sandbox, repo, names):
    install(sandbox, repo, *names)
    drift_and_fix(sandbox, repo)


@pytest.mark.parametrize("sandbox", ["claude"], indirect=True)
@pytest.mark.parametrize("has_settings", [False, True])
def test_claude_hears_once_with_the_plugin(sandbox, repo, has_settings):
    if has_settings:
        install(sandbox, repo)
    market = json.loads((PROJECT / ".claude-plugin/marketplace.json").read_text())
    plugin = PROJECT / market["plugins"][0]["source"]
    drift_and_fix(sandbox, repo, flags=("--plugin-dir", str(plugin)))
