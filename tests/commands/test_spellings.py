"""Command lines that users of other tools bring with them."""

import json
import shutil

import pytest

from tests.support.chat import ChatServer, verdict

ASSERTION = "## It adds\n\n`add` returns the sum.\n"
FILES = {"add.py": "def add(a, b):\n    return a - b\n", "add.spec.md": ASSERTION}


@pytest.fixture
def check(repo):
    repo.commit(FILES)
    with ChatServer() as chat:
        chat.script(verdict("fail", "It subtracts."))
        yield lambda *arguments: repo.specdrift("check", *arguments, *chat.flags)


@pytest.mark.parametrize("line", ["--output-format json", "--output-format=json", "--report json"])
def test_a_format_is_printed_and_a_mistake_keeps_to_it(check, line):
    assert json.loads(check(*line.split()).stdout)["checks"][0]["status"] == "fail"
    assert json.loads(check(*line.split(), "--nope").stdout)["errors"][0]["kind"] == "usage"


def test_text_is_the_terminals_format(check):
    done = check("--output-format", "text")
    assert (done.returncode, "It subtracts." in done.stdout) == (1, True)


@pytest.mark.parametrize(("line", "path"), [("--report o/r.md", "o/r.md"), ("--report=r", "r")])
def test_a_report_is_written_as_markdown(check, repo, line, path):
    assert check(*line.split()).returncode == 1
    assert repo.read(path).startswith("#") and "It subtracts." in repo.read(path)


@pytest.mark.parametrize("path", FILES)
def test_what_is_to_be_checked_is_never_written_over(check, repo, path):
    done = check("--report", path)
    assert (done.returncode, done.stdout[0], repo.read(path)) == (1, "#", FILES[path])


def test_outside_a_repository_the_hinted_command_is_all_that_it_takes(repo, mock):
    shutil.rmtree(repo.root / ".git")
    repo.write({"specdrift.toml": 'rules = ["GEN001"]\n', "add.py": FILES["add.py"]})
    done = repo.specdrift("check", env=mock.env)
    assert (done.returncode, "`git init`" in done.stdout + done.stderr) == (2, True)
    repo.git("init", "-q")
    assert repo.specdrift("check", "add.py", env=mock.env).returncode == 1
