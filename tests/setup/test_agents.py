"""Our hooks and skills in the settings of coding agents."""

import json
import os
import shutil

import pytest

from specdrift.agent_hooks.agents import AGENTS
from specdrift.model.problems import SpecdriftError
from specdrift.setup.agents import skills
from specdrift.setup.agents.installing import agent_states, install_agents, uninstall_agents
from specdrift.setup.agents.settings import hooks_in, missing_triggers
from specdrift.setup.json_edits import parse

CLAUDE, CODEX, GEMINI = (AGENTS[name] for name in ("claude", "codex", "gemini"))
SKILL = ".claude/skills/specdrift-resolve/SKILL.md"
THEIRS = {"hooks": [{"type": "command", "command": "make lint"}]}
SETTINGS = [
    None,
    "",
    "{}",
    '\ufeff{\r\n\t"model": "é"\r\n}\r\n',
    '{"a":1.50,"url":"http://x/*"}',
    '// Ours\n{\n    "a": [1, 2,], /* b */\n    "c": 1, // d\n}\n',
    '{\n  "a": 1 // last\n}',
    "{ // none yet\n}",
    '{"version": 1, "hooks": {}}',
    '{\n  "hooks": {\n    "Stop": [],\n    "stop": [ ]\n  }\n}\n',
    json.dumps({"hooks": {"Stop": [THEIRS], "stop": THEIRS["hooks"]}, "z": None}, indent=4),
]


def tree(repo):
    paths = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in paths}


def install(repo, *agents):
    return "\n".join(install_agents(str(repo.root), agents))


def uninstall(repo, *agents):
    return "\n".join(uninstall_agents(str(repo.root), agents))


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
@pytest.mark.parametrize("text", SETTINGS)
def test_install_only_adds_and_uninstall_gives_back_the_same_bytes(repo, agent, text):
    file = repo.root / agent.settings
    if text is not None:
        repo.write({agent.settings: text.encode()})
        file.chmod(0o600)
    before = tree(repo)
    install(repo, agent)
    once, written = tree(repo), file.read_bytes().decode()
    assert missing_triggers(written, agent) == [] and str(repo.root) not in written
    kept = iter(written)
    assert all(character in kept for character in (text or "").replace(" ", ""))
    if "\r\n" in written:
        assert "\n" not in written.replace("\r\n", "") and "  " not in written
    if text is None or ("// " not in text and text[:1] != "\ufeff"):
        assert json.loads(written) == parse(written).value
    assert "already" in install(repo, agent) and tree(repo) == once
    uninstall(repo, agent)
    assert tree(repo) == before


def test_uninstall_keeps_what_was_added_later(repo):
    install(repo, CLAUDE)
    document = json.loads(repo.read(CLAUDE.settings))
    document["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    document["hooks"]["SessionStart"][0]["hooks"][0]["command"] += "; make notes"
    repo.write({CLAUDE.settings: json.dumps(document | {"model": "x"})})
    assert "still calls specdrift" in uninstall(repo, CLAUDE)
    hooks = {"SessionStart": document["hooks"]["SessionStart"], "Stop": [THEIRS]}
    assert json.loads(repo.read(CLAUDE.settings)) == {"hooks": hooks, "model": "x"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"a": 1\n"b": 2}', "line 3"),
        (b'{"a": [', "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"hooks": []}', "not an object"),
        (b'{"hooks": {"Stop": {}}}', "not a list"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_unusable_settings_stop_every_agent_and_lose_nothing(repo, content, cause):
    before = tree(repo.write({CLAUDE.settings: content}))
    done = repo.specdrift("hook", "install", "--agent", "codex", "--agent", "claude")
    assert done.returncode == 2 and cause in done.stderr and tree(repo) == before


def test_a_read_only_file_is_refused(repo):
    (repo.write({CLAUDE.settings: "{}"}).root / CLAUDE.settings).chmod(0o444)
    with pytest.raises(SpecdriftError, match="read-only"):
        install(repo, CLAUDE)


def test_a_link_is_followed_only_inside_the_working_tree(repo):
    repo.write({"shared.json": "{}", "../own.json": "{}", ".claude/a": "", ".codex/a": ""})
    (repo.root / CLAUDE.settings).symlink_to("../shared.json")
    (repo.root / CODEX.settings).symlink_to("../../own.json")
    install(repo, CLAUDE)
    assert hooks_in(repo.read("shared.json"), CLAUDE)
    uninstall(repo, CLAUDE)
    assert (repo.root / CLAUDE.settings).is_symlink() and repo.read("shared.json") == "{}"
    with pytest.raises(SpecdriftError, match="outside"):
        install(repo, CODEX)
    assert repo.read("../own.json") == "{}"


def test_a_skill_is_updated_until_the_user_edits_it(repo, tmp_path, monkeypatch):
    older = shutil.copytree(skills.PLUGIN, tmp_path / "older")
    (older / "skills/specdrift-resolve/SKILL.md").write_text("Old.\n")
    with monkeypatch.context() as patch:
        patch.setattr(skills, "PLUGIN", older)
        install(repo, CLAUDE)
    install(repo, CLAUDE)
    repo.replace(SKILL, "specdrift review", "ours")
    assert "Kept your own" in install(repo, CLAUDE) and "edited" in uninstall(repo, CLAUDE)
    assert [path for path, content in tree(repo).items() if content] == [repo.root / SKILL]


def test_shared_skills_stay_until_the_last_agent_goes(repo):
    install(repo, CODEX, GEMINI)
    uninstall(repo, CODEX)
    assert len(os.listdir(repo.root / ".agents/skills")) == 2
    uninstall(repo, GEMINI)
    assert tree(repo) == {}


@pytest.mark.parametrize(("lock", "start"), [("uv.lock", "uv run"), ("poetry.lock", "poetry run")])
def test_a_project_that_locks_specdrift_runs_it_through_its_tool(repo, lock, start):
    install(repo, CLAUDE)
    install(repo.write({lock: '[[package]]\nname = "specdrift"\n'}), CLAUDE)
    commands = [hook.command for hook in hooks_in(repo.read(CLAUDE.settings), CLAUDE)]
    assert len(commands) == len(CLAUDE.triggers) and all(c.startswith(start) for c in commands)
    uninstall(repo, CLAUDE)
    assert list(tree(repo)) == [repo.root / lock]


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_without_specdrift_the_user_is_told_and_the_agent_is_not_sent_back(repo, agent):
    install(repo, agent)
    [stop] = [
        h.command for h in hooks_in(repo.read(agent.settings), agent) if " stop " in h.command
    ]
    done = repo.run("/bin/sh", "-c", stop, env={"PATH": "/nowhere"})
    if agent.notice_key:
        assert done.returncode == 0 and list(json.loads(done.stdout)) == [agent.notice_key]
    else:
        assert done.returncode == 1 and "not found" in done.stderr


def test_the_commands_install_the_gate_too_and_undo_it_all(repo):
    done = repo.specdrift("hook", "install", "--agent", "codex", "--agent", "cursor")
    assert "trust" in done.stdout and (repo.root / ".git/hooks/pre-commit").exists()
    repo.specdrift("hook", "uninstall", "--agent", "cursor")
    assert [state.agent.name for state in agent_states(str(repo.root))] == ["codex"]
    assert (repo.root / ".git/hooks/pre-commit").exists()
    repo.specdrift("hook", "uninstall")
    assert tree(repo) == {} and not (repo.root / ".git/hooks/pre-commit").exists()


def test_init_offers_and_doctor_reports(repo):
    def diagnosis(**options):
        findings = json.loads(repo.specdrift("doctor", "--json", **options).stdout)["findings"]
        [found] = [finding for finding in findings if finding["topic"] == "agent"]
        return found["status"], found["details"]["installed"]

    repo.commit({"CLAUDE.md": "Hi.\n", "specs/a.md": "- A-1: A parcel MUST be weighed.\n"})
    assert "hook install --agent claude" in repo.specdrift("init", "--yes").stdout
    assert diagnosis() == ("ok", False)
    install(repo, CLAUDE)
    assert diagnosis() == ("ok", True)
    assert diagnosis(env={"PATH": os.defpath}) == ("warning", True)
    assert "1 requirement in 1 spec" in repo.specdrift("list").stdout
    repo.replace(CLAUDE.settings, '"Stop"', '"Halt"')
    assert diagnosis() == ("warning", False)
