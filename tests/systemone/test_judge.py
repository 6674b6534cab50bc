import asyncio
import gc
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from specdrift.judges.systemone.diagnosis import list_models, ping
from specdrift.judges.systemone.judge import SystemOne
from specdrift.model.questions import Answer, Ask, Question
from tests.support.asks import CHOICE, NOUL, SCORE, answer, ask, separate
from tests.support.servers import KEY


def nouls(count, length=1):
    return [ask(Question("noul", f"{n} {'x' * length}?"), name=f"q{n}") for n in range(count)]


def test_one_state_is_one_request_in_the_documented_form(mock):
    mock.answer(lambda state, q: {"noul": 0.849, "choice": "Plain", "score": 1.5}[q["type"]])
    described = NOUL._replace(criteria=(("true", "Refused"), ("false", "Let in")))
    asks = [ask(described, name="REQ-1"), ask(CHOICE, name="c"), ask(SCORE, name="s")]
    noul, choice, score = answer(mock.endpoint(), asks)
    assert (noul.probability, noul.model) == (0.849, "mock-jev-1.13.0")
    assert (choice.choice, choice.confidence, score.score) == ("Plain", 1, 1.5)
    [request] = mock.requests
    assert list(request["state"].items()) == [("spec", "A spec."), ("code", "x = 1")]
    assert request["questions"]["REQ-1"]["criteria"] == {"true": "Refused", "false": "Let in"}
    assert request["questions"]["c"]["criteria"] == dict(CHOICE.criteria)
    assert request["questions"]["s"]["criteria"] == ["Stub", "Half", "Done"]


def test_names_may_clash_and_equal_questions_are_asked_once(mock):
    mock.answer(lambda state, q: 0.1 if q["instructions"] == "Other?" else 0.9)
    asks = [ask(), ask(Question("noul", "Other?")), ask(name="again"), ask()]
    assert [a.probability for a in answer(mock.endpoint(), asks)] == [0.9, 0.1, 0.9, 0.9]
    assert [len(request["questions"]) for request in mock.requests] == [2]


def test_each_sample_is_a_request_of_its_own(mock):
    answer(mock.endpoint(), [ask(sample=n) for n in range(3)])
    assert len(mock.requests) == 3


def test_questions_are_split_within_the_providers_limits(mock):
    answers = answer(mock.endpoint(), nouls(100, length=3_400))
    assert all(isinstance(a, Answer) for a in answers)
    assert len(mock.requests) == 3
    mock.calls.clear()
    answer(mock.endpoint("a-local-model", "ollama"), nouls(65))
    assert sorted(len(request["questions"]) for request in mock.requests) == [1, 64]


def test_a_dry_run_prices_and_shows_what_is_then_sent(mock):
    asks = [*separate(2), ask(CHOICE, code="größe = 1")]
    with closing(SystemOne(mock.endpoint(), None)) as judge:
        price, bodies = judge.price(asks), judge.bodies(asks)
        assert mock.calls == []
        judge.answer(asks)
    assert sorted(map(json.loads, bodies), key=str) == sorted(mock.requests, key=str)
    assert price.requests == judge.usage.requests == 3
    assert price.input_tokens == pytest.approx(judge.usage.input_tokens, rel=0.1)
    assert judge.usage.cost_usd == pytest.approx(judge.usage.input_tokens * 0.042e-6)


def test_text_that_is_not_unicode_does_not_stop_a_request(mock):
    [outcome] = answer(mock.endpoint(), [Ask('"caf\udce9.py"', NOUL)])
    assert outcome.probability == 0.95


@pytest.mark.parametrize(("concurrency", "count", "together"), [(None, 30, 30), (3, 9, 3)])
def test_requests_run_together_up_to_the_bound(mock, concurrency, count, together):
    respond, barrier, active, peaks = mock.respond, asyncio.Barrier(together), [], []

    async def wait_for_the_others(request):
        active.append(request)
        peaks.append(len(active))
        await barrier.wait()
        await asyncio.sleep(0.01)
        active.pop()
        return await respond(request)

    mock.respond, progress = wait_for_the_others, []
    settings = {"concurrency": concurrency, "on_progress": lambda *p: progress.append(p)}
    assert all(a.probability for a in answer(mock.endpoint(), separate(count), **settings))
    assert max(peaks) == together
    assert progress == [(done, count) for done in range(count + 1)]


def test_it_can_be_called_from_a_running_event_loop(mock):
    async def host_program():
        return answer(mock.endpoint(), [ask()])

    assert asyncio.run(host_program())[0].probability == 0.95


def test_a_providers_key_goes_to_no_other_provider(mock, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    answer(mock.endpoint(provider="llamacpp"), [ask()])
    answer(mock.endpoint(provider="openrouter"), [ask()])
    answer(mock.endpoint(), [ask()])
    sent = [call.headers.get("authorization") for call in mock.calls]
    assert sent == [None, None, f"Bearer {KEY}"]


def test_a_local_server_that_asks_for_a_key_gets_the_saved_one(mock, saved_keys):
    mock.key = KEY
    assert "none is set" in answer(mock.endpoint(), [ask()])[0].message
    saved_keys["typesafe"] = KEY
    assert [a.probability for a in answer(mock.endpoint(), separate(3))] == [0.95] * 3


def test_a_missing_key_is_found_before_anything_is_sent(mock, monkeypatch):
    monkeypatch.setattr("specdrift.judges.systemone.providers.is_loopback", lambda url: False)
    [problem] = answer(mock.endpoint(), [ask()])
    assert (problem.kind, mock.calls) == ("auth", [])
    assert "TYPESAFE_API_KEY" in problem.hint
    assert answer(mock.endpoint(), []) == []


def test_a_key_that_cannot_be_a_header_is_not_shown(mock, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "“secret\nsecret”")
    [problem] = answer(mock.endpoint(), [ask()])
    assert problem.kind == "auth"
    assert "secret" not in str(problem)


def test_diagnosis(mock):
    assert "jev-1.13.0" in list_models(mock.endpoint())
    assert ping(mock.endpoint()).model == "mock-jev-1.13.0"
    assert ping(mock.endpoint("jev-typo")).kind == "model"
    mock.fault("bad-key")
    assert list_models(mock.endpoint()).kind == "auth"


_FRESH_PROCESS = """
import sys
from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import resolve_endpoint
from specdrift.model.questions import Ask, Question
from specdrift.store import Store

url, folder, *unwanted = sys.argv[1:]
judge = SystemOne(resolve_endpoint(None, "jev-1.13.0", url), Store(folder))
[answer] = judge.answer([Ask('"x"', Question("noul", "Yes?"))]).values()
judge.close()
print(answer.probability, answer.cached, [name for name in unwanted if name in sys.modules])
"""


def test_a_process_loads_only_what_it_needs(mock, tmp_path):
    def run(*unwanted):
        command = [sys.executable, "-c", _FRESH_PROCESS, mock.url, tmp_path, *unwanted]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    slow = ["truststore", "keyring", "pydantic"]
    assert run(*slow) == "0.95 False []\n"
    assert run(*slow, "asyncio", "httpx", "ssl", "pydantic_core") == "0.95 True []\n"


def test_requests_are_out_between_send_and_receive(mock):
    respond, arrived, may_answer = mock.respond, threading.Semaphore(0), threading.Event()

    async def hold(request):
        arrived.release()
        await asyncio.to_thread(may_answer.wait, 30)
        return await respond(request)

    mock.respond = hold
    first, second = separate(2)
    with closing(SystemOne(mock.endpoint(), None)) as judge:
        judge.send([first])
        judge.send([first, second])
        assert arrived.acquire(timeout=30) and arrived.acquire(timeout=30)
        may_answer.set()
        assert {one: a.probability for one, a in judge.receive().items()} == {
            first: 0.95,
            second: 0.95,
        }
        assert (judge.receive(), judge.usage.requests) == ({}, 2)


def test_closing_calls_requests_off_and_leaves_nothing_behind(mock):
    def held():
        gc.collect()
        loops = sum(isinstance(each, asyncio.AbstractEventLoop) for each in gc.get_objects())
        return loops, threading.active_count()

    answer(mock.endpoint(), [ask()])
    before = held()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda one: answer(mock.endpoint(), [one]), separate(12)))
    assert [one.probability for [one] in answers] == [0.95] * 12
    mock.fault("stall")
    with closing(SystemOne(mock.endpoint(), None)) as judge:
        judge.send(separate(3))
    assert all(now <= then for now, then in zip(held(), before, strict=True))
