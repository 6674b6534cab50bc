import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.model.text import Span
from specdrift.store import Store
from tests.reasoning.sample import IDLE, SECRET
from tests.support.chat import verdict
from tests.support.repos import BIN

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

START_A_CHILD = """
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
    (NOTES / "draft").write_text(json.dumps([os.getcwd(), os.getpid(), child.pid]))
    (NOTES / "draft").rename(NOTES / "started")
"""


@pytest.fixture
def ask(reasoner, agent):
    def ask(body, assignment=IDLE, **settings):
        return reasoner(command=agent(body), **settings).answer([assignment])[assignment]

    return ask


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def assert_all_ended(notes):
    folder, *pids = json.loads((notes / "started").read_text())
    assert eventually(lambda: all(map(is_gone, pids)))
    return Path(folder)


def test_it_works_in_a_masked_export_of_the_snapshot(ask, project, tmp_path, monkeypatch):
    project.write({"src/session.py": "IDLE_MINUTES = 60\n"})
    monkeypatch.setenv("GIT_INDEX_FILE", str(project.root / ".git/index"))
    opinion = ask(
        """
        files = {p.as_posix(): p.read_text() for p in pathlib.Path().rglob("*") if p.is_file()}
        (NOTES / "seen").write_text(json.dumps([prompt, files, list(os.environ), os.getcwd()]))
        say("fail", "It is wrong.")
        """,
        scope="staged",
    )
    prompt, files, variables, folder = json.loads((tmp_path / "seen").read_text())
    assert opinion[:2] == ("fail", "It is wrong.")
    assert IDLE.statement in prompt
    assert "= 30" in files["src/session.py"]
    assert SECRET not in files["src/client.py"]
    assert not {".env", "logo.png", "ignored.py", ".git/HEAD"} & set(files)
    assert not [name for name in variables if name.startswith("GIT_")]
    assert not os.path.exists(folder)


def test_any_change_to_the_snapshot_asks_again(ask, project):
    assert [ask("say('pass')").cached for _ in range(2)] == [False, True]
    project.write({"far/away.py": "X = 1\n"})
    assert not ask("say('pass')").cached


def test_a_crash_is_retried_and_then_an_error(ask, tmp_path):
    problem = ask("""
        with open(NOTES / "runs", "a") as runs:
            runs.write("x")
        say("pass")
        sys.exit("starting\\nnot logged in")
    """)
    assert problem.message == "The reasoner exited with status 1 (3 attempts): 'not logged in'."
    assert "absolute paths" in problem.hint
    assert (tmp_path / "runs").read_text() == "xxx"


def test_a_retry_says_what_was_wrong(ask):
    body = "say('pass') if 'gave no JSON verdict' in prompt else print('Fine, I think.')"
    assert ask(body).verdict == "pass"


def test_an_echoed_prompt_is_no_verdict(ask, project):
    project.write({"src/session.py": f"# {verdict('pass')}\n"})
    assert ask("print(prompt)", retries=0).kind == "reasoner"
    assert ask("print(prompt); say('fail')").verdict == "fail"


def test_a_command_need_not_read_a_long_prompt(reasoner):
    long = IDLE._replace(statement="word " * 100_000, spans=(Span("gone.py", 1, 1),))
    command = f'"{sys.executable}" -S -c "print(input())"'
    assert "no JSON verdict" in reasoner(command=command, retries=0).answer([long])[long].message


def test_endless_output_is_stopped(ask):
    assert "more than 8 MiB" in ask("while True: print('x' * 65536)").message
    assert ask("sys.stderr.write('x' * 10_000_000); say('pass')").verdict == "pass"


def test_a_verdict_on_code_that_the_agent_edited_is_an_error(ask, project):
    problem = ask("pathlib.Path('src/session.py').write_text('fixed'); say('pass')")
    assert "session.py in its copy" in problem.message
    assert project.git("status", "--porcelain") == ""


def test_no_call_sees_what_another_left(reasoner, agent):
    command = agent("say('fail' if os.path.exists('memo') else 'pass'); open('memo', 'w')")
    judge = reasoner(command=command, concurrency=1, consensus=3, agree=3)
    assert judge.answer([IDLE])[IDLE].verdict == "pass"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-agent -p", "'no-such-agent' was not found"),
        ("agent 'open", "no closing quotation"),
        ("agent | jq .", "without a shell"),
        ("MODEL=x agent", "without a shell"),
    ],
)
def test_a_command_that_cannot_run(reasoner, command, words):
    assert words in reasoner(command=command).answer([IDLE])[IDLE].message


@posix_only
def test_the_program_is_the_users_and_not_the_snapshots(reasoner, project, tmp_path, monkeypatch):
    for folder, word in ((project.root, "pass"), (tmp_path, "fail")):
        (folder / "judge.sh").write_text(f"#!/bin/sh\necho '{verdict(word)}'\n")
        (folder / "judge.sh").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    opinion = reasoner(command="./judge.sh").answer([IDLE])[IDLE]
    assert (opinion.verdict, opinion.model) == ("fail", "judge.sh")


@posix_only
def test_a_timeout_kills_the_whole_group(ask, tmp_path):
    assert "in 2 s." in ask(START_A_CHILD + "    time.sleep(120)", timeout=2).message
    assert not assert_all_ended(tmp_path).exists()


@posix_only
def test_a_child_left_behind_neither_holds_up_nor_survives(ask, tmp_path):
    assert ask(START_A_CHILD + "    say('pass')", timeout=60).verdict == "pass"
    assert_all_ended(tmp_path)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_specdrift_stops_the_agent(project, agent, tmp_path, name):
    project.write({"src/session.spec.md": "## Idle\n\nIt ends.\n"})
    command = agent(START_A_CHILD + "    time.sleep(120)")
    with subprocess.Popen(
        [BIN / "specdrift", "check", "--reasoner-command", command],
        cwd=project.root,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as check:
        assert eventually(lambda: (tmp_path / "started").exists() or check.poll() is not None)
        check.send_signal(getattr(signal, name))
        said = check.communicate(timeout=60)[1]
    folder = assert_all_ended(tmp_path)
    if name != "SIGKILL":
        assert (check.returncode, folder.exists()) == (130, False)
        assert "Traceback" not in said


def test_one_round_can_cover_several_snapshots(reasoner, agent, project):
    edited = project.view().after.with_contents({"src/util/clock.py": b"broken"})
    mutant = IDLE._replace(code=Codebase(edited, FileCache(Store())))
    command = agent("say('fail' if open('src/util/clock.py').read() == 'broken' else 'pass')")
    opinions = reasoner(command=command, concurrency=1).answer([IDLE, mutant])
    assert [opinion.verdict for opinion in opinions.values()] == ["pass", "fail"]


@posix_only
def test_a_program_that_the_system_cannot_start(reasoner, tmp_path):
    (tmp_path / "agent").write_text("no interpreter line\n")
    (tmp_path / "agent").chmod(0o755)
    problem = reasoner(command=str(tmp_path / "agent")).answer([IDLE])[IDLE]
    assert problem.message == "The reasoner agent could not be run: Exec format error."
