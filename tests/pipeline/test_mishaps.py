"""Kills, parallel runs, damaged caches and a full disk: no wrong verdict and no damaged file."""

import json
import random
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from tests.support.repos import BIN
from tests.support.shop import GENERATED, SPEC, break_refunds, shop

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")


def start(repo, *argv, **options):
    command = [BIN / "specdrift", *argv]
    return subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, **options)


@pytest.fixture
def broken(repo, judge):
    return break_refunds(repo.commit(shop(GENERATED))).stage()


def test_eight_runs_at_once_agree(broken):
    running = [start(broken, "check", "--staged", "--json") for _ in range(8)]
    reports = [json.loads(process.communicate()[0]) for process in running]
    assert [[c["id"] for c in r["checks"] if c["blocking"]] for r in reports] == [["REQ-01"]] * 8
    assert broken.check("--staged")["usage"]["requests"] == 0


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_while_waiting_still_gives_a_document(broken, judge, signal_name):
    judge.fault("stall")
    # A shell starts its background jobs with SIGINT ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start(broken, "check", "--json", stderr=subprocess.PIPE, preexec_fn=heed)
    while not judge.requests and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(getattr(signal, signal_name))
    out, err = process.communicate()
    assert (process.returncode, json.loads(out)["status"], err) == (130, "error", b"")


SIGNAL_INSIDE = """
import signal, sys
from specdrift.__main__ import main

def send(frame, event, _):
    if event == "call" and frame.f_code.co_name == "__set_name__":
        if "specdrift.pipeline.judge.judging" in sys.modules:
            sys.setprofile(None)
            signal.raise_signal(signal.{name})

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setprofile(send)
main()
"""


# Python 3.11 wraps what is raised as a class is made.
@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_while_a_module_loads_is_an_interrupt(broken, judge, name):
    judge.fault("stall")
    program = SIGNAL_INSIDE.format(name=name)
    done = broken.run(sys.executable, "-c", program, "check")
    assert (done.returncode, done.stderr) == (130, "error  Interrupted.\n")


def test_a_kill_at_any_moment_leaves_the_baseline_and_the_verdict_whole(broken):
    command = ["baseline", "--reason", "Later", "--no-cache"]
    began = time.monotonic()
    broken.specdrift(*command)
    duration, whole = time.monotonic() - began, broken.read("specdrift.lock")
    for share in (0.4, 0.6, 0.8, 0.9, 0.95):
        processes = [start(broken, *command), start(broken, "check", "--staged")]
        time.sleep(duration * share)
        for process in processes:
            process.kill()
            process.communicate()
        assert broken.read("specdrift.lock") == whole
    assert broken.check("--staged").blocking == ["REQ-01"]
    assert broken.specdrift(*command).returncode == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_cache_changes_no_verdict(broken, seed):
    expected = broken.check("--staged").statuses
    cache = broken.root / ".git/specdrift/cache.sqlite"
    content, rng = bytearray(cache.read_bytes()), random.Random(seed)
    for _ in range(10**seed):
        content[rng.randrange(len(content))] = rng.randrange(256)
    cache.write_bytes(content)
    assert broken.check("--staged").statuses == broken.check("--staged").statuses == expected


@posix_only
def test_a_full_disk_loses_neither_the_verdict_nor_the_baseline(broken):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    def run(*argv):
        process = start(broken, *argv, preexec_fn=fill_the_disk)
        process.communicate()
        return process.returncode

    # Python itself would leave half-written bytecode behind, so there must be none to write.
    broken.specdrift("check", "--staged", "--no-cache")
    broken.specdrift("baseline", "--reason", "Later", "--no-cache")
    broken.write({"specdrift.lock": None}).specdrift("waive", "REQ-02", "--reason", "Later")
    whole = broken.read("specdrift.lock")
    assert run("check", "--staged") == 1
    assert run("baseline", "--reason", "Later") == 2
    assert broken.read("specdrift.lock") == whole
    assert broken.git("status", "--short").splitlines()[1:] == ["?? specdrift.lock"]


def test_files_as_windows_saves_them_give_the_same_report(repo, judge):
    repo.write({**shop(GENERATED), "docs/shop.md": SPEC.replace("Stock SHOULD", "Café SHOULD")})
    repo.specdrift("waive", "REQ-03", "--reason", "Déjà vu")
    clean = repo.check("--no-cache")
    for path in ("specdrift.toml", "specdrift.lock", "docs/shop.md", "src/shop.py"):
        saved = repo.read(path).replace("\n", "\r\n").replace("é", "e\u0301")
        repo.write({path: saved.encode("utf-8-sig")})
    assert repo.check("--no-cache") == clean
    assert judge.requests[0] == judge.requests[1]


def test_a_usual_commit_loads_no_heavy_library(repo, judge):
    def loaded():
        done = repo.specdrift("check", "--staged", env={"PYTHONPROFILEIMPORTTIME": "1"})
        return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}

    heavy = {"pydantic", "pyromark", "pathspec", "typer", "rich", "git", "yaml", "keyring"}
    repo.commit(shop(GENERATED)).check()
    repo.stage({"README.md": "Hello"})
    assert not loaded() & {*heavy, "asyncio", "ast_grep_py"}
    repo.stage({"src/more.py": "x = 1"})
    # httpx loads rich for its own command line wherever click is installed, as it is here.
    assert loaded() & {*heavy, "asyncio"} - {"rich"} == {"asyncio"}
    assert not loaded() & {*heavy, "asyncio", "ast_grep_py"}


@pytest.mark.parametrize("closed", [">&-", "2>&-"])
def test_a_closed_stream_changes_no_exit_code(repo, closed):
    assert repo.write(shop()).run("sh", "-c", f"specdrift check --offline {closed}").returncode == 0
