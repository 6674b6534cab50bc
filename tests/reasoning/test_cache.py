"""A cached verdict is valid while what the reasoner looked at is unchanged."""

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.model.text import Span
from specdrift.store import Store
from tests.reasoning.sample import IDLE
from tests.support.chat import ChatServer, calls, verdict

LOOKS = calls(
    ("read", {"path": "src/client.py"}),
    ("read", {"path": "src/absent.py"}),
    ("list", {"path": "src/util"}),
    ("search", {"text": "revoke"}),
)


@pytest.fixture(autouse=True)
def thorough_model(chat):
    chat.script(lambda request: LOOKS if len(request["messages"]) == 2 else verdict("pass"))


@pytest.mark.parametrize(
    ("edit", "still_valid"),
    [
        ({}, True),
        ({"src/util/clock.py": "def now(): ...\n", "docs/new.md": "News\n"}, True),
        ({"src/session.py": "# Idle sessions end.\nIDLE_MINUTES = 60\n"}, False),
        ({"src/client.py": "TOKEN = None\n"}, False),
        ({"src/client.py": None}, False),
        ({"src/absent.py": "HERE = 1\n"}, False),
        ({"src/util/timer.py": "TICK = 1\n"}, False),
        ({"lib/far.py": "def revoke(): ...\n"}, False),
    ],
)
def test_an_edit(ask_chat, chat, project, edit, still_valid):
    first = ask_chat()
    project.write(edit)
    second = ask_chat()
    assert (first.cached, second.cached) == (False, still_valid)
    assert len(chat.requests) == (2 if still_valid else 4)


def test_going_back_and_other_scopes_cost_nothing(ask_chat, project):
    first = ask_chat()
    project.write({"src/client.py": "TOKEN = None\n"})
    assert not ask_chat().cached
    assert ask_chat(scope="staged") == first._replace(cached=True)
    project.stage()
    assert ask_chat(scope="staged").cached


def test_what_the_key_holds(ask_chat):
    ask_chat()
    assert ask_chat(IDLE._replace(spec=Span(IDLE.spec.path, 40, 42)), timeout=9, retries=0).cached
    assert not ask_chat(IDLE._replace(statement="Something else.")).cached
    assert not ask_chat(model="another").cached
    assert not ask_chat(cache=False).cached
    with ChatServer() as another:
        assert not ask_chat(url=another.url).cached


def test_more_samples_reuse_those_taken(ask_chat, chat):
    ask_chat()
    chat.script(verdict("fail"))
    assert ask_chat(consensus=3).verdict == "fail"
    assert ask_chat(consensus=3, agree=3).verdict == "refused"
    assert len(chat.requests) == 2 + 2


def test_an_error_is_not_cached(ask_chat, chat):
    chat.script("Hm.", verdict("pass"))
    assert ask_chat(retries=0).kind == "reasoner"
    assert ask_chat(retries=0).verdict == "pass"


def test_each_snapshot_of_a_round_gets_its_own_verdict(reasoner, chat, project):
    edited = project.view().after.with_contents({"src/client.py": b"broken"})
    both = [IDLE, IDLE._replace(code=Codebase(edited, FileCache(Store())))]
    chat.script(
        lambda r: (
            LOOKS if len(r["messages"]) == 2 else verdict("fail" if "broken" in str(r) else "pass")
        )
    )
    for cached in (False, True):
        opinions = reasoner(url=chat.url, model="m").answer(both).values()
        assert [(o.verdict, o.cached) for o in opinions] == [("pass", cached), ("fail", cached)]
