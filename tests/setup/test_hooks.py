"""The hook's own behaviour. A stand-in for specdrift records each run."""

import os
import shutil
import sys

import pytest

from specdrift.model.problems import SpecdriftError
from specdrift.setup.hooks import hook_state, install_hooks, uninstall_hooks
from tests.support.repos import BIN, Repo

HOOK = ".git/hooks/pre-commit"
RAN = "specdrift check --staged"


@pytest.fixture
def program(tmp_path, monkeypatch):
    path = tmp_path / "it's $HOME `x` é/specdrift"
    path.parent.mkdir()
    path.write_text(f'#!/bin/sh\necho "specdrift $*" >> {tmp_path}/log\nexit ${{CODE:-0}}\n')
    path.chmod(0o755)
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(path.parent))
    return path


@pytest.fixture
def commit(repo, program, tmp_path):
    """Commit with a PATH that lacks specdrift, and give the exit code and the log."""

    def commit(where=repo, **env):
        log = tmp_path / "log"
        log.write_text("")
        env = {"PATH": "/usr/bin:/bin", "LOG": str(log)} | env
        done = where.run(shutil.which("git"), "commit", "--allow-empty", "-m", "x", env=env)
        commit.stderr = done.stderr
        return done.returncode, log.read_text().splitlines()

    return commit


def executable(repo, name, text):
    repo.write({name: text})
    (repo.root / name).chmod(0o755)


def hooks(repo):
    return {
        p.name: (p.read_bytes(), p.lstat().st_mode) for p in (repo.root / HOOK).parent.iterdir()
    }


def test_it_runs_with_a_bare_path_and_passes_on_the_verdict(repo, commit):
    assert not hook_state(str(repo.root)).active
    install_hooks(str(repo.root))
    assert hook_state(str(repo.root)).active
    assert commit() == (0, [RAN])
    assert commit(CODE="1") == (1, [RAN])


@pytest.mark.parametrize(
    "text",
    [
        '#!/bin/sh\necho mine >> "$LOG"\nexit ${MINE:-0}\n',
        'echo mine >> "$LOG"\nexit ${MINE:-0}\n',
        f"#!{sys.executable}\nimport os\nopen(os.environ['LOG'], 'a').write('mine\\n')\n"
        "raise SystemExit(int(os.environ.get('MINE', 0)))\n",
        '#!/usr/bin/env bash\n[[ $(basename "$0") == pre-commit ]] || exit 0\n'
        'test -e "$(dirname "$0")/pre-commit" && echo mine >> "$LOG"\nexit ${MINE:-0}\n',
    ],
    ids=["sh", "no shebang", "python", "acts on its name"],
)
def test_an_earlier_hook_is_chained_and_restored(repo, commit, text):
    executable(repo, HOOK, text)
    before = hooks(repo)
    install_hooks(str(repo.root))
    once = hooks(repo)
    install_hooks(str(repo.root))
    assert hooks(repo) == once
    assert commit() == (0, ["mine", RAN])
    assert commit(MINE="3") == (1, ["mine"])
    uninstall_hooks(str(repo.root))
    assert hooks(repo) == before


def test_a_linked_hook_is_not_written_through(repo, commit):
    executable(repo, "scripts/hook", '#!/bin/sh\necho mine >> "$LOG"\n')
    (repo.root / HOOK).symlink_to("../../scripts/hook")
    install_hooks(str(repo.root))
    assert commit() == (0, ["mine", RAN])
    uninstall_hooks(str(repo.root))
    assert os.readlink(repo.root / HOOK) == "../../scripts/hook"
    assert "specdrift" not in repo.read("scripts/hook")


def test_a_disabled_hook_stays_disabled(repo, commit):
    repo.write({HOOK: "#!/bin/sh\nexit 1\n"})
    assert "stays disabled" in install_hooks(str(repo.root))[1]
    assert commit() == (0, [RAN])


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("pre-merge-commit", "#!/usr/bin/env ruby\nFile.basename($0)\n", "cannot be chained"),
        ("pre-commit", '#!/bin/sh\ncall_lefthook run "pre-commit"\n', "In lefthook.yml, add"),
        ("pre-commit", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"', "In .husky/pre-commit and"),
    ],
)
def test_what_cannot_be_chained_is_left_alone(repo, name, text, words):
    executable(repo, f".git/hooks/{name}", text)
    before = hooks(repo)
    with pytest.raises(SpecdriftError, match=words):
        install_hooks(str(repo.root))
    assert hooks(repo) == before


def test_a_kept_hook_is_never_overwritten(repo):
    executable(repo, HOOK, "first")
    install_hooks(str(repo.root))
    executable(repo, HOOK, "second")
    before = hooks(repo)
    with pytest.raises(SpecdriftError, match="has been replaced"):
        install_hooks(str(repo.root))
    assert uninstall_hooks(str(repo.root)) == ["Removed the pre-merge-commit hook."]
    assert hooks(repo).items() < before.items()


def test_a_merge_hook_that_runs_the_commit_hook_is_enough(repo):
    script = '#!/bin/sh\nexec "$(git rev-parse --git-path hooks)/pre-commit"\n'
    executable(repo, ".git/hooks/pre-merge-commit", script)
    assert not hook_state(str(repo.root)).merges
    install_hooks(str(repo.root))
    assert hook_state(str(repo.root)).merges
    assert repo.read(".git/hooks/pre-merge-commit") == script
    assert uninstall_hooks(str(repo.root)) == ["Removed the pre-commit hook."]


def test_your_own_hook_that_misses_merges_is_completed(repo):
    executable(repo, HOOK, "#!/bin/sh\nspecdrift check --staged\n")
    assert "merges without conflicts are not" in hook_state(str(repo.root)).summary
    assert "Installed the pre-merge-commit hook in" in install_hooks(str(repo.root))[1]
    assert hook_state(str(repo.root)).merges


@pytest.mark.parametrize("ours_first", [True, False])
def test_it_lives_with_the_pre_commit_framework(repo, commit, ours_first):
    repo.commit({".pre-commit-config.yaml": "repos: []\n"})
    if ours_first:
        assert "id: specdrift" in install_hooks(str(repo.root))[-1]
    assert repo.run(BIN / "pre-commit", "install").returncode == 0
    install_hooks(str(repo.root))
    assert hook_state(str(repo.root)).active
    assert commit(CODE="1") == (1, [RAN])
    uninstall_hooks(str(repo.root))
    assert commit(CODE="1") == (0, [])
    assert "generated by pre-commit" in repo.read(HOOK)


@pytest.mark.parametrize(("scope", "words"), [("--local", "working tree"), ("--global", "other")])
def test_core_hooks_path(repo, commit, scope, words):
    repo.git("config", scope, "core.hooksPath", "my hooks")
    assert words in install_hooks(str(repo.root))[-1]
    assert (repo.root / "my hooks/pre-commit").exists()
    assert commit() == (0, [RAN])


def test_hooks_that_are_switched_off(repo):
    repo.git("config", "core.hooksPath", os.devnull)
    with pytest.raises(SpecdriftError, match="hooksPath"):
        install_hooks(str(repo.root))


def test_linked_worktrees_share_it(repo, commit, tmp_path):
    repo.commit().git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    install_hooks(str(linked.root))
    assert commit(linked) == commit(repo) == (0, [RAN])


def test_when_specdrift_is_gone(repo, commit, program, tmp_path):
    install_hooks(str(repo.root))
    moved = program.parent.rename(tmp_path / "moved")
    assert "is gone" in hook_state(str(repo.root)).summary
    assert commit(PATH=f"{moved}:/usr/bin:/bin") == (0, [RAN])
    assert commit() == (1, [])
    assert "no longer installed" in commit.stderr


def test_the_commands_work_from_a_subfolder(repo):
    repo.write({"src/a.py": ""})
    assert "Installed" in repo.specdrift("hook", "install", cwd="src").stdout
    assert b"\r" not in (repo.root / HOOK).read_bytes()
    assert "Removed" in repo.specdrift("hook", "uninstall", cwd="src").stdout
    assert "not installed" in repo.specdrift("hook", "uninstall").stdout


@pytest.mark.parametrize(
    ("old", "new"), [("\nif [", "\nmake lint || exit\nif ["), ("--staged", "--staged --strict")]
)
def test_our_hook_becomes_the_users_once_they_edit_it(repo, old, new):
    install_hooks(str(repo.root))
    edited = repo.read(HOOK).replace(old, new)
    executable(repo, HOOK, edited)
    assert f"already run by {HOOK}" in install_hooks(str(repo.root))[0]
    assert hook_state(str(repo.root)).merges
    assert f"still run by {HOOK}" in uninstall_hooks(str(repo.root))[-1]
    assert repo.read(HOOK) == edited


def test_a_merge_hook_that_links_to_the_commit_hook_is_kept(repo, program, tmp_path):
    executable(repo, HOOK, f"#!/bin/sh\necho mine >> {tmp_path}/log\n")
    link = repo.root / ".git/hooks/pre-merge-commit"
    link.symlink_to("pre-commit")
    before = hooks(repo)
    install_hooks(str(repo.root))
    assert hook_state(str(repo.root)).merges
    repo.run(link)
    assert (tmp_path / "log").read_text().splitlines() == ["mine", RAN]
    assert uninstall_hooks(str(repo.root)) == ["Removed the pre-commit hook, and put yours back."]
    assert hooks(repo) == before


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ('echo "Lint first; then run specdrift check"', False),
        ("printf 'Try:\n  specdrift check\n'", False),
        ("true  # specdrift check --staged", False),
        ('echo "Checking #1" && specdrift check --staged', True),
        ("# We print what's wrong\nuv run specdrift check --staged || echo 'Drift'", True),
    ],
)
def test_a_hook_that_only_mentions_specdrift_does_not_run_it(repo, line, runs):
    executable(repo, HOOK, f"#!/bin/sh\n{line}\n")
    assert hook_state(str(repo.root)).active == runs


def test_husky_8_is_given_advice_that_it_can_follow(repo):
    script = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'
    repo.git("config", "core.hooksPath", ".husky")
    executable(repo, ".husky/pre-commit", script)
    with pytest.raises(SpecdriftError, match=r"npx husky add \.husky/pre-merge-commit"):
        install_hooks(str(repo.root))
    executable(repo, ".husky/pre-commit", f"{script}specdrift check --staged\n")
    said = " ".join(install_hooks(str(repo.root)))
    assert "npx" not in said and "this clone only" not in said
    assert hook_state(str(repo.root)).merges
