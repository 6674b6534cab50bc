"""Choosing an agent, and saving the choice. No agent is run: PATH holds git and empty stand-ins."""

import os
import pty
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

import specdrift
from specdrift.config.disk import user_config_path
from specdrift.pipeline.models import Models
from specdrift.pipeline.options import options_from
from specdrift.repo.git import Git
from specdrift.store import Store
from tests.support.repos import BIN, Repo

FILES = {
    "docs/specs/auth.md": "# Auth\n\n- REQ-AUTH-01: `is_valid` MUST reject a revoked session.\n",
    "src/auth.py": "def is_valid(session):\n    return not session.revoked\n",
}


@pytest.fixture(autouse=True)
def programs(repo, tmp_path, monkeypatch):
    repo.commit(FILES)
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    for name in ("codex", "gemini"):
        (folder / name).touch(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.fixture
def own():
    path = Path(user_config_path())
    path.parent.mkdir(parents=True)
    return path


def models(root, **flags):
    return Models(options_from(flags), Store(), Git(str(root)))


def init_on_a_terminal(repo, typed, *flags):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    argv = [BIN / "specdrift", "init", "--no-hook", *flags]
    subprocess.run(argv, cwd=repo.root, stdin=theirs, stdout=theirs, timeout=60, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours), os.close(theirs)
    return shown


def test_init_offers_each_agent_on_path(repo, own):
    shown = init_on_a_terminal(repo, b"n\ny\n")
    assert "Codex?" in shown and "Claude" not in shown
    saved = tomllib.loads(own.read_text())
    assert saved == {"repositories": {str(repo.root): {"reasoner": "gemini"}}}
    assert "gemini" not in repo.read("specdrift.toml")
    assert "Codex?" not in init_on_a_terminal(repo, b"")


def test_nothing_is_saved_unless_the_user_says_so(repo, own):
    init_on_a_terminal(repo, b"\n\n\n")
    assert "Codex" not in init_on_a_terminal(repo, b"y\n", "--yes")
    assert "Codex" not in repo.specdrift("init", "--no-hook", stdin="y\n").stdout
    assert repo.specdrift("init", "--dry-run", "--reasoner", "codex").returncode == 0
    assert not own.exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_file_stays_as_it_was(repo, own, tmp_path, newline):
    text = '# codex is mine\n[repositories."/other"]\nreasoner = "codex"  # too'
    before = text.replace("\n", newline).encode()
    dotfile = tmp_path / "dotfile.toml"
    dotfile.write_bytes(before)
    dotfile.chmod(0o600)
    own.symlink_to(dotfile)
    for name in ("codex", "codex", "gemini"):
        assert repo.specdrift("init", "--no-hook", "--reasoner", name).returncode == 0
        added = f'\n\n[repositories."{repo.root}"]\nreasoner = "{name}"\n'
        assert dotfile.read_bytes() == before + added.replace("\n", newline).encode()
    assert own.is_symlink() and dotfile.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("text", ["[judge", "repositories = {}\n"])
def test_a_file_that_cannot_take_the_choice_is_left_alone(repo, own, text):
    own.write_text(text)
    done = repo.specdrift("init", "--no-hook", "--reasoner", "codex")
    assert done.returncode == 2 and str(own) in done.stderr
    assert own.read_text() == text


def test_a_choice_holds_for_one_repository_and_its_worktrees(repo, tmp_path):
    linked = Repo(tmp_path / 'linked "é"')
    repo.git("worktree", "add", "-q", "--detach", linked.root)
    linked.specdrift("init", "--no-hook", "--reasoner", "codex")
    for root in (repo.root, repo.root / "src", linked.root):
        assert models(root).reasoner.agent == "codex"
        assert models(root).reasoner_is_asked_for
    assert models(Repo.create(repo.root / "inner").root).reasoner is None
    assert not models(repo.root, offline=True).reasoner_is_asked_for
    assert "Codex" in repo.specdrift("doctor").stdout


def test_a_model_stays_with_its_own_reasoner(repo, own):
    own.write_text(
        '[reasoner]\nurl = "http://127.0.0.1:1"\nmodel = "local"\nretries = 0\n'
        f'[repositories."{repo.root}"]\nreasoner = "codex"\nmodel = "mini"\n'
    )

    def chosen(**flags):
        settings = models(repo.root, **flags).reasoner
        assert settings.retries == 0
        return settings.agent, settings.url, settings.model

    assert chosen() == chosen(reasoner="codex") == ("codex", None, "mini")
    assert chosen(reasoner_model="big") == ("codex", None, "big")
    assert chosen(reasoner="gemini") == ("gemini", None, None)
    assert chosen(reasoner_url="http://127.0.0.1:2") == (None, "http://127.0.0.1:2", "local")


def test_a_relative_path_names_no_repository(repo, own):
    own.write_text('[repositories."."]\nreasoner = "codex"\n')
    assert "not an absolute path" in specdrift.check(repo.root).errors[0].message


@pytest.mark.parametrize(
    "config", ['reasoner = "codex"', '[reasoner]\nagent = "codex"', "[repositories.x]"]
)
def test_a_repository_cannot_name_one(repo, config):
    done = repo.commit({"specdrift.toml": config}).specdrift("check")
    assert done.returncode == 2 and "may not name a reasoner" in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["check", "init"])
@pytest.mark.parametrize(
    ("name", "said"), [("claude", "`claude` is not on PATH"), ("cursor", "claude, codex, gemini")]
)
def test_a_missing_or_unknown_agent_is_an_error(repo, command, name, said):
    done = repo.specdrift(command, "--reasoner", name)
    assert done.returncode == 2 and said in done.stdout + done.stderr
    assert not (repo.root / "specdrift.toml").exists()


def test_doctor_finds_that_a_saved_agent_is_gone(repo, own):
    own.write_text(f'[repositories."{repo.root}"]\nreasoner = "claude"\n')
    done = repo.specdrift("doctor")
    assert done.returncode != 0 and "`claude` is not on PATH" in done.stdout


def test_two_reasoners_are_refused(repo):
    result = specdrift.check(repo.root, reasoner="codex", reasoner_command="gemini")
    assert "two reasoners" in result.errors[0].message
