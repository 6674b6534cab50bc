import json
import os
import shutil
from pathlib import Path

import pytest

from specdrift.doctor.examination import examine
from specdrift.judges.systemone import providers
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from tests.support.repos import Repo
from tests.support.servers import KEY

TARGET = '[targets.auth]\nspec = "auth.md"\ncode = "auth.py"\n'
FILES = {
    "specdrift.toml": f'[judge]\nmodel = "jev-1.13.0"\n{TARGET}',
    "auth.md": "- REQ-1: A session MUST expire.\n",
    "auth.py": "def expire(session): ...\n",
}


@pytest.fixture
def doctor(repo, mock, monkeypatch):
    repo.commit(FILES)
    monkeypatch.setattr("specdrift.judges.http.retries.FIRST_WAIT", 0)
    for name, value in mock.env.items():
        monkeypatch.setenv(name, value)

    def run(**options):
        with Session(str(repo.root)) as session:
            return {f.topic: f for f in examine(session, Options(**options))}

    return run


def answer_as(mock, model):
    respond = mock.respond

    async def renamed(request):
        outcome = await respond(request)
        return outcome._replace(content=outcome.content | {"model": model})

    mock.respond = renamed


def test_a_healthy_set_up(repo, mock):
    answer_as(mock, "jev-1.13.0")
    mock.latency = 0.05
    repo.commit(FILES).specdrift("hook", "install")
    done = repo.specdrift("doctor", "--json", env=mock.env)
    report = json.loads(done.stdout)
    details = {finding["topic"]: finding["details"] for finding in report["findings"]}
    assert (done.returncode, report["status"]) == (0, "ok")
    assert list(details) == ["git", "config", "hook", "judge", "key", "server", "model"]
    assert details["config"] == {"paths": ["specdrift.toml"], "checks": 1}
    assert details["key"] == {"source": "TYPESAFE_API_KEY"}
    assert details["server"]["latency_ms"] >= 50
    assert KEY not in done.stdout
    assert len(mock.requests) == 1
    assert "session" not in str(mock.requests)


def test_nothing_is_sent_where_no_model_is_used(doctor, repo, mock):
    assert "offline" in doctor(offline=True)["judge"].message
    repo.write({"specdrift.toml": TARGET})
    findings = doctor()
    assert (list(findings), mock.calls) == (["git", "config", "hook", "judge"], [])
    assert findings["hook"].status == "warning"
    assert "specdrift hook install" in findings["hook"].hint


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("[judge]\nmodle = 1\n", "specdrift.toml:2"),
        (TARGET.replace("auth.py", "gone.py"), "gone.py"),
        ("", "nothing to check"),
    ],
)
def test_a_broken_config_is_told_once_and_the_hook_is_still_examined(doctor, repo, config, words):
    repo.write({"specdrift.toml": config} | ({} if config else {"auth.md": None}))
    with Session(str(repo.root)) as session:
        findings = examine(session, Options())
    [error] = [finding for finding in findings if finding.status == "error"]
    assert (error.topic, findings[2].topic) == ("config", "hook")
    assert words in error.message


def test_a_missing_key_sends_nothing(doctor, mock, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    monkeypatch.setattr(providers.Endpoint, "needs_key", True)
    assert (doctor()["key"].status, mock.calls) == ("error", [])


def test_a_refused_key_and_a_server_that_is_down(doctor, mock):
    mock.key = "another-key"
    assert "refused the API key from TYPESAFE_API_KEY" in doctor()["key"].message
    mock.stop()
    server = doctor()["server"]
    assert "cannot be reached" in server.message
    assert "doctor" not in server.hint


def test_an_unknown_model_lists_those_served(doctor):
    findings = doctor(model="jev-typo")
    assert (findings["server"].status, findings["model"].status) == ("ok", "error")
    assert "jev-1.14.0" in findings["model"].hint


def test_a_mock_and_an_alias_are_warned_of(doctor, mock):
    assert "mock" in doctor()["model"].hint
    answer_as(mock, "jev-1.14.0")
    assert "Pin" in doctor(model="jev-latest")["model"].hint
    assert doctor()["model"].status == "error"


def test_the_users_reasoner_is_looked_for_and_not_run(doctor):
    config = Path(os.environ["XDG_CONFIG_HOME"], "specdrift/config.toml")
    config.parent.mkdir(parents=True)
    for command, status in (("git --key secret", "ok"), ("no-such-agent", "error")):
        config.write_text(f'[reasoner]\ncommand = "{command}"\n')
        finding = doctor(offline=False)["reasoner"]
        assert (finding.status, "secret" in finding.message) == (status, False)


@pytest.mark.parametrize(
    ("version", "is_old"), [("2.9.5", True), ("2.25.1.windows.1", True), ("2.26.0", False)]
)
def test_a_git_that_is_too_old_is_named(repo, tmp_path, version, is_old):
    git = tmp_path / "git"
    git.write_text(
        f'#!/bin/sh\ncase $1 in version) echo "git version {version}";; "$FAILS") exit 129;;\n'
        f'*) exec {shutil.which("git")} "$@";; esac\n'
    )
    git.chmod(0o755)
    repo.commit(FILES)
    for command, fails in (("doctor --offline", ""), ("hook install", ""), ("check", "ls-files")):
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "FAILS": fails}
        done = repo.specdrift(*command.split(), env=env)
        assert ("needs git 2.26 or later" in done.stdout + done.stderr) == is_old
        assert done.returncode == (2 if is_old or fails else 0)


def test_outside_a_repository(tmp_path):
    done = Repo(tmp_path).specdrift("doctor")
    assert (done.returncode, done.stdout.split()[:2]) == (2, ["error", "repository"])


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"app/specdrift.toml": TARGET}, "ok"),
        ({"app/specdrift.toml": TARGET, "specdrift.toml": 'exclude = ["app"]'}, "warning"),
        ({"app/specdrift.config.py": "from specdrift import *\nconfig = Config()\n"}, "warning"),
    ],
)
def test_a_config_that_the_hook_does_not_use_is_named(repo, files, status):
    repo.commit(files).specdrift("hook", "install")
    findings = json.loads(repo.specdrift("doctor", "--json", cwd="app").stdout)["findings"]
    [hook] = [finding for finding in findings if finding["topic"] == "hook"]
    assert (hook["status"], "app/specdrift." in hook["message"]) == (status, status != "ok")
