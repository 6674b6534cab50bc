"""The client in a forked process. Each test runs in a fresh one, which has no threads."""

import subprocess
import sys

from tests.support.servers import KEY

_PROGRAM = """
import os, sys
from contextlib import closing
from specdrift.judges.systemone import client_process
from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import resolve_endpoint
from specdrift.model.questions import Ask, Question

judge = SystemOne(resolve_endpoint(None, "jev-1.13.0", sys.argv[1]), None)
with client_process.client_started_early(), closing(judge):
    if "kill" in sys.argv:
        os.kill(client_process._waiting.get().pid, 9)
    for states in ("ab", "c"):
        for state in states:
            judge.send([Ask(f'"{state * 70_000}"', Question("noul", "Yes?"))])
        print(*(getattr(one, "probability", None) or one.kind for one in judge.receive().values()))
print(judge.usage.requests, "httpx" in sys.modules)
try:
    os.wait()
except ChildProcessError:
    print("alone")
"""


def run(mock, *arguments):
    command = [sys.executable, "-c", _PROGRAM, mock.url, *arguments]
    return subprocess.check_output(command, text=True, timeout=60).splitlines()


def test_rounds_are_answered_without_loading_httpx_here(mock):
    assert run(mock) == ["0.95 0.95", "0.95", "3 False", "alone"]


def test_a_problem_that_stops_the_client_is_the_outcome_of_every_round(mock, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", f"{KEY} with a space")
    assert run(mock) == ["auth auth", "auth", "0 False", "alone"]


def test_a_process_that_died_is_an_error_and_no_outage(mock):
    assert run(mock, "kill") == ["internal internal", "internal", "0 False", "alone"]
