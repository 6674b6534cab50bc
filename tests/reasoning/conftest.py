import shlex
import sys
from textwrap import dedent

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.judges.reasoning.judge import Reasoner
from specdrift.model.settings import ReasonerSettings
from specdrift.store import Store
from tests.reasoning.sample import FILES, IDLE
from tests.support.chat import ChatServer


class ProjectReasoner(Reasoner):
    """An assignment that names no code is about the project's."""

    def __init__(self, code, *setup):
        super().__init__(*setup)
        self.code = code

    def bodies(self, assignments):
        return super().bodies(list(map(self._bound, assignments)))

    def answer(self, assignments):
        opinions = super().answer(list(map(self._bound, assignments)))
        return {each: opinions[self._bound(each)] for each in assignments}

    def _bound(self, assignment):
        return assignment._replace(code=assignment.code or self.code)


@pytest.fixture
def chat():
    with ChatServer() as server:
        yield server


@pytest.fixture
def project(repo):
    return repo.commit(FILES).write({"ignored.py": "IGNORED = 1\n"})


@pytest.fixture
def reasoner(project, tmp_path):
    """Makes a reasoner as a new run would, with the cache of the earlier ones."""
    stores = []

    def make(scope="full", cache=True, concurrency=8, **settings):
        stores.append(store := Store(str(tmp_path / "cache")))
        code = Codebase(project.view(scope).after, FileCache(store))
        setup = ReasonerSettings(**settings), store if cache else None, concurrency
        return ProjectReasoner(code, *setup)

    yield make
    for store in stores:
        store.close()


@pytest.fixture
def ask_chat(reasoner, chat):
    def ask(assignment=IDLE, **settings):
        made = reasoner(**{"url": chat.url, "model": "scripted"} | settings)
        return made.answer([assignment])[assignment]

    return ask


@pytest.fixture
def agent(tmp_path):
    """Turns Python into a command line. It has the `prompt`, `say()` and a `NOTES` folder."""

    def write(body):
        preamble = f"""
            import json, os, pathlib, subprocess, sys, time
            NOTES = pathlib.Path({str(tmp_path)!r})
            prompt = sys.stdin.buffer.read().decode()
            def say(verdict, reasoning="Because."):
                print(json.dumps({{"reasoning": reasoning, "verdict": verdict}}), flush=True)
        """
        script = tmp_path / "an agent.py"
        script.write_text(dedent(preamble) + dedent(body), encoding="utf-8")
        return shlex.join([sys.executable, "-S", str(script)])

    return write
