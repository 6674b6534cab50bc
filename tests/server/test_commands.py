import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from jevcompat.cli import build_parser
from markdown_it import MarkdownIt

from specdrift.judges.systemone.contract import Clause
from specdrift.judges.systemone.providers import PROVIDERS, resolve_endpoint
from specdrift.server.mock.catalogue import FAULTS
from tests.support.asks import answer, ask
from tests.support.repos import BIN, PROJECT
from tests.support.servers import KEY


@contextmanager
def serving(*arguments):
    command = [BIN / "specdrift", "server", *arguments, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            url = run.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+", url)
            yield url
        finally:
            run.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        assert run.communicate(timeout=60) == ("", "")


def test_a_faulty_mock_fails_the_test_and_passes_behind_the_proxy(repo, monkeypatch):
    repo.write({"answers.json": '{"q": 0.25}'})
    monkeypatch.setenv("UPSTREAM_KEY", KEY)
    flags = ["--fault", "choice-top", "--key", KEY, "--answers", repo.root / "answers.json"]
    with serving("mock", *flags) as mock:
        arguments = ["--key-env", "UPSTREAM_KEY", "--output", "out/r.md", "--output", "b.svg"]
        failed = repo.specdrift("server", "test", mock, "--json", *arguments)
        with serving("proxy", mock, "--upstream-key-env", "UPSTREAM_KEY") as proxy:
            passed = repo.specdrift("server", "test", f"{proxy}/v1/")
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        assert answer(resolve_endpoint(None, None, mock), [ask()])[0].probability == 0.25
    assert (failed.returncode, json.loads(failed.stdout)["status"]) == (1, "not conformant")
    assert "## 5.5 choice-top: fail" in repo.read("out/r.md")
    assert "not conformant" in repo.read("b.svg")
    assert (passed.returncode, passed.stdout.count("\n")) == (0, 1)


def test_a_providers_key_is_not_sent_to_the_server_under_test(repo, mock):
    assert repo.specdrift("server", "test", mock.url, env=mock.env).returncode == 0
    assert not any(KEY in str(call.headers) for call in mock.calls)


def test_an_unreachable_server_is_exit_2(repo, mock):
    mock.stop()
    done = repo.specdrift("server", "test", mock.url, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (2, "unreachable")


def test_faults_are_listed(repo):
    listed = repo.specdrift("server", "mock", "--list-faults").stdout
    assert [line.split()[0] for line in listed.splitlines()] == list(FAULTS)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("mock --fault ratelimit", "Did you mean 'rate-limit'?"),
        ("mock --port {port}", "Cannot listen"),
        ("test 127.0.0.1:{port}", "http(s)://"),
        ("test {url} --output report.pdf", ".svg"),
    ],
)
def test_bad_input_gets_one_message(repo, mock, arguments, said):
    arguments = arguments.format(url=mock.url, port=mock.url.rpartition(":")[2])
    done = repo.specdrift("server", *arguments.split())
    assert (done.returncode, mock.calls) == (2, [])
    assert said in done.stderr


def test_without_the_extra_only_what_listens_needs_it(repo, mock):
    blocked = "import sys; sys.modules.update(starlette=None, uvicorn=None)"
    bare = [sys.executable, "-c", f"{blocked}; from specdrift.__main__ import main; main()"]
    assert repo.run(*bare, "server", "--help").returncode == 0
    assert repo.run(*bare, "server", "test", mock.url).returncode == 0
    done = repo.run(*bare, "server", "mock", "--port", "0")
    assert done.returncode == 2
    assert "'.[server]'" in done.stderr


def test_the_docs_list_every_provider():
    judges = (PROJECT / "docs/judges.md").read_text(encoding="utf-8")
    for name in PROVIDERS:
        endpoint = resolve_endpoint(name, "any", None)
        [row] = re.findall(rf"(?m)^\| `{name}`.*", judges)
        facts = [endpoint.base_url, f"{endpoint.state_budget:,}", *endpoint.preset.key_variables]
        assert all(fact in row for fact in facts)


def test_every_command_and_flag_of_jevcompat_is_taken(repo):
    [commands] = [action.choices for action in build_parser()._actions if action.choices]
    for name, parser in commands.items():
        ours = repo.specdrift("server", name, "--help").stdout
        theirs = set(re.findall(r"(?m)^  (--[\w-]+)", parser.format_help()))
        assert "Usage:" in ours and theirs <= set(re.findall(r"--[\w-]+", ours))


def test_jevcompats_command_line_writes_its_reports(repo, mock):
    mock.fault("choice-second")
    flags = ["--json", "r", "--markdown", "m", "--badge", "--no-sdk", "--evidence", "0"]
    done = repo.specdrift("server", "test", *flags, "--title", "<b>My*\nserver*", mock.url)
    assert (done.returncode, json.loads(repo.read("r"))["status"]) == (1, "not conformant")
    assert "fail  5.5 MUST choice-top" in done.stdout and "  request " not in done.stdout
    assert done.stdout.splitlines()[-1].startswith("![System One: not conformant](")
    assert "<h1>&lt;b&gt;My* server*</h1>" in MarkdownIt().render(repo.read("m"))


def test_json_before_the_address_is_still_printed(repo, mock):
    done = repo.specdrift("server", "test", "--json", mock.url, "--badge")
    assert json.loads(done.stdout)["badge"] == done.stderr.strip()


@pytest.mark.parametrize("mistake", [["no-address"], ["{url}", "--nope"], []])
def test_a_usage_error_has_the_fields_of_any_other_report(repo, mock, mistake):
    usual = json.loads(repo.specdrift("server", "test", mock.url, "--json").stdout)
    done = repo.specdrift("server", "test", *(w.format(url=mock.url) for w in mistake), "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["status"], list(document)) == (2, "error", list(usual))
    assert document["errors"][0]["kind"] == "usage"


def test_the_requirements_are_listed(repo):
    listed = repo.specdrift("server", "spec").stdout
    assert all(clause.text in listed for clause in Clause)
    document = json.loads(repo.specdrift("server", "spec", "--json").stdout)
    assert [each["name"] for each in document["requirements"]] == [c.slug for c in Clause]


def test_verbose_logs_each_request():
    command = [BIN / "specdrift", "server", "mock", "--port", "0", "-v"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as run:
        try:
            answer(resolve_endpoint(None, None, run.stdout.readline().strip()), [ask()])
            assert run.stderr.readline() == "POST /v1/systemone 200\n"
        finally:
            run.kill()


@pytest.mark.parametrize("format", ["terminal", "json", "markdown"])
def test_a_servers_words_are_no_command_to_a_log(repo, mock, format):
    mock.answer(lambda *_: {"type": "noul", "noul": "##[error]boom"})
    printed = repo.specdrift("server", "test", mock.url, "--format", format).stdout
    assert ("error]boom" in printed, "##[" in printed) == (True, False)


def test_two_keys_are_refused(repo, mock):
    done = repo.specdrift("server", "test", mock.url, "--key", KEY, "--key-env", "OTHER")
    assert (done.returncode, mock.calls) == (2, [])
    assert "two keys" in done.stdout + done.stderr
