import os
import shutil
import subprocess
import tomllib

import pytest

from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.setup.from_specs import discover
from tests.support.repos import BIN

SESSIONS = """\
    # Sessions

    - REQ-01: An idle session MUST expire after 30 minutes.
    - REQ-02: A revoked token MUST be refused.
"""
SESSION_CODE = """\
    IDLE_MINUTES = 30

    def expire_idle_session(session, minutes):
        session.expired = minutes > IDLE_MINUTES

    def refuse_revoked_token(token):
        if token.revoked:
            raise PermissionError("refused")
"""
FILES = {
    "docs/specs/sessions.md": SESSIONS,
    "docs/specs/orbit.md": "# Orbit\n\n- REQ-03: The satellite MUST deploy its antenna at dawn.\n",
    "src/sessions.py": SESSION_CODE,
    "src/invoices.py": "def invoice_total(lines):\n    return sum(line.price for line in lines)\n",
    "tests/test_sessions.py": SESSION_CODE,
    "README.md": "# Shop\n\nYou MUST read this.\n",
}


def config(repo, path="specdrift.toml"):
    return tomllib.loads(repo.read(path))


def targets(repo, files):
    with Session(str(repo.write(files).root)) as session:
        return discover(read_inputs(session, Options()), "", []).data["targets"]


def test_from_nothing_to_a_gate(repo):
    done = repo.commit(FILES).specdrift("init")
    assert done.returncode == 0 and "specdrift check" in done.stdout
    assert config(repo) == {
        "discover": True,
        "targets": {
            "orbit": {"spec": "docs/specs/orbit.md"},
            "sessions": {"spec": "docs/specs/sessions.md"},
        },
    }
    repo.stage().git("commit", "-m", "Adopt specdrift")
    repo.replace("src/sessions.py", "30", "60")
    stopped = repo.run("git", "commit", "-am", "Stay longer")
    assert stopped.returncode == 1 and "REQ-01" in stopped.stderr


def test_a_dry_run_changes_nothing(repo):
    done = repo.commit(FILES).specdrift("init", "--dry-run", "--judge", "typesafe")
    assert tomllib.loads(done.stdout)["judge"] == {"provider": "typesafe", "model": "jev-1.13.0"}
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.root / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [("specdrift.toml", "broken"), ("pyproject.toml", "[tool.specdrift]\ncomments = true")],
)
def test_a_config_that_is_there_is_kept_even_if_ignored(repo, name, text):
    repo.commit(FILES | {name: text, ".gitignore": name})
    assert f"Kept {name}" in repo.specdrift("init", "--yes").stdout
    assert repo.specdrift("init", "--model", "other").returncode == 2
    assert (repo.read(name), repo.git("status", "--porcelain")) == (text, "")
    assert (repo.root / ".git/hooks/pre-commit").exists()


def test_specs_can_be_named_where_none_is_found(repo):
    repo.write({"pkg/notes/[v1].md": SESSIONS, "pkg/sessions.py": SESSION_CODE})
    refused = repo.specdrift("init", cwd="pkg")
    assert refused.returncode == 2 and "No spec was found" in refused.stderr
    repo.specdrift("init", "notes", "--no-hook", cwd="pkg")
    [target] = config(repo, "pkg/specdrift.toml")["targets"].values()
    assert target == {"spec": r"notes/\[v1\].md"}
    assert not (repo.root / ".git/hooks/pre-commit").exists()
    assert list(repo.check("--dry-run").statuses) == ["REQ-01", "REQ-02"]


def test_code_that_moves_to_a_new_file_is_still_guarded(repo):
    repo.commit(FILES).specdrift("init", "--no-hook")
    repo.replace("src/sessions.py", "IDLE_MINUTES = 30", "from lib.limits import IDLE_MINUTES")
    repo.commit({"lib/limits.py": "IDLE_MINUTES = 30\n"})
    assert repo.replace("lib/limits.py", "30", "60").stage().check("--staged").blocking == [
        "REQ-01"
    ]


@pytest.mark.parametrize("ignores", [".gitignore", ".git/info/exclude"])
def test_it_says_when_git_ignores_the_config(repo, ignores):
    repo.commit(FILES | {ignores: "*.toml\n"})
    for _ in ("written", "kept"):
        said = repo.specdrift("init").stdout
        assert "git ignores specdrift.toml" in said and "git add -f specdrift.toml" in said
    repo.git("add", "-f", "specdrift.toml")
    assert "ignores" not in repo.specdrift("init").stdout


@pytest.mark.parametrize("name", ["jev.config.ts", "jev-spec.config.mjs", "jeff.toml"])
def test_another_tools_config_is_named_and_is_no_specs_code(repo, name):
    repo.write({name: 'question = "REQ-01: does an idle session expire after 30 minutes?"\n'})
    assert f"--from {name}" in repo.specdrift("init").stderr
    assert f"--from {name}" in repo.commit(FILES).specdrift("init").stdout
    listed = repo.specdrift("list", "--json").stdout
    assert "src/sessions.py" in listed and name not in listed
    assert "judge" not in config(repo)


def test_names_are_unique_and_nested_projects_keep_their_specs(repo):
    files = {f"{part}/specs/sessions.md": SESSIONS for part in ("api", "web", "own")}
    assert list(targets(repo, files | {"own/specdrift.toml": ""})) == [
        "api-sessions",
        "web-sessions",
    ]


def answer(repo, typed):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    # With git alone on PATH, no coding agent is offered.
    programs = repo.root.parent / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    argv, env = [BIN / "specdrift", "init"], os.environ | {"PATH": str(programs)}
    subprocess.run(argv, cwd=repo.root, env=env, stdin=theirs, stdout=theirs, timeout=60)
    os.close(ours), os.close(theirs)


def test_on_a_terminal_it_asks(repo):
    answer(repo.write(FILES), b"y\nopenrouter\n\nn\n")
    assert config(repo)["judge"] == {"provider": "openrouter", "model": "typesafe/jev-1.13"}
    assert not (repo.root / ".git/hooks/pre-commit").exists()


def test_on_a_terminal_it_offers_to_convert(repo):
    answer(repo.write(FILES | {"jeff.toml": 'jev-version = "jev-1.12.0"\n'}), b"y\nn\n")
    assert config(repo)["judge"] == {"model": "jev-1.12.0"}


def test_a_secret_in_a_spec_is_neither_printed_nor_stored(repo):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    twice = f"### Requirement: Use {secret}\n\nThe client MUST send it.\n\n" * 2
    done = repo.commit({**FILES, "docs/specs/token.md": twice}).specdrift("init", "--no-hook")
    assert 'token.md repeats a heading: "Use' in done.stdout
    assert secret not in done.stdout + done.stderr
    written = [path for path in repo.root.rglob("*") if path.is_file() and path.name != "token.md"]
    assert not any(secret.encode() in path.read_bytes() for path in written)


def test_a_repeated_heading_is_said_once_and_each_copy_is_baselined_and_guarded(repo):
    path = "openspec/specs/cli/spec.md"
    copy = "### Requirement: Limits\n\n`{}` SHALL default to 10.\n\n"
    spec = "".join(map(copy.format, ("MAX_ROWS", "MAX_JOBS", "MAX_TAGS")))
    repo.commit({path: spec, "src/cli.py": "MAX_ROWS = 20\nMAX_JOBS = 20\nMAX_TAGS = 10\n"})
    said = " ".join(repo.specdrift("init", "--yes", "--no-hook").stdout.split())
    assert (said.count("Limits"), '"Limits" on lines 1, 5, 9' in said) == (1, True)
    assert repo.check().blocking == ["Limits", "Limits-2"]
    assert repo.specdrift("baseline", "--reason", "Old").returncode == 0
    adoption = repo.stage().check("--staged")
    assert (adoption.exit_code, "heading" in str(adoption["warnings"])) == (0, False)
    assert repo.commit().check().exit_code == 0
    drift = repo.replace("src/cli.py", "10", "30").stage().check("--staged")
    assert (drift.blocking, drift["warnings"]) == (["Limits-3"], [])
    assert repo.specdrift("accept", "--staged", "--yes").returncode == 0
    edited = repo.check("--staged")
    assert (edited.exit_code, "repeats a heading" in str(edited["warnings"])) == (0, True)


def test_an_id_that_is_defined_twice_is_said_once(repo):
    twice = "- REQ-01: It MUST work.\n- REQ-01: It MUST be logged.\n"
    done = repo.commit({**FILES, "docs/specs/log.md": twice}).specdrift("init", "--no-hook")
    assert done.stdout.count("another ID") == 1
